/** The addresses to which one feature links in another. People bookmark them, so they stay as they are. */
export const paths = {
  /** `filter` has the fields of the API's SearchFilter. */
  search: (query: string, filter: Record<string, string> = {}): string => withQuery("/search", { q: query, ...filter }),
  browse: (source: string, database?: string): string => withQuery("/map", { source, database }),
  dataset: (id: string): string => `/datasets/${encodeURIComponent(id)}`,
  column: (id: string, column: string): string => withQuery(paths.dataset(id), { column }),
  lineage: (id: string, column?: string): string => withQuery(`${paths.dataset(id)}/lineage`, { column }),
  impact: (id: string, column?: string): string => withQuery(`${paths.dataset(id)}/impact`, { column }),
  labels: (id: string): string => `${paths.dataset(id)}/labels`,
  value: (id: string): string => `${paths.dataset(id)}/value`,
  quality: (id: string): string => `${paths.dataset(id)}/quality`,
  incident: (id: string): string => `/incidents/${encodeURIComponent(id)}`,
  cleanUps: (dataset: string): string => withQuery("/clean-up/plans", { dataset }),
  owner: (id: string): string => `/owners/${encodeURIComponent(id)}`,
  term: (id: string): string => `/glossary/${encodeURIComponent(id)}`,
  task: (id: string): string => `/tasks/${encodeURIComponent(id)}`,
  account: "/account",
  newSource: "/sources/new",
  connections: (source: string): string => withQuery("/sources/connections", { source }),
};

function withQuery(path: string, values: Record<string, string | undefined>): string {
  const query = new URLSearchParams(Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return query.size > 0 ? `${path}?${query.toString()}` : path;
}
