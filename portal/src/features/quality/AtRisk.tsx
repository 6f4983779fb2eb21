import { Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { IncidentReachDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";
import { Loaded, More } from "@/ui/Loaded";
import { OwnerNames } from "@/ui/OwnerNames";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";

import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: (count: number) => `${counted(count, "dataset")} at risk`,
    depth: "Steps away",
    how: "What may be wrong",
    effects: { ROWS: "Its rows", VALUES: "The values of some columns", UNKNOWN: "Not known, as lineage has a gap" },
    incomplete: "Some lineage is unknown or pending, so there may be more.",
  },
  zh: {
    title: (count) => `${count.toLocaleString("zh")} 个数据集存在风险`,
    depth: "距离",
    how: "可能的问题",
    effects: { ROWS: "行", VALUES: "部分字段的值", UNKNOWN: "血缘不完整，无法确定" },
    incomplete: "部分血缘未知或待解析，实际范围可能更大。",
  },
});

/** What an open incident's bad data can reach. */
export function AtRisk({ id }: { id: string }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const pages = usePages(IncidentReachDocument, { id }, (data) => data.incident?.impact?.datasets);
  return (
    <Loaded query={pages}>
      {({ first: { incident }, items }) =>
        incident?.impact && (
          <Panel title={m.title(incident.impact.datasets.totalCount)} flush>
            {!incident.impact.complete && (
              <Text size="sm" c="var(--warning)" px="md" pb="sm">
                {m.incomplete}
              </Text>
            )}
            {items.length > 0 && (
              <Rows columns={[[w.dataset], [w.owners], [m.depth, 120], [m.how]]}>
                {items.map(({ dataset, depth, effect }) => (
                  <Table.Tr key={dataset.id}>
                    <Table.Td>
                      <DatasetLink dataset={dataset} />
                    </Table.Td>
                    <Table.Td>
                      <OwnerNames owners={dataset.owners} />
                    </Table.Td>
                    <Table.Td>{depth}</Table.Td>
                    <Table.Td>{m.effects[effect]}</Table.Td>
                  </Table.Tr>
                ))}
              </Rows>
            )}
            <More pages={pages} />
          </Panel>
        )
      }
    </Loaded>
  );
}
