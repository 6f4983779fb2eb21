import { Button, NavLink, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { FolderOpen, ListFilter, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";

import { MapDatabasesDocument, MapDatasetsDocument, MapSourcesDocument, type MapSourcesQuery } from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { DatasetList, DatasetRow, NoDatasets } from "@/ui/DatasetList";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";

import classes from "./map.module.css";

const messages = defineMessages({
  en: {
    title: "Data map",
    lead: "Everything in the catalog, by source and database.",
    sources: "Sources",
    databases: "Databases",
    findDatabase: "Find a database",
    noDatabase: "No database has that in its name.",
    all: "All datasets",
    search: "Search in here",
    nothing: "There is nothing here",
    advice: "Choose another source or database.",
  },
  zh: {
    title: "数据地图",
    lead: "按数据源和数据库浏览数据目录中的全部内容。",
    sources: "数据源",
    databases: "数据库",
    findDatabase: "查找数据库",
    noDatabase: "没有名称匹配的数据库。",
    all: "全部数据集",
    search: "在其中搜索",
    nothing: "这里没有内容",
    advice: "请选择其他数据源或数据库。",
  },
});

type Source = MapSourcesQuery["sources"][number];

export default function MapPage(): ReactNode {
  const m = useMessages(messages);
  return (
    <Page title={m.title} description={m.lead}>
      <Loaded query={useData(MapSourcesDocument, {})}>{({ sources }) => <Columns sources={sources} />}</Loaded>
    </Page>
  );
}

function Columns({ sources }: { sources: Source[] }): ReactNode {
  const m = useMessages(messages);
  const [params] = useSearchParams();
  const bySize = sources.toSorted((a, b) => b.datasetCount - a.datasetCount);
  const sourceName = params.get("source") || bySize[0]?.name;
  const database = params.get("database") || undefined;
  const source = sources.find(({ name }) => name === sourceName);
  if (sourceName === undefined) return <NoDatasets />;

  return (
    <div className={classes.columns}>
      <Panel title={m.sources} flush>
        <div className={classes.choices}>
          {bySize.map(({ id, name, platform, datasetCount }) => (
            <Choice
              key={id}
              to={paths.browse(name)}
              label={name}
              description={platform}
              count={datasetCount}
              chosen={name === sourceName}
            />
          ))}
        </div>
      </Panel>
      <Panel title={m.databases} flush>
        {source && <Databases key={source.id} source={source} chosen={database} />}
      </Panel>
      <Datasets source={sourceName} database={database} />
    </div>
  );
}

function Databases({ source, chosen }: { source: Source; chosen?: string }): ReactNode {
  const m = useMessages(messages);
  const [typed, setTyped] = useState("");
  const [name] = useDebouncedValue(typed.trim(), 200);
  const databases = usePages(
    MapDatabasesDocument,
    { source: source.id, name },
    ({ node }) => (node?.__typename === "Source" ? node.databases : null),
    { keepPrevious: true },
  );
  return (
    <>
      <TextInput
        size="xs"
        mx="sm"
        mb="xs"
        aria-label={m.findDatabase}
        placeholder={m.findDatabase}
        leftSection={<ListFilter size={14} />}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      <div className={classes.choices}>
        <Choice to={paths.browse(source.name)} label={m.all} count={source.datasetCount} chosen={!chosen} />
        <Loaded query={databases}>
          {({ items }) =>
            items.length === 0 && name !== "" ? (
              <Text c="dimmed" p="sm">
                {m.noDatabase}
              </Text>
            ) : (
              items.map((database) => (
                <Choice
                  key={database.name}
                  to={paths.browse(source.name, database.name)}
                  label={database.name}
                  count={database.datasetCount}
                  chosen={database.name === chosen}
                />
              ))
            )
          }
        </Loaded>
        <More pages={databases} />
      </div>
    </>
  );
}

function Datasets({ source, database }: { source: string; database?: string }): ReactNode {
  const m = useMessages(messages);
  const filter = { sources: [source], databases: database ? [database] : [] };
  const datasets = usePages(MapDatasetsDocument, { filter }, ({ search }) => search);
  const search = (
    <Button
      component={Link}
      to={paths.search("", { sources: source, databases: database ?? "" })}
      variant="subtle"
      size="compact-xs"
      leftSection={<Search size={13} />}
    >
      {m.search}
    </Button>
  );
  return (
    <Panel title={database ?? source} actions={search} flush>
      <Loaded query={datasets}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={FolderOpen} title={m.nothing} hint={m.advice} />
          ) : (
            <DatasetList>
              {items.map((dataset) => (
                <DatasetRow key={dataset.id} dataset={dataset} />
              ))}
            </DatasetList>
          )
        }
      </Loaded>
      <More pages={datasets} />
    </Panel>
  );
}

interface ChoiceProps {
  to: string;
  label: string;
  description?: string;
  count: number;
  chosen: boolean;
}

function Choice({ to, label, description, count, chosen }: ChoiceProps): ReactNode {
  const format = useFormat();
  return (
    <NavLink
      component={Link}
      to={to}
      label={label}
      title={label}
      description={description}
      aria-current={chosen}
      active={chosen}
      noWrap
      py={6}
      bdrs="md"
      rightSection={
        <Text span size="xs">
          {format.number(count)}
        </Text>
      }
    />
  );
}
