import { MySQL, PostgreSQL, SQLDialect, StandardSQL } from "@codemirror/lang-sql";
import { tagHighlighter, tags } from "@lezer/highlight";

import type { SqlDialect } from "@/api/generated";

import classes from "./Sql.module.css";

const hiveLike = SQLDialect.define({
  keywords: `${PostgreSQL.spec.keywords ?? ""} overwrite partitioned stored lateral distribute cluster qualify`,
  types: `${PostgreSQL.spec.types ?? ""} string struct map`,
  identifierQuotes: "`",
  doubleQuotedStrings: true,
  backslashEscapes: true,
});

/** Dialects by their own names, each with the nearest grammar that CodeMirror has. It only colours the text. */
export const dialects: Record<SqlDialect, { name: string; grammar: SQLDialect }> = {
  MYSQL: { name: "MySQL", grammar: MySQL },
  POSTGRES: { name: "PostgreSQL", grammar: PostgreSQL },
  HIVE: { name: "Hive", grammar: hiveLike },
  SPARK: { name: "Spark", grammar: hiveLike },
  TRINO: { name: "Trino", grammar: StandardSQL },
  FLINK: { name: "Flink", grammar: hiveLike },
  SNOWFLAKE: { name: "Snowflake", grammar: PostgreSQL },
  BIGQUERY: { name: "BigQuery", grammar: hiveLike },
  REDSHIFT: { name: "Redshift", grammar: PostgreSQL },
  DUCKDB: { name: "DuckDB", grammar: PostgreSQL },
};

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.typeName], class: classes.keyword ?? "" },
  { tag: [tags.string, tags.number, tags.bool, tags.null], class: classes.literal ?? "" },
  { tag: tags.special(tags.string), class: "" }, // A quoted name.
  { tag: tags.comment, class: classes.comment ?? "" },
]);
