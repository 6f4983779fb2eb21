import { Badge, Code, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { SourcesSummaryFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";

const messages = defineMessages({
  en: {
    counts: {
      added: (count: string) => `${count} added`,
      changed: (count: string) => `${count} changed`,
      removed: (count: string) => `${count} removed`,
      withheld: (count: string) => `${count} missing but kept`,
      unreadable: (count: string) => `${count} unreadable`,
      unchanged: (count: string) => `${count} unchanged`,
      statements: (count: string) => `${count} ${count === "1" ? "statement" : "statements"} read`,
    },
    nothing: "Nothing new",
    full: "It listed the whole source.",
    incremental: "It read only what is new, or could not tell all that is gone.",
    dryRun: "Nothing was written: this is what a real run would do.",
    warnings: "Warnings",
    firstOnly: (count: number) => `Only the first ${count} are named.`,
  },
  zh: {
    counts: {
      added: (count) => `新增 ${count}`,
      changed: (count) => `变更 ${count}`,
      removed: (count) => `删除 ${count}`,
      withheld: (count) => `缺失但保留 ${count}`,
      unreadable: (count) => `无法读取 ${count}`,
      unchanged: (count) => `未变 ${count}`,
      statements: (count) => `读取语句 ${count}`,
    },
    nothing: "没有新内容",
    full: "本次为全量采集。",
    incremental: "本次只读取了新内容，或无法确定所有已消失的对象。",
    dryRun: "未写入任何内容，以下是正式运行将产生的结果。",
    warnings: "警告",
    firstOnly: (count) => `仅列出前 ${count} 项。`,
  },
});

const changeKinds = [
  { kind: "WITHHELD", count: "withheld", color: "orange" },
  { kind: "ADDED", count: "added", color: "green" },
  { kind: "CHANGED", count: "changed", color: "river" },
  { kind: "REMOVED", count: "removed", color: "red" },
] as const;

/** Returns what puts a pass into one line. */
export function useCounts(): (summary: SourcesSummaryFragment) => string {
  const m = useMessages(messages);
  const format = useFormat();
  const names = Object.keys(m.counts) as (keyof typeof m.counts)[];
  return (summary) =>
    names.flatMap((name) => (summary[name] > 0 ? m.counts[name](format.number(summary[name])) : [])).join(" · ") ||
    m.nothing;
}

export function Summary({ summary, dryRun }: { summary: SourcesSummaryFragment; dryRun: boolean }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const { problems, warnings, unreadable } = summary;
  return (
    <>
      <Text c="dimmed">
        {summary.incremental ? m.incremental : m.full} {dryRun && m.dryRun}
      </Text>
      <Listing
        label={m.counts.unreadable(format.number(unreadable))}
        color="red"
        total={unreadable}
        items={problems.map(({ name, message }, index) => (
          <Text key={index} w="100%">
            <Code>{name}</Code> {message}
          </Text>
        ))}
      />
      <Listing
        label={m.warnings}
        color="yellow"
        total={warnings.length}
        items={warnings.map((warning, index) => (
          <Text key={index} w="100%">
            {warning}
          </Text>
        ))}
      />
      {changeKinds.map(({ kind, count, color }) => (
        <Listing
          key={kind}
          label={m.counts[count](format.number(summary[count]))}
          color={color}
          total={summary[count]}
          items={summary.changes
            .filter((change) => change.kind === kind)
            .map(({ name }, index) => (
              <Code key={index}>{name}</Code>
            ))}
        />
      ))}
    </>
  );
}

interface ListingProps {
  label: string;
  color: string;
  /** How many there were, of which the server names only the first. */
  total: number;
  items: ReactNode[];
}

function Listing({ label, color, total, items }: ListingProps): ReactNode {
  const m = useMessages(messages);
  return (
    total > 0 && (
      <Stack gap={6} role="group" aria-label={label}>
        <Badge color={color}>{label}</Badge>
        <Group gap={4}>
          <Capped items={items} first={12}>
            {(shown) => shown}
          </Capped>
        </Group>
        {items.length < total && (
          <Text size="xs" c="dimmed">
            {m.firstOnly(items.length)}
          </Text>
        )}
      </Stack>
    )
  );
}
