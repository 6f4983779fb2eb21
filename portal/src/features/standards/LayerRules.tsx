import { Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { StandardsLayerFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";

import { Codes } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: { all: "Any layer", none: "No layer" },
  zh: { all: "任何分层", none: "不可读取任何分层" },
});

/** What a layer asks of its datasets, a line each. */
export function LayerRules({ layer }: { layer: StandardsLayerFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const rules: [string, ReactNode][] = [
    [w.tableNames, layer.tableNames && <Codes texts={[layer.tableNames]} />],
    [w.columnNames, layer.columnNames && <Codes texts={[layer.columnNames]} />],
    [w.reads, layer.reads ? layer.reads.join(", ") || m.none : m.all],
    [w.requires, layer.requires.map((each) => w.requirement[each]).join(", ")],
    [w.onlyWarn, layer.warnings.map((each) => w.kind[each]).join(", ")],
  ];
  return (
    <Stack gap={2}>
      {rules.map(
        ([label, rule]) =>
          rule && (
            <Group key={label} gap="xs" wrap="nowrap" align="baseline">
              <Text size="xs" c="dimmed" w={90} flex="none">
                {label}
              </Text>
              <div>{rule}</div>
            </Group>
          ),
      )}
    </Stack>
  );
}
