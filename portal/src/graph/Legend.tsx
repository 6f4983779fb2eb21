import type { ReactNode } from "react";

import { useMessages } from "@/i18n/messages";

import classes from "./Canvas.module.css";
import { messages } from "./messages";
import { type Mark, markSample, strokeProps } from "./strokes";

export function Legend({ marks }: { marks: Mark[] }): ReactNode {
  const m = useMessages(messages);
  return (
    <ul className={classes.legend} aria-label={m.legend}>
      {marks.map((mark) => (
        <li key={mark}>
          <svg width={28} height={20} aria-hidden>
            <path d={markSample(mark)} {...strokeProps(mark)} />
          </svg>
          {m.marks[mark]}
        </li>
      ))}
    </ul>
  );
}
