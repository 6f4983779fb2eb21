import { expect, test } from "vitest";

import { originsOf } from "./path";

/** Each hop is `a.x b.y`, or `a.x b` for a column that decides rows. */
function origins(hops: string[], truncated = false): string[] {
  const edges = hops.map((hop) => {
    const [from = "", read = "", to = "", filled] = hop.split(/[. ]/);
    const edge = { id: hop, from: { id: from, name: from }, to: { id: to } };
    return { edge, from: { name: read }, to: filled ? { name: filled } : null, kind: "IDENTITY" as const };
  });
  const trace = { dataset: "r", column: "x", up: { edges, truncated }, down: { edges: [], truncated: false } };
  return originsOf(trace).map(({ dataset, column }) => `${dataset.name}.${column}`);
}

test("an origin gives values, and takes none from another column", () => {
  expect(origins(["b.x r.x", "c.x r.x", "b.f r", "a.x b.x", "a.x c.x", "a.x a.x", "r.x b.x"])).toEqual(["a.x"]);
});

test("where a trace is cut short is no origin", () => {
  expect(origins(["b.x r.x"], true)).toEqual([]);
});
