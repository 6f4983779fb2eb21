import { Badge, Box, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { QualitySeverity, QualityVerdict, RuleBriefFragment, RuleResultFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { useMessages } from "@/i18n/messages";
import { Ago } from "@/ui/Time";

import { wording } from "./wording";

function colorOf(verdict: QualityVerdict, severity: QualitySeverity): string {
  return { PASS: "green", ERROR: "grape", FAIL: severity === "WARNING" ? "orange" : "red" }[verdict];
}

/** What sort of rule it is, in a line. */
export function Traits({ rule }: { rule: RuleBriefFragment }): ReactNode {
  const w = useMessages(wording);
  const traits = [w.kinds[rule.kind], w.origins[rule.origin], rule.severity === "WARNING" && w.warning];
  return (
    <Text c="dimmed" size="xs">
      {traits.filter(Boolean).join(" · ")}
    </Text>
  );
}

export function Result({ result, severity }: { result: RuleResultFragment; severity: QualitySeverity }): ReactNode {
  const w = useMessages(wording);
  return (
    <Stack gap={2}>
      <Group gap="xs">
        <Badge color={colorOf(result.verdict, severity)}>{w.verdicts[result.verdict]}</Badge>
        <Text c="dimmed" size="xs">
          <Ago time={result.at} />
        </Text>
      </Group>
      <Text size="xs">
        {result.message}
        {result.partition && w.inPartition(result.partition)}
      </Text>
    </Stack>
  );
}

export function Latest({ rule }: { rule: RuleBriefFragment }): ReactNode {
  const w = useMessages(wording);
  if (!rule.enabled) return <Badge color="gray">{w.off}</Badge>;
  return rule.latest ? <Result result={rule.latest} severity={rule.severity} /> : <Text c="dimmed">{w.never}</Text>;
}

/** The latest results as bars, from the oldest. A pass is low, so that colour is not all that tells it apart. */
export function Strip({ results, severity }: { results: RuleResultFragment[]; severity: QualitySeverity }): ReactNode {
  const w = useMessages(wording);
  const format = useFormat();
  return (
    <Group gap={2} wrap="nowrap" align="flex-end" h={20} aria-hidden>
      {results.toReversed().map(({ at, verdict }) => (
        <Box
          key={at + verdict}
          w={4}
          h={verdict === "PASS" ? 9 : 18}
          bdrs={1}
          bg={`${colorOf(verdict, severity)}.6`}
          title={`${format.time(at)}: ${w.verdicts[verdict]}`}
        />
      ))}
    </Group>
  );
}
