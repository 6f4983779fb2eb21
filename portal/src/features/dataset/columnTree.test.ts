import { expect, test } from "vitest";

import { type ColumnRow, columnRows, visibleRows } from "./columnTree";

function rowsOf(types: Record<string, string | null>): ColumnRow[] {
  return columnRows(
    Object.entries(types).map(([name, type]) => ({
      name,
      type,
      description: null,
      partitionKey: false,
      labels: [],
      terms: [],
      standardField: null,
    })),
  );
}

const outline = (rows: ColumnRow[]): string[] => rows.map(({ depth, name }) => "-".repeat(depth) + name);

test("a dotted name is a field only of a column that comes before it", () => {
  const rows = rowsOf({ "x.y": null, x: null, a: "struct<b:int>", z: null, "a.b": null, "a.b.c.d": null });
  expect(outline(rows)).toEqual(["x.y", "x", "a", "-b", "--c.d", "z"]);
});

test.each([
  ["struct<a:decimal(9,2),`b,c`:map<string,int>,d:struct<e:int>>", ["t", "-a", "-b,c", "-d", "--e"]],
  ["ARRAY<STRUCT<a INT64, b STRING>>", ["t", "-a", "-b"]],
  ['row("a b" timestamp with time zone)', ["t", "-a b"]],
  ["row(integer, b varchar)", ["t"]],
  ["map<string,struct<a:int>>", ["t"]],
  ["struct<", ["t"]],
])("the fields of %s", (type, expected) => {
  expect(outline(rowsOf({ t: type }))).toEqual(expected);
});

test("a filter keeps the parents of what it finds, even folded ones", () => {
  const rows = rowsOf({ a: null, "a.b": null, "a.b.City": null, "a.zip": null, id: null });
  expect(outline(visibleRows(rows, "", new Set(["a"])))).toEqual(["a", "id"]);
  expect(outline(visibleRows(rows, " city", new Set(["a"])))).toEqual(["a", "-b", "--City"]);
});
