import { Box, Button, Group, Stack, Tabs, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { useParams } from "react-router";

import { type DatasetBriefFragment, DatasetHeadingDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import type { DatasetTab, DatasetTabProps } from "@/app/feature";
import { datasetTabs } from "@/app/registry";
import { useLanguage } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { DatasetBadges, KindIcon } from "@/ui/Dataset";
import { NotFound } from "@/ui/Empty";
import { LinkTab } from "@/ui/LinkTab";
import { Loaded, Loading } from "@/ui/Loaded";
import { usePageTitle } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Trail } from "@/ui/Trail";

const messages = defineMessages({
  en: { missing: "There is no such dataset", open: (host: string) => `Open at ${host}` },
  zh: { missing: "数据集不存在", open: (host) => `在 ${host} 中打开` },
});

export default function DatasetPage(): ReactNode {
  const m = useMessages(messages);
  const { id = "", tab } = useParams();
  const shown = datasetTabs.find(({ path }) => path === tab) ?? datasetTabs[0];
  // Loaded beside the heading, and not by Suspense, which holds a fallback for 300 ms.
  const { data: code } = useQuery({
    queryKey: ["tab", shown?.path],
    queryFn: () => shown?.load(),
    staleTime: "static",
    throwOnError: true,
  });
  return (
    <Loaded query={useData(DatasetHeadingDocument, { id })}>
      {({ dataset }) =>
        dataset ? (
          <Dataset key={id} dataset={dataset} shown={shown} Content={code?.default} />
        ) : (
          <NotFound title={m.missing} />
        )
      }
    </Loaded>
  );
}

/** Names the host, as whoever reported the address may not be known to the reader. */
function ToolLink({ url }: { url: string }): ReactNode {
  const m = useMessages(messages);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return null;
  return (
    <Button
      component="a"
      href={url}
      target="_blank"
      rel="noopener noreferrer"
      variant="default"
      size="xs"
      ml="auto"
      rightSection={<ExternalLink size={14} />}
    >
      {m.open(new URL(url).host)}
    </Button>
  );
}

interface DatasetProps {
  dataset: DatasetBriefFragment & { url: string | null };
  shown?: DatasetTab;
  Content?: ComponentType<DatasetTabProps>;
}

function Dataset({ dataset, shown, Content }: DatasetProps): ReactNode {
  const t = useMessages(terms);
  const language = useLanguage();
  usePageTitle(dataset.name);
  const pathOf = (path: string): string => paths.dataset(dataset.id) + (path && `/${path}`);

  return (
    <Tabs value={shown && pathOf(shown.path)} flex={1} display="flex" style={{ flexDirection: "column" }}>
      <Box bg="var(--mantine-color-body)" pt="md">
        <Stack gap={2} px="lg" pb="xs">
          <Trail
            links={[[dataset.source.name, paths.browse(dataset.source.name)]]}
          >{` · ${t.datasetKind[dataset.kind]}`}</Trail>
          <Group gap="xs">
            <Group gap="xs" wrap="nowrap">
              <KindIcon kind={dataset.kind} size={20} />
              <Title lineClamp={2} title={dataset.name}>
                {dataset.name}
              </Title>
            </Group>
            <DatasetBadges dataset={dataset} />
            {dataset.url && <ToolLink url={dataset.url} />}
          </Group>
        </Stack>
        <Tabs.List px="xs">
          {datasetTabs.map(({ path, label }) => (
            <LinkTab key={path} value={pathOf(path)} to={pathOf(path)}>
              {label[language]}
            </LinkTab>
          ))}
        </Tabs.List>
      </Box>
      {shown && (
        <Tabs.Panel
          key={shown.path}
          value={pathOf(shown.path)}
          flex={1}
          display="flex"
          style={{ flexDirection: "column" }}
        >
          {Content ? <Content dataset={dataset} /> : <Loading />}
        </Tabs.Panel>
      )}
    </Tabs>
  );
}
