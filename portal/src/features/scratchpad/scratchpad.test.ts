import { Text } from "@codemirror/state";
import { expect, test } from "vitest";

import type { ScratchpadStatementFragment } from "@/api/generated";
import { lightPath } from "@/graph/trace";
import { terms } from "@/i18n/terms";

import { example, fromFragment, parseVariables, toFragment } from "./draft";
import { rangeAt } from "./places";
import { scriptGraph, thinned, type Words } from "./scriptGraph";

test("a fragment gives its draft back, and leaves out only a script that is too long", () => {
  const draft = { ...example, source: "hive://a:1", sql: "SELECT '100% & #1 + 😀' AS 名称" };
  expect(fromFragment(toFragment(draft).fragment)).toEqual(draft);
  const { fragment, whole } = toFragment({ ...draft, sql: "名".repeat(4000) });
  expect(whole).toBe(false);
  expect(fromFragment(fragment)).toEqual({ ...draft, sql: "" });
});

test("a mangled fragment gives a usable draft, and another's gives none", () => {
  expect(fromFragment("#dialect=constructor&sql=a%0D%0Ab%E4")).toMatchObject({
    dialect: example.dialect,
    sql: "a\nb�",
  });
  expect(fromFragment("#content")).toBeUndefined();
});

test("a variable's value may hold an equals sign", () => {
  expect(parseVariables("a = x=1\n\nb=")).toEqual({
    variables: [
      { name: "a", value: "x=1" },
      { name: "b", value: "" },
    ],
    malformed: false,
  });
  expect(parseVariables("a").malformed).toBe(true);
});

test("a place counts characters, and one past the end stays inside", () => {
  const script = Text.of(["--", "'😀😀', t.名称 x"]);
  const { from, to } = rangeAt(script, { line: 2, column: 7 });
  expect(script.sliceString(from, to)).toBe("t.名称");
  expect(rangeAt(script, { line: 9, column: 99 })).toEqual({ from: script.length, to: script.length });
});

const words: Words = { result: String, file: "", inCatalog: "", incomplete: "", kinds: terms.en.columnEdgeKind };

function copy(from: string, to: string, columns: string[], complete = true): ScratchpadStatementFragment {
  const columnEdges = columns.map((name) => ({ from: name, to: name, kind: "IDENTITY" as const }));
  const inputs = [{ table: { name: from, dataset: null }, complete, columnEdges }];
  return {
    line: 1,
    column: 1,
    result: null,
    paths: [],
    outputs: [{ table: { name: to, dataset: null }, columns, inputs }],
  };
}

test("thinning keeps the lit path, and what is incomplete", () => {
  const columns = Array.from({ length: 3000 }, (_, index) => `c${index}`);
  const { graph } = scriptGraph([copy("a", "b", columns), copy("b", "c", ["c7"], false)], words);
  const edges = thinned(lightPath(graph, { box: "table:a", row: "c7" }))?.edges;
  expect(edges?.map(({ label, look }) => [label, look])).toEqual([
    ["a → b", undefined],
    ["b → c", "incomplete"],
    ["a.c7 → b.c7 (Copied)", undefined],
    ["b.c7 → c.c7 (Copied)", undefined],
  ]);
});

test("statements that are not drawn are counted", () => {
  const statements = Array.from({ length: 200 }, (_, index) => copy(`from${index}`, `to${index}`, []));
  const { graph, undrawn } = scriptGraph(statements, words);
  expect(graph.edges.length + undrawn).toBe(200);
  expect(undrawn).toBeGreaterThan(0);
});
