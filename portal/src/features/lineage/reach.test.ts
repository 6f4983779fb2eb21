import { expect, test } from "vitest";

import { type FindNeighbors, limits, reachOf } from "./reach";
import { readView, sideKey, writeView } from "./view";

/** Each dataset has `fan` readers, whose names start with its own. */
function tree(fan: number): FindNeighbors {
  const readers = (id: string): string[] => Array.from({ length: fan }, (_, i) => `${id}_${i}`);
  return ({ down }) => Promise.resolve(new Map(down.map((id) => [sideKey("down", id), readers(id)])));
}

async function sizeOf(fan: number, search: string): Promise<number> {
  return (await reachOf("r", [], readView(search), tree(fan))).datasets.size;
}

test("without a depth, whole levels are drawn while they are easy to read", async () => {
  expect(await sizeOf(1, "")).toBe(4);
  expect(await sizeOf(3, "")).toBe(13);
  expect(await sizeOf(3, "shut=down.r_0&shut=down.r_1")).toBe(7);
  expect(await sizeOf(limits.neighbors, "")).toBe(limits.neighbors + 1);
});

test("a hub gives only what is picked from it", async () => {
  expect(await sizeOf(limits.neighbors + 1, "depth=10&open=down.r")).toBe(1);
  expect(await sizeOf(limits.neighbors + 1, "pick=down.r.r_7&pick=down.other.x")).toBe(2);
});

test("a depth stops at the limit and says so, and the reader can still expand", async () => {
  const { datasets, full } = await reachOf("r", [], readView("depth=10"), tree(5));
  expect([datasets.size, full]).toEqual([limits.unasked, true]);
  expect(await sizeOf(5, `depth=10&open=down.${[...datasets].at(-1) ?? ""}`)).toBe(limits.unasked + 5);
});

test("an address keeps what makes sense", () => {
  const search = "depth=2&open=up.a&open=down.b&column=a%26b&steps=true&asOf=2024-02-29";
  expect(writeView(readView(search))).toBe(search);
  expect(writeView(readView("depth=1e9&asOf=2023-02-29&steps=maybe&column=&other=1"))).toBe("");
});
