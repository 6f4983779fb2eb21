import { Badge, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { DiagnosticFullFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";

const messages = defineMessages({
  en: { line: (line: number) => `Line ${line}: ` },
  zh: { line: (line) => `第 ${line} 行：` },
});

export function Diagnostics({ diagnostics }: { diagnostics: DiagnosticFullFragment[] }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  return diagnostics.map(({ severity, line, message, hint }, index) => (
    <Group key={index} gap="xs" wrap="nowrap" align="flex-start">
      <Badge color={severity === "ERROR" ? "red" : "yellow"} flex="none">
        {t.severity[severity]}
      </Badge>
      <Stack gap={0}>
        <Text>
          {line !== null && m.line(line)}
          {message}
        </Text>
        {hint && <Text c="dimmed">{hint}</Text>}
      </Stack>
    </Group>
  ));
}
