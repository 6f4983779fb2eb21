import { Badge } from "@mantine/core";
import type { ReactNode } from "react";

import type { RunState, TaskKind } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({
  en: {
    kinds: { SCRIPT: "Script", JOB: "Job", DEFINITION: "Definition", LOG: "From a query log" },
    states: { UNKNOWN: "Unknown", RUNNING: "Running", COMPLETED: "Completed", FAILED: "Failed", ABORTED: "Aborted" },
  },
  zh: {
    kinds: { SCRIPT: "脚本", JOB: "作业", DEFINITION: "定义", LOG: "来自查询日志" },
    states: { UNKNOWN: "未知", RUNNING: "运行中", COMPLETED: "已完成", FAILED: "失败", ABORTED: "已中止" },
  },
});

const stateColors: Record<RunState, string> = {
  UNKNOWN: "gray",
  RUNNING: "river",
  COMPLETED: "green",
  FAILED: "red",
  ABORTED: "orange",
};

export function KindBadge({ kind }: { kind: TaskKind }): ReactNode {
  return <Badge color="gray">{useMessages(messages).kinds[kind]}</Badge>;
}

export function StateBadge({ state }: { state: RunState }): ReactNode {
  return <Badge color={stateColors[state]}>{useMessages(messages).states[state]}</Badge>;
}
