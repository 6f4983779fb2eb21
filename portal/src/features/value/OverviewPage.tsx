import { Anchor, Button, SimpleGrid, Table, Text } from "@mantine/core";
import { ChartPie } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { ValueOverviewDocument, type ValueOverviewQuery, type ValueTotalsFragment } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Empty } from "@/ui/Empty";
import { Figure, Figures } from "@/ui/Figures";
import { Loaded } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";

import { useAmounts } from "./amounts";
import { Bar, DayBars, Key, Scatter } from "./Charts";
import { Freshness } from "./Freshness";
import { History, Teams } from "./Teams";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Overview",
    description: "Whose the data is, what it is worth, and what could go.",
    none: "Nothing has been valued yet",
    noneHint: "Collect a source and its query log. The next valuation fills this page.",
    sources: "See the sources",
    owned: "Datasets with an owner",
    ofBytes: (share: string) => `${share} of the bytes`,
    needOwner: "Need an owner",
    needOwnerNote: "Datasets and tasks with none, or one who left",
    unsized: (datasets: string) => `Not known for ${datasets}`,
    unpriced: (size: string) => `${size} has no price`,
    unused: "Unused",
    freeable: "Past its advice",
    freeableNote: "In partitions that are not read",
    against: "Value against size",
    scatter: "The score of the largest datasets, against their size",
    noPoints: "No dataset has both a score and a size yet.",
    bands: "Size by value",
    history: "Size and cost over time",
    freed: "Freed by clean-ups",
    freedTotal: (size: string) => `${size} in the last 90 days`,
    noneFreed: "Nothing was purged in the last 90 days.",
    cleanUp: "See the candidates",
  },
  zh: {
    title: "资产总览",
    description: "数据归谁所有、价值几何、哪些可以清理。",
    none: "尚未评估任何数据集",
    noneHint: "请采集数据源及其查询日志，下次评估后本页即有内容。",
    sources: "查看数据源",
    owned: "有负责人的数据集",
    ofBytes: (share) => `占存储量的 ${share}`,
    needOwner: "待认领",
    needOwnerNote: "无负责人或负责人已离职的数据集和任务",
    unsized: (datasets) => `${datasets}大小未知`,
    unpriced: (size) => `${size} 未设置单价`,
    unused: "无人使用",
    freeable: "超出建议期限",
    freeableNote: "无人读取的旧分区",
    against: "价值与大小",
    scatter: "最大的数据集的得分与大小",
    noPoints: "还没有同时具备得分和大小的数据集。",
    bands: "各价值等级的大小",
    history: "大小与成本趋势",
    freed: "清理释放的空间",
    freedTotal: (size) => `最近 90 天共 ${size}`,
    noneFreed: "最近 90 天没有清除任何数据。",
    cleanUp: "查看清理候选",
  },
});

