import { Group, Table, Text, TextInput } from "@mantine/core";
import { History as HistoryIcon } from "lucide-react";
import type { ReactNode } from "react";

import { OwnershipHistoryDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { AssetLink, OwnerLink } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Ownership over time",
    on: "At the end of the day",
    from: "From",
    until: "Until",
    still: "Still",
    none: "No ownership is on record",
    noneThen: "Clear the date to see all of them.",
    noneEver: "Assign an owner, or add a rule.",
  },
  zh: {
    title: "归属历史",
    on: "截至当日结束",
    from: "开始",
    until: "结束",
    still: "至今",
    none: "没有归属记录",
    noneThen: "清除日期可查看全部记录。",
    noneEver: "可以指定负责人，或添加规则。",
  },
});

/** The end of a day in the browser's time zone, or null if the text is no day. */
function endOf(day: string): string | null {
  const end = new Date(`${day}T23:59:59.999`);
  return /^[12]\d{3}-\d\d-\d\d$/.test(day) && !Number.isNaN(end.getTime()) ? end.toISOString() : null;
}

/** Who owned an asset, or what an owner owned: ever, or on the day in the address. */
export function History(of: { asset: string } | { owner: string }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const t = useMessages(terms);
  const format = useFormat();
  const [params, setParams] = useAddress();
  const day = params.get("on") ?? "";
  const at = endOf(day);
  const pages = usePages(OwnershipHistoryDocument, { ...of, at }, (data) => data.ownershipHistory);
  const picker = (
    <Group component="label" gap="xs">
      <Text size="sm" c="dimmed">
        {m.on}
      </Text>
      <TextInput
        type="date"
        defaultValue={day}
        onChange={(event) => setParams({ on: event.currentTarget.value }, { replace: true })}
      />
    </Group>
  );
  return (
    <Panel title={m.title} actions={picker} flush>
      <Loaded query={pages}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={HistoryIcon} title={m.none} hint={at ? m.noneThen : m.noneEver} />
          ) : (
            <Rows columns={[["owner" in of ? w.asset : w.owner, "30%"], [w.role], [w.how], [m.from], [m.until]]}>
              {items.map((period, i) => (
                <Table.Tr key={i}>
                  <Table.Td>
                    {"owner" in of && <AssetLink asset={period} />}
                    {"asset" in of &&
                      (period.owner ? <OwnerLink owner={period.owner} /> : <Text>{period.ownerName}</Text>)}
                  </Table.Td>
                  <Table.Td>{t.ownerRole[period.role]}</Table.Td>
                  <Table.Td>{w.origin[period.origin]}</Table.Td>
                  <Table.Td>{format.time(period.from)}</Table.Td>
                  <Table.Td>{period.until ? format.time(period.until) : m.still}</Table.Td>
                </Table.Tr>
              ))}
            </Rows>
          )
        }
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}
