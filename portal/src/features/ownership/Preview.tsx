import { Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { type ReorganisationFullFragment, ReorganisationMovesDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";

import { AssetLink } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    transfers: "What passes on",
    from: "From",
    to: "To",
    tasks: "Tasks",
    change: "Change",
    rule: "Rule",
    fits: "Fits",
    isNew: "New",
    created: (parent: string) => `New, below ${parent}`,
    leaves: "Leaves, or is dissolved",
    moves: "Each ownership",
    kept: "Not undone",
    collected: (count: number, assigned: boolean) =>
      `Only collected: ${counted(count, "role")}. ` +
      (assigned ? "The new owner is assigned these, with an owner's rights." : "These are not passed on."),
    users: (count: number) =>
      `Acting for it directly: ${counted(count, "user")}. They act for all that is above it in the tree, and for no other team.`,
  },
  zh: {
    transfers: "转移的资产",
    from: "原负责人",
    to: "新负责人",
    tasks: "任务",
    change: "变更",
    rule: "规则",
    fits: "匹配",
    isNew: "新建",
    created: (parent) => `新建于 ${parent} 之下`,
    leaves: "离职或解散",
    moves: "归属明细",
    kept: "未撤销",
    collected: (count, assigned) =>
      `有 ${count} 个角色仅来自采集。` + (assigned ? "它们将指定给新负责人，并带有负责人权限。" : "它们不会被转移。"),
    users: (count) => `有 ${count} 个用户直接代表它。他们代表它在组织树中的所有上级，不代表其他团队。`,
  },
});

/** All that a reorganisation changes. */
export function Preview({ of }: { of: ReorganisationFullFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const transfers = of.transfers.map((t) => [t.from, t.to, format.number(t.datasets), format.number(t.tasks)]);
  const owners = of.ownerChanges.map(({ name, created, leaves, parentBefore, parentAfter }) => {
    const moved = parentBefore !== parentAfter && `${parentBefore ?? w.top} → ${parentAfter ?? w.top}`;
    if (created) return [name, m.created(parentAfter ?? w.top)];
    return [name, [leaves && m.leaves, moved].filter(Boolean).join(" · ")];
  });
  const rules = of.ruleChanges.map(({ name, created, conditions, from, to }) => [
    created ? `${name} (${m.isNew})` : name,
    conditions.join(" · "),
    from,
    to,
  ]);
  return (
    <>
      {of.collectedCount > 0 && <Text>{m.collected(of.collectedCount, of.assignsCollected)}</Text>}
      {of.userCount > 0 && <Text>{m.users(of.userCount)}</Text>}
      <Texts title={m.transfers} headings={[m.from, m.to, w.datasets, m.tasks]} rows={transfers} />
      <Texts title={w.tree} headings={[w.owner, m.change]} rows={owners} />
      <Texts title={w.rules} headings={[m.rule, m.fits, m.from, m.to]} rows={rules} />
      {of.transfers.some(({ datasets, tasks }) => datasets + tasks > 0) && <Moves id={of.id} />}
    </>
  );
}

/** A table of plain cells, or nothing if it has no rows. */
function Texts({ title, headings, rows }: { title: string; headings: string[]; rows: string[][] }): ReactNode {
  return (
    rows.length > 0 && (
      <Panel title={title} flush>
        <Rows columns={headings.map((heading, i) => [heading, i === 0 ? "25%" : undefined])}>
          {rows.map((cells, row) => (
            <Table.Tr key={row}>
              {cells.map((cell, column) => (
                <Table.Td key={column}>
                  <Text lineClamp={3}>{cell}</Text>
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Rows>
      </Panel>
    )
  );
}

function Moves({ id }: { id: string }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const t = useMessages(terms);
  const pages = usePages(ReorganisationMovesDocument, { id }, (data) => data.reorganisation?.moves);
  return (
    <Panel title={m.moves} flush>
      <Loaded query={pages}>
        {({ items }) => (
          <Rows columns={[[w.asset, "25%"], [w.role], [m.from], [m.to]]}>
            {items.map((move, i) => (
              <Table.Tr key={i}>
                <Table.Td>
                  <AssetLink asset={move} />
                </Table.Td>
                <Table.Td>
                  {t.ownerRole[move.role]} · {w.origin[move.origin]}
                </Table.Td>
                <Table.Td>{move.from}</Table.Td>
                <Table.Td>{move.kept ? `${move.to} (${m.kept})` : move.to}</Table.Td>
              </Table.Tr>
            ))}
          </Rows>
        )}
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}
