import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { StatementTextFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";

import { Capped } from "./Capped";
import { Diagnostics } from "./Diagnostics";
import { Sql } from "./Sql";

const messages = defineMessages({
  en: { noText: "The engine reported this step without its SQL." },
  zh: { noText: "引擎上报此步骤时未附带 SQL。" },
});

/** A statement's SQL, below whatever was not understood in it. */
export function StatementText({ statement }: { statement: Omit<StatementTextFragment, "id"> }): ReactNode {
  const m = useMessages(messages);
  const { sql, dialect, diagnostics } = statement;
  return (
    <Stack gap="xs" flex={1} miw={0}>
      <Capped items={diagnostics} first={10}>
        {(shown) => <Diagnostics diagnostics={shown} />}
      </Capped>
      {sql ? <Sql sql={sql} dialect={dialect} /> : <Text c="dimmed">{m.noText}</Text>}
    </Stack>
  );
}
