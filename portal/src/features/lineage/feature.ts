import type { Feature } from "@/app/feature";

export default {
  datasetTabs: [
    { path: "lineage", label: { en: "Lineage", zh: "血缘" }, order: 10, load: () => import("./LineageTab") },
  ],
} satisfies Feature;
