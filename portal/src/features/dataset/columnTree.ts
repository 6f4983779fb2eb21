import type { DatasetColumnFragment } from "@/api/generated";

export interface ColumnRow {
  /** With the names of its parents, as in `address.city`. */
  path: string;
  /** What its path adds to its parent's. */
  name: string;
  type: string | null;
  /** Missing for a field that only its parent's type spells out, which the API does not know as a column. */
  column?: DatasetColumnFragment;
  parent?: ColumnRow;
  depth: number;
  children: ColumnRow[];
}

/** Types nested deeper than this are left as text. */
const maxDepth = 8;

/** Returns each column before its fields. A column `a.b` is a field of `a` only if that comes earlier, as in the API. */
export function columnRows(columns: DatasetColumnFragment[]): ColumnRow[] {
  const roots: ColumnRow[] = [];
  const byPath = new Map<string, ColumnRow>();
  for (const column of columns) {
    let parent: ColumnRow | undefined;
    for (let path = column.name; !parent && path.includes("."); parent = byPath.get(path)) {
      path = path.slice(0, path.lastIndexOf("."));
    }
    const row = { ...rowOf(column.name, column.type, parent), column };
    byPath.set(row.path, row);
    (parent?.children ?? roots).push(row);
  }
  return roots.flatMap(withFields);
}

function rowOf(path: string, type: string | null, parent?: ColumnRow): ColumnRow {
  const name = parent ? path.slice(parent.path.length + 1) : path;
  return { path, name, type, parent, depth: parent ? parent.depth + 1 : 0, children: [] };
}

function withFields(row: ColumnRow): ColumnRow[] {
  if (row.children.length === 0 && row.type && row.depth < maxDepth) {
    row.children = fieldsOf(row.type).map(([name, type]) => rowOf(`${row.path}.${name}`, type, row));
  }
  return [row, ...row.children.flatMap(withFields)];
}

/** The names and types in `struct<a:int,b:string>`, `STRUCT<a INT64>` or `row(a integer)`, or in an array of one. */
function fieldsOf(type: string): [string, string][] {
  const inside = (/^(?:struct|row)\s*[<(](.*)[>)]$/is.exec(type) ??
    /^array\s*[<(](?:struct|row)\s*[<(](.*)[>)]{2}$/is.exec(type))?.[1];
  if (!inside) return [];
  const parts = [""];
  let depth = 0;
  for (const [token] of inside.matchAll(/`[^`]*`|"[^"]*"|'[^']*'|[^`"'<>(),]+|./gs)) {
    if (token === "<" || token === "(") depth++;
    if (token === ">" || token === ")") depth--;
    if (token === "," && depth === 0) parts.push("");
    else parts.push(`${parts.pop() ?? ""}${token}`);
  }
  const fields = parts.flatMap((part): [string, string][] => {
    const [, name, fieldType] = /^(`[^`]+`|"[^"]+"|[^\s:<(]+)[\s:]+(.+)$/s.exec(part.trim()) ?? [];
    return name && fieldType ? [[name.replace(/^[`"]|[`"]$/g, ""), fieldType]] : [];
  });
  // Some of the fields would pass for all of them.
  return new Map(fields).size === parts.length ? fields : [];
}

function* parentsOf(row: ColumnRow): Generator<ColumnRow> {
  for (let parent = row.parent; parent; parent = parent.parent) yield parent;
}

/** With a filter, the rows that hold it and their parents. Without, all but the fields of those that are folded. */
export function visibleRows(rows: ColumnRow[], filter: string, folded: ReadonlySet<string>): ColumnRow[] {
  const text = filter.trim().toLowerCase();
  if (!text) return rows.filter((row) => ![...parentsOf(row)].some(({ path }) => folded.has(path)));
  const matches = ({ path, type, column }: ColumnRow): boolean =>
    [path, type, column?.description, ...(column?.labels ?? []).map((label) => label.classification.name)].some(
      (part) => part?.toLowerCase().includes(text),
    );
  const kept = new Set(rows.filter(matches).flatMap((row) => [row, ...parentsOf(row)]));
  return rows.filter((row) => kept.has(row));
}
