/** One part of a split, as its form holds it. */
export interface SplitPart {
  team: string;
  source: string;
  database: string;
  pattern: string;
  taskPattern: string;
  members: string[];
}

export function emptyPart(): SplitPart {
  return { team: "", source: "", database: "", pattern: "", taskPattern: "", members: [] };
}
