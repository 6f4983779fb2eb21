import { Group, Paper, SegmentedControl, SimpleGrid, Stack, Text } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";

import { DatasetUsageDocument, type DatasetUsageTotalsFragment } from "@/api/generated";
import { useData } from "@/api/hooks";
import type { DatasetTabProps } from "@/app/feature";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Figure, Figures } from "@/ui/Figures";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { useAddress } from "@/ui/useAddress";

import { coverageMessages, coverageOf } from "./coverage";
import { PartitionAges } from "./PartitionAges";
import { UsageChart, UsageTable } from "./UsageChart";
import { Statements, Users } from "./UsageLists";

const messages = defineMessages({
  en: {
    window: "Period",
    days: (days: number) => `${days} days`,
    about: "Executions in the source's query logs, by days of UTC.",
    reads: "Reads",
    writes: "Writes",
    readers: "Known readers",
    lastRead: "Last read",
    notRead: "None seen",
    covered: "Covered by logs",
    gaps: "Use at other times is not counted",
    daily: "By day",
    view: "Show as",
    chart: "Chart",
    table: "Table",
    unwatchedHint:
      "So nothing is known of this dataset's use. Choose a longer period, or load the source's logs with “headwater ingest logs”.",
  },
  zh: {
    window: "时间范围",
    days: (days) => `${days} 天`,
    about: "根据数据源的查询日志统计执行次数，日期按 UTC 计。",
    reads: "读取次数",
    writes: "写入次数",
    readers: "已知读取用户",
    lastRead: "最近读取",
    notRead: "未见读取",
    covered: "日志覆盖率",
    gaps: "其余时间的使用未计入",
    daily: "每日趋势",
    view: "显示方式",
    chart: "图表",
    table: "表格",
    unwatchedHint: "因此无法得知该数据集的使用情况。请选择更长的时间范围，或用“headwater ingest logs”导入日志。",
  },
});

const windows = [7, 30, 90, 365];

export default function UsageTab({ dataset: { id } }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const c = useMessages(coverageMessages);
  const [params, choose] = useAddress();
  const days = windows.find((window) => String(window) === params.get("days")) ?? 30;
  const view = params.get("view") === "table" ? "table" : "chart";
  const query = useData(DatasetUsageDocument, { id, days }, { placeholderData: keepPreviousData });

  const show = (usage: DatasetUsageTotalsFragment): ReactNode => {
    const used = usage.reads + usage.writes > 0;
    if (!used && usage.coverage.share === 0) {
      return (
        <Paper>
          <Empty icon={EyeOff} title={c.unwatched} hint={m.unwatchedHint} />
        </Paper>
      );
    }
    const views = [
      { value: "chart", label: m.chart },
      { value: "table", label: m.table },
    ];
    return (
      <>
        <Totals usage={usage} />
        <Panel
          title={m.daily}
          actions={
            <SegmentedControl
              size="xs"
              aria-label={m.view}
              data={views}
              value={view}
              onChange={(value) => choose({ view: value })}
            />
          }
        >
          {view === "table" ? (
            <UsageTable days={usage.days.nodes} />
          ) : (
            <UsageChart days={usage.days.nodes.toReversed()} />
          )}
        </Panel>
        {used && (
          <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: "start" }}>
            <Stack>
              <Users id={id} days={days} />
              {usage.partitions.ages.nodes.length > 0 && <PartitionAges usage={usage} />}
            </Stack>
            <Statements id={id} days={days} />
          </SimpleGrid>
        )}
      </>
    );
  };

  return (
    <Stack p="lg" aria-busy={query.isPlaceholderData}>
      <Group justify="space-between">
        <Text c="dimmed">{m.about}</Text>
        <SegmentedControl
          size="xs"
          aria-label={m.window}
          data={windows.map((window) => ({ value: String(window), label: m.days(window) }))}
          value={String(days)}
          onChange={(value) => choose({ days: value })}
        />
      </Group>
      <Loaded query={query}>{({ dataset }) => dataset && show(dataset.usage)}</Loaded>
    </Stack>
  );
}

function Totals({ usage }: { usage: DatasetUsageTotalsFragment }): ReactNode {
  const m = useMessages(messages);
  const c = useMessages(coverageMessages);
  const format = useFormat();
  const covered = coverageOf(usage.coverage.share);
  const count = (value: number): string => (value === 0 && covered === "none" ? c.unknown : format.number(value));
  const neverRead = covered === "none" ? c.unknown : m.notRead;
  return (
    <Figures>
      <Figure label={m.reads}>{count(usage.reads)}</Figure>
      <Figure label={m.writes}>{count(usage.writes)}</Figure>
      <Figure label={m.readers}>{count(usage.readers)}</Figure>
      <Figure label={m.lastRead}>{usage.lastReadDay ? format.day(usage.lastReadDay) : neverRead}</Figure>
      <Figure label={m.covered} note={covered !== "all" && m.gaps} doubtful>
        {format.percent(usage.coverage.share)}
      </Figure>
    </Figures>
  );
}
