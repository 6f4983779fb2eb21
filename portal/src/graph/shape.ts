import type { Frame } from "./frame";
import type { Edge } from "./model";

/** All that a layout depends on. A link is a pair of indexes into `boxes`, and none is repeated or a self-loop. */
export interface Shape {
  boxes: { id: string; width: number; height: number }[];
  links: [number, number][];
}

/** The stretch that a column of boxes takes, at some height. */
export interface Lane {
  left: number;
  right: number;
  y: number;
}

/** A box's top left corner, and its column. */
export interface Place extends Lane {
  x: number;
}

export interface Layout {
  places: Map<string, Place>;
  /** By `linkKey`: where a link crosses the columns between its ends, clear of their boxes. */
  lanes: Map<string, Lane[]>;
}

export interface LayoutRequest {
  shape: Shape;
  /** The places so far. Boxes keep their order, and the first of `anchors` that is still there keeps its place. */
  before?: Map<string, Place>;
  anchors?: string[];
}

export function linkKey(from: string, to: string): string {
  return `${from}\0${to}`;
}

export function shapeOf(frames: Frame[], edges: Edge[]): Shape {
  const indexes = new Map(frames.map(({ box }, index) => [box.id, index]));
  const links = new Map<string, [number, number]>();
  for (const edge of edges) {
    const [from, to] = [indexes.get(edge.from.box), indexes.get(edge.to.box)];
    if (from !== undefined && to !== undefined && from !== to) links.set(`${from} ${to}`, [from, to]);
  }
  return {
    boxes: frames.map(({ box, width, height }) => ({ id: box.id, width, height })),
    links: [...links.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]),
  };
}
