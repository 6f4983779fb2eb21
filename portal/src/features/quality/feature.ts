import { ChartNoAxesCombined, Siren } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [
    { path: "/quality-report", load: () => import("./ReportPage") },
    { path: "/incidents", load: () => import("./IncidentsPage") },
    { path: "/incidents/:id", load: () => import("./IncidentPage") },
  ],
  menu: [
    {
      path: "/quality-report",
      label: { en: "Quality report", zh: "质量报告" },
      icon: ChartNoAxesCombined,
      section: "quality",
      order: 1,
    },
    { path: "/incidents", label: { en: "Incidents", zh: "质量事件" }, icon: Siren, section: "quality", order: 2 },
  ],
} satisfies Feature;
