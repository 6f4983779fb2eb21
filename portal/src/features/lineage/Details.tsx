import { CloseButton, Group, Stack, Title } from "@mantine/core";
import { lazy, type ReactNode, Suspense, useEffect, useRef } from "react";

import { useMessages } from "@/i18n/messages";
import { Loading } from "@/ui/Loaded";

import { DatasetDetails } from "./DatasetDetails";
import classes from "./lineage.module.css";
import { messages } from "./messages";
import { NeighborList } from "./NeighborList";
import type { Picture } from "./picture";
import type { ChangeView } from "./useView";
import { type View, ways } from "./view";

// The graph does not wait for the grammars that colour SQL.
const EdgeDetails = lazy(() => import("./EdgeDetails"));

export interface DetailsProps {
  view: View;
  picture: Picture;
  change: ChangeView;
}

/** The panel beside the graph: a dataset, the list of one of its sides, or an edge. */
export function Details(props: DetailsProps): ReactNode {
  const m = useMessages(messages);
  const { view, picture, change } = props;
  if (view.show === undefined) return null;

  const [first = "", second] = view.show.split(".");
  const way = ways.find((candidate) => candidate === first);
  const dataset = picture.datasets.get(second ?? first);
  const close = (): void => change(() => ({ show: undefined }));
  if (way && dataset) {
    return (
      <Panel key={view.show} title={m.list(way, dataset[way].totalCount)} onClose={close}>
        <NeighborList {...props} way={way} dataset={dataset} />
      </Panel>
    );
  }
  if (dataset) {
    return (
      <Panel key={view.show} title={m.dataset} onClose={close}>
        <DatasetDetails dataset={dataset} view={view} change={change} />
      </Panel>
    );
  }
  return (
    first.startsWith("edge") && (
      <Panel title={m.edge} onClose={close}>
        <Suspense fallback={<Loading />}>
          <EdgeDetails {...props} id={view.show} />
        </Suspense>
      </Panel>
    )
  );
}

/** Takes the focus, and gives it back when it is closed. */
function Panel({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }): ReactNode {
  const m = useMessages(messages);
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<Element>(null);
  useEffect(() => {
    opener.current ??= document.activeElement;
    panel.current?.focus({ preventScroll: true });
  }, []);
  const close = (): void => {
    onClose();
    (opener.current as HTMLElement | null)?.focus({ preventScroll: true });
  };
  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label={title}
      className={classes.panel}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <Stack p="md" gap="sm">
        <Group justify="space-between" wrap="nowrap">
          <Title order={2}>{title}</Title>
          <CloseButton aria-label={m.close} onClick={close} />
        </Group>
        {children}
      </Stack>
    </aside>
  );
}
