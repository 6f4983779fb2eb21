import { Badge, Group, Stack, Text } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";

import { ClassificationPathsDocument, type ColumnLabelInput } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Capped } from "@/ui/Capped";
import { Loaded } from "@/ui/Loaded";
import { TaskLink } from "@/ui/Task";

import { ColumnLink } from "./Parts";

const messages = defineMessages({
  en: { path: "One shortest path", closed: "No longer runs, but its copy is still there" },
  zh: { path: "最短路径之一", closed: "已不再运行，但副本仍在" },
});

/** The statements that brought an inherited label. */
export function LabelPath({ label }: { label: ColumnLabelInput }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const paths = useData(ClassificationPathsDocument, { id: label.dataset });
  const steps = paths.data?.dataset?.columnLabels.find(
    ({ column, classification }) => column?.name === label.column && classification.id === label.classification,
  )?.path;
  return (
    <Loaded query={paths}>
      {() => (
        <Stack gap="xs" pl="sm" style={{ borderLeft: "2px solid var(--line)" }}>
          <Text size="xs" c="dimmed">
            {m.path}
          </Text>
          <Capped items={steps ?? []} first={20}>
            {(shown) =>
              shown.map(({ from, to, kind, edge }, index) => (
                <Group key={index} gap="xs">
                  <ColumnLink column={from} />
                  <ArrowRight size={14} color="var(--mantine-color-dimmed)" />
                  {to && <ColumnLink column={to} />}
                  <Badge color="gray">{t.columnEdgeKind[kind]}</Badge>
                  {edge.statement?.task ? (
                    <TaskLink task={edge.statement.task} />
                  ) : (
                    <Badge color="gray">{t.edgeOrigin[edge.origin]}</Badge>
                  )}
                  {edge.validTo && <Badge color="yellow">{m.closed}</Badge>}
                </Group>
              ))
            }
          </Capped>
        </Stack>
      )}
    </Loaded>
  );
}
