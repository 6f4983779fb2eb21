import { ClipboardCheck, Shield } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [
    { path: "/classifications", load: () => import("./ClassificationsPage") },
    { path: "/review", load: () => import("./ReviewPage") },
  ],
  menu: [
    {
      path: "/classifications",
      label: { en: "Classifications", zh: "分类分级" },
      icon: Shield,
      section: "security",
      order: 10,
    },
    { path: "/review", label: { en: "Review", zh: "待审核" }, icon: ClipboardCheck, section: "security", order: 20 },
  ],
  datasetTabs: [
    { path: "labels", label: { en: "Labels", zh: "敏感字段" }, order: 25, load: () => import("./LabelsTab") },
  ],
} satisfies Feature;
