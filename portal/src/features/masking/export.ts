import { ApiError, send } from "@/api/client";
import { download } from "@/ui/download";

/** Saves a dataset's masked rows. It saves nothing unless all of them came. */
export async function exportRows(dataset: { id: string; name: string }, brokeOff: string): Promise<void> {
  const response = await send(undefined, undefined, `/api/v1/datasets/${encodeURIComponent(dataset.id)}/export`);
  if (!response.ok) {
    const answer = (await response.json().catch(() => ({}))) as {
      errors?: { message: string; extensions: { code: string } }[];
    };
    const [failure] = answer.errors ?? [];
    throw new ApiError(failure?.extensions.code ?? "UNREACHABLE", failure?.message ?? response.statusText);
  }
  const rows = await response.blob().catch((cause: unknown) => {
    throw new Error(brokeOff, { cause });
  });
  // Without a byte order mark, Excel does not read it as UTF-8.
  download(`${dataset.name}.csv`, new Blob(["\ufeff", rows], { type: rows.type }));
}
