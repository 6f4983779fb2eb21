import type { AnalyzeSqlInput, SqlDialect, VariableInput } from "@/api/generated";
import { dialects } from "@/ui/sqlSyntax";

/** All that the scratchpad shows follows from this. */
export interface Draft {
  dialect: SqlDialect;
  source: string;
  database: string;
  /** A `name=value` on each line. */
  variables: string;
  /** The box and the column whose path is lit. */
  box: string;
  column: string;
  sql: string;
}

export const example: Draft = {
  dialect: "SPARK",
  source: "",
  database: "dw",
  variables: "since=2026-01-01",
  box: "",
  column: "",
  sql: `CREATE TABLE shop.orders (customer_id BIGINT, price DECIMAL(9, 2), quantity INT, placed_on DATE);
CREATE TABLE shop.customers (id BIGINT, email STRING, country STRING);

CREATE TABLE customer_spend AS
SELECT c.id AS customer_id, c.country, SUM(o.price * o.quantity) AS spend
FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id
WHERE o.placed_on >= '\${since}'
GROUP BY c.id, c.country;

SELECT country, COUNT(customer_id) AS buyers, AVG(spend) AS average_spend FROM customer_spend GROUP BY country;`,
};

/** Every browser takes an address of this length. */
const longestFragment = 32_000;

/** Returns the fragment of an address, which browsers do not send to the server. A script that is too long is left out. */
export function toFragment({ sql, ...settings }: Draft): { fragment: string; whole: boolean } {
  const params = new URLSearchParams(Object.entries(settings).filter(([, value]) => value !== ""));
  const withScript = `#${params.toString()}&${new URLSearchParams({ sql: sql.slice(0, longestFragment) }).toString()}`;
  const whole = withScript.length <= longestFragment;
  return { fragment: whole ? withScript : `#${params.toString()}`, whole };
}

/** Returns nothing for a fragment that is not a draft's. `kept` stands in for a script that was left out. */
export function fromFragment(fragment: string, kept = ""): Draft | undefined {
  const params = new URLSearchParams(fragment.slice(1));
  if (!params.has("dialect") && !params.has("sql")) return undefined;
  const text = (name: keyof Draft): string => params.get(name) ?? "";
  const dialect = text("dialect").toUpperCase();
  return {
    dialect: Object.hasOwn(dialects, dialect) ? (dialect as SqlDialect) : example.dialect,
    source: text("source"),
    database: text("database"),
    variables: text("variables"),
    box: text("box"),
    column: text("column"),
    sql: (params.get("sql") ?? kept).replace(/\r\n?/g, "\n"), // As the editor has it.
  };
}

export function lacksScript(fragment: string): boolean {
  return !new URLSearchParams(fragment.slice(1)).has("sql");
}

export function parseVariables(text: string): { variables: VariableInput[]; malformed: boolean } {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const variables = lines.flatMap((line) => {
    const [, name, value] = /^\s*([^=\s]+)\s*=(.*)$/.exec(line) ?? [];
    return name && value !== undefined ? { name, value: value.trim() } : [];
  });
  return { variables, malformed: variables.length < lines.length };
}

export function inputOf({ sql, dialect, source, database, variables }: Draft): AnalyzeSqlInput {
  return {
    sql,
    dialect,
    source: source || null,
    database: database.trim() || null,
    variables: parseVariables(variables).variables,
  };
}
