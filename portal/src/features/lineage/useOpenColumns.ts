import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";

import { LineageColumnsDocument, type LineageColumnsQuery } from "@/api/generated";
import { dataQuery } from "@/api/hooks";

import type { OpenColumns } from "./drawing";

function combine(results: UseQueryResult<LineageColumnsQuery>[]): {
  answers: (LineageColumnsQuery | undefined)[];
  error: Error | null;
} {
  return { answers: results.map(({ data }) => data), error: results.find(({ error }) => error)?.error ?? null };
}

export function useOpenColumns(ids: string[]): { columns: OpenColumns; error: Error | null } {
  const { answers, error } = useQueries({
    queries: ids.map((id) => dataQuery(LineageColumnsDocument, { id })),
    combine,
  });
  const columns = useMemo(
    () => new Map(ids.map((id, index) => [id, answers[index] ? (answers[index].dataset?.columns ?? []) : null])),
    [ids, answers],
  );
  return { columns, error };
}
