import { CalendarClock, ChartPie, Gem } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [
    { path: "/overview", load: () => import("./OverviewPage") },
    { path: "/value", load: () => import("./ValuePage") },
    { path: "/value/settings", load: () => import("./SettingsPage") },
    { path: "/retention", load: () => import("./RetentionPage") },
  ],
  menu: [
    { path: "/overview", label: { en: "Assets", zh: "资产总览" }, icon: ChartPie, section: "explore", order: 40 },
    { path: "/value", label: { en: "Value", zh: "资产价值" }, icon: Gem, section: "manage", order: 44 },
    {
      path: "/retention",
      label: { en: "Retention", zh: "保留期限" },
      icon: CalendarClock,
      section: "manage",
      order: 46,
    },
  ],
  datasetTabs: [{ path: "value", label: { en: "Value", zh: "价值" }, order: 52, load: () => import("./ValueTab") }],
} satisfies Feature;
