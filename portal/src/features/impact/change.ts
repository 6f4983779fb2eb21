/** What changes, as the operations take it: some columns of a dataset or, with none, all of it. */
export interface Change {
  id: string;
  columns: string[];
}

/** The API lists no more gaps than this, so a list of this length may lack some. */
export const maxGaps = 100;
