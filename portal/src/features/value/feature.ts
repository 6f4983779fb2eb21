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
    { path: "/overview", label: { en: "Overview", zh: "资产总览" }, icon: ChartPie, section: "assets", order: 10 },
    { path: "/value", label: { en: "Value", zh: "资产价值" }, icon: Gem, section: "assets", order: 30 },
    {
      path: "/retention",
      label: { en: "Retention", zh: "保留期限" },
      icon: CalendarClock,
      section: "assets",
      order: 40,
    },
  ],
  datasetTabs: [{ path: "value", label: { en: "Value", zh: "价值" }, order: 60, load: () => import("./ValueTab") }],
} satisfies Feature;
