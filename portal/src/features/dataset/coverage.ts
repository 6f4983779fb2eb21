import { defineMessages } from "@/i18n/messages";

export type Coverage = "none" | "part" | "all";

/** A log always trails the clock a little, so the last hundredth is not held against it. */
export function coverageOf(share: number): Coverage {
  if (share === 0) return "none";
  return share < 0.99 ? "part" : "all";
}

export const coverageMessages = defineMessages({
  en: {
    unknown: "Unknown",
    unwatched: "No query log covers this time",
    watched: (share: string) => `Query logs cover ${share} of the time`,
  },
  zh: { unknown: "未知", unwatched: "这段时间没有查询日志", watched: (share) => `查询日志覆盖了 ${share} 的时间` },
});
