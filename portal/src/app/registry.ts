import type { Feature } from "./feature";

const features = Object.values(
  import.meta.glob<Feature>("../features/*/feature.ts", { eager: true, import: "default" }),
);

function byOrder(a: { order: number }, b: { order: number }): number {
  return a.order - b.order;
}

export const pages = features.flatMap((feature) => feature.pages ?? []);
export const menu = features.flatMap((feature) => feature.menu ?? []).sort(byOrder);
export const headerParts = features.flatMap((feature) => feature.header ?? []);
export const datasetTabs = features.flatMap((feature) => feature.datasetTabs ?? []).sort(byOrder);
