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
      {/* A stroke that lines inherit is much quicker to style than one on each. */}
      {[...Map.groupBy(scene.routes, ({ edge }) => markOf(edge))].map(([mark, routes]) => (
        <g key={mark} {...strokeProps(mark)} color={strokeProps(mark).stroke}>
          {routes.map((route) => (
            <Line key={route.edge.id} route={route} onEdge={onEdge} />
          ))}
        </g>
      ))}
    </svg>
  );
});

function Line({ route: { edge, line, arrow }, onEdge }: { route: Route; onEdge?: (edge: Edge) => void }): ReactNode {
  return (
    <g
      className={classes.line}
      role={onEdge ? "button" : "img"}
      tabIndex={onEdge && 0}
      data-mark={markOf(edge)}
      data-lit={edge.lit || undefined}
      data-selected={edge.selected || undefined}
      onClick={() => onEdge?.(edge)}
      onKeyDown={({ key }) => (key === "Enter" || key === " ") && onEdge?.(edge)}
    >
      <title>{edge.label}</title>
      <path d={line} className={classes.halo} />
      <path d={line} />
      <path d={arrow} className={classes.arrow} />
    </g>
  );
}
