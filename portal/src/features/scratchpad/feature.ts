import { SquarePen } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [{ path: "/scratchpad", load: () => import("./ScratchpadPage") }],
  menu: [
    {
      path: "/scratchpad",
      label: { en: "SQL scratchpad", zh: "SQL 草稿" },
      icon: SquarePen,
      section: "tools",
      order: 10,
    },
  ],
} satisfies Feature;
