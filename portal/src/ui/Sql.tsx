import { StandardSQL } from "@codemirror/lang-sql";
import { highlightCode } from "@lezer/highlight";
import { type ReactNode, useMemo } from "react";

import type { SqlDialect } from "@/api/generated";

import classes from "./Sql.module.css";
import { dialects, highlighter } from "./sqlSyntax";

/** Beyond so many characters the text is plain, as an element for each word would stall the page. */
const colouredLength = 20_000;

export function Sql({ sql, dialect }: { sql: string; dialect?: SqlDialect | null }): ReactNode {
  const pieces = useMemo(() => {
    const start = sql.slice(0, colouredLength);
    const { parser } = (dialect ? dialects[dialect].grammar : StandardSQL).language;
    const result: ReactNode[] = [];
    const put = (text: string, className = ""): void => {
      result.push(
        className ? (
          <span key={result.length} className={className}>
            {text}
          </span>
        ) : (
          text
        ),
      );
    };
    highlightCode(start, parser.parse(start), highlighter, put, () => put("\n"));
    put(sql.slice(colouredLength));
    return result;
  }, [sql, dialect]);

  return (
    <pre className={classes.block} tabIndex={0}>
      {pieces}
    </pre>
  );
}
