import { Anchor, Code, NativeSelect, Paper, SimpleGrid, Text } from "@mantine/core";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";

import { type ScheduleRunState, type SourcesDetailsFragment, SourcesHistoryDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty, NotFound } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Trail } from "@/ui/Trail";
import { useAddress } from "@/ui/useAddress";

import { Actions } from "./Actions";
import { isActive, useLive } from "./live";
import { RunTable } from "./RunTable";
import { Calendar, NextRun } from "./Status";
import { nameIn, wording } from "./wording";

const messages = defineMessages({
  en: {
    when: "When",
    nextRun: "Next run",
    fullPass: "Last full pass",
    catalog: "In the catalog",
    browse: "Browse its datasets",
    nothingYet: "Nothing yet",
    include: "Collects only",
    exclude: "Leaves out",
    history: "History",
    filter: "Show runs",
    all: "All runs",
    never: "It has not run yet",
    neverHint: "The source has not been contacted. Run it to see whether it can be reached.",
    noMatch: "No run is in this state",
  },
  zh: {
    when: "运行周期",
    nextRun: "下次运行",
    fullPass: "上次全量采集",
    catalog: "数据目录",
    browse: "浏览其数据集",
    nothingYet: "暂无内容",
    include: "仅采集",
    exclude: "排除",
    history: "运行记录",
    filter: "筛选运行",
    all: "全部运行",
    never: "尚未运行过",
    neverHint: "还没有连接过此数据源。运行一次即可知道能否连通。",
    noMatch: "没有处于此状态的运行",
  },
});

export default function SchedulePage(): ReactNode {
  const { id = "" } = useParams();
  return <Schedule key={id} id={id} />;
}

function Schedule({ id }: { id: string }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const administers = useMay("ADMINISTER");
  const [parameters, setParameters] = useAddress();
  const states = Object.keys(w.states) as ScheduleRunState[];
  const state = states.find((name) => name === parameters.get("state"));
  const pages = usePages(SourcesHistoryDocument, { id, state }, (data) => data.schedule?.runs, { keepPrevious: true });
  // The latest run and the list are two reads, and a run may end between them.
  useLive(pages.refetch, [pages.data?.first.schedule?.latestRun, pages.data?.items[0]].some(isActive));
  const filter = (
    <NativeSelect
      aria-label={m.filter}
      size="xs"
      data={[{ value: "", label: m.all }, ...states.map((value) => ({ value, label: w.states[value] }))]}
      value={state ?? ""}
      onChange={({ currentTarget: { value } }) => setParameters({ state: value })}
    />
  );

  return (
    <Loaded query={pages}>
      {({ first: { schedule }, items }) =>
        schedule ? (
          <Page
            title={schedule.sourceName}
            above={<Trail links={[[w.sources, "/sources"]]} />}
            description={
              nameIn(w.kinds, schedule.kind) + (schedule.name === schedule.kind ? "" : ` · ${schedule.name}`)
            }
            actions={administers && <Actions schedule={schedule} />}
          >
            <Facts schedule={schedule} />
            <Panel title={m.history} actions={filter} flush busy={pages.isPlaceholderData}>
              {items.length > 0 && <RunTable schedule={schedule} runs={items} />}
              {items.length === 0 && (
                <Empty icon={History} title={state ? m.noMatch : m.never} hint={!state && m.neverHint} />
              )}
              <More pages={pages} />
            </Panel>
          </Page>
        ) : (
          <NotFound title={w.missing} />
        )
      }
    </Loaded>
  );
}

function Facts({ schedule }: { schedule: SourcesDetailsFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const { address, source, lastFullPassAt, include, exclude } = schedule;
  const fact = (label: string, value: ReactNode): ReactNode => (
    <div>
      <Text component="dt" size="xs" c="dimmed" fw={500} mb={2}>
        {label}
      </Text>
      <Text component="dd" lineClamp={4}>
        {value}
      </Text>
    </div>
  );
  return (
    <Paper p="md">
      <SimpleGrid component="dl" m={0} cols={{ base: 2, sm: 3, lg: 5 }}>
        {fact(w.ways[address.via], <Code>{address.value}</Code>)}
        {fact(m.when, <Calendar schedule={schedule} />)}
        {fact(m.nextRun, <NextRun schedule={schedule} />)}
        {fact(m.fullPass, lastFullPassAt ? format.time(lastFullPassAt) : "–")}
        {fact(
          m.catalog,
          source ? (
            <Anchor component={Link} to={paths.browse(source.name)}>
              {m.browse}
            </Anchor>
          ) : (
            m.nothingYet
          ),
        )}
        {include.length > 0 && fact(m.include, include.join(", "))}
        {exclude.length > 0 && fact(m.exclude, exclude.join(", "))}
      </SimpleGrid>
    </Paper>
  );
}
