import { Workflow } from "lucide-react";

import type { LineageDatasetFragment, LineageLinkFragment } from "@/api/generated";
import type { Box, Edge, Graph, Row, Side } from "@/graph/model";
import { formats } from "@/i18n/format";
import type { Language } from "@/i18n/language";
import { terms } from "@/i18n/terms";
import { KindIcon } from "@/ui/Dataset";

import { messages } from "./messages";
import type { LitPath, Picture } from "./picture";
import { limits } from "./reach";
import { sideKey, type Way } from "./view";

/** By dataset, the columns that are open. They are null until they have come. */
export type OpenColumns = Map<string, { name: string; type: string | null }[] | null>;

interface Context {
  root: string;
  picture: Picture;
  columns: OpenColumns;
  /** The id of the edge or the dataset whose details are shown. */
  selected?: string;
  language: Language;
}

/** The id of the API's edge that a line or a step stands for. Their own ids start with it. */
export function linkIdOf(drawn: Edge | Box): string {
  return drawn.id.split(" ")[0] ?? "";
}

export function graphOf(context: Context): Graph {
  const { datasets, links, path, scope } = context.picture;
  const drawn = drawnNeighbors(links);
  const lit = path && litColumns(path);
  const steps = scope.steps ? stepsOf(links) : [];
  const stepped = new Set(steps.flat());
  return {
    boxes: [
      ...[...datasets.values()].map((dataset) => datasetBox(context, dataset, drawn, lit?.get(dataset.id))),
      ...steps.map((step) => stepBox(context, step)),
    ],
    edges: [
      ...links.filter((link) => !stepped.has(link)).map((link) => linkEdge(context, link)),
      ...steps.flatMap((step) => stepEdges(context, step)),
      ...(path ? columnEdges(context, path) : []),
    ],
  };
}

/** By side. */
function drawnNeighbors(links: LineageLinkFragment[]): Map<string, Set<string>> {
  const drawn = new Map<string, Set<string>>();
  const add = (side: string, id: string): unknown => drawn.set(side, (drawn.get(side) ?? new Set<string>()).add(id));
  for (const { from, to } of links.filter((link) => link.from.id !== link.to.id)) {
    add(sideKey("down", from.id), to.id);
    add(sideKey("up", to.id), from.id);
  }
  return drawn;
}

type LitColumns = Map<string, Row["lit"]>;

/** By dataset. One whose rows alone are decided has none. */
function litColumns({ dataset, column, hops }: LitPath): Map<string, LitColumns> {
  const all = new Map<string, LitColumns>();
  const of = (id: string): LitColumns => {
    const columns = all.get(id) ?? new Map<string, Row["lit"]>();
    all.set(id, columns);
    return columns;
  };
  for (const { edge, from, to } of hops) {
    const [read, written] = [of(edge.from.id), of(edge.to.id)];
    read.set(from.name, to ? "path" : (read.get(from.name) ?? "rows"));
    if (to) written.set(to.name, "path");
  }
  of(dataset).set(column, "start");
  return all;
}

const fittingName = 20;

function datasetBox(
  context: Context,
  dataset: LineageDatasetFragment,
  drawn: Map<string, Set<string>>,
  lit: LitColumns | undefined,
): Box {
  const { root, picture, columns, language } = context;
  const [m, t] = [messages[language], terms[language]];
  const { id, name, kind, source, presence, lifecycle } = dataset;

  const side = (way: Way): Side | undefined => {
    const all = dataset[way].totalCount;
    const hidden = all - (drawn.get(sideKey(way, id))?.size ?? 0);
    if (all > limits.neighbors && hidden > 0) {
      return { kind: "hub", count: formats[language].compact(all), label: m.hub(way, all, name) };
    }
    if (hidden > 0) return { kind: "more", count: String(hidden), label: m.more(way, hidden, name) };
    if (!picture.collapsible.has(sideKey(way, id))) return undefined;
    return { kind: "less", label: m.less(way, name) };
  };

  // A path may name a column that the schema lacks.
  const types = new Map(columns.get(id)?.map((column) => [column.name, column.type]));
  const names = new Set([...types.keys(), ...(lit?.keys() ?? [])]);
  const rows = [...names].map((column) => ({ name: column, detail: types.get(column) ?? "", lit: lit?.get(column) }));
  // A long name loses its database to the second line, rather than its end.
  const dot = name.length > fittingName && /TABLE|VIEW/.test(kind) ? name.lastIndexOf(".") : -1;
  const stage = lifecycle.stage === "ACTIVE" ? undefined : t.stage[lifecycle.stage];
  return {
    id,
    title: name,
    shortTitle: dot > 0 ? name.slice(dot + 1) : undefined,
    subtitle: dot > 0 ? `${name.slice(0, dot)} · ${source.name}` : source.name,
    icon: <KindIcon kind={kind} size={14} />,
    warning: presence === "REMOVED" ? t.presence.REMOVED : stage,
    look: id === root ? "main" : undefined,
    rows,
    toggle: columns.has(id) ? (columns.get(id) ? "open" : "loading") : "closed",
    left: side("up"),
    right: side("down"),
    lit: lit !== undefined,
  };
}

