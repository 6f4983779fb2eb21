import { Award } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [
    { path: "/maturity", load: () => import("./OverviewPage") },
    { path: "/maturity/teams/:id", load: () => import("./TeamPage") },
    { path: "/maturity/assessments/:id", load: () => import("./AssessmentPage") },
  ],
  menu: [{ path: "/maturity", label: { en: "Maturity", zh: "成熟度" }, icon: Award, section: "quality", order: 90 }],
} satisfies Feature;
