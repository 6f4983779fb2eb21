export type Way = "up" | "down";
export const ways = ["up", "down"] as const;

/** Names one side of a dataset. */
export function sideKey(way: Way, dataset: string): string {
  return `${way}.${dataset}`;
}

/** Names a dataset that was chosen from the list of a side. */
export function pickKey(side: string, dataset: string): string {
  return `${side}.${dataset}`;
}

export const depths = [1, 2, 3, 5, 10];

/** All that chooses what the explorer shows. Each field is a parameter of the address. */
export interface View {
  /** Without it, as deep as stays easy to read. */
  depth?: number;
  /** Sides that the reader expanded, and collapsed. */
  open: string[];
  shut: string[];
  pick: string[];
  /** The datasets whose columns are shown. */
  columns: string[];
  /** The column whose path is lit, `of` a dataset that is by default the page's own. */
  column?: string;
  of?: string;
  steps: boolean;
  /** A day, as YYYY-MM-DD. */
  asOf?: string;
  /** What the panel shows: the id of an edge or a dataset, or a side. */
  show?: string;
}

export function isDay(text: string): boolean {
  const time = Date.parse(text);
  return /^\d{4}-\d\d-\d\d$/.test(text) && time >= 0 && new Date(time).toISOString().startsWith(text);
}

/** Leaves out what makes no sense. */
export function readView(search: string): View {
  const params = new URLSearchParams(search);
  const one = (name: string): string | undefined => params.get(name) || undefined;
  const all = (name: string): string[] => [...new Set(params.getAll(name))];
  return {
    depth: depths.find((depth) => String(depth) === one("depth")),
    open: all("open"),
    shut: all("shut"),
    pick: all("pick"),
    columns: all("columns"),
    column: one("column"),
    of: one("of"),
    steps: one("steps") === "true",
    asOf: isDay(one("asOf") ?? "") ? one("asOf") : undefined,
    show: one("show"),
  };
}

export function writeView(view: Partial<View>): string {
  const pairs = Object.entries(view).flatMap(([name, value]) =>
    [value].flat().flatMap((item) => (item ? [[name, String(item)]] : [])),
  );
  return new URLSearchParams(pairs).toString();
}

/** The end of the chosen day in UTC, so that a link shows the same to everyone. */
export function instantOf({ asOf }: Pick<View, "asOf">): string | null {
  return asOf ? `${asOf}T23:59:59.999999Z` : null;
}

/** The list with or without an item. */
export function including(list: string[], item: string, included: boolean): string[] {
  return list.filter((other) => other !== item).concat(included ? item : []);
}
