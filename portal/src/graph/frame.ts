import type { Box, Row } from "./model";

/** In pixels. Canvas.module.css gets them as variables, so that no box has to be measured. */
export const sizes = { width: 220, head: 52, stepWidth: 164, stepHead: 42, row: 24, bar: 28 };

export const pageSize = 12;
const mostLitRows = 40;

/** Which of a box's rows the reader has asked for. */
export interface RowWindow {
  filter: string;
  page: number;
}

/** A box with its size, and the rows that it shows. */
export interface Frame {
  box: Box;
  width: number;
  height: number;
  head: number;
  rows: Row[];
  /** From the top of the box to its first row. */
  rowsTop: number;
  /** Set if there are too many rows to show. `matches` counts those that pass the filter. */
  paging?: RowWindow & { matches: number };
}

export function frameOf(box: Box, { filter, page }: RowWindow = { filter: "", page: 0 }): Frame {
  const [width, head] = box.look === "step" ? [sizes.stepWidth, sizes.stepHead] : [sizes.width, sizes.head];
  const all = box.rows ?? [];
  const toggle = box.toggle ? sizes.row : 0;
  if (all.length <= pageSize) {
    return { box, width, head, rows: all, rowsTop: head + toggle, height: head + toggle + all.length * sizes.row };
  }

  const wanted = filter.trim().toLowerCase();
  const matches = wanted ? all.filter(({ name }) => name.toLowerCase().includes(wanted)) : all;
  page = Math.max(0, Math.min(page, Math.ceil(matches.length / pageSize) - 1));
  const shown = new Set([
    ...matches.slice(page * pageSize, (page + 1) * pageSize),
    ...all.filter(({ lit }) => lit === "start"),
    ...all.filter(({ lit }) => lit).slice(0, mostLitRows),
  ]);
  const rows = all.filter((row) => shown.has(row));
  const rowsTop = head + toggle + sizes.bar;
  // A short page keeps its height, so that nothing moves while the reader types.
  const height = rowsTop + Math.max(rows.length, pageSize) * sizes.row + sizes.bar;
  return { box, width, head, rows, rowsTop, height, paging: { filter, page, matches: matches.length } };
}

/** How far below a box's top an edge meets it. The edge of a row that is on another page meets the pager. */
export function offsetOf(frame: Frame, row?: string): number {
  const index = row === undefined ? -1 : frame.rows.findIndex(({ name }) => name === row);
  if (index >= 0) return frame.rowsTop + (index + 0.5) * sizes.row;
  return row !== undefined && frame.paging ? frame.height - sizes.bar / 2 : frame.head / 2;
}
