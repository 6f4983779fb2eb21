import { Anchor, Code, Group, SimpleGrid, Stack, Table, Text } from "@mantine/core";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";

import {
  TaskChosenRunDocument,
  type TaskRunDatasetFragment,
  type TaskRunFragment,
  TaskRunsDocument,
} from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { DatasetLink } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { ErrorText } from "@/ui/ErrorText";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { OpeningRow, Rows } from "@/ui/Rows";

import { StateBadge } from "./Badges";

const messages = defineMessages({
  en: {
    chosen: "The run that you followed",
    missing: "This task has no such run.",
    all: "All runs, the latest first",
    state: "State",
    started: "Started",
    duration: "Duration",
    read: "Rows read",
    written: "Rows written",
    parent: "Started by",
    ended: (time: string) => `Ended ${time}`,
    id: "Run id",
    reads: "Read",
    writes: "Written",
    unreported: "Not reported",
    rows: (count: number) => counted(count, "row"),
    files: (count: number) => counted(count, "file"),
    none: "No run has been reported",
    noneHint:
      "Runs come from OpenLineage events. Point the scheduler's or the engine's OpenLineage client at this server.",
  },
  zh: {
    chosen: "所选的运行",
    missing: "此任务没有这次运行。",
    all: "全部运行（最新在前）",
    state: "状态",
    started: "开始时间",
    duration: "耗时",
    read: "读取行数",
    written: "写入行数",
    parent: "上级运行",
    ended: (time) => `结束于 ${time}`,
    id: "运行 ID",
    reads: "读取",
    writes: "写入",
    unreported: "未上报",
    rows: (count) => `${count.toLocaleString("zh")} 行`,
    files: (count) => `${count.toLocaleString("zh")} 个文件`,
    none: "还没有上报过运行记录",
    noneHint: "运行记录来自 OpenLineage 事件。请将调度器或引擎的 OpenLineage 客户端指向本服务器。",
  },
});

export function Runs({ task }: { task: string }): ReactNode {
  const m = useMessages(messages);
  const chosen = useSearchParams()[0].get("run");
  const pages = usePages(TaskRunsDocument, { id: task }, (data) => data.task?.runs);
  return (
    <Stack>
      {chosen && <ChosenRun task={task} id={chosen} />}
      <Panel title={m.all} flush>
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? <Empty icon={History} title={m.none} hint={m.noneHint} /> : <RunTable runs={items} />
          }
        </Loaded>
        <More pages={pages} />
      </Panel>
    </Stack>
  );
}

/** The run that the address names, which may lie many pages down the list. */
function ChosenRun({ task, id }: { task: string; id: string }): ReactNode {
  const m = useMessages(messages);
  return (
    <Loaded query={useData(TaskChosenRunDocument, { id })}>
      {({ node }) =>
        node?.__typename === "Run" && node.task.id === task ? (
          <Panel title={m.chosen} flush>
            <RunTable runs={[node]} open />
          </Panel>
        ) : (
          <Text c="dimmed">{m.missing}</Text>
        )
      }
    </Loaded>
  );
}

function RunTable({ runs, open }: { runs: TaskRunFragment[]; open?: boolean }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const rowsOf = (datasets: TaskRunDatasetFragment[]): string => {
    const counts = datasets.flatMap(({ rows }) => rows ?? []);
    const total = format.number(counts.reduce((sum, count) => sum + count, 0));
    return counts.length === 0 ? "–" : counts.length < datasets.length ? `≥ ${total}` : total;
  };
  return (
    <Rows
      opening
      columns={[[m.state], [m.started, 200], [m.duration, 110], [m.read, 130], [m.written, 130], [m.parent]]}
    >
      {runs.map((run) => (
        <OpeningRow key={run.id} name={run.runId} details={<RunDetails run={run} />} openByDefault={open}>
          <Table.Td>
            <StateBadge state={run.state} />
            {run.error && (
              <Text size="xs" c="dimmed" lineClamp={1}>
                {run.error.slice(0, 300)}
              </Text>
            )}
          </Table.Td>
          <Table.Td>{run.startedAt ? format.time(run.startedAt) : m.unreported}</Table.Td>
          <Table.Td>{run.startedAt && run.endedAt ? format.duration(run.startedAt, run.endedAt) : "–"}</Table.Td>
          <Table.Td>{rowsOf(run.inputs)}</Table.Td>
          <Table.Td>{rowsOf(run.outputs)}</Table.Td>
          <Table.Td>
            {run.parent ? (
              <Anchor component={Link} to={`${paths.task(run.parent.task.id)}/runs?run=${run.parent.id}`} lineClamp={2}>
                {run.parent.task.name}
              </Anchor>
            ) : (
              "–"
            )}
          </Table.Td>
        </OpeningRow>
      ))}
    </Rows>
  );
}

function RunDetails({ run }: { run: TaskRunFragment }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  return (
    <Stack gap="sm">
      {run.error && <ErrorText text={run.error} />}
      <SimpleGrid cols={2}>
        <Volumes label={m.reads} datasets={run.inputs} />
        <Volumes label={m.writes} datasets={run.outputs} />
      </SimpleGrid>
      <Text size="xs" c="dimmed">
        {run.endedAt && `${m.ended(format.time(run.endedAt))} · `}
        {m.id} <Code>{run.runId}</Code>
      </Text>
    </Stack>
  );
}

function Volumes({ label, datasets }: { label: string; datasets: TaskRunDatasetFragment[] }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const volume = ({ rows, bytes, files }: TaskRunDatasetFragment): string =>
    [rows !== null && m.rows(rows), bytes !== null && format.bytes(bytes), files !== null && m.files(files)]
      .filter(Boolean)
      .join(" · ");
  return (
    <Stack gap={4} role="group" aria-label={label}>
      <Text size="xs" c="dimmed" fw={500}>
        {label}
      </Text>
      {datasets.length === 0 && <Text c="dimmed">{m.unreported}</Text>}
      <Capped items={datasets} first={10}>
        {(shown) =>
          shown.map((used, index) => (
            <Group key={index} gap="xs">
              <DatasetLink dataset={used.dataset} />
              <Text c="dimmed">{volume(used)}</Text>
            </Group>
          ))
        }
      </Capped>
    </Stack>
  );
}
