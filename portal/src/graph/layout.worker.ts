import { layOut } from "./layout";
import type { LayoutRequest } from "./shape";

addEventListener("message", ({ data }: MessageEvent<LayoutRequest>) => postMessage(layOut(data)));
