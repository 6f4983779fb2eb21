import { Alert, Button, Group, Stack, Tabs, Text } from "@mantine/core";
import { CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import type { ImpactOverviewFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { useAddress } from "@/ui/useAddress";

import { type Change, maxGaps } from "./change";
import classes from "./Findings.module.css";
import { Gaps } from "./Gaps";
import { ReachedDatasets } from "./ReachedDatasets";
import { ReachedTasks } from "./ReachedTasks";
import { WhomToTell } from "./WhomToTell";

const messages = defineMessages({
  en: {
    views: { datasets: "Datasets reached", tasks: "Tasks reached", owners: "Whom to tell", gaps: "Unknown" },
    anyDepth: "At any distance",
    readOrWrite: "Read or write what changes",
    unowned: (count: string) => `${count} reached without an owner`,
    allOwned: "Nothing reached lacks an owner",
    gaps: "More may be affected",
    noGaps: "The answer is complete",
    safe: "Nothing known is affected",
    safeHint: "No task or dataset in the catalog depends on this. Ad hoc readers are on the Usage tab.",
    partial: "This answer is incomplete",
    empty: "No dataset was found, but that does not make the change safe",
    partialHint: "Some statements on the way are not fully understood, so more may be affected than is listed.",
    showGaps: "See what is unknown",
  },
  zh: {
    views: { datasets: "受影响的数据集", tasks: "受影响的任务", owners: "需要通知", gaps: "未知项" },
    anyDepth: "不限层数",
    readOrWrite: "读写了变更的内容",
    unowned: (count) => `${count} 项没有负责人`,
    allOwned: "没有缺少负责人的项",
    gaps: "可能还有其他影响",
    noGaps: "结果完整",
    safe: "已知范围内没有任何影响",
    safeHint: "数据目录中没有任务或数据集依赖于此。临时查询见“使用情况”。",
    partial: "此结果不完整",
    empty: "未发现受影响的数据集，但这并不代表变更是安全的",
    partialHint: "链路上有语句未能完全解析，实际影响可能多于所列内容。",
    showGaps: "查看未知项",
  },
});

const views = ["datasets", "tasks", "owners", "gaps"] as const;

export function Findings({ change, impact }: { change: Change; impact: ImpactOverviewFragment }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const [parameters, setParameters] = useAddress();
  const { datasets, tasks, owners, gaps, complete } = impact;
  const empty = datasets.totalCount + tasks.totalCount === 0;
  if (empty && complete) {
    return (
      <Alert color="green" role="status" icon={<CircleCheck />} title={m.safe}>
        {m.safeHint}
      </Alert>
    );
  }

  const firstWithContent = datasets.totalCount > 0 ? "datasets" : complete ? "tasks" : "gaps";
  const view = views.find((name) => name === parameters.get("view")) ?? firstWithContent;
  const show = (name: string | null): void => setParameters({ view: name });
  const unowned = impact.unownedDatasets.totalCount + impact.unownedTasks.totalCount;
  const atLeast = (count: number): string => format.number(count) + (complete ? "" : "+");

  return (
    <>
      {!complete && (
        <Alert color="yellow" icon={<TriangleAlert />} title={datasets.totalCount > 0 ? m.partial : m.empty}>
          <Group gap="xs">
            {m.partialHint}
            {view !== "gaps" && (
              <Button variant="default" size="compact-xs" onClick={() => show("gaps")}>
                {m.showGaps}
              </Button>
            )}
          </Group>
        </Alert>
      )}
      <Tabs value={view} onChange={show} keepMounted={false} unstyled>
        <Tabs.List className={classes.cards}>
          <Card view="datasets" count={atLeast(datasets.totalCount)} note={m.anyDepth} />
          <Card view="tasks" count={atLeast(tasks.totalCount)} note={m.readOrWrite} />
          <Card
            view="owners"
            count={atLeast(owners.length)}
            note={unowned > 0 ? m.unowned(format.number(unowned)) : m.allOwned}
            warns={unowned > 0}
          />
          <Card
            view="gaps"
            count={`${gaps.length}${gaps.length < maxGaps ? "" : "+"}`}
            note={complete ? m.noGaps : m.gaps}
            warns={!complete}
          />
        </Tabs.List>
        <Tabs.Panel value="datasets">
          <ReachedDatasets title={m.views.datasets} change={change} />
        </Tabs.Panel>
        <Tabs.Panel value="tasks">
          <ReachedTasks title={m.views.tasks} change={change} />
        </Tabs.Panel>
        <Tabs.Panel value="owners">
          <WhomToTell title={m.views.owners} change={change} impact={impact} />
        </Tabs.Panel>
        <Tabs.Panel value="gaps">
          <Gaps title={m.views.gaps} gaps={gaps} />
        </Tabs.Panel>
      </Tabs>
    </>
  );
}

interface CardProps {
  view: (typeof views)[number];
  count: string;
  note: string;
  warns?: boolean;
}

function Card({ view, count, note, warns }: CardProps): ReactNode {
  const m = useMessages(messages);
  return (
    <Tabs.Tab value={view} className={classes.card}>
      <Stack component="span" gap={0}>
        <Text span fw={500}>
          {m.views[view]}
        </Text>
        <Text span fz={24} fw={600} lh={1.4}>
          {count}
        </Text>
        <Text span size="xs" c={warns ? "var(--warning)" : "dimmed"}>
          {note}
        </Text>
      </Stack>
    </Tabs.Tab>
  );
}
