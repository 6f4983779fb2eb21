import { Network } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [
    { path: "/owners", load: () => import("./TreePage") },
    { path: "/owners/import", needs: "GOVERN", load: () => import("./ImportPage") },
    { path: "/owners/queue", load: () => import("./QueuePage") },
    { path: "/owners/rules", load: () => import("./RulesPage") },
    { path: "/owners/reorganisations", load: () => import("./ReorganisationsPage") },
    { path: "/owners/reorganisations/new", needs: "GOVERN", load: () => import("./PlanPage") },
    { path: "/owners/reorganisations/:id", load: () => import("./ReorganisationPage") },
    { path: "/owners/:id", load: () => import("./OwnerPage") },
  ],
  menu: [{ path: "/owners", label: { en: "Ownership", zh: "资产归属" }, icon: Network, section: "assets", order: 20 }],
  datasetTabs: [
    { path: "ownership", label: { en: "Ownership", zh: "归属" }, order: 70, load: () => import("./OwnershipTab") },
  ],
} satisfies Feature;
