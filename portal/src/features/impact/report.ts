import type { DatasetBriefFragment, ImpactOwnershipFragment } from "@/api/generated";
import type { Language } from "@/i18n/language";
import { counted, defineMessages } from "@/i18n/messages";
import { distinctOwners } from "@/ui/OwnerNames";

import { maxGaps } from "./change";
import { toCsv } from "./csv";
import type { WholeImpact } from "./readAll";
import { explainGap, wording } from "./wording";

const messages = defineMessages({
  en: {
    headings: {
      type: "Type",
      place: "Source or namespace",
      name: "Name",
      effect: "Effect",
      distance: "Distance",
      columns: "Columns",
      path: "Path",
      owners: "Owners",
      addresses: "Addresses",
      note: "Note",
    },
    types: { change: "Change", gap: "Unknown", dataset: "Dataset", task: "Task" },
    continued: "(continued)",
    whole: "(the whole dataset)",
    complete: "Complete: every statement on the way was understood.",
    incomplete: "INCOMPLETE: more may be affected than is listed. See the rows of the type Unknown.",
    shifted: "The catalog changed during the export, so rows may be missing. Export again.",
    statements: (count: number) => `${counted(count, "statement")} reached`,
  },
  zh: {
    headings: {
      type: "类型",
      place: "数据源或命名空间",
      name: "名称",
      effect: "影响",
      distance: "层数",
      columns: "字段",
      path: "链路",
      owners: "负责人",
      addresses: "邮箱",
      note: "备注",
    },
    types: { change: "变更", gap: "未知项", dataset: "数据集", task: "任务" },
    continued: "（续）",
    whole: "（整个数据集）",
    complete: "结果完整：链路上的语句均已完整解析。",
    incomplete: "结果不完整：实际影响可能多于所列内容。请查看类型为“未知项”的行。",
    shifted: "导出期间数据目录发生了变化，可能有遗漏，请重新导出。",
    statements: (count) => `${count} 条语句受影响`,
  },
});

type Heading = keyof typeof messages.en.headings;
type Row = Partial<Record<Heading, string>>;

/** An impact as one table: the change, then the gaps, where nobody can miss them, then datasets and tasks. */
export function report(
  changed: DatasetBriefFragment,
  columns: string[],
  impact: WholeImpact,
  language: Language,
): string {
  const m = messages[language];
  const w = wording[language];
  const whomToTell = (ownerships: ImpactOwnershipFragment[]): Row => {
    const owners = distinctOwners(ownerships);
    return {
      owners: owners.map(({ displayName }) => displayName).join(", ") || w.noOwner,
      addresses: owners.flatMap(({ email }) => email || []).join("; "),
    };
  };

  const gaps = impact.gaps.map((gap): Row => {
    const { title, advice } = explainGap(gap, w);
    const { task, diagnostics = [], sql } = gap.statement ?? {};
    return {
      type: m.types.gap,
      effect: title,
      note: [advice, ...diagnostics.map(({ message }) => message), sql].filter(Boolean).join("\n"),
      ...(task && { place: task.namespace, name: task.name, ...whomToTell(task.owners) }),
    };
  });
  if (gaps.length >= maxGaps) gaps.push({ type: m.types.gap, note: w.moreGaps });
  if (impact.shifted) gaps.push({ type: m.types.gap, note: m.shifted });

  const rows: Row[] = [
    m.headings,
    {
      type: m.types.change,
      place: changed.source.name,
      name: changed.name,
      columns: columns.join(", ") || m.whole,
      note: gaps.length > 0 ? m.incomplete : m.complete,
    },
    ...gaps,
    ...impact.datasets.map(({ dataset, depth, effect, columns, path }) => ({
      type: m.types.dataset,
      place: dataset.source.name,
      name: dataset.name,
      effect: w.effects[effect],
      distance: String(depth),
      columns: columns.map(({ name }) => name).join(", "),
      path: [...path.map(({ from }) => from.name), dataset.name].join(" → "),
      ...whomToTell(dataset.owners),
    })),
    ...impact.tasks.map(({ task, statements }) => ({
      type: m.types.task,
      place: task.namespace,
      name: task.name,
      note: m.statements(statements.length),
      ...whomToTell(task.owners),
    })),
  ];
  const headings = Object.keys(m.headings) as Heading[];
  return toCsv(
    rows.map((row) => headings.map((heading) => row[heading] ?? "")),
    m.continued,
  );
}
