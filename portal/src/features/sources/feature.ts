import { DatabaseZap } from "lucide-react";

import type { Feature } from "@/app/feature";
import { paths } from "@/ui/paths";

export default {
  pages: [
    { path: "/sources", load: () => import("./SourcesPage") },
    { path: paths.newSource, needs: "ADMINISTER", load: () => import("./AddPage") },
    { path: "/sources/connections", needs: "AUDIT", load: () => import("./ConnectionsPage") },
    { path: "/sources/:id", needs: "AUDIT", load: () => import("./SchedulePage") },
    { path: "/sources/:id/edit", needs: "ADMINISTER", load: () => import("./EditPage") },
  ],
  menu: [{ path: "/sources", label: { en: "Sources", zh: "数据源" }, icon: DatabaseZap, section: "manage", order: 10 }],
} satisfies Feature;