function nameOf({ picture }: Context, { id }: { id: string }): string {
  return picture.datasets.get(id)?.name ?? "";
}

function linkEdge(context: Context, link: LineageLinkFragment): Edge {
  const doubt = link.columnsComplete ? "" : ` (${messages[context.language].incomplete})`;
  return {
    id: link.id,
    from: { box: link.from.id },
    to: { box: link.to.id },
    label: `${nameOf(context, link.from)} → ${nameOf(context, link.to)}${doubt}`,
    look: link.columnsComplete ? undefined : "incomplete",
    lit: context.picture.path?.doubts.has(link.id),
    selected: [link.id, link.from.id, link.to.id].includes(context.selected ?? ""),
  };
}

/** The edges of one statement into one output. A box for more than that would join inputs to outputs they never feed. */
type Step = [LineageLinkFragment, ...LineageLinkFragment[]];

function stepsOf(links: LineageLinkFragment[]): Step[] {
  const stated = links.filter(({ statement }) => statement);
  return [...Map.groupBy(stated, ({ statement, to }) => `${statement?.id ?? ""} ${to.id}`).values()] as Step[];
}

function stepBox({ language }: Context, [{ id, statement }]: Step): Box {
  const m = messages[language];
  const opening = statement?.sql?.slice(0, 2000).replace(/^\s*--.*/gm, "");
  return {
    id: `${id} step`,
    title: statement?.task?.name ?? m.noTask,
    subtitle: opening?.replace(/\s+/g, " ").trim().slice(0, 60) ?? m.noSql,
    icon: <Workflow size={12} />,
    look: "step",
  };
}

function stepEdges(context: Context, step: Step): Edge[] {
  const [first] = step;
  const { id: box, title } = stepBox(context, step);
  const inputs = step.map((link) => ({ ...linkEdge(context, link), to: { box } }));
  const output: Edge = {
    id: `${first.id} output`,
    from: { box },
    to: { box: first.to.id },
    label: `${title} → ${nameOf(context, first.to)}`,
    look: inputs.find(({ look }) => look)?.look,
    lit: inputs.some(({ lit }) => lit),
    selected: inputs.some(({ selected }) => selected),
  };
  return [...inputs, output];
}

/** One line for each pair of columns in an edge, in however many ways they are related. */
function columnEdges(context: Context, { hops }: LitPath): Edge[] {
  const t = terms[context.language];
  const pairs = Map.groupBy(hops, ({ edge, from, to }) => `${edge.id} ${JSON.stringify([from.name, to?.name])}`);
  return [...pairs].flatMap(([id, same]) =>
    same.slice(0, 1).map(({ edge, from, to }): Edge => {
      const kinds = [...new Set(same.map(({ kind }) => t.columnEdgeKind[kind]))].join(", ");
      const target = nameOf(context, edge.to) + (to ? `.${to.name}` : "");
      return {
        id,
        from: { box: edge.from.id, row: from.name },
        to: { box: edge.to.id, row: to?.name },
        label: `${nameOf(context, edge.from)}.${from.name} → ${target} (${kinds})`,
        look: to ? undefined : "rows",
        lit: true,
        selected: edge.id === context.selected,
      };
    }),
  );
}