export default function OverviewPage(): ReactNode {
  const m = useMessages(messages);
  return (
    <Page title={m.title} description={m.description} actions={<Freshness />}>
      <Loaded query={useData(ValueOverviewDocument, {})}>
        {(data) =>
          data.valuation.totals.datasets === 0 ? (
            <Empty icon={ChartPie} title={m.none} hint={m.noneHint}>
              <Button component={Link} to="/sources" variant="default">
                {m.sources}
              </Button>
            </Empty>
          ) : (
            <>
              <Headline totals={data.valuation.totals} waiting={data.ownershipQueue.totalCount} />
              <SimpleGrid cols={{ base: 1, lg: 2 }}>
                <ValueAgainstSize largest={data.largest.nodes} />
                <Bands groups={data.bands.nodes} bytes={data.valuation.totals.bytes} />
              </SimpleGrid>
              <Teams />
              <SimpleGrid cols={{ base: 1, lg: 2 }}>
                <Panel title={m.history}>
                  <History />
                </Panel>
                <Freed days={data.storageFreed} />
              </SimpleGrid>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Headline({ totals, waiting }: { totals: ValueTotalsFragment; waiting: number }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const amounts = useAmounts();
  const linked = (to: string, text: string): ReactNode => (
    <Anchor component={Link} to={to} inherit>
      {text}
    </Anchor>
  );
  return (
    <Figures>
      <Figure label={m.owned} note={totals.bytes > 0 && m.ofBytes(format.percent(totals.ownedBytes / totals.bytes))}>
        {format.percent(totals.ownedDatasets / totals.datasets)}
      </Figure>
      <Figure label={m.needOwner} note={m.needOwnerNote}>
        {linked("/owners/queue", format.number(waiting))}
      </Figure>
      <Figure label={w.size} note={totals.unsizedDatasets > 0 && m.unsized(w.datasets(totals.unsizedDatasets))}>
        {linked("/value?order=size", format.bytes(totals.bytes))}
      </Figure>
      <Figure label={w.cost} doubtful note={totals.unpricedBytes > 0 && m.unpriced(format.bytes(totals.unpricedBytes))}>
        {amounts.money(totals.monthlyCost)}
      </Figure>
      <Figure
        label={m.unused}
        note={`${w.datasets(totals.unusedDatasets)} · ${amounts.money(totals.unusedMonthlyCost)}`}
      >
        {linked("/value?use=UNUSED&order=size", format.bytes(totals.unusedBytes))}
      </Figure>
      <Figure label={m.freeable} note={m.freeableNote}>
        {linked("/retention?view=advised", format.bytes(totals.freeableBytes))}
      </Figure>
    </Figures>
  );
}

function ValueAgainstSize({ largest }: { largest: ValueOverviewQuery["largest"]["nodes"] }): ReactNode {
  const m = useMessages(messages);
  const points = largest.flatMap(({ id, name, value }) =>
    value?.bytes && value.score !== null
      ? [{ id, name, score: value.score, bytes: value.bytes, band: value.band }]
      : [],
  );
  return (
    <Panel title={m.against}>
      {points.length === 0 ? <Text c="dimmed">{m.noPoints}</Text> : <Scatter label={m.scatter} points={points} />}
    </Panel>
  );
}

function Bands({ groups, bytes }: { groups: ValueOverviewQuery["bands"]["nodes"]; bytes: number }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const t = useMessages(terms);
  const format = useFormat();
  return (
    <Panel title={m.bands}>
      <Table verticalSpacing="sm" horizontalSpacing="xs">
        <Table.Tbody>
          {(["HIGH", "MEDIUM", "LOW", "UNUSED", null] as const).map((band) => {
            const totals = groups.find((group) => group.band === band)?.totals ?? { datasets: 0, bytes: 0 };
            return (
              <Table.Tr key={band}>
                <Table.Th scope="row">
                  <Key tone={band}>
                    <Anchor component={Link} to={`/value?order=size&${band ? `band=${band}` : "use=UNKNOWN"}`}>
                      {band ? t.valueBand[band] : w.unknown}
                    </Anchor>
                  </Key>
                </Table.Th>
                <Table.Td>{w.datasets(totals.datasets)}</Table.Td>
                <Table.Td ta="end">{format.bytes(totals.bytes)}</Table.Td>
                <Table.Td w="30%">
                  <Bar parts={[{ share: totals.bytes / bytes, tone: band }]} />
                </Table.Td>
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}

function Freed({ days }: { days: ValueOverviewQuery["storageFreed"] }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  return (
    <Panel
      title={m.freed}
      actions={
        <Anchor component={Link} to="/clean-up" size="xs">
          {m.cleanUp}
        </Anchor>
      }
    >
      {days.length === 0 ? (
        <Text c="dimmed">{m.noneFreed}</Text>
      ) : (
        <>
          <DayBars
            label={m.freed}
            scale={format.bytes}
            days={days.map(({ day, bytes }) => ({
              day,
              title: format.bytes(bytes),
              parts: [{ amount: bytes, tone: "HIGH" }],
            }))}
          />
          <Text size="xs">{m.freedTotal(format.bytes(days.reduce((sum, { bytes }) => sum + bytes, 0)))}</Text>
        </>
      )}
    </Panel>
  );
}
