import { Map } from "lucide-react";

import type { Feature } from "@/app/feature";

export default {
  pages: [{ path: "/map", load: () => import("./MapPage") }],
  menu: [{ path: "/map", label: { en: "Data map", zh: "数据地图" }, icon: Map, section: "explore", order: 20 }],
} satisfies Feature;
