import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { ImpactStatementDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Diagnostics } from "@/ui/Diagnostics";
import { Loaded } from "@/ui/Loaded";
import { Sql } from "@/ui/Sql";

const messages = defineMessages({
  en: { noText: "The engine reported this step without its SQL." },
  zh: { noText: "引擎上报此步骤时未附带 SQL。" },
});

/** Fetched when it is shown, as a page of an impact may cross thousands of statements. */
export function StatementSql({ id }: { id: string }): ReactNode {
  const m = useMessages(messages);
  return (
    <Loaded query={useData(ImpactStatementDocument, { id })}>
      {({ node }) =>
        node?.__typename === "Statement" && (
          <Stack gap="xs">
            {node.sql ? <Sql sql={node.sql} dialect={node.dialect} /> : <Text c="dimmed">{m.noText}</Text>}
            <Diagnostics diagnostics={node.diagnostics} />
          </Stack>
        )
      }
    </Loaded>
  );
}
