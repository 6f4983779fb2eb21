import { Anchor, Button, Table, Text } from "@mantine/core";
import { CalendarClock, Database, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import {
  SourcesKnownDocument,
  SourcesOptionsDocument,
  type SourcesScheduleFragment,
  SourcesSchedulesDocument,
} from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { isActive, useLive } from "./live";
import { Calendar, NextRun, RunBadges } from "./Status";
import { nameIn, wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "The systems that the catalog describes, and the schedules that keep it current.",
    schedules: "Schedules",
    source: "Source",
    collects: "Collects from",
    when: "When",
    lastRun: "Last run",
    nextRun: "Next run",
    never: "Never run",
    noSchedules: "Nothing is collected on a schedule",
    noSchedulesHint: "Add a source, and the server reads its tables, columns and views by itself.",
    known: "Sources in the catalog",
    platform: "Platform",
    aliases: "Also known as",
    collection: "Collection",
    connections: "Connections",
    connected: (on: number, all: number) => `${on} of ${all} on`,
    schedule: "Add a schedule",
    noSources: "The catalog is empty",
    noSourcesHint: "A source appears here once a run, a script or an event has stored something in it.",
  },
  zh: {
    description: "数据目录所描述的各个系统，以及使其保持最新的采集计划。",
    schedules: "采集计划",
    source: "数据源",
    collects: "采集对象",
    when: "运行周期",
    lastRun: "最近运行",
    nextRun: "下次运行",
    never: "从未运行",
    noSchedules: "还没有采集计划",
    noSchedulesHint: "添加数据源后，服务器会自动读取其中的表、字段和视图。",
    known: "数据目录中的数据源",
    platform: "平台",
    aliases: "别名",
    collection: "采集",
    connections: "连接",
    connected: (on, all) => `已开启 ${on}/${all}`,
    schedule: "添加采集计划",
    noSources: "数据目录为空",
    noSourcesHint: "当采集、脚本或事件写入内容后，数据源会显示在这里。",
  },
});

export default function SourcesPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const audits = useMay("AUDIT");
  const administers = useMay("ADMINISTER");
  const pages = usePages(SourcesSchedulesDocument, {}, (data) => data.schedules, { enabled: audits });
  const active = pages.data?.items.some(({ latestRun }) => isActive(latestRun)) ?? false;
  useLive(audits ? pages.refetch : null, active);
  const add = (
    <Button component={Link} to={paths.newSource} leftSection={<Plus size={16} />}>
      {w.add}
    </Button>
  );

  return (
    <Page title={w.sources} description={m.description} actions={administers && add}>
      {audits && (
        <Panel title={m.schedules} flush>
          <Loaded query={pages}>
            {({ items }) =>
              items.length === 0 ? (
                <Empty icon={CalendarClock} title={m.noSchedules} hint={m.noSchedulesHint} />
              ) : (
                <Rows columns={[[m.source], [m.collects], [m.when], [m.lastRun], [m.nextRun]]}>
                  {items.map((schedule) => (
                    <ScheduleRow key={schedule.id} schedule={schedule} />
                  ))}
                </Rows>
              )
            }
          </Loaded>
          <More pages={pages} />
        </Panel>
      )}
      <KnownSources active={active} />
    </Page>
  );
}

function ScheduleRow({ schedule }: { schedule: SourcesScheduleFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { id, sourceName, name, kind, latestRun } = schedule;
  return (
    <Table.Tr>
      <Table.Td>
        <Anchor component={Link} to={`/sources/${id}`} fw={500} lineClamp={2} title={sourceName}>
          {sourceName}
        </Anchor>
        {name !== kind && (
          <Text size="xs" c="dimmed" lineClamp={1}>
            {name}
          </Text>
        )}
      </Table.Td>
      <Table.Td>{nameIn(w.kinds, kind)}</Table.Td>
      <Table.Td>
        <Calendar schedule={schedule} />
      </Table.Td>
      <Table.Td c="dimmed">
        {latestRun ? <RunBadges run={latestRun} /> : m.never}
        {latestRun?.endedAt && (
          <Text size="xs" mt={2}>
            <Ago time={latestRun.endedAt} />
          </Text>
        )}
      </Table.Td>
      <Table.Td>
        <NextRun schedule={schedule} />
      </Table.Td>
    </Table.Tr>
  );
}

/** `active` is whether a run is under way, which may bring a new source. */
function KnownSources({ active }: { active: boolean }): ReactNode {
  const m = useMessages(messages);
  const administers = useMay("ADMINISTER");
  const known = useData(SourcesKnownDocument, {}, { staleTime: 0 });
  useLive(known.refetch, active);
  const audits = useMay("AUDIT");
  const connections: [string, string][] = audits ? [[m.connections, "15%"]] : [];
  const scheduling: [string, string][] = administers ? [[m.collection, "20%"]] : [];
  return (
    <Panel title={m.known} flush>
      <Loaded query={known}>
        {({ sources }) =>
          sources.length === 0 ? (
            <Empty icon={Database} title={m.noSources} hint={m.noSourcesHint} />
          ) : (
            <Capped items={sources} first={50} p="md">
              {(shown) => (
                <Rows columns={[[m.source], [m.platform, "15%"], [m.aliases], ...connections, ...scheduling]}>
                  {shown.map(({ id, name, platform, aliases, connectableFor, connectedFor }) => (
                    <Table.Tr key={id}>
                      <Table.Td>
                        <Anchor component={Link} to={paths.browse(name)} fw={500} lineClamp={2} title={name}>
                          {name}
                        </Anchor>
                      </Table.Td>
                      <Table.Td>{platform}</Table.Td>
                      <Table.Td>
                        <Text c="dimmed" lineClamp={2}>
                          {aliases.join(", ") || "–"}
                        </Text>
                      </Table.Td>
                      {audits && (
                        <Table.Td c="dimmed">
                          {connectableFor.length > 0 ? (
                            <Anchor component={Link} to={paths.connections(name)}>
                              {m.connected(connectedFor.length, connectableFor.length)}
                            </Anchor>
                          ) : (
                            "–"
                          )}
                        </Table.Td>
                      )}
                      {administers && (
                        <Table.Td>
                          <AddSchedule source={name} platform={platform} />
                        </Table.Td>
                      )}
                    </Table.Tr>
                  ))}
                </Rows>
              )}
            </Capped>
          )
        }
      </Loaded>
    </Panel>
  );
}

/** Offered only for a platform that a collector reads. */
function AddSchedule({ source, platform }: { source: string; platform: string }): ReactNode {
  const m = useMessages(messages);
  const kind = useData(SourcesOptionsDocument, {}).data?.scheduleOptions.kinds.find(
    ({ name, schemes, readsLogs }) => !readsLogs && [name, ...schemes].includes(platform),
  );
  return kind ? (
    <Anchor component={Link} to={`${paths.newSource}?${new URLSearchParams({ source, kind: kind.name }).toString()}`}>
      {m.schedule}
    </Anchor>
  ) : (
    <Text c="dimmed">–</Text>
  );
}
