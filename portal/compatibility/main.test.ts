import { spawnSync } from "node:child_process";
import { cpSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { describe, expect, onTestFinished, test } from "vitest";

import { findBreaks } from "./breaks.ts";

const repository = join(import.meta.dirname, "../..");
const sources = ["schema.graphqls", ...globSync("graph/*.graphqls", { cwd: repository })];
const schema = sources.map((path) => readFileSync(join(repository, path), "utf8")).join("\n");
const timeout = 120_000;

function edited(text: string, from: string, to: string): string {
  expect(text).toContain(from);
  return text.replace(from, to);
}

describe("a change to the real schema", { timeout }, () => {
  test.each([
    ["  graphStore: String!", "  store: String!", "Status.graphStore was removed."],
    ["  graphStore: String!", "  graphStore: String", "Status.graphStore changed type from String! to String."],
    ["column(name: String!)", "column(name: String!, exact: Boolean!)", "A required arg exact on Dataset.column"],
    ["  MATERIALIZED_VIEW\n", "  MATERIALISED_VIEW\n", "MATERIALIZED_VIEW was removed from enum type DatasetKind."],
    ["maxDatasets: Int! = 500", "maxDatasets: Int! = 50", "arg maxDatasets has changed defaultValue from 500 to 50."],
    [
      "  retired: Boolean! = false",
      "  retired: Boolean!",
      "TaskFilter.retired changed its default from false to none.",
    ],
    ["Status! @requires(permission: READ)", "Status! @requires(permission: AUDIT)", "Query.status needs AUDIT"],
    ["type Status {", "type Status @requires(permission: AUDIT) {", "Status needs AUDIT, and needed no permission."],
    ['INGEST, orOwnerOf: "input.task"', "INGEST", "Mutation.retireTask is no longer open to the owners of input.task."],
  ])("breaks where %j becomes %j", (from, to, message) => {
    expect(findBreaks(schema, edited(schema, from, to))).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    ["  graphStore: String!", '  graphStore: String! @deprecated(reason: "Use store.") store: String!'],
    ["column(name: String!)", "column(name: String!, exact: Boolean! = false)"],
    ["  MATERIALIZED_VIEW\n", "  MATERIALIZED_VIEW NOTEBOOK\n"],
    ["type Query {", "type Query { fresh: Int @requires(permission: AUDIT)"],
  ])("is harmless where %j becomes %j", (from, to) => {
    expect(findBreaks(schema, edited(schema, from, to))).toEqual([]);
  });
});

test("the snapshot moves forward, and never over a break", { timeout }, () => {
  const root = mkdtempSync(join(tmpdir(), "headwater-schema"));
  onTestFinished(() => {
    rmSync(root, { recursive: true });
  });
  for (const path of [...sources, "graph/released.graphql"]) cpSync(join(repository, path), join(root, path));
  const run = (...flags: string[]) =>
    spawnSync(process.execPath, [join(import.meta.dirname, "main.ts"), "--root", root, ...flags], { encoding: "utf8" });
  const snapshot = () => readFileSync(join(root, "graph/released.graphql"), "utf8");
  const area = join(root, "graph/fresh.graphqls");

  writeFileSync(area, "extend type Status { fresh: Int }");
  expect(run().status).toBe(0);
  expect(snapshot()).not.toContain("fresh: Int");
  expect(run("--update").status).toBe(0);
  const released = snapshot();
  expect(released).toContain("fresh: Int");

  rmSync(area);
  for (const result of [run(), run("--update")]) {
    expect(result.status).toBe(1);
    expect(result.stderr).toContain("Status.fresh was removed.");
  }
  expect(snapshot()).toBe(released);
});
