import { Badge, Group, Paper, Stack, Table, Text } from "@mantine/core";
import { History } from "lucide-react";
import type { ReactNode } from "react";

import { type ColumnChangeKind, DatasetHistoryDocument, type DatasetVersionFragment } from "@/api/generated";
import { usePages } from "@/api/hooks";
import type { DatasetTabProps } from "@/app/feature";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";

const messages = defineMessages({
  en: {
    version: (number: number) => `Version ${number}`,
    latest: "Latest",
    witness: {
      SOURCE: "from the source",
      ENGINE: "from a job's run",
      SECONDHAND: "from another tool",
      SCRIPT: "from a script",
    },
    kinds: {
      ADDED: "Added",
      REMOVED: "Removed",
      RETYPED: "New type",
      MOVED: "Moved",
      REDESCRIBED: "New description",
      RESPELLED: "New spelling",
    },
    position: (position: string) => `position ${position}`,
    nothing: "(none)",
    silent: "No name, type, place or description changed. A column may have been hidden, or made a partition key.",
    none: "No schema has been seen",
    noneHint:
      "Collect this dataset's source, or load the SQL that creates it. Each change of its columns then shows here.",
  },
  zh: {
    version: (number) => `版本 ${number}`,
    latest: "最新",
    witness: { SOURCE: "来自数据源", ENGINE: "来自作业运行", SECONDHAND: "来自其他工具", SCRIPT: "来自脚本" },
    kinds: {
      ADDED: "新增",
      REMOVED: "删除",
      RETYPED: "类型变更",
      MOVED: "位置变更",
      REDESCRIBED: "描述变更",
      RESPELLED: "大小写变更",
    },
    position: (position) => `第 ${position} 位`,
    nothing: "（无）",
    silent: "字段的名称、类型、位置和描述均未变化，可能是隐藏了字段或调整了分区键。",
    none: "尚未获得表结构",
    noneHint: "请采集该数据集的数据源，或导入它的建表 SQL。之后字段的每次变更都会显示在这里。",
  },
});

const colors: Partial<Record<ColumnChangeKind, string>> = { ADDED: "green", REMOVED: "red", RETYPED: "orange" };

export default function HistoryTab({ dataset: { id } }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const versions = usePages(DatasetHistoryDocument, { id }, (data) => data.dataset?.schemaHistory);
  return (
    <Stack p="lg">
      <Loaded query={versions}>
        {({ items }) =>
          items.length === 0 ? (
            <Paper>
              <Empty icon={History} title={m.none} hint={m.noneHint} />
            </Paper>
          ) : (
            items.map((version, index) => <Version key={version.number} version={version} latest={index === 0} />)
          )
        }
      </Loaded>
      <More pages={versions} />
    </Stack>
  );
}

function Version({ version, latest }: { version: DatasetVersionFragment; latest: boolean }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const { number, since, witness, changes } = version;
  return (
    <Panel
      flush
      title={m.version(number)}
      actions={
        <>
          {latest && <Badge>{m.latest}</Badge>}
          <Text c="dimmed">{`${format.time(since)} · ${m.witness[witness]}`}</Text>
        </>
      }
    >
      {changes.length === 0 ? (
        <Text c="dimmed" px="md" pb="md">
          {m.silent}
        </Text>
      ) : (
        <Capped items={changes} first={20} step={500} p="md">
          {(shown) => (
            <Table layout="fixed">
              <Table.Tbody>
                {shown.map((change) => (
                  <Table.Tr key={change.kind + change.column}>
                    <Table.Td w={140} pr={0}>
                      <Badge color={colors[change.kind] ?? "gray"}>{m.kinds[change.kind]}</Badge>
                    </Table.Td>
                    <Table.Td w="25%" fw={500}>
                      {change.column}
                    </Table.Td>
                    <Table.Td>
                      <Difference change={change} />
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          )}
        </Capped>
      )}
    </Panel>
  );
}

function Difference({ change }: { change: DatasetVersionFragment["changes"][number] }): ReactNode {
  const m = useMessages(messages);
  const { kind, before, after } = change;
  const paired = kind !== "ADDED" && kind !== "REMOVED";
  const words = (value: string | null): string | null =>
    value === null ? (paired ? m.nothing : null) : kind === "MOVED" ? m.position(value) : value;
  const look = kind === "REDESCRIBED" || kind === "MOVED" ? {} : { ff: "monospace", fz: "xs" };
  return (
    <Group gap="0 8px">
      {kind !== "ADDED" && (
        <Text component="del" c="dimmed" td="line-through" {...look}>
          {words(before)}
        </Text>
      )}
      {paired && <span aria-hidden>→</span>}
      {kind !== "REMOVED" && (
        <Text component="ins" {...look}>
          {words(after)}
        </Text>
      )}
    </Group>
  );
}
