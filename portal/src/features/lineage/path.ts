import type { LineageHopFragment as Hop } from "@/api/generated";

import { type ByWay, limits } from "./reach";
import { type Way, ways } from "./view";

/** A column's lineage as the API gives it, nearest first. */
export interface Trace extends ByWay<{ edges: Hop[]; truncated: boolean }> {
  dataset: string;
  column: string;
}

export interface Path {
  hops: Hop[];
  /** The datasets with a column that feeds the first one's values, or takes them. Both have its own dataset. */
  carriers: ByWay<Set<string>>;
}

function endsOf({ edge, from, to }: Hop, way: Way): Record<"near" | "far", { dataset: string; column?: string }> {
  const [source, target] = [
    { dataset: edge.from.id, column: from.name },
    { dataset: edge.to.id, column: to?.name },
  ];
  return way === "down" ? { near: source, far: target } : { near: target, far: source };
}

/** The part of a trace that can be followed from its column through the datasets that `admits` lets in. */
export function pathOf(trace: Trace, admits: (far: string, fromHub: boolean) => boolean): Path {
  const path: Path = { hops: [], carriers: { up: new Set([trace.dataset]), down: new Set([trace.dataset]) } };
  for (const way of ways) {
    const steps = trace[way].edges.map((hop) => ({ hop, ...endsOf(hop, way) }));
    const fans = new Map<string, Set<string>>();
    for (const { near, far } of steps)
      fans.set(near.dataset, (fans.get(near.dataset) ?? new Set<string>()).add(far.dataset));

    const reached = new Set([JSON.stringify({ dataset: trace.dataset, column: trace.column })]);
    for (const { hop, near, far } of steps) {
      const arrived =
        near.column === undefined ? path.carriers[way].has(near.dataset) : reached.has(JSON.stringify(near));
      if (!arrived || !admits(far.dataset, (fans.get(near.dataset)?.size ?? 0) > limits.neighbors)) continue;
      path.hops.push(hop);
      if (!hop.to) continue;
      reached.add(JSON.stringify(far));
      path.carriers[way].add(far.dataset);
    }
  }
  return path;
}

export interface Origin {
  dataset: { id: string; name: string };
  column: string;
}

/** The columns upstream that give the traced one its values, and that no other fills. A trace that is cut short has none. */
export function originsOf({ up }: Trace): Origin[] {
  const keyOf = (dataset: { id: string }, column: { name: string }): string => `${dataset.id} ${column.name}`;
  const fills = (up.truncated ? [] : up.edges).flatMap(({ edge, from, to }) =>
    to ? { from: keyOf(edge.from, from), to: keyOf(edge.to, to), dataset: edge.from, column: from.name } : [],
  );
  const others = fills.filter(({ from, to }) => from !== to);
  const origins = new Map(others.map(({ from, dataset, column }) => [from, { dataset, column }]));
  others.forEach(({ to }) => origins.delete(to));
  return [...origins.values()];
}
