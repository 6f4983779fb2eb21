import type { Edge } from "./model";
import type { Scene } from "./scene";

/** How each kind of line is drawn, on the page, in the legend and in an image. Each differs by more than its colour. */
export const strokes = {
  flow: { color: "--edge", width: 1.25, dash: [] },
  lit: { color: "--accent", width: 2, dash: [] },
  rows: { color: "--rows", width: 2, dash: [0.5, 4.5] },
  incomplete: { color: "--doubt", width: 1.5, dash: [7, 5] },
  cut: { color: "--accent", width: 1.5, dash: [2, 4] },
} satisfies Record<string, { color: string; width: number; dash: number[] }>;

export type Mark = keyof typeof strokes;

export function markOf(edge: Edge): Mark {
  return edge.look ?? (edge.lit ? "lit" : "flow");
}

export function strokeProps(mark: Mark): { stroke: string; strokeWidth: number; strokeDasharray: string } {
  const { color, width, dash } = strokes[mark];
  return { stroke: `var(${color})`, strokeWidth: width, strokeDasharray: dash.join(" ") };
}

/** The fork that trails from a box whose edges go on: from `x`, to the right if `way` is 1 and to the left if -1. */
function cutPath(x: number, y: number, way: number): string {
  return [-9, 9].map((dy) => `M${x} ${y}q${way * 12} 0 ${way * 26} ${dy}`).join("");
}

/** The forks of all cut-off boxes, as one path. */
export function cutsOf({ frames }: Scene): string {
  const forks = frames.flatMap(({ box: { left, right }, x, y, width, head }) => [
    left && left.kind !== "less" ? cutPath(x, y + head / 2, -1) : "",
    right && right.kind !== "less" ? cutPath(x + width, y + head / 2, 1) : "",
  ]);
  return forks.join("");
}

/** For a legend: a path of 28 by 20 pixels. */
export function markSample(mark: Mark): string {
  return mark === "cut" ? cutPath(1, 10, 1) : "M1 10H27";
}
