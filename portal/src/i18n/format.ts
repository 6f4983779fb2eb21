import { languages } from "./language";
import { type Translated, useMessages } from "./messages";

/** Values as a reader of one language expects them. A time is an RFC 3339 text, as the API gives it. */
export interface Format {
  number: (value: number) => string;
  /** A rounded count, such as 1.2M. */
  compact: (value: number) => string;
  percent: (share: number) => string;
  bytes: (count: number) => string;
  /** In the browser's time zone. */
  time: (time: string) => string;
  /** In UTC, in which usage is counted. */
  day: (time: string) => string;
  ago: (time: string) => string;
  duration: (from: string, to: string) => string;
}

const byteUnits = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

const second = { unit: "second", length: 1000 } as const;
const timeUnits = [
  { unit: "year", length: 365 * 86_400_000 },
  { unit: "month", length: 30 * 86_400_000 },
  { unit: "day", length: 86_400_000 },
  { unit: "hour", length: 3_600_000 },
  { unit: "minute", length: 60_000 },
] as const;

function inLargestUnit(milliseconds: number): { amount: number; unit: Intl.RelativeTimeFormatUnit } {
  const { unit, length } = timeUnits.find((candidate) => Math.abs(milliseconds) >= candidate.length) ?? second;
  return { amount: milliseconds / length, unit };
}

function formatFor(locale: string): Format {
  const number = new Intl.NumberFormat(locale, { maximumFractionDigits: 1 });
  const compact = new Intl.NumberFormat(locale, { notation: "compact" });
  // Rounded down, so that 100% is never said of less.
  const percent = new Intl.NumberFormat(locale, { style: "percent", roundingMode: "floor" });
  const time = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
  const day = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeZone: "UTC" });
  // In numbers, as "yesterday" and "last year" speak of the calendar, and are often wrong of a length of time.
  const relative = new Intl.RelativeTimeFormat(locale);
  return {
    number: (value) => number.format(value),
    compact: (value) => compact.format(value),
    percent: (share) => percent.format(share),
    bytes: (count) => {
      const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), byteUnits.length - 1);
      return `${number.format(count / 1024 ** power)} ${byteUnits[power] ?? ""}`;
    },
    time: (at) => time.format(new Date(at)),
    day: (at) => day.format(new Date(at)),
    ago: (at) => {
      const { amount, unit } = inLargestUnit(Date.parse(at) - Date.now());
      return relative.format(Math.trunc(amount), unit);
    },
    duration: (from, to) => {
      const { amount, unit } = inLargestUnit(Date.parse(to) - Date.parse(from));
      return amount.toLocaleString(locale, { style: "unit", unit, maximumFractionDigits: 1 });
    },
  };
}

export const formats: Translated<Format> = { en: formatFor(languages.en.tag), zh: formatFor(languages.zh.tag) };

export function useFormat(): Format {
  return useMessages(formats);
}
