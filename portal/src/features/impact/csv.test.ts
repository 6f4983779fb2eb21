import Papa from "papaparse";
import { expect, test } from "vitest";

import { toCsv } from "./csv";

function read(csv: string, delimiter = ","): string[][] {
  return Papa.parse<string[]>(csv, { delimiter, skipEmptyLines: true }).data;
}

test("ordinary text comes back as it was, after a byte order mark", () => {
  const rows = [["订单", 'a "b", c', "", "x-1\ny"]];
  expect(toCsv(rows, "…")).toMatch(/^\ufeff订单,/);
  expect(read(toCsv(rows, "…"))).toEqual(rows);
});

test.each([",", ";", "\t"])("no cell starts a formula where %j separates them", (delimiter) => {
  const cells = ["=1", "+1", "-1", "@A", " =1", "\t=1", "=1\n2", "＝1", "a;=1", 'a;"=1', "a\n=1", "a,=1"];
  const csv = toCsv(
    cells.map((cell) => ["name", cell]),
    "…",
  );
  expect(read(csv, delimiter).flat()).not.toContainEqual(expect.stringMatching(/^\s*[=+\-@＝]/));
});

test("a cell that is too long for Excel goes on below, and loses nothing", () => {
  const columns = Array.from({ length: 5000 }, (_, index) => `column_${index}`).join(", ");
  const rows = read(toCsv([["Dataset", columns, "last"]], "(continued)"));
  expect(rows.map((row) => row[1]).join("")).toBe(columns);
  expect(Math.max(...rows.flat().map(({ length }) => length))).toBeLessThan(32_767);
  expect(rows[1]).toEqual(["(continued)", expect.stringMatching(/^column_.*, $/), ""]);
});
