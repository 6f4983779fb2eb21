import { Badge, Center, Group } from "@mantine/core";
import { Waypoints } from "lucide-react";
import { type ReactNode, useCallback, useMemo } from "react";
import { useNavigate } from "react-router";

import type { ScratchpadAnalysisQuery } from "@/api/generated";
import { Canvas } from "@/graph/Canvas";
import type { Box, Edge, Row } from "@/graph/model";
import type { Mark } from "@/graph/strokes";
import { lightPath } from "@/graph/trace";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Empty } from "@/ui/Empty";
import { paths } from "@/ui/paths";

import type { Place } from "./places";
import { scriptGraph, thinned } from "./scriptGraph";

const messages = defineMessages({
  en: {
    title: "Lineage of the script",
    result: (line: number) => `Result of line ${line}`,
    file: "File",
    inCatalog: "In the catalog",
    incomplete: "Columns not fully known",
    partial: "This may lack something: see the diagnostics",
    hint: "Click a column to light its path",
    thinned: "Too many lines to draw: click a column to see its own",
    undrawn: (count: number) => `Not drawn: the last ${counted(count, "statement")}`,
    empty: "No lineage to draw",
    emptyHint: "It shows once a statement that moves data can be read, such as SELECT, INSERT or CREATE VIEW.",
  },
  zh: {
    title: "脚本的血缘",
    result: (line) => `第 ${line} 行的查询结果`,
    file: "文件",
    inCatalog: "已在数据目录中",
    incomplete: "字段血缘不完整",
    partial: "血缘可能不完整，请查看诊断信息",
    hint: "点击字段可高亮它的链路",
    thinned: "连线过多，点击字段可查看它的连线",
    undrawn: (count) => `最后 ${count} 条语句未绘制`,
    empty: "没有可绘制的血缘",
    emptyHint: "解析出 SELECT、INSERT、CREATE VIEW 等产生数据流动的语句后，血缘会显示在这里。",
  },
});

const legend: Mark[] = ["flow", "rows", "incomplete"];

interface DrawingProps {
  analysis: ScratchpadAnalysisQuery["analyzeSql"];
  /** The column whose path is lit, if the graph has it. */
  box: string;
  column: string;
  busy: boolean;
  onChoose: (choice: { box: string; column: string }) => void;
  onShow: (place: Place) => void;
}

export function Drawing({ analysis, box, column, busy, onChoose, onShow }: DrawingProps): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const navigate = useNavigate();
  const { graph, places, datasets, undrawn } = useMemo(
    () => scriptGraph(analysis.statements, { ...m, kinds: t.columnEdgeKind }),
    [analysis, m, t],
  );
  const tracing = graph.boxes.some(({ id, rows }) => id === box && rows?.some(({ name }) => name === column));
  const lit = useMemo(() => (tracing ? lightPath(graph, { box, row: column }) : graph), [graph, tracing, box, column]);
  const thin = useMemo(() => thinned(lit), [lit]);

  const onRow = useCallback(
    ({ id }: Box, { name, lit }: Row) =>
      onChoose(lit === "start" ? { box: "", column: "" } : { box: id, column: name }),
    [onChoose],
  );
  const showStatement = useCallback(
    ({ id }: Box | Edge) => {
      const place = places.get(id);
      if (place) onShow(place);
    },
    [places, onShow],
  );
  const onBox = useCallback(
    (clicked: Box) => {
      const dataset = datasets.get(clicked.id);
      if (dataset) void navigate(paths.dataset(dataset));
      else showStatement(clicked);
    },
    [datasets, navigate, showStatement],
  );

  if (graph.boxes.length === 0) {
    return (
      <Center flex={1}>
        <Empty icon={Waypoints} title={m.empty} hint={m.emptyHint} />
      </Center>
    );
  }
  return (
    <Canvas
      graph={thin ?? lit}
      title={m.title}
      fileName="script-lineage"
      legend={legend}
      fitKey={graph.boxes.map(({ id }) => (id.startsWith("result:") ? "result" : id)).join()}
      busy={busy}
      onRow={onRow}
      onBox={onBox}
      onEdge={showStatement}
    >
      <Group gap="xs">
        {!analysis.complete && <Badge color="orange">{m.partial}</Badge>}
        {undrawn > 0 && <Badge color="orange">{m.undrawn(undrawn)}</Badge>}
        {thin ? <Badge color="orange">{m.thinned}</Badge> : !tracing && <Badge color="gray">{m.hint}</Badge>}
      </Group>
    </Canvas>
  );
}
