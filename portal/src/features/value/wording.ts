import type { DatasetUse, Doubt, Importance } from "@/api/generated";
import { counted, defineMessages } from "@/i18n/messages";

const importance: Record<Importance, string> = { LOW: "Low", MEDIUM: "Medium", HIGH: "High", CRITICAL: "Critical" };

const use: Record<DatasetUse, string> = {
  READ: "Read",
  FEEDS: "Feeds what is read",
  KEPT: "Kept on purpose",
  UNKNOWN: "Use unknown",
  UNUSED: "Unused",
};

const doubt: Record<Doubt, string> = {
  NOT_COVERED: "Query logs cover too little of the period. Collect the source's log.",
  TOO_NEW: "It appeared too recently for its use to be known.",
  UNKNOWN_TASK: "A task reads it, and no query log shows what it takes.",
  UNBOUNDED_READS: "Some reads name no oldest date, and may reach every partition.",
  NO_READS: "Nothing read it, so nothing shows how far a reader would reach.",
  NO_DATES: "No partition has a date.",
  CONFLICTING_BOUNDS: "One classification requires more days than another allows.",
};

export const wording = defineMessages({
  en: {
    importance,
    use,
    doubt,
    importanceLabel: "Importance",
    dataset: "Dataset",
    score: "Score",
    useLabel: "Use",
    size: "Size",
    cost: "Cost a month",
    unknown: "Unknown",
    save: "Save",
    edit: "Edit",
    actions: "Actions",
    settings: "Settings",
    filter: "Filter by name",
    days: (count: number) => counted(count, "day"),
    datasets: (count: number) => counted(count, "dataset"),
  },
  zh: {
    importance: { LOW: "低", MEDIUM: "中", HIGH: "高", CRITICAL: "关键" },
    use: { READ: "有人读取", FEEDS: "下游有人读取", KEPT: "有意保留", UNKNOWN: "使用情况未知", UNUSED: "无人使用" },
    doubt: {
      NOT_COVERED: "查询日志对该时段的覆盖不足，请采集该数据源的日志。",
      TOO_NEW: "出现时间太短，尚无法判断使用情况。",
      UNKNOWN_TASK: "有任务读取它，但没有查询日志显示其读取范围。",
      UNBOUNDED_READS: "部分读取没有日期下限，可能涉及所有分区。",
      NO_READS: "没有任何读取，无法得知读取会回溯多久。",
      NO_DATES: "没有带日期的分区。",
      CONFLICTING_BOUNDS: "一个分类要求的最短天数超过了另一个分类允许的最长天数。",
    },
    importanceLabel: "重要性",
    dataset: "数据集",
    score: "得分",
    useLabel: "使用情况",
    size: "大小",
    cost: "每月成本",
    unknown: "未知",
    save: "保存",
    edit: "编辑",
    actions: "操作",
    settings: "设置",
    filter: "按名称筛选",
    days: (count) => `${count.toLocaleString("zh")} 天`,
    datasets: (count) => `${count.toLocaleString("zh")} 个数据集`,
  },
});

/** For a select. */
export function choices(names: Record<string, string>): { value: string; label: string }[] {
  return Object.entries(names).map(([value, label]) => ({ value, label }));
}

/** A value of an address, if it is one of these. */
export function oneOf<Key extends string>(names: Record<Key, unknown>, value: string | null): Key | undefined {
  return value !== null && Object.hasOwn(names, value) ? (value as Key) : undefined;
}
