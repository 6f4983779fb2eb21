import "@xyflow/react/base.css";

import { ActionIcon, Alert, Loader, Tooltip } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Background, ReactFlow, ReactFlowProvider, ViewportPortal } from "@xyflow/react";
import { ImageDown, Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type CSSProperties, type ReactNode, useCallback, useDeferredValue, useRef, useState } from "react";

import { useMessages } from "@/i18n/messages";
import { download } from "@/ui/download";

import { type BoxHandlers, BoxView } from "./BoxView";
import classes from "./Canvas.module.css";
import { type RowWindow, sizes } from "./frame";
import { imageOf } from "./image";
import { Legend } from "./Legend";
import { Lines } from "./Lines";
import { messages } from "./messages";
import type { Box, Edge, Graph } from "./model";
import type { Mark } from "./strokes";
import { useCamera, zooms } from "./useCamera";
import { useScene } from "./useScene";

interface CanvasProps extends BoxHandlers {
  /** Keep it, and the handlers, the same between renders unless they change. */
  graph: Graph;
  /** Names the canvas, and heads its image. */
  title: string;
  /** The name of the image's file, without `.png`. */
  fileName: string;
  legend: Mark[];
  /** The view is fitted to the first graph, and again when this changes. Otherwise it stays where it is. */
  fitKey?: string;
  /** The id of a box to bring into view, once it is drawn. */
  reveal?: string;
  /** Whether the caller is fetching the next graph. */
  busy?: boolean;
  onEdge?: (edge: Edge) => void;
  /** Shown over the top of the canvas. */
  children?: ReactNode;
}

/** A graph that can be panned, zoomed and saved as an image. It fills a flex container. */
export function Canvas(props: CanvasProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Surface {...props} />
    </ReactFlowProvider>
  );
}

const variables = { "--row": `${sizes.row}px`, "--bar": `${sizes.bar}px` } as CSSProperties;

function Surface({
  graph,
  title,
  fileName,
  legend,
  fitKey,
  reveal,
  busy,
  onEdge,
  children,
  ...handlers
}: CanvasProps): ReactNode {
  const m = useMessages(messages);
  const pane = useRef<HTMLElement>(null);
  const anchors = useRef<string[]>([]);
  const [windows, setWindows] = useState(new Map<string, RowWindow>());
  const deferred = useDeferredValue(graph);
  const { scene, pending, error } = useScene(deferred, useDeferredValue(windows), anchors);
  const working = pending || deferred !== graph;
  const camera = useCamera(pane, working ? undefined : scene, { fitKey, reveal });

  const onWindow = useCallback(
    (box: Box, window: RowWindow) => setWindows((all) => new Map(all).set(box.id, window)),
    [],
  );
  const onTouch = useCallback(({ id }: Box) => {
    anchors.current = [id, ...anchors.current.filter((other) => other !== id)];
  }, []);

  function saveImage(): void {
    if (!scene || !pane.current) return;
    imageOf(scene, { title, legend: legend.map((mark) => ({ mark, text: m.marks[mark] })) }, pane.current).then(
      (image) => download(`${fileName}.png`, image),
      () => notifications.show({ color: "red", message: m.imageFailed }),
    );
  }

  const tools = [
    { label: m.zoomIn, Icon: ZoomIn, act: () => camera.zoomBy(1.25) },
    { label: m.zoomOut, Icon: ZoomOut, act: () => camera.zoomBy(0.8) },
    { label: m.fit, Icon: Maximize, act: camera.fit },
  ];

  return (
    <section
      ref={pane}
      className={classes.canvas}
      style={variables}
      aria-label={title}
      aria-busy={working || busy}
      data-tracing={scene?.tracing || undefined}
      onFocus={camera.onFocus}
      onKeyDown={camera.onKeyDown}
    >
      <div className={classes.over}>
        {error && <Alert color="red">{m.failed}</Alert>}
        {children}
      </div>
      <div className={classes.foot}>
        <ActionIcon.Group>
          {tools.map(({ label, Icon, act }) => (
            <Tool key={label} label={label} onClick={act}>
              <Icon size={15} />
            </Tool>
          ))}
          <Tool label={m.image} onClick={saveImage}>
            <ImageDown size={15} />
          </Tool>
        </ActionIcon.Group>
        <Legend marks={legend} />
        {(working || busy) && <Loader size="xs" />}
      </div>
      {/* As its nodes and edges, these would be measured, and drawn in one long task. Their geometry is known. */}
      <ReactFlow
        className={classes.flow}
        minZoom={zooms.least}
        maxZoom={zooms.most}
        zoomOnDoubleClick={false}
        panActivationKeyCode={null}
        selectionKeyCode={null}
        deleteKeyCode={null}
        proOptions={{ hideAttribution: true }}
      >
        <Background gap={20} color="var(--border)" bgColor="var(--canvas)" />
        <ViewportPortal>
          {scene?.frames.map((frame) => (
            <BoxView key={frame.box.id} frame={frame} onWindow={onWindow} onTouch={onTouch} {...handlers} />
          ))}
          {scene && <Lines scene={scene} onEdge={onEdge} />}
        </ViewportPortal>
      </ReactFlow>
    </section>
  );
}

function Tool({ label, onClick, children }: { label: string; onClick: () => void; children: ReactNode }): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon variant="default" size={30} aria-label={label} onClick={onClick}>
        {children}
      </ActionIcon>
    </Tooltip>
  );
}
