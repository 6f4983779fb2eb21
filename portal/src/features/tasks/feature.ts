import { Workflow } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [
    { path: "/tasks", load: () => import("./TasksPage") },
    { path: "/tasks/:id/:tab?", load: () => import("./TaskPage") },
  ],
  menu: [{ path: "/tasks", label: { en: "Tasks", zh: "任务" }, icon: Workflow, section: "explore", order: 30 }],
} satisfies Feature;
