import { Box } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useDeferredValue, useEffect } from "react";

import type { DatasetTabProps } from "@/app/feature";
import { prepareLayout } from "@/graph/layouter";
import { Loaded } from "@/ui/Loaded";

import { Details } from "./Details";
import { Explorer } from "./Explorer";
import classes from "./lineage.module.css";
import { loadPicture } from "./picture";
import { Toolbar } from "./Toolbar";
import { useView } from "./useView";

export default function LineageTab({ dataset }: DatasetTabProps): ReactNode {
  const [view, change] = useView();
  const { columns, show, ...scope } = view;
  const query = useQuery({
    queryKey: ["lineage", dataset.id, scope],
    queryFn: () => loadPicture(dataset.id, scope),
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
  const data = useDeferredValue(query.data); // React then renders a large picture in slices.
  useEffect(prepareLayout, []);

  return (
    <>
      <Toolbar view={view} change={change} picture={data} />
      <Loaded query={{ data, error: query.error, refetch: query.refetch }}>
        {(picture) => (
          <Box className={classes.stage}>
            <Explorer
              root={dataset}
              picture={picture}
              open={columns}
              selected={show}
              busy={query.isPlaceholderData || data !== query.data}
              change={change}
            />
            <Details view={view} picture={picture} change={change} />
          </Box>
        )}
      </Loaded>
    </>
  );
}
