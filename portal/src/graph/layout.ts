import { Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";

import { type Lane, type Layout, type LayoutRequest, linkKey, type Place, type Shape } from "./shape";

/** The best ranking takes seconds for 500 boxes, so it is kept for graphs up to this size. */
const linksRankedBest = 150;

export function layOut({ shape, before = new Map(), anchors = [] }: LayoutRequest): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, { minlen: number; points?: Point[] }>();
  const small = shape.links.length <= linksRankedBest;
  const [ranker, gap] = small ? (["network-simplex", 72] as const) : (["tight-tree", 140] as const);
  // Dagre doubles each edge's length and halves the gap, to fit a column of labels between any two. There are none,
  // and undoing that makes it much quicker.
  const [minlen, ranksep] = [0.5, 2 * gap];
  graph.setGraph({ rankdir: "LR", ranker, ranksep, nodesep: 28, edgesep: 12 });
  // Dagre keeps nodes in plain objects, so it gets no name that a user chose.
  shape.boxes.forEach(({ width, height }, index) => graph.setNode(`n${index}`, { width, height }));
  for (const [from, to] of shape.links) graph.setEdge(`n${from}`, `n${to}`, { minlen });
  layout(graph, {
    customOrder: (ranked, order) => {
      // It then expects a bend in every edge. This one is in no column, so it makes no lane.
      for (const edge of ranked.edges()) ranked.edge(edge).points ??= [{ x: -1, y: -1 }];
      order(ranked, { constraints: orderOf(shape, before) });
    },
  });

  const centres = shape.boxes.map((box, index) => {
    const { x = 0, y = 0 } = graph.node(`n${index}`);
    return { ...box, x, y };
  });
  const widths = new Map<number, number>();
  for (const { x, width } of centres) widths.set(x, Math.max(width, widths.get(x) ?? 0));

  const kept = centres.filter(({ id }) => before.has(id));
  const anchor = anchors.flatMap((wanted) => kept.filter(({ id }) => id === wanted))[0] ?? kept[0];
  const was = anchor && before.get(anchor.id);
  const [dx, dy] = was ? [was.x - anchor.x + anchor.width / 2, was.y - anchor.y + anchor.height / 2] : [0, 0];
  const laneAt = ({ x, y }: Point): Lane => {
    const half = (widths.get(x) ?? 0) / 2;
    return { left: x - half + dx, right: x + half + dx, y: y + dy };
  };

  return {
    places: new Map(
      centres.map(({ id, x, y, width, height }) => [
        id,
        { ...laneAt({ x, y: y - height / 2 }), x: x - width / 2 + dx },
      ]),
    ),
    lanes: new Map(
      shape.links.map(([from, to]) => {
        const between = graph.edge(`n${from}`, `n${to}`).points?.slice(1, -1) ?? [];
        const key = linkKey(shape.boxes[from]?.id ?? "", shape.boxes[to]?.id ?? "");
        return [key, between.filter(({ x }) => widths.has(x)).map(laneAt)];
      }),
    ),
  };
}

/** Has each box stay above the one that was next below it. */
function orderOf(shape: Shape, before: Map<string, Place>): { left: string; right: string }[] {
  const placed = shape.boxes
    .flatMap(({ id }, index) => {
      const place = before.get(id);
      return place ? { ...place, node: `n${index}` } : [];
    })
    .sort((a, b) => a.left - b.left || a.y - b.y);
  return placed.flatMap((upper, index) => {
    const lower = placed[index + 1];
    return lower?.left === upper.left ? { left: upper.node, right: lower.node } : [];
  });
}
