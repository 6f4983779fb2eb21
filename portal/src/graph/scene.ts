import { type Frame, offsetOf } from "./frame";
import type { Edge, End } from "./model";
import { type Lane, type Layout, linkKey, type Place } from "./shape";

export type PlacedFrame = Frame & Place;

/** An edge as SVG paths. */
export interface Route {
  edge: Edge;
  line: string;
  arrow: string;
}

/** All that is drawn, on the page or in an image. */
export interface Scene {
  frames: PlacedFrame[];
  routes: Route[];
  /** Whether a path is lit, and so the rest dimmed. */
  tracing: boolean;
  bounds: Bounds;
}

export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

const arrowLength = 7;
const loopReach = 44;

export function sceneOf(frames: Frame[], edges: Edge[], { places, lanes }: Layout): Scene {
  const placed = new Map<string, PlacedFrame>();
  for (const frame of frames) {
    const place = places.get(frame.box.id);
    if (place) placed.set(frame.box.id, { ...frame, ...place });
  }
  const joins = edges.flatMap((edge) => {
    const [from, to] = [placed.get(edge.from.box), placed.get(edge.to.box)];
    if (!from || !to) return [];
    // An edge that runs back meets its boxes lower down, or it would share an arrowhead that points the other way.
    const drop = (row?: string): number => (to.x >= from.x ? 0 : row === undefined ? 13 : 8);
    const meets = (frame: PlacedFrame, { row }: End): number => frame.y + offsetOf(frame, row) + drop(row);
    return { edge, from, to, y1: meets(from, edge.from), y2: meets(to, edge.to) };
  });

  // Edges between the same two points run side by side.
  const bundles = Map.groupBy(joins, ({ from, to, y1, y2 }) => [from.x, y1, to.x, y2].join());
  const routes = [...bundles.values()].flatMap((bundle) =>
    bundle.map(({ edge, from, to, y1, y2 }, index): Route => {
      const room = edge.from.row === undefined && edge.to.row === undefined ? 36 : 18;
      const shift = (index - (bundle.length - 1) / 2) * Math.min(12, room / bundle.length);
      if (from === to) return { edge, ...loop(from.x + from.width, y1, y2, index / bundle.length) };
      const between = lanes.get(linkKey(from.box.id, to.box.id)) ?? [];
      const stops = [{ ...from, y: y1 }, ...between, { ...to, y: y2 }].map((lane) => ({ ...lane, y: lane.y + shift }));
      return { edge, ...span(from, to, stops) };
    }),
  );
  return {
    frames: [...placed.values()],
    routes: routes.sort((a, b) => Number(a.edge.lit ?? false) - Number(b.edge.lit ?? false)),
    tracing: frames.some(({ rows }) => rows.some(({ lit }) => lit)),
    bounds: boundsOf([...placed.values()], [...lanes.values()].flat()),
  };
}

/** Bends only between columns, so it passes behind no box. An edge that closes a cycle runs from right to left. */
function span(from: PlacedFrame, to: PlacedFrame, stops: Lane[]): Omit<Route, "edge"> {
  const forward = to.x > from.x;
  const tip = forward ? to.x : to.x + to.width;
  const end = forward ? tip - arrowLength : tip + arrowLength;
  let [line, x, y] = ["", 0, 0];
  stops.forEach((stop, index) => {
    const [near, far] = forward ? [stop.left, stop.right] : [stop.right, stop.left];
    const last = index === stops.length - 1;
    if (index === 0) {
      line = `M${forward ? from.x + from.width : from.x} ${stop.y}`;
    } else {
      const entry = last ? near + end - tip : near;
      line += `C${(x + entry) / 2} ${y} ${(x + entry) / 2} ${stop.y} ${entry} ${stop.y}`;
    }
    [x, y] = [last ? end : far, stop.y];
    line += `H${x}`;
  });
  const reminders = forward
    ? []
    : stops.slice(1, -1).map(({ left, y }) => arrowAt(left + 40, left + 40 + arrowLength, y));
  return { line, arrow: arrowAt(tip, end, y) + reminders.join("") };
}

/** Leaves a box on its right and comes back there. `nesting`, from 0 to 1, keeps several apart. */
function loop(x: number, y1: number, y2: number, nesting: number): Omit<Route, "edge"> {
  const gap = y1 === y2 ? 9 + nesting * 16 : 0;
  const [reach, end] = [x + loopReach * (1 + nesting), x + arrowLength];
  return {
    line: `M${x} ${y1 - gap}C${reach} ${y1 - gap * 2} ${reach} ${y2 + gap} ${end} ${y2 + gap}`,
    arrow: arrowAt(x, end, y2 + gap),
  };
}

function arrowAt(tip: number, base: number, y: number): string {
  return `M${tip} ${y}L${base} ${y - 4}V${y + 4}Z`;
}

/** With room for loops and for the marks of cut-off boxes. */
export function boundsOf(frames: PlacedFrame[], lanes: Lane[] = []): Bounds {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of frames) {
    [left, right] = [Math.min(left, x - loopReach), Math.max(right, x + width + loopReach)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y + height)];
  }
  for (const { y } of lanes) [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  return left < right
    ? { x: left, y: top, width: right - left, height: bottom - top }
    : { x: 0, y: 0, width: 1, height: 1 };
}
