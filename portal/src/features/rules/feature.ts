import { ListChecks } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [{ path: "/quality-rules", load: () => import("./RulesPage") }],
  menu: [
    {
      path: "/quality-rules",
      label: { en: "Quality rules", zh: "质量规则" },
      icon: ListChecks,
      section: "quality",
      order: 3,
    },
  ],
  datasetTabs: [
    { path: "quality", label: { en: "Quality", zh: "数据质量" }, order: 22, load: () => import("./QualityTab") },
  ],
} satisfies Feature;
