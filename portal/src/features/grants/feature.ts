import { LockKeyholeOpen } from "lucide-react";

import type { Feature } from "@/app/feature";

const label = { en: "Access", zh: "数据权限" };

export default {
  pages: [
    { path: "/access/:tab?", load: () => import("./AccessPage") },
    { path: "/access/requests/:id", load: () => import("./RequestPage") },
  ],
  menu: [{ path: "/access", label, icon: LockKeyholeOpen, section: "security", order: 30 }],
  datasetTabs: [{ path: "access", label, order: 80, load: () => import("./AccessTab") }],
} satisfies Feature;
