import type { Edge, End, Graph } from "./model";

function keyOf({ box, row }: End): string {
  return JSON.stringify([box, row]);
}

/**
 * Lights all that leads to a row and all that it leads to, in a graph that has every edge between rows. Neither walk
 * turns round. An edge to a box as a whole decides its rows: it is lit, but the path does not go on along it.
 */
export function lightPath(graph: Graph, start: Required<End>): Graph {
  const lit = new Set<Edge>();
  const between = graph.edges.filter(({ from }) => from.row !== undefined);
  for (const [near, far] of [
    ["from", "to"],
    ["to", "from"],
  ] as const) {
    const edgesAt = Map.groupBy(between, (edge) => keyOf(edge[near]));
    const reached = new Set([keyOf(start)]);
    for (const key of reached) {
      for (const edge of edgesAt.get(key) ?? []) {
        lit.add(edge);
        if (edge.to.row === undefined) continue;
        reached.add(keyOf(edge[far]));
        if (near === "to") reached.add(keyOf({ box: edge.to.box }));
      }
    }
  }

  const ends = [start, ...[...lit].flatMap(({ from, to }) => [from, to])];
  const [boxes, rows] = [new Set(ends.map(({ box }) => box)), new Set(ends.map(keyOf))];
  const values = new Set([...lit].flatMap(({ from, to }) => (to.row === undefined ? [] : [keyOf(from), keyOf(to)])));
  return {
    edges: graph.edges.map((edge) => ({ ...edge, lit: lit.has(edge) })),
    boxes: graph.boxes.map((box) => ({
      ...box,
      lit: boxes.has(box.id),
      rows: box.rows?.map((row) => {
        const key = keyOf({ box: box.id, row: row.name });
        return rows.has(key)
          ? { ...row, lit: key === keyOf(start) ? "start" : values.has(key) ? "path" : "rows" }
          : row;
      }),
    })),
  };
}
