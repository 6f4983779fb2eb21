import { Group, Stack, Table, Text } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import { Fragment, type ReactNode } from "react";

import type { ValueFullFragment, ValuePartKind } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";

import { Bar } from "./Charts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    parts: { IMPORTANCE: "Importance", READS: "Reads", READERS: "Readers", RECENCY: "Last read" },
    part: "Part",
    measured: "Measured",
    weight: "Weight",
    points: "Points",
    own: "Own score",
    notSet: "Not set",
    never: "None",
    noSay: "Not counted",
    ofDomain: (domain: string) => ` (domain ${domain})`,
    inherits: (score: number) => `It gets ${score} from what it feeds:`,
    piped: (count: number) =>
      `${counted(count, "more read")} only made other datasets. Such reads are worth what those are.`,
    restsOn: "Its use rests on",
  },
  zh: {
    parts: { IMPORTANCE: "重要性", READS: "读取次数", READERS: "读取账号", RECENCY: "最近读取" },
    part: "组成",
    measured: "实测",
    weight: "权重",
    points: "分数",
    own: "自身得分",
    notSet: "未设置",
    never: "无",
    noSay: "不计入",
    ofDomain: (domain) => `（业务域 ${domain}）`,
    inherits: (score) => `从下游继承 ${score} 分：`,
    piped: (count) => `另有 ${count.toLocaleString("zh")} 次读取仅用于生成其他数据集，其价值取决于下游。`,
    restsOn: "使用情况取决于",
  },
});

export function Score({ value }: { value: Pick<ValueFullFragment, "score" | "band"> }): ReactNode {
  const w = useMessages(wording);
  if (value.score === null) return <Text c="dimmed">{w.unknown}</Text>;
  return (
    <Group gap="xs" wrap="nowrap">
      <Text fw={600} w={28} ta="end" flex="none">
        {value.score}
      </Text>
      <Bar parts={[{ share: value.score / 100, tone: value.band }]} />
    </Group>
  );
}

/** How a score comes about. */
export function ScoreParts({ value }: { value: ValueFullFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const { inherited, because } = value;
  const measured: Record<ValuePartKind, string> = {
    IMPORTANCE:
      (value.importance ? w.importance[value.importance] : m.notSet) + (value.domain ? m.ofDomain(value.domain) : ""),
    READS: format.number(value.reads),
    READERS: format.number(value.readers),
    RECENCY: value.lastReadDay ? format.day(value.lastReadDay) : m.never,
  };
  const path = inherited?.path ?? [];
  const cut = inherited?.from && path.at(-1)?.id !== inherited.from.id ? inherited.from : null;
  return (
    <Stack gap="xs">
      <Table maw={620} verticalSpacing={4}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{m.part}</Table.Th>
            <Table.Th>{m.measured}</Table.Th>
            <Table.Th ta="end">{m.weight}</Table.Th>
            <Table.Th ta="end">{m.points}</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {value.parts.map(({ kind, weight, level, points }) => (
            <Table.Tr key={kind}>
              <Table.Td>{m.parts[kind]}</Table.Td>
              <Table.Td>{level === null && kind !== "IMPORTANCE" ? w.unknown : measured[kind]}</Table.Td>
              <Table.Td ta="end">{weight}</Table.Td>
              <Table.Td ta="end">{level === null ? m.noSay : format.number(points)}</Table.Td>
            </Table.Tr>
          ))}
          <Table.Tr fw={600}>
            <Table.Td colSpan={3}>{m.own}</Table.Td>
            <Table.Td ta="end">{value.ownScore ?? w.unknown}</Table.Td>
          </Table.Tr>
        </Table.Tbody>
      </Table>
      {inherited && (
        <Group gap={6}>
          {m.inherits(inherited.score)}
          {path.map((step) => (
            <Fragment key={step.id}>
              <ArrowRight size={14} aria-hidden />
              <DatasetLink dataset={step} />
            </Fragment>
          ))}
          {cut && (
            <>
              … <DatasetLink dataset={cut} />
            </>
          )}
        </Group>
      )}
      {because && because.id !== inherited?.from?.id && (
        <Group gap={6}>
          {m.restsOn} <DatasetLink dataset={because} />
        </Group>
      )}
      {value.doubt && <Text c="var(--warning)">{w.doubt[value.doubt]}</Text>}
      {value.pipelineReads > 0 && <Text c="dimmed">{m.piped(value.pipelineReads)}</Text>}
    </Stack>
  );
}
