import { sizes } from "./frame";
import type { PlacedFrame, Scene } from "./scene";
import { cutsOf, type Mark, markOf, markSample, strokes } from "./strokes";

/** Browsers refuse a larger canvas. */
const [longestSide, largestArea] = [16_384, 2 ** 26];
const margin = 28;
const captionHeight = 56;

export interface Caption {
  title: string;
  legend: { mark: Mark; text: string }[];
}

/** A canvas that takes its font and its colours, by the names of their variables, from an element. */
class Pen {
  readonly context: OffscreenCanvasRenderingContext2D;
  readonly #theme: CSSStyleDeclaration;

  constructor(context: OffscreenCanvasRenderingContext2D, themed: Element) {
    this.context = context;
    this.#theme = getComputedStyle(themed);
    context.textBaseline = "middle";
    context.lineCap = "round";
  }

  fill(path: Path2D, color: string): void {
    this.context.fillStyle = this.#theme.getPropertyValue(color);
    this.context.fill(path);
  }

  stroke(path: Path2D, { color, width, dash }: { color: string; width: number; dash: number[] }): void {
    this.context.strokeStyle = this.#theme.getPropertyValue(color);
    this.context.lineWidth = width;
    this.context.setLineDash(dash);
    this.context.stroke(path);
  }

  /** Shortens the text to `room`, and returns the width that it took. */
  write(text: string, x: number, y: number, room: number, font: string, color: string): number {
    this.context.font = `${font} ${this.#theme.fontFamily}`;
    this.context.fillStyle = this.#theme.getPropertyValue(color);
    const letters = Array.from(text.slice(0, Math.max(room, 0) / 3));
    let shown = letters.join("");
    while (this.context.measureText(shown).width > room && letters.pop()) shown = `${letters.join("")}…`;
    this.context.fillText(shown, x, y);
    return this.context.measureText(shown).width;
  }
}

function rectangle(x: number, y: number, width: number, height: number, radius = 0): Path2D {
  const path = new Path2D();
  path.roundRect(x, y, width, height, radius);
  return path;
}

/** Paints the whole scene as a PNG, whatever part of it is in view. It loads nothing, so any policy allows it. */
export async function imageOf(scene: Scene, caption: Caption, themed: Element): Promise<Blob> {
  const { bounds } = scene;
  const width = Math.max(bounds.width, caption.legend.length * 200) + 2 * margin;
  const height = bounds.height + captionHeight + 3 * margin;
  const scale = Math.min(2, longestSide / Math.max(width, height), Math.sqrt(largestArea / (width * height)));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser has no canvas of this size");
  const pen = new Pen(context, themed);
  context.scale(scale, scale);
  pen.fill(rectangle(0, 0, width, height), "--canvas");
  paintCaption(pen, caption, width - 2 * margin);

  context.translate((width - bounds.width) / 2 - bounds.x, captionHeight + 2 * margin - bounds.y);
  pen.stroke(new Path2D(cutsOf(scene)), strokes.cut);
  for (const { edge, line, arrow } of scene.routes) {
    const stroke = strokes[markOf(edge)];
    context.globalAlpha = scene.tracing && !edge.lit ? 0.4 : 1;
    pen.stroke(new Path2D(line), stroke);
    pen.fill(new Path2D(arrow), stroke.color);
  }
  context.globalAlpha = 1;
  for (const frame of scene.frames) paintBox(pen, frame);
  return canvas.convertToBlob({ type: "image/png" });
}

function paintCaption(pen: Pen, { title, legend }: Caption, room: number): void {
  pen.write(title, margin, margin + 8, room, "600 16px", "--ink");
  pen.context.save();
  pen.context.translate(margin, margin + 28);
  for (const { mark, text } of legend) {
    pen.stroke(new Path2D(markSample(mark)), strokes[mark]);
    pen.context.translate(pen.write(text, 34, 10, 200, "11px", "--faint") + 52, 0);
  }
  pen.context.restore();
}

function paintBox(pen: Pen, { box, x, y, width, height, head, rows, rowsTop }: PlacedFrame): void {
  const outline = rectangle(x, y, width, height, box.look === "step" ? 14 : 8);
  const [left, room] = [x + 14, width - 28];
  pen.fill(outline, "--surface");
  const middle = y + (rows.length > 0 ? head : height) / 2;
  pen.write(
    box.shortTitle ?? box.title,
    left,
    middle - 8,
    room,
    box.look === "step" ? "500 11px" : "600 13px",
    "--ink",
  );
  const warned = box.warning ? pen.write(`${box.warning} `, left, middle + 9, room, "11px", "--warning") : 0;
  pen.write(box.subtitle ?? "", left + warned, middle + 9, room - warned, "11px", "--faint");

  rows.forEach(({ name, lit }, index) => {
    const top = y + rowsTop + index * sizes.row;
    if (lit) pen.fill(rectangle(x, top, width, sizes.row), lit === "rows" ? "--rows-tint" : "--tint");
    pen.write(name, left, top + sizes.row / 2, room, lit === "start" ? "600 12px" : "12px", "--ink");
  });
  const unshown = (box.rows?.length ?? 0) - rows.length;
  if (unshown > 0) pen.write(`+${unshown}`, left, y + height - sizes.bar / 2, room, "11px", "--faint");

  const marked = box.look === "main" || box.lit;
  pen.stroke(outline, { color: marked ? "--accent" : "--border", width: box.look === "main" ? 2 : 1, dash: [] });
  if (box.left?.count) pen.write(box.left.count, x - 34, y + head / 2 - 18, 32, "600 11px", "--accent");
  if (box.right?.count) pen.write(box.right.count, x + width + 6, y + head / 2 - 18, 36, "600 11px", "--accent");
}
