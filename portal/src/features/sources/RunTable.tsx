import { Stack, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { SourcesRunFragment, SourcesScheduleFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { ErrorText } from "@/ui/ErrorText";
import { OpeningRow, Rows } from "@/ui/Rows";

import { RunBadges } from "./Status";
import { Summary, useCounts } from "./Summary";
import { WithheldRemovals } from "./WithheldRemovals";

const messages = defineMessages({
  en: {
    run: "Run",
    number: (number: number) => `Run ${number}`,
    triggers: { CRON: "On schedule", REQUEST: "On request" },
    state: "State",
    started: "Started",
    duration: "Duration",
    result: "Result",
    attempt: (number: number, time: string) => `Attempt ${number} failed on ${time}`,
    retry: (time: string) => `The next attempt starts no sooner than ${time}.`,
    confirmed: (count: number) => `It was started with leave to remove up to ${count} datasets.`,
    notes: {
      QUEUED: "It waits for a free worker, or for another schedule of this source.",
      RUNNING: "The server is collecting. This page follows it.",
      CANCELLED: "What it had stored by then stays.",
      FAILED: "No retries are left. Mend the cause, and run it again.",
      SUCCEEDED: "",
      NEEDS_CONFIRMATION: "",
    },
  },
  zh: {
    run: "运行",
    number: (number) => `第 ${number} 次`,
    triggers: { CRON: "定时触发", REQUEST: "手动触发" },
    state: "状态",
    started: "开始时间",
    duration: "耗时",
    result: "结果",
    attempt: (number, time) => `第 ${number} 次尝试于 ${time} 失败`,
    retry: (time) => `下次尝试不早于 ${time}。`,
    confirmed: (count) => `启动时已同意最多删除 ${count} 个数据集。`,
    notes: {
      QUEUED: "正在等待空闲的执行器，或等待此数据源的其他计划结束。",
      RUNNING: "服务器正在采集，本页会自动更新。",
      CANCELLED: "取消前已写入的内容会保留。",
      FAILED: "重试次数已用完。请排除故障后再次运行。",
      SUCCEEDED: "",
      NEEDS_CONFIRMATION: "",
    },
  },
});

interface RunTableProps {
  schedule: SourcesScheduleFragment;
  runs: SourcesRunFragment[];
}

export function RunTable({ schedule, runs }: RunTableProps): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const counts = useCounts();
  return (
    <Rows opening columns={[[m.run, 120], [m.state, "22%"], [m.started, 200], [m.duration, 100], [m.result]]}>
      {runs.map((run) => {
        const latest = run.id === schedule.latestRun?.id;
        const details = (
          <Stack gap="sm">
            {latest && run.summary?.needsConfirmation && (
              <WithheldRemovals schedule={schedule.id} count={run.summary.withheld} dryRun={run.dryRun} />
            )}
            <Details run={run} />
          </Stack>
        );
        return (
          <OpeningRow key={run.id} name={m.number(run.number)} details={details} openByDefault={latest}>
            <Table.Td>
              <Text fw={500}>{m.number(run.number)}</Text>
              <Text size="xs" c="dimmed">
                {m.triggers[run.trigger]}
              </Text>
            </Table.Td>
            <Table.Td>
              <RunBadges run={run} />
            </Table.Td>
            <Table.Td>{run.startedAt ? format.time(run.startedAt) : "–"}</Table.Td>
            <Table.Td>{run.startedAt && run.endedAt ? format.duration(run.startedAt, run.endedAt) : "–"}</Table.Td>
            <Table.Td>
              <Text lineClamp={2}>{run.error ?? (run.summary ? counts(run.summary) : "–")}</Text>
            </Table.Td>
          </OpeningRow>
        );
      })}
    </Rows>
  );
}

function Details({ run }: { run: SourcesRunFragment }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const note = run.state === "QUEUED" && run.retryAt ? m.retry(format.time(run.retryAt)) : m.notes[run.state];
  return (
    <>
      {run.summary && <Summary summary={run.summary} dryRun={run.dryRun} />}
      {run.failures.map(({ attempt, at, message }, index) => (
        <Stack key={index} gap={4}>
          <Text size="xs" c="dimmed" fw={500}>
            {m.attempt(attempt, format.time(at))}
          </Text>
          <ErrorText text={message} />
        </Stack>
      ))}
      {note && <Text c="dimmed">{note}</Text>}
      {run.confirmedRemovals > 0 && <Text c="dimmed">{m.confirmed(run.confirmedRemovals)}</Text>}
    </>
  );
}
