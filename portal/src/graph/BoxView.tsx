import { ChevronLeft, ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";

import { useFormat } from "@/i18n/format";
import { useMessages } from "@/i18n/messages";

import classes from "./Canvas.module.css";
import { pageSize, type RowWindow } from "./frame";
import { messages } from "./messages";
import type { Box, Row } from "./model";
import type { PlacedFrame } from "./scene";

export interface BoxHandlers {
  onBox?: (box: Box) => void;
  onRow?: (box: Box, row: Row) => void;
  onSide?: (box: Box, side: "left" | "right") => void;
  onToggle?: (box: Box) => void;
}

interface BoxProps extends BoxHandlers {
  frame: PlacedFrame;
  onWindow: (box: Box, window: RowWindow) => void;
  /** Before any of the others, whatever in the box is used. */
  onTouch: (box: Box) => void;
}

/** Few and plain elements, with signs drawn by CSS: there may be a thousand of these. */
export const BoxView = memo(function BoxView(props: BoxProps): ReactNode {
  const { frame, onBox, onSide, onToggle, onTouch } = props;
  const { box, x, y, width, height, head } = frame;
  const m = useMessages(messages);
  const Name = onBox ? "button" : "div";
  return (
    <div
      role="group"
      aria-label={box.title}
      className={classes.box}
      style={{ left: x, top: y, width, height }}
      data-look={box.look}
      data-lit={box.lit || undefined}
      onClickCapture={() => onTouch(box)}
      onFocus={() => onTouch(box)}
    >
      <div className={classes.head} style={{ height: head }}>
        <SideButton box={box} side="left" onSide={onSide} />
        <Name className={classes.name} title={box.title} onClick={() => onBox?.(box)}>
          <span className={classes.title}>
            {box.icon}
            <span>{box.shortTitle ?? box.title}</span>
          </span>
          <span className={classes.subtitle}>
            {box.warning && <em>{box.warning} </em>}
            {box.subtitle}
          </span>
        </Name>
        <SideButton box={box} side="right" onSide={onSide} />
      </div>
      {box.toggle && (
        <button
          className={classes.toggle}
          aria-label={m.columnsOf(box.title)}
          aria-expanded={box.toggle !== "closed"}
          aria-busy={box.toggle === "loading"}
          onClick={() => onToggle?.(box)}
        >
          {box.toggle === "open" && !box.rows?.length ? m.noColumns : m.columns}
        </button>
      )}
      {box.rows && <Rows {...props} />}
    </div>
  );
});

function SideButton({ box, side, onSide }: { box: Box; side: "left" | "right" } & BoxHandlers): ReactNode {
  const button = box[side];
  if (!button) return null;
  return (
    <button
      className={classes.side}
      data-kind={button.kind}
      aria-label={button.label}
      title={button.label}
      onClick={() => onSide?.(box, side)}
      data-count={button.count}
    />
  );
}

function Rows({ frame: { box, rows, paging }, onRow, onWindow }: BoxProps): ReactNode {
  const m = useMessages(messages);
  const { number } = useFormat();
  const list = rows.map((row) => (
    <button
      key={row.name}
      className={classes.row}
      title={row.name}
      aria-pressed={row.lit === "start"}
      data-lit={row.lit}
      onClick={() => onRow?.(box, row)}
    >
      <span>{row.name}</span> <small>{row.detail}</small>
    </button>
  ));
  if (!paging) return list;

  const { filter, page, matches } = paging;
  const last = Math.min((page + 1) * pageSize, matches);
  return (
    <>
      <input
        className={`${classes.filter} nopan`}
        aria-label={m.filter}
        placeholder={m.filter}
        defaultValue={filter}
        onChange={({ target }) => onWindow(box, { filter: target.value, page: 0 })}
      />
      {list}
      <div className={classes.pager}>
        <span>{matches ? m.range(number(page * pageSize + 1), number(last), number(matches)) : m.noMatch}</span>
        <button aria-label={m.previous} disabled={page === 0} onClick={() => onWindow(box, { filter, page: page - 1 })}>
          <ChevronLeft size={14} />
        </button>
        <button
          aria-label={m.next}
          disabled={last === matches}
          onClick={() => onWindow(box, { filter, page: page + 1 })}
        >
          <ChevronRight size={14} />
        </button>
      </div>
    </>
  );
}
