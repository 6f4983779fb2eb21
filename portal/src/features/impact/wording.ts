import { defineMessages } from "@/i18n/messages";

/** What the page and the exported file both say. */
export const wording = defineMessages({
  en: {
    effects: { ROWS: "Rows may change", UNKNOWN: "Cannot be ruled out", VALUES: "Values change" },
    gaps: {
      UNREAD_STATEMENT: {
        title: "A statement could not be read",
        advice:
          "It names an affected dataset, and may feed others that are not listed. Read its SQL, or ask its owner.",
      },
      PENDING_STATEMENT: {
        title: "A statement waits to be read again",
        advice: "A schema that it uses has just changed. Look again in a moment.",
      },
      INCOMPLETE_COLUMNS: {
        title: "Not all columns of a step are known",
        advice: "It may use a changed column without showing it. Collect the missing schema, or report column lineage.",
      },
    },
    moreGaps: "Only the first 100 gaps are listed. There may be more.",
    noOwner: "No owner",
  },
  zh: {
    effects: { ROWS: "行可能变化", UNKNOWN: "无法排除影响", VALUES: "字段值变化" },
    gaps: {
      UNREAD_STATEMENT: {
        title: "有语句无法解析",
        advice: "它引用了受影响的数据集，可能还会写入未列出的数据集。请查看其 SQL，或询问其负责人。",
      },
      PENDING_STATEMENT: { title: "有语句正在等待重新解析", advice: "它用到的表结构刚刚发生变化，请稍后再看。" },
      INCOMPLETE_COLUMNS: {
        title: "某一步的字段血缘不完整",
        advice: "它可能用到了变更的字段而未显示。请采集缺失的表结构，或上报字段血缘。",
      },
    },
    moreGaps: "仅列出前 100 个未知项，可能还有更多。",
    noOwner: "无负责人",
  },
});

export type Wording = typeof wording.en;

/** A code that a later server adds is told in the server's words. */
export function explainGap(gap: { code: string; message: string }, w: Wording): { title: string; advice: string } {
  const known: Record<string, { title: string; advice: string }> = w.gaps;
  return known[gap.code] ?? { title: gap.code, advice: gap.message };
}
