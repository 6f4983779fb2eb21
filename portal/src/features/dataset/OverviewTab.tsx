import { Stack } from "@mantine/core";
import type { ReactNode } from "react";

import { DatasetColumnsDocument, DatasetGlanceDocument, DatasetOverviewDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import type { DatasetTabProps } from "@/app/feature";
import { Loaded } from "@/ui/Loaded";

import { BadgesPanel } from "./Badges";
import { ColumnsPanel } from "./Columns";
import classes from "./Dataset.module.css";
import { DescriptionPanel } from "./Description";
import { Glance } from "./Glance";
import { LabelsPanel } from "./Labels";
import { LifecyclePanel } from "./Lifecycle";
import { NamesPanels } from "./Names";
import { Notices } from "./Notices";
import { OwnersPanel } from "./Owners";
import { TagsPanel } from "./Tags";
import { RiskNotices } from "./RiskNotices";
import { UpstreamNotices } from "./UpstreamNotices";

export default function OverviewTab({ dataset }: DatasetTabProps): ReactNode {
  // Three requests side by side, so that many columns or much usage hold up nothing else.
  const overview = useData(DatasetOverviewDocument, { id: dataset.id });
  const glance = useData(DatasetGlanceDocument, { id: dataset.id });
  const columns = useData(DatasetColumnsDocument, { id: dataset.id });
  return (
    <Loaded query={overview}>
      {({ dataset: facts }) =>
        facts && (
          <Stack p="lg">
            <Notices dataset={dataset} />
            <RiskNotices id={dataset.id} />
            {(dataset.kind === "VIEW" || dataset.kind === "DASHBOARD") && <UpstreamNotices id={dataset.id} />}
            <Loaded query={glance}>
              {({ dataset: activity }) => activity && <Glance dataset={dataset} facts={facts} activity={activity} />}
            </Loaded>
            <div className={classes.overview}>
              <Stack>
                <DescriptionPanel facts={facts} />
                <Loaded query={columns}>
                  {(data) => data.dataset && <ColumnsPanel facts={facts} columns={data.dataset.columns} />}
                </Loaded>
              </Stack>
              <div className={classes.side}>
                <OwnersPanel facts={facts} />
                <LifecyclePanel facts={facts} />
                <LabelsPanel facts={facts} />
                <TagsPanel facts={facts} />
                <BadgesPanel facts={facts} />
                <NamesPanels facts={facts} />
              </div>
            </div>
          </Stack>
        )
      }
    </Loaded>
  );
}
