import { Anchor, Group, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { ValueHistoryDocument, ValueTeamsDocument } from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";

import { useAmounts } from "./amounts";
import { Bar, DayBars, Key } from "./Charts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Waste by team",
    team: "Team",
    noTeam: "No team",
    share: "Share that could go",
    unused: "Unused",
    freeable: "Past its advice",
    history: "Size and cost by day",
    inUse: "The rest",
    noHistory: "Each day's last valuation adds a bar.",
    noHistoryOfNobody: "Give these datasets an owner to follow their size.",
  },
  zh: {
    title: "各团队的浪费",
    team: "团队",
    noTeam: "无团队",
    share: "可释放比例",
    unused: "无人使用",
    freeable: "超出建议期限",
    history: "每日大小与成本",
    inUse: "其余",
    noHistory: "每天最后一次评估会增加一个柱形。",
    noHistoryOfNobody: "为这些数据集指定负责人后即可跟踪其大小。",
  },
});

export function Teams(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const amounts = useAmounts();
  const pages = usePages(ValueTeamsDocument, {}, (data) => data.storage);
  return (
    <Panel
      title={m.title}
      flush
      actions={
        <Group fz="xs">
          <Key tone="UNUSED">{m.unused}</Key>
          <Key tone="LOW">{m.freeable}</Key>
        </Group>
      }
    >
      <Loaded query={pages}>
        {({ items }) => (
          <Rows
            opening
            columns={[[m.team], [w.size, 110], [w.cost, 130], [m.unused, 110], [m.freeable, 140], [m.share]]}
          >
            {items.map(({ owner, totals }) => (
              <OpeningRow
                key={owner?.name ?? ""}
                name={owner?.displayName ?? m.noTeam}
                details={owner ? <History owner={owner.name} /> : <Text c="dimmed">{m.noHistoryOfNobody}</Text>}
              >
                <Table.Td>
                  {owner ? (
                    <Anchor component={Link} to={`/value?order=size&owner=${encodeURIComponent(owner.name)}`}>
                      {owner.displayName}
                    </Anchor>
                  ) : (
                    m.noTeam
                  )}
                </Table.Td>
                <Table.Td>{amounts.bytes(totals.unsizedDatasets === totals.datasets ? null : totals.bytes)}</Table.Td>
                <Table.Td>{amounts.money(totals.monthlyCost)}</Table.Td>
                <Table.Td>{amounts.bytes(totals.unusedBytes)}</Table.Td>
                <Table.Td>{amounts.bytes(totals.freeableBytes)}</Table.Td>
                <Table.Td style={{ verticalAlign: "middle" }}>
                  <Bar
                    parts={[
                      { share: totals.unusedBytes / totals.bytes, tone: "UNUSED" },
                      { share: totals.freeableBytes / totals.bytes, tone: "LOW" },
                    ]}
                  />
                </Table.Td>
              </OpeningRow>
            ))}
          </Rows>
        )}
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}

/** Of an owner and all below it, or of everybody. */
export function History({ owner }: { owner?: string }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const amounts = useAmounts();
  return (
    <Loaded query={useData(ValueHistoryDocument, { owner })}>
      {({ storageHistory }) => (
        <>
          {storageHistory.length > 0 && (
            <DayBars
              label={m.history}
              scale={format.bytes}
              days={storageHistory.map(({ day, bytes, unusedBytes, monthlyCost }) => ({
                day,
                title: `${format.bytes(bytes)} · ${m.unused} ${format.bytes(unusedBytes)} · ${amounts.money(monthlyCost)}`,
                parts: [
                  { amount: unusedBytes, tone: "UNUSED" },
                  { amount: bytes - unusedBytes, tone: "MEDIUM" },
                ],
              }))}
            />
          )}
          <Group fz="xs">
            <Key tone="UNUSED">{m.unused}</Key>
            <Key tone="MEDIUM">{m.inUse}</Key>
            <Text size="xs" c="dimmed">
              {m.noHistory}
            </Text>
          </Group>
        </>
      )}
    </Loaded>
  );
}
