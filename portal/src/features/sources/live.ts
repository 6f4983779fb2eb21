import { useEffect } from "react";

import type { SourcesRunStateFragment } from "@/api/generated";

export function isActive(run: SourcesRunStateFragment | null | undefined): boolean {
  return run?.state === "QUEUED" || run?.state === "RUNNING";
}

/** Reads a query again and again: often while a run is active, and otherwise in time to notice one that the clock starts. */
export function useLive(refetch: ((options: { cancelRefetch: boolean }) => unknown) | null, active: boolean): void {
  useEffect(() => {
    if (!refetch) return;
    const timer = setInterval(() => document.hidden || refetch({ cancelRefetch: false }), active ? 1000 : 15_000);
    return () => clearInterval(timer);
  }, [refetch, active]);
}
