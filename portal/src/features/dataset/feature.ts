import type { Feature } from "@/app/feature";

export default {
  pages: [{ path: "/datasets/:id/:tab?", load: () => import("./DatasetPage") }],
} satisfies Feature;
