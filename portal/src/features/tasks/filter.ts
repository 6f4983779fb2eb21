/** The API's TaskFilter, as the list's address holds it. */
export interface Filter {
  name: string;
  namespaces: string[];
  owners: string[];
  hasErrors: boolean | null;
  retired: boolean;
}

/** A value that means nothing counts as not given. */
export function readFilter(parameters: URLSearchParams): Filter {
  const all = (name: string): string[] => [...new Set(parameters.getAll(name))].filter(Boolean);
  const hasErrors = parameters.get("hasErrors");
  return {
    name: parameters.get("name") ?? "",
    namespaces: all("namespace"),
    owners: all("owner"),
    hasErrors: hasErrors === "true" || hasErrors === "false" ? hasErrors === "true" : null,
    retired: parameters.get("retired") === "true",
  };
}

export function writeFilter({ name, namespaces, owners, hasErrors, retired }: Partial<Filter>): URLSearchParams {
  const parameters = new URLSearchParams();
  if (name) parameters.set("name", name);
  namespaces?.forEach((namespace) => parameters.append("namespace", namespace));
  owners?.forEach((owner) => parameters.append("owner", owner));
  if (typeof hasErrors === "boolean") parameters.set("hasErrors", String(hasErrors));
  if (retired) parameters.set("retired", "true");
  return parameters;
}

export function listPath(filter: Partial<Filter>): string {
  return `/tasks?${writeFilter(filter).toString()}`;
}
