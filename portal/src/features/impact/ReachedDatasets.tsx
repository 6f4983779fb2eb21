import { Badge, Code, Group, Stack, Table, Text } from "@mantine/core";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";

import { type Effect, ImpactDatasetsDocument, type ImpactReachedFragment } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { DatasetBadges, DatasetLink } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { OwnerNames } from "@/ui/OwnerNames";
import { Panel } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";

import type { Change } from "./change";
import { Path } from "./Path";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    dataset: "Dataset",
    effect: "Effect",
    columns: "Columns that derive from it",
    path: "Path",
    owners: "Owners",
    direct: "Directly",
    steps: (count: number) => `${count} steps`,
    through: (name: string) => `via ${name}`,
    meanings: {
      ROWS: "The whole dataset changes, or a changed column filters, joins or groups on the way.",
      UNKNOWN: "The columns of a step on the way are not all known.",
      VALUES: "Only the columns that are named here.",
    },
    none: "No other dataset is known to be reached",
    noneHint: "Look at the tasks too, and at what is unknown.",
  },
  zh: {
    dataset: "数据集",
    effect: "影响",
    columns: "由其派生的字段",
    path: "链路",
    owners: "负责人",
    direct: "直接下游",
    steps: (count) => `${count} 步`,
    through: (name) => `经由 ${name}`,
    meanings: {
      ROWS: "整个数据集发生变更，或变更的字段在链路上用于过滤、关联或分组。",
      UNKNOWN: "链路上某一步的字段血缘不完整。",
      VALUES: "仅影响此处列出的字段。",
    },
    none: "未发现受影响的其他数据集",
    noneHint: "请同时查看任务和未知项。",
  },
});

const effectColors: Record<Effect, string> = { ROWS: "orange", UNKNOWN: "yellow", VALUES: "river" };

interface ReachedDatasetsProps {
  title: string;
  change: Change;
  hasOwner?: boolean;
}

export function ReachedDatasets({ title, change, hasOwner }: ReachedDatasetsProps): ReactNode {
  const m = useMessages(messages);
  const pages = usePages(ImpactDatasetsDocument, { ...change, hasOwner }, (data) => data.dataset?.impact.datasets);
  return (
    <Panel title={title} flush>
      <Loaded query={pages}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={SearchX} title={m.none} hint={m.noneHint} />
          ) : (
            <>
              <Stack gap={4} px="md" pb="xs">
                {[...new Set(items.map(({ effect }) => effect))].sort().map((effect) => (
                  <Group key={effect} gap="xs" wrap="nowrap">
                    <EffectBadge effect={effect} />
                    <Text size="xs" c="dimmed">
                      {m.meanings[effect]}
                    </Text>
                  </Group>
                ))}
              </Stack>
              <Rows opening columns={[[m.dataset], [m.effect, 170], [m.columns], [m.path, "19%"], [m.owners, "15%"]]}>
                {items.map((reached) => (
                  <ReachedRow key={reached.dataset.id} reached={reached} />
                ))}
              </Rows>
            </>
          )
        }
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}

function EffectBadge({ effect }: { effect: Effect }): ReactNode {
  return (
    <Badge color={effectColors[effect]} flex="none">
      {useMessages(wording).effects[effect]}
    </Badge>
  );
}

function ReachedRow({ reached: { dataset, effect, columns, path } }: { reached: ImpactReachedFragment }): ReactNode {
  const m = useMessages(messages);
  return (
    <OpeningRow name={dataset.name} details={<Path steps={path} />}>
      <Table.Td>
        <DatasetLink dataset={dataset} />
        <Group gap={6} pl={22}>
          <Text size="xs" c="dimmed" lineClamp={1}>
            {dataset.source.name}
          </Text>
          <DatasetBadges dataset={dataset} />
        </Group>
      </Table.Td>
      <Table.Td>
        <EffectBadge effect={effect} />
      </Table.Td>
      <Table.Td>
        <Group gap={4}>
          <Capped items={columns} first={4}>
            {(shown) => shown.map(({ name }) => <Code key={name}>{name}</Code>)}
          </Capped>
        </Group>
      </Table.Td>
      <Table.Td>
        {path.length > 1 ? m.steps(path.length) : m.direct}
        {path.length > 1 && (
          <Text size="xs" c="dimmed" lineClamp={1}>
            {m.through(path.at(-1)?.from.name ?? "")}
          </Text>
        )}
      </Table.Td>
      <Table.Td>
        <OwnerNames owners={dataset.owners} />
      </Table.Td>
    </OpeningRow>
  );
}
