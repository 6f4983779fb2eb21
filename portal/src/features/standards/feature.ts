import { BookOpen, ListX, Ruler } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [
    { path: "/glossary", load: () => import("./GlossaryPage") },
    { path: "/glossary/:id", load: () => import("./TermPage") },
    { path: "/standards", load: () => import("./StandardsPage") },
    { path: "/violations", load: () => import("./ViolationsPage") },
  ],
  menu: [
    { path: "/glossary", label: { en: "Glossary", zh: "业务术语" }, icon: BookOpen, section: "quality", order: 50 },
    { path: "/standards", label: { en: "Standards", zh: "数据标准" }, icon: Ruler, section: "quality", order: 60 },
    { path: "/violations", label: { en: "Violations", zh: "违规项" }, icon: ListX, section: "quality", order: 70 },
  ],
  datasetTabs: [
    { path: "standards", label: { en: "Standards", zh: "标准" }, order: 58, load: () => import("./StandardsTab") },
  ],
} satisfies Feature;
