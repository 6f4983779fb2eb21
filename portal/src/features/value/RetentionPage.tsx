import { Button, Table, Tabs, Text } from "@mantine/core";
import { CalendarClock } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { ValueAdviceListDocument, type ValueFilter } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { LinkTab } from "@/ui/LinkTab";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { Evidence, LastDecision, Verdict } from "./Advice";
import { Decide } from "./Decide";
import { Freshness } from "./Freshness";
import { choices, oneOf, wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Retention",
    description:
      "How long to keep partitions, from how far back they are really read. Advice counts only once a person accepts it.",
    views: { undecided: "To decide", advised: "All advice", unknown: "Cannot tell", held: "Legal holds" },
    kept: "Kept now",
    forever: "For ever",
    advice: "Advice",
    frees: "Would free",
    none: "Nothing here",
    noneHint:
      "Advice takes a table with dated partitions, and its source's query log. A legal hold is placed on a dataset's Value tab.",
  },
  zh: {
    title: "保留期限",
    description: "根据分区实际被回溯读取的范围给出保留建议。建议须经人工采纳后才生效。",
    views: { undecided: "待决定", advised: "全部建议", unknown: "无法判断", held: "法律保全" },
    kept: "当前保留",
    forever: "永久",
    advice: "建议",
    frees: "可释放",
    none: "暂无内容",
    noneHint: "给出建议需要按日期分区的表及其数据源的查询日志。法律保全可在数据集的“价值”页设置。",
  },
});

const filters = {
  undecided: { undecided: true },
  advised: { verdicts: ["ADVISED"] },
  unknown: { verdicts: ["CANNOT_TELL"] },
  held: { held: true },
} satisfies Record<string, ValueFilter>;

export default function RetentionPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const view = oneOf(filters, useAddress()[0].get("view")) ?? "undecided";
  const pages = usePages(ValueAdviceListDocument, { filter: filters[view] }, (data) => data.datasetsByValue);
  return (
    <Page
      title={m.title}
      description={m.description}
      actions={
        <>
          <Freshness />
          <Button component={Link} to="/value/settings" variant="default" size="xs">
            {w.settings}
          </Button>
        </>
      }
    >
      <Tabs value={view}>
        <Tabs.List>
          {choices(m.views).map(({ value, label }) => (
            <LinkTab key={value} value={value} to={`?view=${value}`}>
              {label}
            </LinkTab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={view} pt="md">
          <Loaded query={pages}>
            {({ first, items }) => (
              <Panel title={w.datasets(first.datasetsByValue.totalCount)} flush>
                {items.length === 0 ? (
                  <Empty icon={CalendarClock} title={m.none} hint={m.noneHint} />
                ) : (
                  <Rows
                    opening
                    columns={[[w.dataset], [m.kept, 200], [m.advice, 160], [m.frees, 110], [w.actions, 240]]}
                  >
                    {items.map((dataset) => {
                      const { retentionAdvice: advice, lifecycle } = dataset;
                      const matters = dataset.legalHolds.map(({ matter }) => matter).join(", ");
                      return (
                        <OpeningRow
                          key={dataset.id}
                          name={dataset.name}
                          details={advice ? <Evidence advice={advice} /> : matters}
                        >
                          <Table.Td>
                            <DatasetLink dataset={dataset} />
                          </Table.Td>
                          <Table.Td>
                            {lifecycle.retentionDays === null ? m.forever : w.days(lifecycle.retentionDays)}
                            <LastDecision dataset={dataset} />
                          </Table.Td>
                          <Table.Td>
                            {advice && <Verdict advice={advice} />}
                            <Text lineClamp={3}>{matters}</Text>
                          </Table.Td>
                          <Table.Td>{advice?.days ? format.bytes(advice.freeableBytes) : "–"}</Table.Td>
                          <Table.Td>
                            <Decide dataset={dataset} />
                          </Table.Td>
                        </OpeningRow>
                      );
                    })}
                  </Rows>
                )}
                <More pages={pages} />
              </Panel>
            )}
          </Loaded>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
