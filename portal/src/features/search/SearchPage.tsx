import { Button, Group, Paper, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { ListFilter, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";

import { SearchCountsDocument, SearchHitsDocument } from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { DatasetList, DatasetRow, NoDatasets } from "@/ui/DatasetList";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded, More } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { paths } from "@/ui/paths";

import { Facets } from "./Facets";
import { chosenValues, fieldNames, filterOf } from "./filter";
import { Marked, Match } from "./Matches";
import classes from "./search.module.css";

const messages = defineMessages({
  en: {
    all: "All datasets",
    results: (query: string) => `Results for “${query}”`,
    total: (count: number) => counted(count, "dataset"),
    filters: "Filters",
    clear: "Clear the filters",
    nothing: "No dataset matches",
    advice: "Every word must match. Try fewer words, or only the start of a name.",
    browse: "Browse the data map",
  },
  zh: {
    all: "全部数据集",
    results: (query) => `“${query}”的搜索结果`,
    total: (count) => `共 ${count.toLocaleString("zh")} 个数据集`,
    filters: "筛选",
    clear: "清除筛选条件",
    nothing: "没有匹配的数据集",
    advice: "每个词都必须匹配。请减少关键词，或只输入名称的开头。",
    browse: "浏览数据地图",
  },
});

const matchesShown = 4;

export default function SearchPage(): ReactNode {
  const m = useMessages(messages);
  const [params] = useSearchParams();
  const [filtersOpened, { toggle }] = useDisclosure();
  const query = params.get("q") ?? "";
  const variables = { query, filter: filterOf(params) };
  const counting = useData(SearchCountsDocument, variables, { placeholderData: keepPreviousData });
  const counts = counting.data?.search;
  const hits = usePages(SearchHitsDocument, variables, ({ search }) => ({ ...search, nodes: search.edges }), {
    keepPrevious: true,
  });

  const clear = fieldNames.some((field) => chosenValues(params, field).length > 0) && (
    <Button component={Link} to={paths.search(query)} variant="default" size="xs">
      {m.clear}
    </Button>
  );
  const nothing = (
    <Empty icon={SearchX} title={m.nothing} hint={m.advice}>
      <Button component={Link} to="/map" variant="default" size="xs">
        {m.browse}
      </Button>
    </Empty>
  );
  return (
    <Page
      title={query ? m.results(query) : m.all}
      description={<span role="status">{counts ? m.total(counts.totalCount) : "…"}</span>}
      actions={
        <>
          {clear}
          <Button
            variant="default"
            size="xs"
            hiddenFrom="sm"
            leftSection={<ListFilter size={14} />}
            aria-expanded={filtersOpened}
            onClick={toggle}
          >
            {m.filters}
          </Button>
        </>
      }
    >
      {!hits.error && <Failure error={counting.error} onRetry={counting.refetch} />}
      <div className={classes.results}>
        <Stack component="aside" aria-label={m.filters} gap="lg" visibleFrom={filtersOpened ? undefined : "sm"}>
          <Facets facets={counts?.facets ?? []} />
        </Stack>
        <Paper miw={0} aria-busy={hits.isPlaceholderData}>
          <Loaded query={hits}>
            {({ items }) =>
              items.length === 0 ? (
                query || clear ? (
                  nothing
                ) : (
                  <NoDatasets />
                )
              ) : (
                <DatasetList>
                  {items.map(({ node, matches }) => (
                    <DatasetRow key={node.id} dataset={node} mark={(text) => <Marked query={query}>{text}</Marked>}>
                      <Group gap="2px 16px">
                        {matches
                          .filter(({ field, text }) => field !== "NAME" && text !== node.description)
                          .slice(0, matchesShown)
                          .map((match, index) => (
                            <Match key={index} query={query} match={match} datasetId={node.id} />
                          ))}
                      </Group>
                    </DatasetRow>
                  ))}
                </DatasetList>
              )
            }
          </Loaded>
          <More pages={hits} />
        </Paper>
      </div>
    </Page>
  );
}
