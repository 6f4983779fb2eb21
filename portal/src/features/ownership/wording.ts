import type { ReorganisationBriefFragment } from "@/api/generated";
import { defineMessages } from "@/i18n/messages";

/** What several of the feature's pages say. */
export const wording = defineMessages({
  en: {
    title: "Ownership",
    tree: "People and teams",
    queue: "Needs an owner",
    rules: "Rules",
    reorganisations: "Reorganisations",
    asset: "Asset",
    owner: "Owner",
    role: "Role",
    how: "How",
    actions: "Actions",
    datasets: "Datasets",
    source: "Source",
    anySource: "Any",
    database: "Database",
    pattern: "Name pattern",
    top: "the top",
    origin: { MANUAL: "Assigned", RULE: "By rule", COLLECTED: "Collected" },
    kind: { MOVE: "Move", MERGE: "Merge", SPLIT: "Split", HAND_OVER: "Hand over" },
    state: { PLANNED: "Preview", APPLIED: "Applied", UNDONE: "Undone" },
  },
  zh: {
    title: "资产归属",
    tree: "人员与团队",
    queue: "待认领",
    rules: "规则",
    reorganisations: "组织调整",
    asset: "资产",
    owner: "负责人",
    role: "角色",
    how: "来源",
    actions: "操作",
    datasets: "数据集",
    source: "数据源",
    anySource: "不限",
    database: "数据库",
    pattern: "名称模式",
    top: "顶层",
    origin: { MANUAL: "人工指定", RULE: "来自规则", COLLECTED: "来自采集" },
    kind: { MOVE: "移动", MERGE: "合并", SPLIT: "拆分", HAND_OVER: "交接" },
    state: { PLANNED: "预览", APPLIED: "已生效", UNDONE: "已撤销" },
  },
});

/** What a reorganisation does, in one line. */
export function headline({ kind, subjects, targets }: ReorganisationBriefFragment, w: typeof wording.en): string {
  return `${w.kind[kind]} ${subjects.join(", ")} → ${targets.join(", ") || w.top}`;
}
