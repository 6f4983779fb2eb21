import { Alert, Badge, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { AccessReach, GrantsImpactFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { TaskLink } from "@/ui/Task";

const messages = defineMessages({
  en: {
    summary: (tasks: number, users: number) =>
      `By lineage and the last 30 days' usage, losing it reaches ${counted(tasks, "task")} and ${counted(users, "reader")}.`,
    covered: "The account's other requests give it all of this, so nothing breaks.",
    reaches: { DIRECT: "Breaks", DOWNSTREAM: "Goes stale", POSSIBLE: "May break" } satisfies Record<
      AccessReach,
      string
    >,
    reads: (count: number, dataset: string) => `${counted(count, "read")} of ${dataset}`,
    unnamed: "Unnamed users",
    more: (count: number) => `And ${count.toLocaleString("en")} more.`,
    uncovered: (source: string, share: string) =>
      `Query logs of ${source} cover ${share} of that time, so readers may be missing.`,
    gaps: "Lineage downstream has gaps, so tasks may be missing.",
  },
  zh: {
    summary: (tasks, users) => `根据血缘和近 30 天的使用情况，回收将影响 ${tasks} 个任务和 ${users} 个读取方。`,
    covered: "该账号的其他申请已涵盖这些权限，不会有任何影响。",
    reaches: { DIRECT: "将失败", DOWNSTREAM: "数据将过时", POSSIBLE: "可能失败" },
    reads: (count, dataset) => `读取 ${dataset} ${count.toLocaleString("zh")} 次`,
    unnamed: "未知用户",
    more: (count) => `另有 ${count.toLocaleString("zh")} 项。`,
    uncovered: (source, share) => `${source} 的查询日志只覆盖了这段时间的 ${share}，可能遗漏读取方。`,
    gaps: "下游血缘不完整，可能遗漏任务。",
  },
});

const colors: Record<AccessReach, string> = { DIRECT: "red", DOWNSTREAM: "orange", POSSIBLE: "gray" };

export function Impact({ impact }: { impact: GrantsImpactFragment }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const { columns, tasks, users, uncovered, complete } = impact;
  if (columns?.length === 0) return <Text>{m.covered}</Text>;
  const hidden = tasks.totalCount + users.totalCount - tasks.nodes.length - users.nodes.length;
  const line = (key: string, reach: AccessReach, content: ReactNode): ReactNode => (
    <Group key={key} gap="xs" wrap="nowrap" align="flex-start">
      <Badge color={colors[reach]} flex="none">
        {m.reaches[reach]}
      </Badge>
      {content}
    </Group>
  );
  return (
    <Stack gap="xs">
      <Text fw={500}>{m.summary(tasks.totalCount, users.totalCount)}</Text>
      {users.nodes.map(({ name, dataset, reach, reads }, index) =>
        line(
          String(index),
          reach,
          <Text>
            {name ?? m.unnamed} · {m.reads(reads, dataset.name)}
          </Text>,
        ),
      )}
      {tasks.nodes.map(({ task, reach }) => line(task.id, reach, <TaskLink task={task} />))}
      {hidden > 0 && <Text c="dimmed">{m.more(hidden)}</Text>}
      {!complete && (
        <Alert color="yellow">
          {uncovered.map(({ source, share }) => m.uncovered(source.name, format.percent(share))).join(" ") || m.gaps}
        </Alert>
      )}
    </Stack>
  );
}
