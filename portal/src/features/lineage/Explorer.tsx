import { type ReactNode, useMemo } from "react";

import type { DatasetBriefFragment } from "@/api/generated";
import { Canvas } from "@/graph/Canvas";
import type { Box, Edge, Row } from "@/graph/model";
import type { Mark } from "@/graph/strokes";
import { useLanguage } from "@/i18n/language";
import { useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";

import { graphOf, linkIdOf } from "./drawing";
import { messages } from "./messages";
import { Notices } from "./Notices";
import type { Picture } from "./picture";
import { useOpenColumns } from "./useOpenColumns";
import type { ChangeView } from "./useView";
import { including, pickKey, sideKey } from "./view";

interface ExplorerProps {
  root: DatasetBriefFragment;
  picture: Picture;
  /** The datasets whose columns are open. */
  open: string[];
  selected?: string;
  busy: boolean;
  change: ChangeView;
}

const legend: Mark[] = ["flow", "incomplete", "cut"];
const pathLegend: Mark[] = ["lit", "rows", "incomplete", "cut"];

export function Explorer({ root, picture, open, selected, busy, change }: ExplorerProps): ReactNode {
  const m = useMessages(messages);
  const language = useLanguage();
  const { columns, error } = useOpenColumns(
    useMemo(() => open.filter((id) => picture.datasets.has(id)), [open, picture]),
  );
  const graph = useMemo(
    () => graphOf({ root: root.id, picture, columns, selected, language }),
    [root.id, picture, columns, selected, language],
  );
  const handlers = useMemo(() => handlersOf(root.id, change), [root.id, change]);
  const { depth, steps, asOf, pick } = picture.scope;
  const lastPick = pick.findLast((key) => key.startsWith(pickKey(selected ?? "", "")));

  return (
    <Canvas
      graph={graph}
      title={m.title(root.name, asOf)}
      fileName={`${root.name.slice(0, 100)}-lineage`}
      legend={picture.path ? pathLegend : legend}
      fitKey={JSON.stringify([depth, steps])}
      reveal={lastPick?.split(".").at(-1) ?? selected}
      busy={busy}
      {...handlers}
    >
      <Failure error={error} />
      <Notices picture={picture} change={change} />
    </Canvas>
  );
}

function handlersOf(root: string, change: ChangeView) {
  return {
    onEdge: (edge: Edge) => change(() => ({ show: linkIdOf(edge) })),
    onBox: (box: Box) => change(() => ({ show: box.look === "step" ? linkIdOf(box) : box.id })),
    onToggle: ({ id }: Box) => change(({ columns }) => ({ columns: including(columns, id, !columns.includes(id)) })),
    onRow: ({ id }: Box, { name, lit }: Row) =>
      change(() =>
        lit === "start" ? { column: undefined, of: undefined } : { column: name, of: id === root ? undefined : id },
      ),
    onSide: (box: Box, end: "left" | "right") =>
      change(({ open, shut, pick }) => {
        const side = sideKey(end === "left" ? "up" : "down", box.id);
        if (box[end]?.kind === "hub") return { show: side };
        const opens = box[end]?.kind === "more";
        return {
          open: including(open, side, opens),
          shut: including(shut, side, !opens),
          pick: pick.filter((key) => opens || !key.startsWith(pickKey(side, ""))),
        };
      }),
  };
}
