import { Braces } from "lucide-react";

import type { Feature } from "@/app/feature";

const path = "/playground";

export default {
  pages: [{ path, load: () => import("./PlaygroundPage") }],
  menu: [
    {
      path,
      label: { en: "Playground", zh: "API 调试台" },
      icon: Braces,
      section: "tools",
      order: 20,
      ownDocument: true,
    },
  ],
} satisfies Feature;
