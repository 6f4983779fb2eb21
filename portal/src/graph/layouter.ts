import type { Layout, LayoutRequest } from "./shape";

let idle: Worker | undefined;

function startWorker(): Worker {
  const worker = new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" });
  // One whose script did not load would never answer.
  worker.addEventListener("error", () => {
    if (idle === worker) idle = undefined;
  });
  return worker;
}

/** Has the worker's script load while the caller still waits for its data. */
export function prepareLayout(): void {
  idle ??= startWorker();
}

/** Lays a graph out off the main thread. The function that it returns stops the work, and then nothing is called. */
export function requestLayout(
  request: LayoutRequest,
  onDone: (layout: Layout) => void,
  onError: (error: Error) => void,
): () => void {
  const worker = idle ?? startWorker();
  idle = undefined;
  let busy = true;
  const stop = (): void => {
    if (busy) worker.terminate();
    busy = false;
  };
  worker.onmessage = ({ data }: MessageEvent<Layout>) => {
    if (!busy) return;
    busy = false;
    idle?.terminate();
    idle = worker;
    onDone(data);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    stop();
    onError(new Error(event.message));
  };
  worker.postMessage(request);
  return stop;
}
