import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";

import classes from "./Figures.module.css";

export function Figures({ children }: { children: ReactNode }): ReactNode {
  return (
    <Paper component="dl" className={classes.figures}>
      {children}
    </Paper>
  );
}

interface FigureProps {
  label: string;
  note?: ReactNode;
  /** Whether the note is a reason for doubt. */
  doubtful?: boolean;
  children: ReactNode;
}

export function Figure({ label, note, doubtful, children }: FigureProps): ReactNode {
  return (
    <div className={classes.figure}>
      <Text component="dt" size="xs" c="dimmed">
        {label}
      </Text>
      <Text component="dd" fz={18} fw={600}>
        {children}
      </Text>
      {note && (
        <Text component="dd" size="xs" c={doubtful ? "var(--warning)" : "dimmed"}>
          {note}
        </Text>
      )}
    </div>
  );
}
