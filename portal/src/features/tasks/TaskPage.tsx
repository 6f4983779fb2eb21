import { Alert, Anchor, Badge, DataList, Group, Paper, Spoiler, Tabs, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";

import { TaskAboutDocument, type TaskAboutFragment } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Capped } from "@/ui/Capped";
import { NotFound } from "@/ui/Empty";
import { LinkTab } from "@/ui/LinkTab";
import { Loaded } from "@/ui/Loaded";
import { OwnerNames } from "@/ui/OwnerNames";
import { Page } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Trail } from "@/ui/Trail";

import { KindBadge } from "./Badges";
import { listPath } from "./filter";
import { Runs } from "./Runs";
import { Statements } from "./Statements";

const messages = defineMessages({
  en: {
    missing: "There is no such task",
    tasks: "Tasks",
    retired: (time: string) => `This task was retired on ${time}. Its lineage ended then, and its runs are kept.`,
    kind: "Kind",
    description: "Description",
    more: "Show all",
    less: "Show less",
    owners: "Owners",
    tags: "Tags",
    statements: "Statements",
    runs: "Runs",
  },
  zh: {
    missing: "任务不存在",
    tasks: "任务",
    retired: (time) => `此任务已于 ${time} 下线，其血缘同时失效，运行记录仍然保留。`,
    kind: "类型",
    description: "描述",
    more: "展开",
    less: "收起",
    owners: "负责人",
    tags: "标签",
    statements: "语句",
    runs: "运行记录",
  },
});

export default function TaskPage(): ReactNode {
  const m = useMessages(messages);
  const { id = "", tab } = useParams();
  return (
    <Loaded query={useData(TaskAboutDocument, { id })}>
      {({ task }) => (task ? <Task key={id} task={task} tab={tab} /> : <NotFound title={m.missing} />)}
    </Loaded>
  );
}

function Task({ task, tab }: { task: TaskAboutFragment; tab?: string }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const { statements, runs } = task;
  const firstWithContent = statements.totalCount === 0 && runs.totalCount > 0 ? "runs" : "statements";
  const above = (
    <Trail
      links={[
        [m.tasks, "/tasks"],
        [task.namespace, listPath({ namespaces: [task.namespace] })],
      ]}
    />
  );

  return (
    <Page title={task.name} above={above}>
      {task.retiredAt && <Alert color="orange">{m.retired(format.time(task.retiredAt))}</Alert>}
      <About task={task} />
      <Tabs value={tab === "runs" || tab === "statements" ? tab : firstWithContent} keepMounted={false}>
        <Tabs.List mb="md">
          {(["statements", "runs"] as const).map((name) => (
            <LinkTab
              to={`${paths.task(task.id)}/${name}`}
              key={name}
              value={name}
              rightSection={<Badge color="gray">{format.number(task[name].totalCount)}</Badge>}
            >
              {m[name]}
            </LinkTab>
          ))}
        </Tabs.List>
        <Tabs.Panel value="statements">
          <Statements task={task.id} />
        </Tabs.Panel>
        <Tabs.Panel value="runs">
          <Runs task={task.id} />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function About({ task: { kind, description, owners, tags } }: { task: TaskAboutFragment }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const fact = (label: string, value: ReactNode): ReactNode => (
    <DataList.Item>
      <DataList.ItemLabel>{label}</DataList.ItemLabel>
      <DataList.ItemValue>{value}</DataList.ItemValue>
    </DataList.Item>
  );
  return (
    <Paper p="md">
      <DataList labelWidth={100} gap="xs">
        {fact(m.kind, <KindBadge kind={kind} />)}
        {description &&
          fact(
            m.description,
            <Spoiler maxHeight={110} showLabel={m.more} hideLabel={m.less} style={{ whiteSpace: "pre-wrap" }}>
              {description}
            </Spoiler>,
          )}
        {fact(
          m.owners,
          owners.length === 0 ? (
            <OwnerNames owners={owners} />
          ) : (
            owners.map(({ owner, role }) => (
              <Group key={owner.id + role} gap="xs">
                <Anchor component={Link} to={listPath({ owners: [owner.name] })} fw={500}>
                  {owner.displayName}
                </Anchor>
                <Text c="dimmed">{[t.ownerRole[role], owner.email].filter(Boolean).join(" · ")}</Text>
              </Group>
            ))
          ),
        )}
        {tags.length > 0 &&
          fact(
            m.tags,
            <Group gap={6}>
              <Capped items={tags} first={20}>
                {(shown) =>
                  shown.map((tag) => (
                    <Badge key={tag} maw={240} title={tag}>
                      {tag}
                    </Badge>
                  ))
                }
              </Capped>
            </Group>,
          )}
      </DataList>
    </Paper>
  );
}
