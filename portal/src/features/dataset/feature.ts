import type { Feature } from "@/app/feature";

export default {
  pages: [{ path: "/datasets/:id/:tab?", load: () => import("./DatasetPage") }],
  datasetTabs: [
    { path: "", label: { en: "Overview", zh: "概览" }, order: 0, load: () => import("./OverviewTab") },
    { path: "usage", label: { en: "Usage", zh: "使用情况" }, order: 30, load: () => import("./UsageTab") },
    { path: "partitions", label: { en: "Partitions", zh: "分区" }, order: 40, load: () => import("./PartitionsTab") },
    { path: "history", label: { en: "History", zh: "变更历史" }, order: 50, load: () => import("./HistoryTab") },
  ],
} satisfies Feature;
