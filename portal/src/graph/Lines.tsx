import { memo, type ReactNode } from "react";

import classes from "./Canvas.module.css";
import type { Edge } from "./model";
import type { Route, Scene } from "./scene";
import { cutsOf, markOf, strokeProps } from "./strokes";

interface LinesProps {
  scene: Scene;
  onEdge?: (edge: Edge) => void;
}

export const Lines = memo(function Lines({ scene, onEdge }: LinesProps): ReactNode {
  return (
    <svg className={classes.lines}>
      <path d={cutsOf(scene)} {...strokeProps("cut")} />
      {scene.routes.map((route) => (
        <Line key={route.edge.id} route={route} onEdge={onEdge} />
      ))}
    </svg>
  );
});

function Line({ route: { edge, line, arrow }, onEdge }: { route: Route; onEdge?: (edge: Edge) => void }): ReactNode {
  const mark = markOf(edge);
  const stroke = strokeProps(mark);
  return (
    <g
      className={classes.line}
      role={onEdge ? "button" : "img"}
      tabIndex={onEdge && 0}
      data-mark={mark}
      data-lit={edge.lit || undefined}
      data-selected={edge.selected || undefined}
      onClick={() => onEdge?.(edge)}
      onKeyDown={({ key }) => (key === "Enter" || key === " ") && onEdge?.(edge)}
    >
      <title>{edge.label}</title>
      <path d={line} className={classes.halo} />
      <path d={line} {...stroke} />
      <path d={arrow} fill={stroke.stroke} />
    </g>
  );
}
