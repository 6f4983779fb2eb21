import { ApiError, errorCode, request } from "@/api/client";
import {
  type ImpactExportDatasetFragment,
  ImpactExportDatasetsDocument,
  type ImpactExportGapFragment,
  ImpactExportStateDocument,
  type ImpactTaskFragment,
  ImpactTasksDocument,
} from "@/api/generated";
import type { Page } from "@/api/hooks";

import type { Change } from "./change";

export interface WholeImpact {
  datasets: ImpactExportDatasetFragment[];
  tasks: ImpactTaskFragment[];
  gaps: ImpactExportGapFragment[];
  /** Whether the counts differed between the start and the end, so that the pages may not fit together. */
  shifted: boolean;
}

/** Reads every page of an impact. It fails whole if any page does. `onProgress` gets the share that is read. */
export async function readAll(
  change: Change,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<WholeImpact> {
  const before = impactOf(await request(ImpactExportStateDocument, change, { signal }));
  let done = 0;
  const advance = (count: number): void => {
    done += count;
    onProgress(done / Math.max(before.datasets.totalCount + before.tasks.totalCount, done, 1));
  };
  const datasets = await allPages(
    async (page) => impactOf(await request(ImpactExportDatasetsDocument, { ...change, ...page }, { signal })).datasets,
    advance,
  );
  const tasks = await allPages(
    async (page) => impactOf(await request(ImpactTasksDocument, { ...change, ...page }, { signal })).tasks,
    advance,
  );
  // Each page is a walk of its own, so a gap at either end of the export may have touched it.
  const after = impactOf(await request(ImpactExportStateDocument, change, { signal }));
  const gaps = new Map([...before.gaps, ...after.gaps].map((gap) => [`${gap.code} ${gap.statement?.id ?? ""}`, gap]));
  const shifted = [before, after].some(
    (state) => state.datasets.totalCount !== datasets.length || state.tasks.totalCount !== tasks.length,
  );
  return { datasets, tasks, gaps: [...gaps.values()], shifted };
}

function impactOf<Impact>({ dataset }: { dataset: { impact: Impact } | null }): Impact {
  if (!dataset) throw new ApiError("NOT_FOUND", "the dataset is no longer in the catalog");
  return dataset.impact;
}

async function allPages<Item>(
  read: (page: { first: number; after: string | null }) => Promise<Page<Item>>,
  onPage: (count: number) => void,
): Promise<Item[]> {
  const items: Item[] = [];
  const page = { first: 1000, after: null as string | null };
  for (;;) {
    try {
      const { nodes, pageInfo } = await read(page);
      items.push(...nodes);
      onPage(nodes.length);
      if (!pageInfo.hasNextPage) return items;
      page.after = pageInfo.endCursor;
    } catch (error) {
      // Wide tables and long paths can make a full page larger than an answer may be.
      if (errorCode(error) !== "LIMIT_EXCEEDED" || page.first === 1) throw error;
      page.first = Math.ceil(page.first / 4);
    }
  }
}
