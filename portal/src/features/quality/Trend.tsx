import type { ReactNode } from "react";

import { languages } from "@/i18n/language";
import { useMessages } from "@/i18n/messages";

import classes from "./Trend.module.css";

// Rounded down, so that only a perfect score shows as one.
const percentFor = (locale: string): ((score: number | null) => string) => {
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  const percent = new Intl.NumberFormat(locale, { style: "percent", roundingMode: "floor", ...digits });
  return (score) => (score === null ? "–" : percent.format(score + 1e-9));
};

const percents = { en: percentFor(languages.en.tag), zh: percentFor(languages.zh.tag) };

export function useScore(): (score: number | null) => string {
  return useMessages(percents);
}

interface TrendProps {
  label: string;
  /** The name of each step. */
  steps: string[];
  scores: (number | null)[];
  height: number;
}

/** A bar for each step in which a rule ran, split into what passed and what did not. */
export function Trend({ label, steps, scores, height }: TrendProps): ReactNode {
  const percent = useScore();
  const ran = scores.filter((score) => score !== null);
  return (
    <div
      className={classes.steps}
      style={{ height }}
      role="img"
      aria-label={`${label}: ${ran.map(percent).join(", ")}`}
    >
      {scores.map((score, index) => (
        <div
          key={index}
          data-ran={score === null ? undefined : true}
          title={`${steps[index] ?? ""}: ${percent(score)}`}
        >
          {score !== null && <div style={{ height: `${100 * score}%` }} />}
        </div>
      ))}
    </div>
  );
}
