import { Container, NavLink, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { SearchCountsDocument, type SearchCountsQuery } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { NoDatasets } from "@/ui/DatasetList";
import { Loaded } from "@/ui/Loaded";
import { Panel, usePageTitle } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { useTerms } from "@/ui/useTerms";

import { fields, type FilterField, valueName } from "./filter";
import classes from "./search.module.css";
import { SearchBox } from "./SearchBox";

const messages = defineMessages({
  en: {
    title: "Find your data",
    lead: "See what a table is, whether to trust it, and where each column comes from.",
    browse: (count: number) => `Or browse ${counted(count, "dataset")}`,
  },
  zh: {
    title: "查找数据",
    lead: "了解一张表是什么、是否可信，以及每个字段从何而来。",
    browse: (count) => `或浏览全部 ${count.toLocaleString("zh")} 个数据集`,
  },
});

const waysIn: FilterField[] = ["sources", "databases", "owners", "kinds", "classifications", "tags"];
const valuesShown = 5;

export default function HomePage(): ReactNode {
  const m = useMessages(messages);
  usePageTitle(m.title);
  return (
    <>
      <div className={classes.hero}>
        <Stack maw={680} mx="auto" gap="xs">
          <Title ta="center" fz={32} lts="-0.02em">
            {m.title}
          </Title>
          <Text ta="center" size="lg" mb="md">
            {m.lead}
          </Text>
          <SearchBox large />
        </Stack>
      </div>
      <Container size="lg" w="100%" p="lg">
        <Loaded query={useData(SearchCountsDocument, { query: "", filter: {} })}>
          {({ search }) =>
            search.totalCount === 0 ? (
              <NoDatasets />
            ) : (
              <Stack>
                <Title order={2}>{m.browse(search.totalCount)}</Title>
                <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }}>
                  {waysIn.map((field) => (
                    <WayIn key={field} field={field} facets={search.facets} />
                  ))}
                </SimpleGrid>
              </Stack>
            )
          }
        </Loaded>
      </Container>
    </>
  );
}

/** The most frequent values of one facet, each leading to its datasets. */
function WayIn({ field, facets }: { field: FilterField; facets: SearchCountsQuery["search"]["facets"] }): ReactNode {
  const t = useTerms();
  const title = useMessages(fields[field].title);
  const format = useFormat();
  const values = facets.find((facet) => facet.field === field)?.values.slice(0, valuesShown) ?? [];
  return (
    values.length > 0 && (
      <Panel title={title} flush>
        <Stack gap={0} pb="xs">
          {values.map(({ value, count }) => (
            <NavLink
              key={value}
              component={Link}
              to={paths.search("", { [field]: value })}
              px="md"
              py={4}
              noWrap
              label={valueName(t, field, value)}
              rightSection={
                <Text span size="xs" c="dimmed">
                  {format.number(count)}
                </Text>
              }
            />
          ))}
        </Stack>
      </Panel>
    )
  );
}
