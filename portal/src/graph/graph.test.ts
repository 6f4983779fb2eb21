import { expect, test } from "vitest";

import { frameOf, offsetOf, pageSize } from "./frame";
import { layOut } from "./layout";
import type { Edge, End, Graph, Row } from "./model";
import { type Scene, sceneOf } from "./scene";
import { type LayoutRequest, shapeOf } from "./shape";
import { lightPath } from "./trace";

/** From edges such as "a>b" and "a.x>b.y". */
function graphOf(...texts: string[]): Graph {
  const edges = texts.map((text, index): Edge => {
    const [from, to] = text.split(">").map((end) => ({ box: end.split(".")[0], row: end.split(".")[1] })) as [End, End];
    return { id: String(index), label: text, from, to };
  });
  const ends = Map.groupBy(
    edges.flatMap(({ from, to }) => [from, to]),
    ({ box }) => box,
  );
  const boxes = [...ends].map(([id, own]) => {
    return { id, title: id, rows: [...new Set(own.flatMap(({ row }) => row ?? []))].map((name) => ({ name })) };
  });
  return { boxes, edges };
}

function draw({ boxes, edges }: Graph, earlier?: Omit<LayoutRequest, "shape">): Scene {
  const frames = boxes.map((box) => frameOf(box));
  return sceneOf(frames, edges, layOut({ shape: shapeOf(frames, edges), ...earlier }));
}

test("every edge of a cycle, a loop and a repeated pair has its own line, with the arrow at its target", () => {
  const { routes, frames } = draw(graphOf("a>b", "a>b", "a>b", "b>a", "b>b", "b>b", "b>__proto__", "__proto__>a"));
  expect(new Set(routes.map(({ line }) => line)).size).toBe(8);
  for (const { edge, arrow } of routes) {
    const [x = NaN, y = NaN] = arrow.slice(1).split(/[ L]/).map(Number);
    const touched = frames.filter((f) => (x === f.x || x === f.x + f.width) && y >= f.y && y <= f.y + f.height);
    expect(touched.map(({ box }) => box.id)).toEqual([edge.to.box]);
  }
});

test("an edge that runs back starts at no other edge's arrowhead", () => {
  const { routes } = draw(graphOf("a>b", "b>c", "c>a"));
  const tips = routes.map(({ arrow }) => arrow.split("L")[0]);
  expect(routes.filter(({ line }) => tips.includes(line.split("H")[0]))).toEqual([]);
});

test("an edge that skips a column passes clear of its boxes", () => {
  const { edges, boxes } = graphOf("a>b", "b>c", "a>c");
  const frames = boxes.map((box) => frameOf(box));
  const { places, lanes } = layOut({ shape: shapeOf(frames, edges) });
  const [lane, ...others] = [...lanes.values()].flat();
  expect(others).toEqual([]);
  expect(lane?.left).toBe(places.get("b")?.x);
  expect(Math.abs((lane?.y ?? NaN) - (places.get("b")?.y ?? NaN) - 26)).toBeGreaterThan(26);
});

test("no two boxes overlap, and every edge is drawn, in graphs of any form as they grow", () => {
  let seed = 1;
  const below = (limit: number): number => (seed = (seed * 16_807) % 2_147_483_647) % limit;
  for (let round = 0; round < 20; round++) {
    const texts = Array.from({ length: round * 2 }, () => `t${below(round)}.c${below(3)}>t${below(round)}`);
    const before = new Map(draw(graphOf(...texts.slice(round))).frames.map((frame) => [frame.box.id, frame]));
    const { frames, routes } = draw(graphOf(...texts), { before });
    expect(routes.filter(({ line }) => !line.includes("NaN"))).toHaveLength(texts.length);
    for (const a of frames) {
      expect(frames.filter((b) => Math.abs(a.x - b.x) < a.width && b.y >= a.y && b.y < a.y + a.height)).toEqual([a]);
    }
  }
});

test("a graph grows around its anchor, and keeps its order", () => {
  const start = ["r>a", "r>b", "r>c", "r>d"];
  const before = new Map(draw(graphOf(...start)).frames.map((frame) => [frame.box.id, frame]));
  const { frames } = draw(graphOf("u>r", "d>x", "a>x", "c>y", ...start.toReversed()), { before, anchors: ["c"] });
  expect(frames.find(({ box }) => box.id === "c")).toMatchObject({ x: before.get("c")?.x, y: before.get("c")?.y });
  const order = (all: Scene["frames"]): string[] =>
    all.toSorted((a, b) => a.y - b.y).flatMap(({ box }) => ("abcd".includes(box.id) ? box.id : []));
  expect(order(frames)).toEqual(order([...before.values()]));
});

test("a wide table shows a page of what passes the filter, and its lit rows", () => {
  const rows = Array.from({ length: 5000 }, (_, i): Row => ({ name: `C${i}`, lit: i === 7 ? "path" : undefined }));
  const frame = frameOf({ id: "t", title: "t", rows }, { filter: " c499", page: 9 });
  expect(frame.paging).toMatchObject({ page: 0, matches: 11 });
  expect(frame.rows.slice(0, 3).map(({ name }) => name)).toEqual(["C7", "C499", "C4990"]);
  expect(frame.rows).toHaveLength(pageSize);
  expect(offsetOf(frame, "C8")).toBeGreaterThan(offsetOf(frame, "C4999"));
});

test("a path goes both ways, without turning round or going on from a filter", () => {
  const graph = graphOf("a.x>b.x", "a.x>s.x", "a.f>b", "z.f>a.f", "b.x>c.x", "o.y>c.x", "c.x>d", "d.v>e.v", "c.x>b.x");
  const lit = lightPath(graph, { box: "b", row: "x" }).edges.flatMap(({ lit, label }) => (lit ? label : []));
  expect(lit).toEqual(["a.x>b.x", "a.f>b", "b.x>c.x", "o.y>c.x", "c.x>d", "c.x>b.x"]);
});
