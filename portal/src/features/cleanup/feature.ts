import { Trash2 } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [
    { path: "/clean-up", load: () => import("./CandidatesPage") },
    { path: "/clean-up/plans", load: () => import("./PlansPage") },
    { path: "/clean-up/plans/:id", load: () => import("./PlanPage") },
  ],
  menu: [{ path: "/clean-up", label: { en: "Clean-up", zh: "数据清理" }, icon: Trash2, section: "assets", order: 50 }],
} satisfies Feature;
