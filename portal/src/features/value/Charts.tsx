import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";

import type { ValueBand } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { DayBars as Days, type DayBarsProps } from "@/ui/DayBars";
import { paths } from "@/ui/paths";

import classes from "./Charts.module.css";

/** A colour, by the band that has it. Null is grey. */
type Tone = ValueBand | null;

interface Part {
  share: number;
  tone: Tone;
}

/** It only repeats figures that stand beside it. */
export function Bar({ parts }: { parts: Part[] }): ReactNode {
  return (
    <div className={classes.bar} aria-hidden>
      {parts.map(({ share, tone }) => (
        <div key={tone} className={classes.tone} data-tone={tone} style={{ width: `${100 * (share || 0)}%` }} />
      ))}
    </div>
  );
}

export function Key({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <Group gap={6} wrap="nowrap">
      <span className={`${classes.tone} ${classes.swatch}`} data-tone={tone} />
      {children}
    </Group>
  );
}

export function DayBars(props: Omit<DayBarsProps, "toneClass">): ReactNode {
  return <Days {...props} toneClass={classes.tone} />;
}

export interface Point {
  id: string;
  name: string;
  score: number;
  bytes: number;
  band: Tone;
}

const plot = { left: 32, right: 570, top: 10, bottom: 210 };

/** Score upwards, against size on a logarithmic scale. What is large and worth little lies at the bottom right. */
export function Scatter({ label, points }: { label: string; points: Point[] }): ReactNode {
  const format = useFormat();
  const navigate = useNavigate();
  const powers = points.map(({ bytes }) => Math.log2(bytes) / 10);
  const [least, most] = [Math.floor(Math.min(...powers)), Math.floor(Math.max(...powers)) + 1];
  const x = (power: number): number => plot.left + ((plot.right - plot.left) * (power - least)) / (most - least);
  const y = (score: number): number => plot.bottom - ((plot.bottom - plot.top) * score) / 100;
  return (
    <svg viewBox="0 0 600 235" className={classes.scatter} role="img" aria-label={label}>
      {[0, 30, 60, 100].map((score) => (
        <g key={score}>
          <line x1={plot.left} x2={plot.right} y1={y(score)} y2={y(score)} />
          <text x={plot.left - 8} y={y(score) + 4} textAnchor="end">
            {score}
          </text>
        </g>
      ))}
      {Array.from({ length: most - least + 1 }, (_, index) => least + index).map((power) => (
        <g key={power}>
          <line x1={x(power)} x2={x(power)} y1={plot.top} y2={plot.bottom} />
          <text x={x(power)} y={plot.bottom + 20} textAnchor="middle">
            {format.bytes(1024 ** power)}
          </text>
        </g>
      ))}
      {points.map(({ id, name, score, bytes, band }) => (
        <circle
          key={id}
          className={classes.tone}
          data-tone={band}
          cx={x(Math.log2(bytes) / 10)}
          cy={y(score)}
          r={5}
          cursor="pointer"
          onClick={() => void navigate(paths.value(id))}
        >
          <title>{`${name} · ${score} · ${format.bytes(bytes)}`}</title>
        </circle>
      ))}
    </svg>
  );
}
