import type { ReactNode } from "react";

import { useFormat } from "@/i18n/format";

/** How long ago, with the exact time on hover. */
export function Ago({ time }: { time: string }): ReactNode {
  const format = useFormat();
  return (
    <time dateTime={time} title={format.time(time)}>
      {format.ago(time)}
    </time>
  );
}
