import { Anchor, Button, Center, Table } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import type { QualityReportFullFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";
import { OwnerNames } from "@/ui/OwnerNames";
import { Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Rows } from "@/ui/Rows";

import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Fixes that would help most",
    what: "What to do",
    points: "Points",
    readers: "Readers",
    all: (count: number) => `Show all ${count}`,
    kinds: {
      MEND_DATA: "Mend the data",
      MEND_RULES: "Mend the rules that cannot run",
      STOP_RECURRING: "Find why it keeps failing",
      ADD_RULES: "Add rules",
    },
  },
  zh: {
    title: "最值得做的改进",
    what: "建议",
    points: "可提升分数",
    readers: "直接下游",
    all: (count) => `显示全部 ${count} 项`,
    kinds: {
      MEND_DATA: "修复数据",
      MEND_RULES: "修复无法运行的规则",
      STOP_RECURRING: "排查反复失败的原因",
      ADD_RULES: "添加规则",
    },
  },
});

const shownAtFirst = 6;

export function Fixes({ fixes }: Pick<QualityReportFullFragment, "fixes">): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const [all, showAll] = useState(false);
  if (fixes.length === 0) return null;
  return (
    <Panel title={m.title} flush>
      <Rows columns={[[m.what], [w.dataset], [w.owners], [w.rules, 80], [m.points, 110], [m.readers, 100]]}>
        {fixes.slice(0, all ? undefined : shownAtFirst).map(({ kind, dataset, incident, rules, gain, readers }) => (
          <Table.Tr key={kind + dataset.id}>
            <Table.Td>
              <Anchor component={Link} to={incident ? paths.incident(incident.id) : paths.quality(dataset.id)}>
                {m.kinds[kind]}
              </Anchor>
            </Table.Td>
            <Table.Td>
              <DatasetLink dataset={dataset} />
            </Table.Td>
            <Table.Td>
              <OwnerNames owners={dataset.owners} />
            </Table.Td>
            <Table.Td>{format.number(rules)}</Table.Td>
            <Table.Td>{gain > 0 && `+${format.number(100 * gain)}`}</Table.Td>
            <Table.Td>{format.number(readers)}</Table.Td>
          </Table.Tr>
        ))}
      </Rows>
      {!all && fixes.length > shownAtFirst && (
        <Center p="sm">
          <Button variant="default" size="xs" onClick={() => showAll(true)}>
            {m.all(fixes.length)}
          </Button>
        </Center>
      )}
    </Panel>
  );
}
