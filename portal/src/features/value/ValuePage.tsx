import { Button, Group, NativeSelect, Pill, Table } from "@mantine/core";
import { Gem } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { ValueListDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { DatasetLink } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { FilterBox } from "@/ui/FilterBox";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { useAmounts } from "./amounts";
import { Freshness } from "./Freshness";
import { Score, ScoreParts } from "./Score";
import { choices, oneOf, wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Value",
    description: "A dataset scores by its importance and its use, or by those of what it feeds.",
    anyUse: "Any use",
    anyBand: "Any value",
    band: "Value",
    order: "Order",
    orders: { best: "Highest score", least: "Lowest score", size: "Largest", cost: "Most costly" },
    clear: (name: string) => `Remove the filter ${name}`,
    none: "No dataset matches",
    noneHint: "Loosen the filter. Datasets that have just arrived show after the next valuation.",
  },
  zh: {
    title: "资产价值",
    description: "数据集的得分来自其重要性和使用情况，或继承自其下游。",
    anyUse: "全部使用情况",
    anyBand: "全部价值",
    band: "价值",
    order: "排序",
    orders: { best: "得分最高", least: "得分最低", size: "占用最大", cost: "成本最高" },
    clear: (name) => `移除筛选条件 ${name}`,
    none: "没有符合条件的数据集",
    noneHint: "请放宽筛选条件。新采集的数据集会在下次评估后显示。",
  },
});

const orders = {
  best: { orderBy: "SCORE", ascending: false },
  least: { orderBy: "SCORE", ascending: true },
  size: { orderBy: "BYTES", ascending: false },
  cost: { orderBy: "COST", ascending: false },
} as const;

export default function ValuePage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const t = useMessages(terms);
  const amounts = useAmounts();
  const [params, set] = useAddress();
  const matching = params.get("q") ?? "";
  const [use, band] = [oneOf(w.use, params.get("use")), oneOf(t.valueBand, params.get("band"))];
  const order = oneOf(orders, params.get("order")) ?? "best";
  const named = (field: string): string[] => params.getAll(field).filter((name) => name.trim());
  const filter = {
    matching,
    uses: use ? [use] : [],
    bands: band ? [band] : [],
    owners: named("owner"),
    domains: named("domain"),
  };
  const pages = usePages(ValueListDocument, { filter, ...orders[order] }, (data) => data.datasetsByValue, {
    keepPrevious: true,
  });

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
      <Group gap="xs">
        <FilterBox
          aria-label={w.filter}
          placeholder={w.filter}
          value={matching}
          onChange={(q) => set({ q }, { replace: true })}
        />
        <NativeSelect
          aria-label={w.useLabel}
          data={choices({ "": m.anyUse, ...w.use })}
          value={use ?? ""}
          onChange={(event) => set({ use: event.currentTarget.value })}
        />
        <NativeSelect
          aria-label={m.band}
          data={choices({ "": m.anyBand, ...t.valueBand })}
          value={band ?? ""}
          onChange={(event) => set({ band: event.currentTarget.value })}
        />
        <NativeSelect
          aria-label={m.order}
          data={choices(m.orders)}
          value={order}
          onChange={(event) => set({ order: event.currentTarget.value })}
        />
        {["owner", "domain"].map(
          (field) =>
            named(field).length > 0 && (
              <Pill
                key={field}
                withRemoveButton
                onRemove={() => set({ [field]: null })}
                removeButtonProps={{
                  "aria-label": m.clear(named(field).join(", ")),
                  "aria-hidden": false,
                  tabIndex: 0,
                }}
              >
                {named(field).join(", ")}
              </Pill>
            ),
        )}
      </Group>
      <Loaded query={pages}>
        {({ first, items }) => (
          <Panel title={w.datasets(first.datasetsByValue.totalCount)} busy={pages.isPlaceholderData} flush>
            {items.length === 0 ? (
              <Empty icon={Gem} title={m.none} hint={m.noneHint} />
            ) : (
              <Rows opening columns={[[w.dataset], [w.score, 170], [w.useLabel, 180], [w.size, 110], [w.cost, 130]]}>
                {items.map(
                  ({ value, ...dataset }) =>
                    value && (
                      <OpeningRow key={dataset.id} name={dataset.name} details={<ScoreParts value={value} />}>
                        <Table.Td>
                          <DatasetLink dataset={dataset} />
                        </Table.Td>
                        <Table.Td>
                          <Score value={value} />
                        </Table.Td>
                        <Table.Td>{w.use[value.use]}</Table.Td>
                        <Table.Td>{amounts.bytes(value.bytes)}</Table.Td>
                        <Table.Td>{amounts.money(value.monthlyCost)}</Table.Td>
                      </OpeningRow>
                    ),
                )}
              </Rows>
            )}
            <More pages={pages} />
          </Panel>
        )}
      </Loaded>
    </Page>
  );
}
