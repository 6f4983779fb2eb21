import { Anchor, Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { type LineageDatasetFragment, LineageSummaryDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useMessages } from "@/i18n/messages";
import { DatasetBadges, DatasetLink } from "@/ui/Dataset";
import { Loaded } from "@/ui/Loaded";
import { OwnerNames } from "@/ui/OwnerNames";
import { paths } from "@/ui/paths";

import { Facts } from "./Facts";
import { messages } from "./messages";
import type { ChangeView } from "./useView";
import { sideKey, type View, type Way, writeView } from "./view";

interface DatasetDetailsProps {
  dataset: LineageDatasetFragment;
  view: View;
  change: ChangeView;
}

export function DatasetDetails({ dataset, view: { asOf, steps }, change }: DatasetDetailsProps): ReactNode {
  const m = useMessages(messages);
  const list = (way: Way): ReactNode =>
    dataset[way].totalCount > 0 && (
      <Anchor component="button" onClick={() => change(() => ({ show: sideKey(way, dataset.id) }))}>
        {m.datasets(dataset[way].totalCount)}
      </Anchor>
    );
  return (
    <>
      <Group gap="xs">
        <DatasetLink dataset={dataset} />
        <DatasetBadges dataset={dataset} />
      </Group>
      <Loaded query={useData(LineageSummaryDocument, { id: dataset.id })}>
        {({ dataset: summary }) => (
          <>
            {summary?.description && <Text lineClamp={8}>{summary.description}</Text>}
            <Facts
              facts={[
                [m.source, dataset.source.name],
                [m.owners, summary && <OwnerNames owners={summary.owners} />],
                [m.neighbors.up, list("up")],
                [m.neighbors.down, list("down")],
              ]}
            />
          </>
        )}
      </Loaded>
      <Group gap="xs">
        <Button
          size="xs"
          component={Link}
          to={{ pathname: paths.lineage(dataset.id), search: writeView({ asOf, steps }) }}
        >
          {m.explore}
        </Button>
        <Button size="xs" variant="default" component={Link} to={paths.impact(dataset.id)}>
          {m.impact}
        </Button>
      </Group>
    </>
  );
}
