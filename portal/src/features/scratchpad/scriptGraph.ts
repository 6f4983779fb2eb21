import type { ColumnEdgeKind, ScratchpadInputFragment, ScratchpadStatementFragment } from "@/api/generated";
import type { Edge, End, Graph } from "@/graph/model";

import type { Place } from "./places";

/** The texts that a graph holds. */
export interface Words {
  result: (line: number) => string;
  file: string;
  inCatalog: string;
  incomplete: string;
  kinds: Record<ColumnEdgeKind, string>;
}

export interface ScriptGraph {
  graph: Graph;
  /** By the id of a box or an edge, the first statement that has it. */
  places: Map<string, Place>;
  /** By the id of a box, its dataset in the catalog. */
  datasets: Map<string, string>;
  /** How many statements at the end were left out. */
  undrawn: number;
}

const mostBoxes = 300;
const mostEdges = 2000;

/** Joins the statements of a script into one graph, with a box for each table, file and result. */
export function scriptGraph(statements: ScratchpadStatementFragment[], words: Words): ScriptGraph {
  const boxes = new Map<string, { title: string; subtitle?: string; columns: Set<string> }>();
  const edges = new Map<string, Omit<Edge, "label"> & { notes: Set<string> }>();
  const places = new Map<string, Place>();
  const datasets = new Map<string, string>();
  let undrawn = 0;

  for (const statement of statements) {
    if (boxes.size >= mostBoxes) {
      undrawn++;
      continue;
    }
    const addBox = (id: string, title: string, subtitle: string | undefined, columns: string[]): string => {
      const box = boxes.get(id) ?? { title, subtitle, columns: new Set() };
      if (!boxes.has(id)) places.set(id, statement);
      boxes.set(id, box);
      for (const column of columns) box.columns.add(column);
      return id;
    };
    const addTable = ({ name, dataset }: ScratchpadInputFragment["table"], columns: string[]): string => {
      const id = addBox(`table:${name}`, name, dataset ? words.inCatalog : undefined, columns);
      if (dataset) datasets.set(id, dataset.id);
      return id;
    };
    const addEdge = (from: End, to: End, look?: Edge["look"], note?: string): void => {
      const id = JSON.stringify([from, to, look]);
      const edge = edges.get(id) ?? { id, from, to, look, notes: new Set() };
      if (!edges.has(id)) places.set(id, statement);
      edges.set(id, edge);
      if (note) edge.notes.add(note);
    };
    const addInputs = (target: string, inputs: ScratchpadInputFragment[]): void => {
      for (const { table, columnEdges, complete } of inputs) {
        const box = addTable(table, []);
        for (const { from, to, kind } of columnEdges) {
          boxes.get(box)?.columns.add(from);
          if (to !== null) boxes.get(target)?.columns.add(to);
          addEdge(
            { box, row: from },
            { box: target, row: to ?? undefined },
            to === null ? "rows" : undefined,
            words.kinds[kind],
          );
        }
        if (!complete) addEdge({ box }, { box: target }, "incomplete", words.incomplete);
        else if (columnEdges.length === 0) addEdge({ box }, { box: target });
      }
    };

    const targets = statement.outputs.map(({ table, columns, inputs }) => ({ box: addTable(table, columns), inputs }));
    if (statement.result) {
      const { columns, inputs } = statement.result;
      const id = `result:${statement.line}:${statement.column}`;
      targets.push({ box: addBox(id, words.result(statement.line), undefined, columns), inputs });
    }
    for (const { box, inputs } of targets) {
      addInputs(box, inputs);
      for (const { location, written } of statement.paths) {
        // An output's path is where that table lies, and no further place to which its rows go.
        if (written && !box.startsWith("result:")) continue;
        const file = { box: addBox(`file:${location}`, location, words.file, []) };
        if (written) addEdge({ box }, file);
        else addEdge(file, { box }, "incomplete", words.incomplete);
      }
    }
  }

  const nameOf = ({ box, row }: End): string => [boxes.get(box)?.title, row].filter(Boolean).join(".");
  const graph: Graph = {
    boxes: [...boxes].map(([id, { columns, ...box }]) => ({
      id,
      ...box,
      rows: [...columns].map((name) => ({ name })),
    })),
    edges: [...edges.values()].map(({ notes, ...edge }) => ({
      ...edge,
      label: `${nameOf(edge.from)} → ${nameOf(edge.to)}${notes.size > 0 ? ` (${[...notes].join(", ")})` : ""}`,
    })),
  };
  return { graph, places, datasets, undrawn };
}

/** If a graph has too many edges to draw, returns it with one for each pair of boxes in place of those that are not lit. */
export function thinned(graph: Graph): Graph | undefined {
  if (graph.edges.length <= mostEdges) return undefined;
  const titles = new Map(graph.boxes.map(({ id, title }) => [id, title]));
  const lit = new Set(graph.edges.filter((edge) => edge.lit).slice(0, mostEdges));
  const pairs = new Map<string, Edge>();
  for (const edge of graph.edges) {
    const [from, to] = [edge.from.box, edge.to.box];
    const look = edge.look === "incomplete" ? edge.look : undefined;
    const label = [from, to].map((box) => titles.get(box)).join(" → ");
    if (!lit.has(edge))
      pairs.set(JSON.stringify([from, to, look]), { id: edge.id, from: { box: from }, to: { box: to }, look, label });
  }
  return { boxes: graph.boxes, edges: [...pairs.values(), ...lit] };
}
