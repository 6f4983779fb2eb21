import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { DatasetFactsFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Panel } from "@/ui/Page";

const messages = defineMessages({
  en: { location: "Location", aliases: "Also known as" },
  zh: { location: "存储位置", aliases: "别名" },
});

/** A dataset that folds dated tables has an alias for each. */
const shownAliases = 10;

/** Where a dataset is stored, and its other names. */
export function NamesPanels({ facts: { location, aliases } }: { facts: DatasetFactsFragment }): ReactNode {
  const m = useMessages(messages);
  return (
    <>
      {location && (
        <Panel title={m.location}>
          <Text ff="monospace" size="xs">
            {location}
          </Text>
        </Panel>
      )}
      {aliases.length > 0 && (
        <Panel title={m.aliases}>
          <Capped items={aliases} first={shownAliases}>
            {(shown) =>
              shown.map(({ source, name }) => (
                <Stack key={`${source} ${name}`} gap={0}>
                  <Text ff="monospace" size="xs">
                    {name}
                  </Text>
                  <Text c="dimmed" size="xs">
                    {source}
                  </Text>
                </Stack>
              ))
            }
          </Capped>
        </Panel>
      )}
    </>
  );
}
