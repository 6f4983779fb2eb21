// Fails if the schema breaks with the snapshot of the released one. Otherwise, --update moves the snapshot forward.
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { parse, print, visit } from "graphql";

import { findBreaks } from "./breaks.ts";

const snapshot = "graph/released.graphql";
const heading = "# The schema as it was released, without descriptions. `make release-schema` writes it.\n\n";

const { values: flags } = parseArgs({
  options: { update: { type: "boolean" }, root: { type: "string", default: join(import.meta.dirname, "../..") } },
});
const read = (path: string) => readFileSync(join(flags.root, path), "utf8");
const current = ["schema.graphqls", ...globSync("graph/*.graphqls", { cwd: flags.root }).sort()].map(read).join("\n");

const breaks = findBreaks(read(snapshot), current);
if (breaks.length > 0) {
  console.error(`The schema breaks programs that were written for ${snapshot}:`);
  for (const one of breaks) console.error(`  ${one}`);
  console.error("Add what is new beside the old, and mark the old @deprecated. See docs/contributing.md.");
  process.exitCode = 1;
} else if (flags.update) {
  const bare = visit(parse(current), {
    leave: (node) => ("description" in node ? { ...node, description: undefined } : undefined),
  });
  writeFileSync(join(flags.root, snapshot), `${heading}${print(bare)}\n`);
}
