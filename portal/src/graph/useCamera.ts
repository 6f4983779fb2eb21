import { getViewportForBounds, useReactFlow } from "@xyflow/react";
import {
  type FocusEvent,
  type KeyboardEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
} from "react";

import { boundsOf, type PlacedFrame, type Scene } from "./scene";

export const zooms = { least: 0.01, tiny: 0.3, legible: 0.65, most: 1.75 };

/** From the pane's border to a box that is brought in, and to what opened a panel. */
const [inset, margin] = [24, 180];

const arrowKeys: Record<string, [number, number]> = {
  ArrowLeft: [80, 0],
  ArrowRight: [-80, 0],
  ArrowUp: [0, 80],
  ArrowDown: [0, -80],
};

interface Camera {
  /** Shows the lit path, or else everything. */
  fit: () => void;
  zoomBy: (factor: number) => void;
  /** Brings what the keyboard reaches into view. */
  onFocus: (event: FocusEvent) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** Moves the view when the reader asks, and by itself only for a new `fitKey` or a new box to `reveal`. */
export function useCamera(
  pane: RefObject<HTMLElement | null>,
  scene: Scene | undefined,
  { fitKey, reveal }: { fitKey?: string; reveal?: string },
): Camera {
  const flow = useReactFlow();
  const paneRect = (): DOMRect => pane.current?.getBoundingClientRect() ?? new DOMRect();

  function panBy(dx: number, dy: number): void {
    const { x, y, zoom } = flow.getViewport();
    void flow.setViewport({ x: x + dx, y: y + dy, zoom });
  }

  function show(leastZoom: number): void {
    if (!scene) return;
    const { width, height } = paneRect();
    const bounds = scene.tracing ? boundsOf(scene.frames.filter(({ box }) => box.lit)) : scene.bounds;
    const view = getViewportForBounds(bounds, width, height, leastZoom, 1, { x: "8px", y: "56px" });
    // Where not all fits, the main box is in the middle, as far as that leaves no side empty.
    const main = scene.frames.find(({ box }) => box.look === "main") ?? scene.frames[0];
    const along = (axis: "x" | "y", size: "width" | "height", room: number): number => {
      const [start, length] = [bounds[axis] * view.zoom, bounds[size] * view.zoom];
      if (!main || length <= room) return view[axis];
      const centred = room / 2 - (main[axis] + main[size] / 2) * view.zoom;
      return Math.min(24 - start, Math.max(room - 24 - start - length, centred));
    };
    void flow.setViewport({ x: along("x", "width", width), y: along("y", "height", height), zoom: view.zoom });
  }

  const fitted = useRef<{ key?: string }>(undefined);
  useLayoutEffect(() => {
    if (!scene?.frames.length || !flow.viewportInitialized || (fitted.current && fitted.current.key === fitKey)) return;
    fitted.current = { key: fitKey };
    show(zooms.legible);
  });

  /** Moves as little as will do, unless the box is far off or too small to read. */
  function bringIn(frame: PlacedFrame): void {
    const { width, height } = paneRect();
    const { x, y, zoom } = flow.getViewport();
    const shift = (start: number, length: number, room: number): number =>
      Math.max(inset - start, Math.min(0, room - inset - start - length));
    const dx = shift(x + frame.x * zoom, frame.width * zoom, width);
    const dy = shift(y + frame.y * zoom, frame.head * zoom, height);
    if (zoom > zooms.tiny && Math.abs(dx) < width && Math.abs(dy) < height) {
      panBy(dx, dy);
      return;
    }
    const near = Math.max(zoom, zooms.legible);
    void flow.setViewport({
      x: width / 2 - (frame.x + frame.width / 2) * near,
      y: height / 2 - frame.y * near,
      zoom: near,
    });
  }

  const revealed = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (!scene || !fitted.current) return;
    const frame = scene.frames.find(({ box }) => box.id === reveal);
    if (frame && revealed.current !== reveal) bringIn(frame);
    revealed.current = frame?.box.id;
  });

  // A panel that opens beside the canvas must not cover what was clicked to open it.
  const used = useRef<Element>(undefined);
  const keepUsedInView = useEffectEvent(() => {
    const [all, own] = [paneRect(), used.current?.getBoundingClientRect()];
    used.current = undefined;
    if (own && own.width < all.width / 2 && own.right > all.right - margin) panBy(all.right - own.right - margin, 0);
  });
  useEffect(() => {
    const observer = new ResizeObserver(() => keepUsedInView());
    if (pane.current) observer.observe(pane.current);
    return () => observer.disconnect();
  }, [pane]);

  return {
    fit: () => show(zooms.least),
    zoomBy: (factor) => void flow.zoomTo(flow.getZoom() * factor),
    onFocus: ({ target }) => {
      if (!target.matches(".react-flow__viewport *")) return;
      used.current = target;
      if (!target.matches(":focus-visible")) return;
      pane.current?.querySelector(".react-flow")?.scrollTo(0, 0); // The browser has tried to scroll there.
      const [all, own] = [paneRect(), target.getBoundingClientRect()];
      if (own.left >= all.left && own.right <= all.right && own.top >= all.top && own.bottom <= all.bottom) return;
      panBy((all.left + all.right - own.left - own.right) / 2, (all.top + all.bottom - own.top - own.bottom) / 2);
    },
    onKeyDown: (event) => {
      const step = arrowKeys[event.key];
      if (!step || event.altKey || event.metaKey || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      panBy(...step);
    },
  };
}
