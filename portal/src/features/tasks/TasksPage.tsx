import { Button, Group, Table, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { SearchX, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";

import { TaskListDocument, type TaskListQuery } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { OwnerNames } from "@/ui/OwnerNames";
import { Page, Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { TaskLink } from "@/ui/Task";
import { Ago } from "@/ui/Time";

import { KindBadge, StateBadge } from "./Badges";
import { readFilter, writeFilter } from "./filter";
import { Filters } from "./Filters";

const messages = defineMessages({
  en: {
    title: "Tasks",
    description: "The scripts, jobs and views that move data from one dataset to another.",
    count: (count: number) => counted(count, "task"),
    task: "Task",
    namespace: "Namespace",
    kind: "Kind",
    owners: "Owners",
    lastRun: "Last run",
    noRun: "None reported",
    noMatch: "No task fits these filters",
    clear: "Clear the filters",
    none: "There are no tasks yet",
    noneHint: "Load scripts with “headwater ingest sql”, send OpenLineage events, or collect a source that has views.",
  },
  zh: {
    title: "任务",
    description: "在数据集之间搬运和加工数据的脚本、作业与视图。",
    count: (count) => `${count.toLocaleString("zh")} 个任务`,
    task: "任务",
    namespace: "命名空间",
    kind: "类型",
    owners: "负责人",
    lastRun: "最近运行",
    noRun: "未上报",
    noMatch: "没有符合筛选条件的任务",
    clear: "清除筛选条件",
    none: "还没有任务",
    noneHint: "可用 headwater ingest sql 导入脚本、发送 OpenLineage 事件，或采集含有视图的数据源。",
  },
});

export default function TasksPage(): ReactNode {
  const m = useMessages(messages);
  const [parameters] = useSearchParams();
  const filter = readFilter(parameters);
  const [name] = useDebouncedValue(filter.name.trim(), 200);
  const pages = usePages(TaskListDocument, { filter: { ...filter, name } }, (data) => data.tasks, {
    keepPrevious: true,
  });
  const nothing =
    name || writeFilter(filter).size > 0 ? (
      <Empty icon={SearchX} title={m.noMatch}>
        <Button component={Link} to="/tasks" variant="default">
          {m.clear}
        </Button>
      </Empty>
    ) : (
      <Empty icon={Workflow} title={m.none} hint={m.noneHint} />
    );

  return (
    <Page title={m.title} description={m.description}>
      <Filters namespaces={[...new Set(pages.data?.items.map(({ namespace }) => namespace))].sort()} />
      <Loaded query={pages}>
        {({ first, items }) => (
          <Panel title={m.count(first.tasks.totalCount)} flush busy={pages.isPlaceholderData}>
            {items.length === 0 ? (
              nothing
            ) : (
              <Rows columns={[[m.task], [m.namespace, "20%"], [m.kind, 145], [m.owners, "16%"], [m.lastRun, 215]]}>
                {items.map((task) => (
                  <TaskRow key={task.id} task={task} />
                ))}
              </Rows>
            )}
            <More pages={pages} />
          </Panel>
        )}
      </Loaded>
    </Page>
  );
}

function TaskRow({ task }: { task: TaskListQuery["tasks"]["nodes"][number] }): ReactNode {
  const m = useMessages(messages);
  const [run] = task.runs.nodes;
  const ranAt = run?.endedAt ?? run?.startedAt;
  return (
    <Table.Tr>
      <Table.Td>
        <TaskLink task={task} />
        {task.description && (
          <Text size="xs" c="dimmed" pl={22} lineClamp={1}>
            {task.description.slice(0, 300)}
          </Text>
        )}
      </Table.Td>
      <Table.Td>
        <Text lineClamp={2}>{task.namespace}</Text>
      </Table.Td>
      <Table.Td>
        <KindBadge kind={task.kind} />
      </Table.Td>
      <Table.Td>
        <OwnerNames owners={task.owners} />
      </Table.Td>
      <Table.Td c="dimmed">
        <Group gap="xs">
          {run ? <StateBadge state={run.state} /> : m.noRun}
          {ranAt && <Ago time={ranAt} />}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}
