import { Group, Stack, Table, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";

import type { DatasetDayFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";

import { coverageMessages, coverageOf } from "./coverage";
import shared from "./Dataset.module.css";
import classes from "./UsageChart.module.css";

const messages = defineMessages({
  en: {
    chart: "Reads and writes by day",
    day: "Day (UTC)",
    reads: "Reads",
    writes: "Writes",
    covered: "Covered by logs",
    most: (count: string) => `up to ${count} a day`,
    uncovered: "Not covered by a query log, so use may be missing",
  },
  zh: {
    chart: "每日读写次数",
    day: "日期（UTC）",
    reads: "读取",
    writes: "写入",
    covered: "日志覆盖",
    most: (count) => `单日最多 ${count} 次`,
    uncovered: "没有查询日志覆盖，可能有遗漏",
  },
});

const series = [
  { field: "reads", height: 140 },
  { field: "writes", height: 40 },
] as const;

/** Shows a day's count, but never a zero where nobody was looking. */
function useCount(): (day: DatasetDayFragment, field: "reads" | "writes") => string {
  const c = useMessages(coverageMessages);
  const format = useFormat();
  return (day, field) => (day[field] === 0 && day.coveredShare === 0 ? c.unknown : format.number(day[field]));
}

/** To a keyboard and a screen reader it is a slider over the days, which come earliest first. */
export function UsageChart({ days }: { days: DatasetDayFragment[] }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const count = useCount();
  const [pointed, setPointed] = useState<number>();
  const last = days.length - 1;
  const index = Math.min(pointed ?? last, last);
  const [first, day] = [days[0], days[index]];
  if (!first || !day) return null;
  const readout = [
    format.day(day.day),
    ...series.map(({ field }) => `${m[field]} ${count(day, field)}`),
    `${m.covered} ${format.percent(day.coveredShare)}`,
  ].join(" · ");
  const moves: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last };

  return (
    <Stack gap="xs" className={classes.chart}>
      <Stack
        gap="xs"
        role="slider"
        tabIndex={0}
        className="mantine-focus-auto"
        aria-label={m.chart}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={index}
        aria-valuetext={readout}
        onPointerLeave={() => setPointed(undefined)}
        onKeyDown={(event) => {
          const next = moves[event.key];
          if (next === undefined || event.altKey || event.metaKey) return;
          event.preventDefault();
          setPointed(Math.max(0, Math.min(next, last)));
        }}
      >
        {series.map(({ field, height }) => {
          const most = Math.max(...days.map((each) => each[field]));
          return (
            <div key={field}>
              <Group gap="xs" pb={4}>
                <Text size="xs" fw={600}>
                  {m[field]}
                </Text>
                <Text size="xs" c="dimmed">
                  {most > 0 && m.most(format.number(most))}
                </Text>
              </Group>
              <div className={classes.plot} style={{ height }}>
                {days.map((each, at) => (
                  <div
                    key={each.day}
                    className={classes.day}
                    data-coverage={coverageOf(each.coveredShare)}
                    data-active={at === pointed}
                    onPointerEnter={() => setPointed(at)}
                  >
                    {each[field] > 0 && (
                      <div
                        className={classes.bar}
                        style={{ height: `${(100 * each[field]) / most}%`, background: `var(--${field})` }}
                      />
                    )}
                  </div>
                ))}
              </div>
            </div>
          );
        })}
        <Group justify="space-between" c="dimmed" fz="xs">
          <span>{format.day(first.day)}</span>
          <span>{format.day(days[last]?.day ?? first.day)}</span>
        </Group>
      </Stack>
      <Group justify="space-between" gap="xs" fz="xs">
        <span>{readout}</span>
        {days.some(({ coveredShare }) => coverageOf(coveredShare) !== "all") && (
          <Group gap={6} c="dimmed" wrap="nowrap">
            <span className={classes.swatch} />
            {m.uncovered}
          </Group>
        )}
      </Group>
    </Stack>
  );
}

export function UsageTable({ days }: { days: DatasetDayFragment[] }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const count = useCount();
  return (
    <Table.ScrollContainer minWidth={0} maxHeight={320} type="native" tabIndex={0}>
      <Table stickyHeader verticalSpacing={4} aria-label={m.chart}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{m.day}</Table.Th>
            <Table.Th ta="end">{m.reads}</Table.Th>
            <Table.Th ta="end">{m.writes}</Table.Th>
            <Table.Th ta="end">{m.covered}</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {days.map((day) => (
            <Table.Tr key={day.day}>
              <Table.Td>{format.day(day.day)}</Table.Td>
              <Table.Td className={shared.number}>{count(day, "reads")}</Table.Td>
              <Table.Td className={shared.number}>{count(day, "writes")}</Table.Td>
              <Table.Td className={shared.number}>{format.percent(day.coveredShare)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
