import { Activity, Webhook } from "lucide-react";

import type { Feature } from "@/app/feature";

const needs = "ADMINISTER";

export default {
  pages: [
    { path: "/changes", load: () => import("./ChangesPage") },
    { path: "/webhooks", needs, load: () => import("./WebhooksPage") },
    { path: "/webhooks/:id", needs, load: () => import("./WebhookPage") },
  ],
  menu: [
    { path: "/changes", label: { en: "Changes", zh: "变更动态" }, icon: Activity, section: "explore", order: 40 },
    { path: "/webhooks", label: { en: "Webhooks", zh: "Webhook" }, icon: Webhook, section: "manage", order: 60, needs },
  ],
} satisfies Feature;
