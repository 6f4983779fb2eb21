import type { ReactNode } from "react";

/** What a canvas draws. Data flows from left to right. */
export interface Graph {
  boxes: Box[];
  /** One whose box is not among `boxes` is left out. */
  edges: Edge[];
}

export interface Box {
  id: string;
  title: string;
  /** Shown in place of a title that is too long. */
  shortTitle?: string;
  subtitle?: string;
  icon?: ReactNode;
  /** A few words of warning, in front of the subtitle. */
  warning?: string;
  /** The `main` box is where the view starts. A `step` is a small one for what moves data, and has no rows. */
  look?: "main" | "step";
  /** However many they are, the canvas shows a page of them, with a filter, and the lit ones. */
  rows?: Row[];
  /** Adds a button that opens or closes the rows, for the caller to act on. */
  toggle?: "open" | "closed" | "loading";
  left?: Side;
  right?: Side;
  lit?: boolean;
}

export interface Row {
  /** Unique in its box. */
  name: string;
  detail?: string;
  /** A path begins at its `start`, and some on it only decide `rows`. While a row is lit, all else is dimmed. */
  lit?: "start" | "path" | "rows";
}

/** A button at one end of a box. With `more` or `hub`, the box is drawn as cut off there. */
export interface Side {
  kind: "more" | "hub" | "less";
  label: string;
  /** Up to four characters. */
  count?: string;
}

export interface End {
  box: string;
  /** Without it, the box as a whole. */
  row?: string;
}

export interface Edge {
  id: string;
  from: End;
  to: End;
  /** What a screen reader says, and the pointer's hint. */
  label: string;
  /** By default an edge carries values. One that only decides `rows`, or that is `incomplete`, has its own line. */
  look?: "rows" | "incomplete";
  lit?: boolean;
  selected?: boolean;
}
