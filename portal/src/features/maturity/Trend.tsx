import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Panel } from "@/ui/Page";

import { useScore } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: { trend: "Score by day", starts: "The trend starts today, and gains a point each day." },
  zh: { trend: "每日得分", starts: "趋势从今天开始记录，每天增加一个点。" },
});

const plot = { left: 34, right: 490, top: 10, bottom: 90 };
const shortestSpan = 13 * 86_400_000;

/** The last of the days is today. */
export function Trend({ days }: { days: { day: string; level: number; score: number }[] }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const score = useScore();
  const times = days.map(({ day }) => Date.parse(day));
  const last = Math.max(...times);
  const first = Math.min(...times, last - shortestSpan);
  const y = (value: number): number => plot.bottom - ((plot.bottom - plot.top) * value) / 100;
  const points = days.map((each) => ({
    x: plot.left + ((plot.right - plot.left) * (Date.parse(each.day) - first)) / (last - first),
    y: y(each.score),
    title: `${format.day(each.day)}: ${score(each.score)}, ${w.levelNumber(each.level)}`,
  }));
  const ends = new Set([points[0]?.title, points.at(-1)?.title]);
  return (
    <Panel title={m.trend}>
      <svg viewBox="0 0 500 100" role="img" aria-label={[...ends].join(" – ")} fontSize={11}>
        {[0, 50, 100].map((value) => (
          <g key={value}>
            <line x1={plot.left} x2={plot.right} y1={y(value)} y2={y(value)} stroke="var(--line)" />
            <text x={plot.left - 8} y={y(value) + 4} textAnchor="end" fill="var(--mantine-color-dimmed)">
              {value}
            </text>
          </g>
        ))}
        <polyline
          points={points.map((point) => `${point.x},${point.y}`).join(" ")}
          fill="none"
          stroke="var(--mantine-color-anchor)"
          strokeWidth={2}
        />
        {points.map((point) => (
          <circle
            key={point.x}
            cx={point.x}
            cy={point.y}
            r={points.length > 60 ? 1.5 : 3.5}
            fill="var(--mantine-color-anchor)"
          >
            <title>{point.title}</title>
          </circle>
        ))}
      </svg>
      <Group justify="space-between" c="dimmed" fz="xs">
        {[first, last].map((time) => (
          <span key={time}>{format.day(new Date(time).toISOString())}</span>
        ))}
      </Group>
      {days.length === 1 && (
        <Text size="xs" c="dimmed">
          {m.starts}
        </Text>
      )}
    </Panel>
  );
}
