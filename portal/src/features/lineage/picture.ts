import type { Operation } from "@/api/client";
import {
  type LineageDatasetFragment,
  type LineageLinkFragment,
  LineageNeighborsDocument,
  LineagePictureDocument,
  LineageTraceDocument,
  type NeighborFilter,
} from "@/api/generated";
import { dataQuery, queryClient } from "@/api/hooks";

import { type Origin, originsOf, type Path, pathOf, type Trace } from "./path";
import { type FindNeighbors, limits, reachOf } from "./reach";
import { instantOf, sideKey, type View, ways } from "./view";

/** What of a view decides the datasets and edges. */
export type Scope = Omit<View, "columns" | "show">;

export interface LitPath extends Path {
  dataset: string;
  column: string;
  origins: Origin[];
  /** Whether known parts of it are not drawn. */
  cut: boolean;
  /** The drawn edges with incomplete columns along which it may go on. */
  doubts: Set<string>;
  /** Whether there is such an edge, drawn or not. */
  doubtful: boolean;
}

export interface Picture {
  scope: Scope;
  datasets: Map<string, LineageDatasetFragment>;
  /** Every edge between two of them, unless `cut`. */
  links: LineageLinkFragment[];
  collapsible: Set<string>;
  /** Whether a limit left out datasets or edges. */
  cut: boolean;
  /** Missing if the scope has no column, or one that does not exist. */
  path?: LitPath;
}

/** Through the cache, so that a graph that grows asks only for what is new. */
function read<Data, Variables>(operation: Operation<Data, Variables>, variables: NoInfer<Variables>): Promise<Data> {
  return queryClient.query({ ...dataQuery(operation, variables), retry: false, structuralSharing: false });
}

function neighborsAt(asOf: string | null, filter: NeighborFilter | null = null): FindNeighbors {
  return async (datasets) => {
    const answer = await read(LineageNeighborsDocument, { ...datasets, filter, asOf, first: limits.neighbors + 1 });
    return new Map(
      ways.flatMap((way) =>
        datasets[way].map((id, at) => [
          sideKey(way, id),
          answer[way][at]?.neighbors.nodes.map((node) => node.id) ?? [],
        ]),
      ),
    );
  };
}

async function traceOf(id: string, column: string, asOf: string | null): Promise<Trace | undefined> {
  const { dataset } = await read(LineageTraceDocument, { id, column, asOf });
  return dataset?.column ? { ...dataset.column, dataset: dataset.id, column: dataset.column.name } : undefined;
}

/** The datasets to draw for a trace: its own, less a hub's, and those in which it may go on unseen. */
async function datasetsOf(trace: Trace, scope: Scope): Promise<{ ids: string[]; doubtful: boolean }> {
  const ids = new Set([trace.dataset]);
  const { carriers } = pathOf(trace, (far, fromHub) => {
    const wanted = !fromHub || scope.pick.some((pick) => pick.endsWith(`.${far}`));
    if (wanted && ids.size < limits.unasked) ids.add(far);
    return ids.has(far);
  });
  const findDoubts = neighborsAt(instantOf(scope), { columnsComplete: false });
  const doubts = [...(await findDoubts({ up: [...carriers.up], down: [...carriers.down] })).values()];
  const all = ids.union(new Set(doubts.filter(({ length }) => length <= limits.neighbors).flat()));
  return { ids: [...all].slice(0, limits.unasked), doubtful: doubts.some(({ length }) => length > 0) };
}

function light(trace: Trace, { datasets, links }: Picture, doubtful: boolean): LitPath {
  const path = pathOf(trace, (far) => datasets.has(far));
  const { up, down } = path.carriers;
  const doubts = links.filter((link) => !link.columnsComplete && (up.has(link.to.id) || down.has(link.from.id)));
  return {
    ...path,
    dataset: trace.dataset,
    column: trace.column,
    origins: originsOf(trace),
    cut:
      trace.up.truncated || trace.down.truncated || path.hops.length < trace.up.edges.length + trace.down.edges.length,
    doubts: new Set(doubts.map(({ id }) => id)),
    doubtful: doubtful || doubts.length > 0,
  };
}

export async function loadPicture(root: string, scope: Scope): Promise<Picture> {
  const asOf = instantOf(scope);
  const trace = scope.column === undefined ? undefined : await traceOf(scope.of ?? root, scope.column, asOf);
  const traced = trace && (await datasetsOf(trace, scope));
  const reach = await reachOf(root, traced?.ids ?? [], scope, neighborsAt(asOf));
  const ids = [...reach.datasets].sort();
  const { datasets, edgesAmong } = await read(LineagePictureDocument, { ids, steps: scope.steps, asOf });
  const byName = datasets.filter((dataset) => dataset !== null).sort((a, b) => (a.name < b.name ? -1 : 1));
  const picture: Picture = {
    scope,
    datasets: new Map(byName.map((dataset) => [dataset.id, dataset])),
    links: edgesAmong.edges,
    collapsible: reach.collapsible,
    cut: reach.full || edgesAmong.truncated,
  };
  return { ...picture, path: trace && light(trace, picture, traced?.doubtful ?? false) };
}
