import { Group, Pagination, Table, Text, VisuallyHidden } from "@mantine/core";
import { Columns3, SearchX } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useState } from "react";

import type { DatasetColumnFragment, DatasetFactsFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { FilterBox } from "@/ui/FilterBox";
import { Panel } from "@/ui/Page";
import { useAddress } from "@/ui/useAddress";

import { ColumnLine } from "./ColumnLine";
import { columnRows, visibleRows } from "./columnTree";

const messages = defineMessages({
  en: {
    title: "Columns",
    filter: "Filter columns",
    name: "Name",
    type: "Type",
    description: "Description",
    actions: "Actions",
    unknown: "The columns are not known",
    unknownHint: "Collect this dataset's source, or load the SQL that creates it.",
    noMatch: "No column matches",
    noMatchHint: "The filter looks in names, types, descriptions and labels.",
    missing: (name: string) => `There is no column “${name}” now. The History tab shows what was removed.`,
    range: (from: number, to: number, all: number) =>
      `${from.toLocaleString("en")}–${to.toLocaleString("en")} of ${all.toLocaleString("en")}`,
    page: (page: number) => `Page ${page}`,
  },
  zh: {
    title: "字段",
    filter: "筛选字段",
    name: "名称",
    type: "类型",
    description: "描述",
    actions: "操作",
    unknown: "字段未知",
    unknownHint: "请采集该数据集的数据源，或导入它的建表 SQL。",
    noMatch: "没有匹配的字段",
    noMatchHint: "可按名称、类型、描述和分类筛选。",
    missing: (name) => `当前没有字段“${name}”。已删除的字段见“变更历史”。`,
    range: (from, to, all) => `第 ${from}–${to} 个，共 ${all} 个`,
    page: (page) => `第 ${page} 页`,
  },
});

const pageSize = 50;

interface ColumnsPanelProps {
  facts: DatasetFactsFragment;
  columns: DatasetColumnFragment[];
}

export function ColumnsPanel({ facts, columns }: ColumnsPanelProps): ReactNode {
  const m = useMessages(messages);
  const [params, setParams] = useAddress();
  const [edited, setEdited] = useState<ReadonlySet<string>>(new Set());
  const onEdit = useCallback((path: string) => {
    setEdited((before) => before.union(new Set([path])));
    return () => setEdited((before) => before.difference(new Set([path])));
  }, []);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const filter = params.get("filter") ?? "";
  const rows = useMemo(() => columnRows(columns), [columns]);
  const visible = useMemo(() => visibleRows(rows, filter, folded), [rows, filter, folded]);

  const wanted = params.get("column");
  const chosen =
    rows.find(({ path }) => path === wanted) ?? rows.find(({ path }) => path.toLowerCase() === wanted?.toLowerCase());
  const pages = Math.ceil(visible.length / pageSize);
  const upToChosen = chosen && visibleRows(rows.slice(0, rows.indexOf(chosen) + 1), filter, folded); // It may be folded away.
  const asked = upToChosen ? Math.ceil(upToChosen.length / pageSize) : Number.parseInt(params.get("page") ?? "");
  const page = Math.max(1, Math.min(asked || 1, pages));
  const start = (page - 1) * pageSize;
  const onPage = new Set(visible.slice(start, start + pageSize));
  const shown = rows.filter((row) => onPage.has(row) || edited.has(row.path)); // Or its unsaved edit would be lost.

  if (rows.length === 0) {
    return (
      <Panel title={m.title}>
        <Empty icon={Columns3} title={m.unknown} hint={m.unknownHint} />
      </Panel>
    );
  }
  return (
    <Panel
      title={m.title}
      flush
      actions={
        <FilterBox
          type="search"
          size="xs"
          aria-label={m.filter}
          placeholder={m.filter}
          value={filter}
          onChange={(value) => setParams({ filter: value, page: null, column: null }, { replace: true })}
        />
      }
    >
      {wanted && !chosen && (
        <Text role="status" px="md" pb="xs" c="var(--warning)" lineClamp={3}>
          {m.missing(wanted)}
        </Text>
      )}
      {shown.length === 0 ? (
        <Empty icon={SearchX} title={m.noMatch} hint={m.noMatchHint} />
      ) : (
        <Table.ScrollContainer minWidth={620} type="native" pos="relative">
          <Table layout="fixed" horizontalSpacing="sm">
            <Table.Thead>
              <Table.Tr>
                <Table.Th w="30%" pl="md">
                  {m.name}
                </Table.Th>
                <Table.Th w="19%">{m.type}</Table.Th>
                <Table.Th>{m.description}</Table.Th>
                <Table.Th w={149}>
                  <VisuallyHidden>{m.actions}</VisuallyHidden>
                </Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {shown.map((row) => (
                <ColumnLine
                  key={row.path}
                  facts={facts}
                  row={row}
                  chosen={row === chosen}
                  onEdit={onEdit}
                  folded={folded.has(row.path)}
                  onFold={filter ? undefined : () => setFolded(folded.symmetricDifference(new Set([row.path])))}
                />
              ))}
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      )}
      {pages > 1 && (
        <Group justify="space-between" px="md" py="sm">
          <Text c="dimmed">{m.range(start + 1, start + onPage.size, visible.length)}</Text>
          <Pagination
            size="sm"
            withControls={false}
            total={pages}
            value={page}
            getItemProps={(item) => ({ "aria-label": m.page(item) })}
            onChange={(next) => {
              setParams({ page: String(next), column: null });
              scrollTo(0, 0);
            }}
          />
        </Group>
      )}
    </Panel>
  );
}
