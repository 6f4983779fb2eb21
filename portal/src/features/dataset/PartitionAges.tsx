import { Progress, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { DatasetUsageTotalsFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Panel } from "@/ui/Page";

import classes from "./Dataset.module.css";

const messages = defineMessages({
  en: {
    title: "How far back reads reach",
    within: (from: number, to: number) => `${from} to ${counted(to, "day")}`,
    older: "More than a year",
    unbounded: "Maybe every partition",
    cut: "Only the 1,000 greatest ages are counted.",
  },
  zh: {
    title: "读取回溯的分区范围",
    within: (from, to) => `${from} 至 ${to} 天`,
    older: "一年以上",
    unbounded: "可能读取全部分区",
    cut: "仅统计了最久远的 1,000 种回溯天数。",
  },
});

const bounds = [1, 7, 30, 90, 365, Infinity];

/** Reads by the age of the oldest partition that each touched. */
export function PartitionAges({ usage }: { usage: DatasetUsageTotalsFragment }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const { ages, unboundedReads } = usage.partitions;
  const groups = Map.groupBy(ages.nodes, ({ days }) => bounds.find((bound) => days <= bound));
  const lines = [
    ...bounds.map((bound, index) => ({
      label: bound === Infinity ? m.older : m.within((bounds[index - 1] ?? -1) + 1, bound),
      reads: (groups.get(bound) ?? []).reduce((sum, { reads }) => sum + reads, 0),
    })),
    { label: m.unbounded, reads: unboundedReads },
  ];
  return (
    <Panel title={m.title}>
      <Table withRowBorders={false} verticalSpacing={4} horizontalSpacing={0}>
        <Table.Tbody>
          {lines.map(({ label, reads }) => (
            <Table.Tr key={label}>
              <Table.Td w={170}>{label}</Table.Td>
              <Table.Td>
                <Progress
                  aria-hidden
                  value={(100 * reads) / usage.reads}
                  color={label === m.unbounded ? "orange" : undefined}
                />
              </Table.Td>
              <Table.Td w={70} className={classes.number}>
                {format.number(reads)}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {ages.pageInfo.hasNextPage && <Text c="dimmed">{m.cut}</Text>}
    </Panel>
  );
}
