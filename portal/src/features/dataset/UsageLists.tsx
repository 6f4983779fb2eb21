import { Badge, Group, Stack, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { DatasetStatementsDocument, DatasetUsersDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Sql } from "@/ui/Sql";

import classes from "./Dataset.module.css";

const messages = defineMessages({
  en: {
    users: "Top users",
    user: "User",
    unnamed: "Not named by the log",
    reads: "Reads",
    writes: "Writes",
    lastRead: "Last read",
    statements: "Frequent statements",
    runs: (count: number) => `${counted(count, "run")} in all`,
    last: (ago: string, user: string | null) => `most recently ${ago}${user ? ` by ${user}` : ""}`,
    noSql: "A job that was reported without its SQL.",
    noStatements: "Its use was counted without any SQL.",
  },
  zh: {
    users: "主要用户",
    user: "用户",
    unnamed: "日志未记录用户",
    reads: "读取",
    writes: "写入",
    lastRead: "最近读取",
    statements: "常用语句",
    runs: (count) => `累计执行 ${count.toLocaleString("zh")} 次`,
    last: (ago, user) => `最近一次：${ago}${user ? `，${user}` : ""}`,
    noSql: "该作业上报时未附带 SQL。",
    noStatements: "只统计到了使用次数，没有对应的 SQL。",
  },
});

interface Window {
  id: string;
  days: number;
}

export function Users(window: Window): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const users = usePages(DatasetUsersDocument, window, (data) => data.dataset?.usage.users);
  return (
    <Panel title={m.users} flush>
      <Loaded query={users}>
        {({ items }) => (
          <Table>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>{m.user}</Table.Th>
                <Table.Th ta="end">{m.reads}</Table.Th>
                <Table.Th ta="end">{m.writes}</Table.Th>
                <Table.Th ta="end" visibleFrom="xs">
                  {m.lastRead}
                </Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {items.map(({ name, reads, writes, lastReadDay }) => (
                <Table.Tr key={name}>
                  <Table.Td c={name === null ? "dimmed" : undefined}>{name ?? m.unnamed}</Table.Td>
                  <Table.Td className={classes.number}>{format.number(reads)}</Table.Td>
                  <Table.Td className={classes.number}>{format.number(writes)}</Table.Td>
                  <Table.Td className={classes.number} c="dimmed" visibleFrom="xs">
                    {lastReadDay ? format.day(lastReadDay) : "–"}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Loaded>
      <More pages={users} />
    </Panel>
  );
}

export function Statements(window: Window): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const statements = usePages(DatasetStatementsDocument, window, (data) => data.dataset?.usage.statements);
  return (
    <Panel title={m.statements}>
      <Loaded query={statements}>
        {({ items }) =>
          items.length === 0 ? (
            <Text c="dimmed">{m.noStatements}</Text>
          ) : (
            items.map(({ sql, reads, writes, executions, lastSeenAt, lastUser }, index) => (
              <Stack key={index} gap={4}>
                <Group gap="xs">
                  {reads && <Badge>{m.reads}</Badge>}
                  {writes && <Badge color="violet">{m.writes}</Badge>}
                  <Text size="xs" c="dimmed">
                    {`${m.runs(executions)} · ${m.last(format.ago(lastSeenAt), lastUser)}`}
                  </Text>
                </Group>
                {sql === null ? <Text c="dimmed">{m.noSql}</Text> : <Sql sql={sql} />}
              </Stack>
            ))
          )
        }
      </Loaded>
      <More pages={statements} />
    </Panel>
  );
}
