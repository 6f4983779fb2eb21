import { Search } from "lucide-react";

import type { Feature } from "@/app/feature";

import { HeaderSearch } from "./SearchBox";

export default {
  pages: [
    { path: "/", load: () => import("./HomePage") },
    { path: "/search", load: () => import("./SearchPage") },
  ],
  menu: [{ path: "/search", label: { en: "Search", zh: "搜索" }, icon: Search, section: "explore", order: 10 }],
  header: HeaderSearch,
} satisfies Feature;
