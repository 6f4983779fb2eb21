import { EyeOff } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [{ path: "/masking", load: () => import("./MaskingPage") }],
  menu: [{ path: "/masking", label: { en: "Masking", zh: "数据脱敏" }, icon: EyeOff, section: "security", order: 40 }],
  datasetTabs: [
    { path: "preview", label: { en: "Preview", zh: "数据预览" }, order: 5, load: () => import("./PreviewTab") },
  ],
} satisfies Feature;
