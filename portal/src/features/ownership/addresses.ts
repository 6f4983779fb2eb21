import type { ReorganisationKind } from "@/api/generated";

export const addresses = {
  tree: "/owners",
  import: "/owners/import",
  queue: "/owners/queue",
  rules: "/owners/rules",
  reorganisations: "/owners/reorganisations",
  reorganisation: (id: string): string => `/owners/reorganisations/${encodeURIComponent(id)}`,
  plan: (kind: ReorganisationKind, owner = ""): string =>
    `/owners/reorganisations/new?${new URLSearchParams({ kind, ...(owner && { owner }) }).toString()}`,
};
