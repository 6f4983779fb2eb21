import { Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { useFormat } from "@/i18n/format";

import classes from "./DayBars.module.css";

export interface DayBarsProps {
  label: string;
  /** Each day's parts, from the top down. A day that is missing stays empty. */
  days: { day: string; title: string; parts: { amount: number; tone: string | null }[] }[];
  /** Names the top of the scale. */
  scale: (most: number) => string;
  /** Colours a part by its `data-tone`. */
  toneClass?: string;
}

const dayLength = 86_400_000;
const fewestDays = 14;

/** A bar for each day from the first to the last. */
export function DayBars({ label, days, scale, toneClass }: DayBarsProps): ReactNode {
  const format = useFormat();
  const byTime = new Map(days.map((day) => [Date.parse(day.day), day]));
  const last = Math.max(...byTime.keys());
  const first = Math.min(...byTime.keys(), last - (fewestDays - 1) * dayLength);
  const times = Array.from({ length: (last - first) / dayLength + 1 }, (_, index) => first + index * dayLength);
  const most = Math.max(...days.map(({ parts }) => parts.reduce((sum, { amount }) => sum + amount, 0)));
  const name = (time: number): string => format.day(new Date(time).toISOString());
  return (
    <Stack
      gap={4}
      role="img"
      aria-label={`${label}: ${days.map(({ day, title }) => `${format.day(day)} ${title}`).join("; ")}`}
    >
      <Text size="xs" c="dimmed">
        {scale(most)}
      </Text>
      <div className={classes.days}>
        {times.map((time) => (
          <div key={time} className={classes.day} title={`${name(time)} ${byTime.get(time)?.title ?? ""}`}>
            {byTime.get(time)?.parts.map(({ amount, tone }) => (
              <div
                key={tone}
                className={toneClass}
                data-tone={tone}
                style={{ height: `${(100 * amount) / (most || 1)}%` }}
              />
            ))}
          </div>
        ))}
      </div>
      <Group justify="space-between" c="dimmed" fz="xs">
        <span>{name(first)}</span>
        <span>{name(last)}</span>
      </Group>
    </Stack>
  );
}
