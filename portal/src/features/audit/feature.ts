import { BellRing, FileChartColumn, ScrollText } from "lucide-react";

import type { Feature } from "@/app/feature";

const entry = { section: "security", needs: "AUDIT" } as const;

export default {
  pages: [
    { path: "/audit", needs: "AUDIT", load: () => import("./LogPage") },
    { path: "/alerts", needs: "AUDIT", load: () => import("./AlertsPage") },
    { path: "/security-report", needs: "AUDIT", load: () => import("./ReportPage") },
  ],
  menu: [
    { ...entry, path: "/alerts", label: { en: "Alerts", zh: "安全告警" }, icon: BellRing, order: 50 },
    { ...entry, path: "/audit", label: { en: "Audit log", zh: "审计日志" }, icon: ScrollText, order: 60 },
    {
      ...entry,
      path: "/security-report",
      label: { en: "Security report", zh: "安全报告" },
      icon: FileChartColumn,
      order: 70,
    },
  ],
} satisfies Feature;
