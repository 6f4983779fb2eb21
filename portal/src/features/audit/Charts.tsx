import { Anchor, Group, SimpleGrid, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { AuditKind, AuditReportFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { LevelBadge } from "@/ui/Dataset";
import { Panel } from "@/ui/Page";

import classes from "./Report.module.css";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    levels: "Labelled data by level",
    level: "Level",
    datasets: "Datasets",
    columns: "Columns",
    copies: "Copies",
    days: "Day by day",
    most: (count: string) => `up to ${count} a day`,
  },
  zh: {
    levels: "各密级的数据",
    level: "密级",
    datasets: "数据集",
    columns: "字段",
    copies: "副本",
    days: "每日趋势",
    most: (count) => `单日最多 ${count} 次`,
  },
});

const parts = ["columns", "copies"] as const;

export function LevelChart({ levels }: Pick<AuditReportFragment, "levels">): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const most = Math.max(...levels.map(({ columns, copies }) => columns + copies));
  return (
    <Panel title={m.levels} flush>
      <Table>
        <Table.Thead style={{ whiteSpace: "nowrap" }}>
          <Table.Tr>
            <Table.Th miw={150}>{m.level}</Table.Th>
            <Table.Th ta="end">{m.datasets}</Table.Th>
            {parts.map((part) => (
              <Table.Th key={part} ta="end">
                <span className={classes.swatch} data-part={part} /> {m[part]}
              </Table.Th>
            ))}
            <Table.Td w="25%" />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {levels.map((row) => (
            <Table.Tr key={row.level}>
              <Table.Td>
                <LevelBadge level={row.level} />
              </Table.Td>
              {(["datasets", ...parts] as const).map((part) => (
                <Table.Td key={part} ta="end">
                  {format.number(row[part])}
                </Table.Td>
              ))}
              <Table.Td>
                <div className={classes.level}>
                  {parts.map(
                    (part) =>
                      row[part] > 0 && <div key={part} data-part={part} style={{ width: share(row[part], most) }} />,
                  )}
                </div>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}

const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;

const charted: AuditKind[] = ["READ", "DENIAL", "APPROVAL", "PREVIEW", "DOWNLOAD", "MUTATION"];

/** Each kind has a scale of its own, as reads outnumber the rest by far. */
export function DayCharts({ days, activity }: Pick<AuditReportFragment, "days" | "activity">): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const [first = "", last = first] = [days[0], days.at(-1)];
  return (
    <Panel
      title={m.days}
      actions={
        <Text size="xs" c="dimmed">
          {format.day(first)} – {format.day(last)}
        </Text>
      }
    >
      <SimpleGrid cols={2} verticalSpacing="xs">
        {charted.map((kind) => {
          const counts = activity.find((series) => series.kind === kind)?.counts ?? [];
          const most = Math.max(...counts);
          const records = new URLSearchParams({ kind, from: first.slice(0, 10), to: last.slice(0, 10) });
          return (
            <div key={kind}>
              <Group justify="space-between" gap={0} pb={4}>
                <Anchor component={Link} to={`/audit?${records.toString()}`} size="xs" fw={600}>
                  {w.kind[kind]} · {format.number(counts.reduce((sum, count) => sum + count, 0))}
                </Anchor>
                <Text size="xs" c="dimmed">
                  {most > 0 && m.most(format.number(most))}
                </Text>
              </Group>
              <div className={classes.days} role="img" aria-label={`${w.kind[kind]}: ${counts.join(", ")}`}>
                {days.map((day, index) => {
                  const count = counts[index] ?? 0;
                  return (
                    <div key={day} title={`${format.day(day)}: ${format.number(count)}`}>
                      {count > 0 && <div style={{ height: share(count, most) }} />}
                    </div>
                  );
                })}
              </div>
            </div>
          );
        })}
      </SimpleGrid>
    </Panel>
  );
}
