import type { AuditLineFragment } from "@/api/generated";

/** Those that a line shows in another place, or leaves to the opened record. */
const shownApart = ["dataset", "datasets", "moreDatasets", "moreColumns", "dryRun", "place", "request", "alert"];

export function detailOf(record: AuditLineFragment, name: string): string | undefined {
  return record.details.find((detail) => detail.name === name)?.value;
}

/** A record's details on one line, with names in place of ids. Of a read, its columns say more. */
export function summaryOf(record: AuditLineFragment): string {
  if (record.kind === "READ") return record.columns.join(", ");
  return record.details
    .filter(({ name, value }) => value && !shownApart.includes(name) && !detailOf(record, `${name}.name`))
    .map(({ name, value }) => `${name.replace(/\.name$/, "")}: ${value}`)
    .join(" · ");
}
