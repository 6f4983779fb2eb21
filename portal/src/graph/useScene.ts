import { type RefObject, startTransition, useEffect, useMemo, useRef, useState } from "react";

import { frameOf, type RowWindow } from "./frame";
import { requestLayout } from "./layouter";
import type { Graph } from "./model";
import { type Scene, sceneOf } from "./scene";
import { type Layout, type Shape, shapeOf } from "./shape";

interface SceneState {
  /** That of an earlier graph, while `pending`. */
  scene?: Scene;
  pending: boolean;
  error?: Error;
}

/** Lays a graph out whenever its shape changes, around the first of `anchors` that stays. */
export function useScene(graph: Graph, windows: Map<string, RowWindow>, anchors: RefObject<string[]>): SceneState {
  const frames = useMemo(() => graph.boxes.map((box) => frameOf(box, windows.get(box.id))), [graph, windows]);
  const shape = useMemo(() => JSON.stringify(shapeOf(frames, graph.edges)), [frames, graph]);
  const [done, setDone] = useState<{ shape: string; layout?: Layout; error?: Error }>();
  const latest = useRef<Layout>(undefined);

  useEffect(
    () =>
      requestLayout(
        { shape: JSON.parse(shape) as Shape, before: latest.current?.places, anchors: anchors.current },
        (layout) => {
          latest.current = layout;
          startTransition(() => setDone({ shape, layout })); // React then draws in slices, between which input is taken.
        },
        (error) => setDone({ shape, error }),
      ),
    [shape, anchors],
  );

  const { layout, error } = done?.shape === shape ? done : {};
  const fresh = useMemo(() => layout && sceneOf(frames, graph.edges, layout), [frames, graph, layout]);
  const [kept, keep] = useState(fresh);
  if (fresh && fresh !== kept) keep(fresh);
  return { scene: fresh ?? kept, pending: !layout && !error, error };
}
