import { pickKey, sideKey, type View, type Way, ways } from "./view";

export const limits = {
  /** A side with more neighbors is a hub: they are listed, and not drawn. */
  neighbors: 25,
  /** On each side, unless the reader chooses a depth. The nearest level is drawn in any case. */
  easy: { depth: 3, datasets: 15 },
  /** Drawn for a depth or for a column's path. */
  unasked: 500,
  /** With those that the reader adds. It is what the API takes at once. */
  datasets: 1000,
};

export type ByWay<T> = Record<Way, T>;

/** Gives by `sideKey` the neighbors of datasets: all, or for a hub more than the limit. */
export type FindNeighbors = (datasets: ByWay<string[]>) => Promise<Map<string, string[]>>;

export interface Reach {
  datasets: Set<string>;
  /** The sides without which some dataset would not have been reached. */
  collapsible: Set<string>;
  /** Whether a limit on the number of datasets left one out. */
  full: boolean;
}

/** Neighbors so far. It asks once for a whole level, and never twice for a side. */
class Neighbors {
  readonly #known = new Map<string, string[]>();
  readonly #find: FindNeighbors;

  constructor(find: FindNeighbors) {
    this.#find = find;
  }

  async learn(datasets: ByWay<string[]>): Promise<void> {
    const unknown = (way: Way): string[] => datasets[way].filter((id) => !this.#known.has(sideKey(way, id)));
    const [up, down] = [unknown("up"), unknown("down")];
    if (up.length + down.length === 0) return;
    for (const [side, neighbors] of await this.#find({ up, down })) this.#known.set(side, neighbors);
  }

  /** None for a hub. */
  drawable(side: string): string[] {
    const all = this.#known.get(side) ?? [];
    return all.length > limits.neighbors ? [] : all;
  }
}

/** The sides that are open at first. What the reader opens and shuts has no bearing on it, so nothing else moves. */
async function usualSides(root: string, depth: number | undefined, neighbors: Neighbors): Promise<Set<string>> {
  const sides = new Set<string>();
  const seen = { up: new Set([root]), down: new Set([root]) };
  const front = { up: [root], down: [root] };
  for (let level = 1; level <= (depth ?? limits.easy.depth); level++) {
    await neighbors.learn(front);
    for (const way of ways) {
      const keys = front[way].map((id) => sideKey(way, id));
      const next = new Set(keys.flatMap((side) => neighbors.drawable(side))).difference(seen[way]);
      seen[way] = seen[way].union(next);
      const crowded = depth === undefined && level > 1 && seen[way].size > limits.easy.datasets;
      if (!crowded) keys.forEach((side) => sides.add(side));
      front[way] = crowded || seen[way].size > limits.unasked ? [] : [...next];
    }
  }
  return sides;
}

/** Chooses the datasets to draw: the root, those of a lit path, and all that open sides lead to from them. */
export async function reachOf(
  root: string,
  path: string[],
  view: Pick<View, "depth" | "open" | "shut" | "pick">,
  find: FindNeighbors,
): Promise<Reach> {
  const neighbors = new Neighbors(find);
  const usual = await usualSides(root, view.depth, neighbors);
  const open = usual.union(new Set(view.open)).difference(new Set(view.shut));
  const reach: Reach = { datasets: new Set([root, ...path]), collapsible: new Set(), full: false };

  for (let front = [...reach.datasets]; front.length > 0;) {
    const opened = (way: Way): string[] => front.filter((id) => open.has(sideKey(way, id)));
    await neighbors.learn({ up: opened("up"), down: opened("down") });
    const next: string[] = [];
    for (const side of front.flatMap((id) => ways.map((way) => sideKey(way, id)))) {
      const prefix = pickKey(side, "");
      const picked = view.pick.flatMap((pick) => (pick.startsWith(prefix) ? pick.slice(prefix.length) : []));
      const room = view.open.includes(side) || picked.length > 0 ? limits.datasets : limits.unasked;
      for (const id of [...picked, ...(open.has(side) ? neighbors.drawable(side) : [])]) {
        if (reach.datasets.has(id)) continue;
        if (reach.datasets.size >= room) {
          reach.full = true;
          break;
        }
        reach.datasets.add(id);
        reach.collapsible.add(side);
        next.push(id);
      }
    }
    front = next;
  }
  return reach;
}
