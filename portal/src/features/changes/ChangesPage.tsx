import { Button, Group, NativeSelect, Paper, Stack, Switch, Table, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Activity, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import {
  type ChangeEventFilter,
  type ChangeEventKind,
  ChangesFeedDocument,
  type ChangesLineFragment,
  ChangesSinceDocument,
  ChangesViewerDocument,
} from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { FilterBox } from "@/ui/FilterBox";
import { Loaded, More } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { TaskLink } from "@/ui/Task";
import { Ago } from "@/ui/Time";
import { useAddress } from "@/ui/useAddress";

import { Differences } from "./Differences";
import { KindBadge, WatcherSelect } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Changes",
    description: "What happened to datasets and tasks, the latest first.",
    watching: "Schema changes, deprecations, renames and removals, at any depth upstream of what is owned.",
    news: "Show new changes",
    kind: "Kind",
    any: "Any",
    mine: "Upstream of mine",
    noOwner: "An admin has tied you to no owner.",
    subject: "Dataset or task",
    differences: "What changed",
    watchers: "Owners downstream",
    none: "No change matches",
    noneHint: "Changes show here as sources are collected and people edit the catalog. Old ones expire.",
    clear: "Show all changes",
  },
  zh: {
    title: "变更动态",
    description: "数据集和任务的变更，最新的在前。",
    watching: "所负责资产任意层级上游的表结构变更、弃用、重命名和删除。",
    news: "显示新变更",
    kind: "类型",
    any: "全部",
    mine: "仅看我的上游",
    noOwner: "管理员尚未将你关联到负责人。",
    subject: "数据集或任务",
    differences: "变更内容",
    watchers: "下游负责人",
    none: "没有符合条件的变更",
    noneHint: "采集数据源或编辑数据目录后，变更会显示在这里。过期的变更会被清除。",
    clear: "显示全部变更",
  },
});

export default function ChangesPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [address] = useAddress();
  const [namePrefix] = useDebouncedValue(address.get("q")?.trim(), 250);
  const filter = {
    namePrefix,
    kinds: (Object.keys(w.kind) as ChangeEventKind[]).filter((kind) => kind === address.get("kind")),
    upstreamOf: address.getAll("owner"),
    upstreamOfMine: address.has("mine"),
  };
  const pages = usePages(ChangesFeedDocument, { filter }, (data) => data.changes, { keepPrevious: true });
  const cursor = pages.isPlaceholderData ? undefined : pages.data?.first.changes.resumeCursor;
  return (
    <Page
      title={m.title}
      description={filter.upstreamOfMine || filter.upstreamOf.length > 0 ? m.watching : m.description}
      actions={cursor && <News filter={filter} after={cursor} onShow={() => void pages.refetch()} />}
    >
      <Filters />
      <Paper aria-busy={pages.isPlaceholderData}>
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={Activity} title={m.none} hint={m.noneHint}>
                {address.size > 0 && (
                  <Button component={Link} to="/changes" variant="default">
                    {m.clear}
                  </Button>
                )}
              </Empty>
            ) : (
              <Rows columns={[[w.time, 150], [m.kind, 175], [m.subject, "24%"], [m.differences], [m.watchers, "16%"]]}>
                {items.map((event) => (
                  <Line key={event.sequence} event={event} />
                ))}
              </Rows>
            )
          }
        </Loaded>
        <More pages={pages} />
      </Paper>
    </Page>
  );
}

/** Offers what is new, and does not move the rows under a reader's eyes. */
function News({ filter, after, onShow }: { filter: ChangeEventFilter; after: string; onShow: () => void }): ReactNode {
  const m = useMessages(messages);
  const since = useData(ChangesSinceDocument, { filter, after }, { refetchInterval: 3000 });
  return (
    since.data?.changes.nodes[0] && (
      <Button variant="light" leftSection={<RefreshCw size={14} />} onClick={onShow}>
        {m.news}
      </Button>
    )
  );
}

function Filters(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [address, setAddress] = useAddress();
  const ownerless = useData(ChangesViewerDocument, {}).data?.viewer.owners.length === 0;
  return (
    <Group gap="sm" align="flex-end">
      <FilterBox
        label={w.namePrefix}
        flex="1 1 200px"
        value={address.get("q") ?? ""}
        onChange={(q) => setAddress({ q }, { replace: true })}
      />
      <NativeSelect
        label={m.kind}
        value={address.get("kind") ?? ""}
        data={Object.entries({ "": m.any, ...w.kind }).map(([value, label]) => ({ value, label }))}
        onChange={(event) => setAddress({ kind: event.currentTarget.value })}
      />
      <WatcherSelect value={address.get("owner")} onChange={(owner) => setAddress({ owner, mine: null })} />
      <Switch
        label={m.mine}
        description={ownerless && m.noOwner}
        disabled={ownerless && !address.has("mine")}
        pb={ownerless ? 0 : 8}
        checked={address.has("mine")}
        onChange={(event) => setAddress({ mine: event.currentTarget.checked ? "1" : null, owner: null })}
      />
    </Group>
  );
}

function Line({ event }: { event: ChangesLineFragment }): ReactNode {
  const { dataset, task, name } = event;
  const watchers = event.watchers.map(({ displayName }) => displayName).join(", ");
  return (
    <Table.Tr>
      <Table.Td>
        <Ago time={event.at} />
      </Table.Td>
      <Table.Td>
        <KindBadge kind={event.kind} />
      </Table.Td>
      <Table.Td>
        <Stack gap={2}>
          {dataset && <DatasetLink dataset={{ ...dataset, name }} />}
          {task && <TaskLink task={task} />}
          {!dataset && !task && name}
        </Stack>
      </Table.Td>
      <Table.Td>
        <Differences event={event} />
      </Table.Td>
      <Table.Td>
        <Text lineClamp={3} title={watchers}>
          {watchers}
        </Text>
      </Table.Td>
    </Table.Tr>
  );
}
