import type { Feature } from "@/app/feature";

export default {
  datasetTabs: [
    { path: "impact", label: { en: "Impact", zh: "影响分析" }, order: 20, load: () => import("./ImpactTab") },
  ],
} satisfies Feature;
