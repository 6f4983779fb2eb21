import { Stack, Table, Text } from "@mantine/core";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";

import { type ImpactTaskFragment, ImpactTasksDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { OwnerNames } from "@/ui/OwnerNames";
import { Panel } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";
import { TaskLink } from "@/ui/Task";

import type { Change } from "./change";
import { StatementSql } from "./StatementSql";

const messages = defineMessages({
  en: {
    task: "Task",
    namespace: "Namespace",
    statements: "Statements reached",
    owners: "Owners",
    none: "No task is known to be reached",
    noneHint: "An edge that was drawn by hand or found in a query log may have no task.",
  },
  zh: {
    task: "任务",
    namespace: "命名空间",
    statements: "受影响的语句",
    owners: "负责人",
    none: "未发现受影响的任务",
    noneHint: "手工添加或来自查询日志的血缘关系可能没有对应的任务。",
  },
});

interface ReachedTasksProps {
  title: string;
  change: Change;
  hasOwner?: boolean;
}

export function ReachedTasks({ title, change, hasOwner }: ReachedTasksProps): ReactNode {
  const m = useMessages(messages);
  const pages = usePages(ImpactTasksDocument, { ...change, hasOwner }, (data) => data.dataset?.impact.tasks);
  return (
    <Panel title={title} flush>
      <Loaded query={pages}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={SearchX} title={m.none} hint={m.noneHint} />
          ) : (
            <Rows opening columns={[[m.task], [m.namespace, "22%"], [m.statements, 160], [m.owners, "20%"]]}>
              {items.map((reached) => (
                <TaskRow key={reached.task.id} reached={reached} />
              ))}
            </Rows>
          )
        }
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}

function TaskRow({ reached: { task, statements } }: { reached: ImpactTaskFragment }): ReactNode {
  const format = useFormat();
  const details = (
    <Stack gap="sm">
      <Capped items={statements} first={5} step={10}>
        {(shown) => shown.map(({ id }) => <StatementSql key={id} id={id} />)}
      </Capped>
    </Stack>
  );
  return (
    <OpeningRow name={task.name} details={details}>
      <Table.Td>
        <TaskLink task={task} />
      </Table.Td>
      <Table.Td>
        <Text lineClamp={2}>{task.namespace}</Text>
      </Table.Td>
      <Table.Td>{format.number(statements.length)}</Table.Td>
      <Table.Td>
        <OwnerNames owners={task.owners} />
      </Table.Td>
    </OpeningRow>
  );
}
