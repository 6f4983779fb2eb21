import { Badge, Code, Group, Loader, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { ScheduleRunState, SourcesRunStateFragment, SourcesScheduleFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";

import { isActive } from "./live";
import { nameIn, wording } from "./wording";

const messages = defineMessages({
  en: {
    stopping: "Stopping",
    retrying: "Waits to retry",
    flawed: "Has problems",
    dry: "Dry run",
    paused: "Paused",
    local: "Your time",
  },
  zh: {
    stopping: "正在停止",
    retrying: "等待重试",
    flawed: "有问题",
    dry: "试运行",
    paused: "已暂停",
    local: "本地时间",
  },
});

const colors: Record<ScheduleRunState, string> = {
  QUEUED: "gray",
  RUNNING: "river",
  SUCCEEDED: "green",
  NEEDS_CONFIRMATION: "orange",
  FAILED: "red",
  CANCELLED: "gray",
};

/** A pass that left something out does not look like one that read everything. */
export function RunBadges({ run }: { run: SourcesRunStateFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const active = isActive(run);
  const retrying = run.state === "QUEUED" && run.retryAt !== null;
  return (
    <Group gap={6}>
      <Badge color={retrying ? "yellow" : colors[run.state]} leftSection={active && <Loader size={10} />}>
        {active && run.cancelRequested ? m.stopping : retrying ? m.retrying : w.states[run.state]}
      </Badge>
      {run.summary && run.summary.unreadable + run.summary.warnings.length > 0 && (
        <Badge color="yellow">{m.flawed}</Badge>
      )}
      {run.dryRun && <Badge color="gray">{m.dry}</Badge>}
    </Group>
  );
}

export function Calendar({ schedule: { cron, timeZone } }: { schedule: SourcesScheduleFragment }): ReactNode {
  const name = nameIn(useMessages(wording).presets, cron ?? "");
  return (
    <>
      {name === cron ? <Code>{cron}</Code> : name}
      {cron && (
        <Text size="xs" c="dimmed">
          {timeZone}
        </Text>
      )}
    </>
  );
}

export function NextRun({ schedule: { paused, nextRunAt } }: { schedule: SourcesScheduleFragment }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  if (paused) return <Badge color="orange">{m.paused}</Badge>;
  if (!nextRunAt) return "–";
  return (
    <>
      {format.time(nextRunAt)}
      <Text size="xs" c="dimmed">
        {m.local}
      </Text>
    </>
  );
}
