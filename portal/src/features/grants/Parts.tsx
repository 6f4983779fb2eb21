import { Badge, Group, NativeSelect, NumberInput, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";

import type { AccessApprover, AccessState } from "@/api/generated";
import { languages, useLanguage } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";

import { wording } from "./wording";

const messages = defineMessages({
  en: { unit: "Unit", units: { day: "days", hour: "hours", minute: "minutes", second: "seconds" } },
  zh: { unit: "单位", units: { day: "天", hour: "小时", minute: "分钟", second: "秒" } },
});

export const requestPath = (id: string): string => `/access/requests/${encodeURIComponent(id)}`;

const stateColors: Partial<Record<AccessState, string>> = {
  PENDING: "blue",
  APPROVED: "yellow",
  GRANTED: "green",
  GRANT_FAILED: "red",
  SUSPENDING: "yellow",
  REVOKING: "yellow",
  REVOCATION_FAILED: "red",
};

export function StateBadge({ state }: { state: AccessState }): ReactNode {
  return <Badge color={stateColors[state] ?? "gray"}>{useMessages(wording).states[state]}</Badge>;
}

export function ColumnNames({ columns }: { columns: string[] | null }): ReactNode {
  const w = useMessages(wording);
  return (
    <Text size="xs" c="dimmed" lineClamp={3}>
      {columns?.join(", ") ?? w.wholeTable}
    </Text>
  );
}

export function useStepNames(): (steps: AccessApprover[]) => string {
  const w = useMessages(wording);
  return (steps) => steps.map((step) => w.approvers[step]).join(" → ");
}

const lengths = { day: 86_400, hour: 3600, minute: 60, second: 1 };
type Unit = keyof typeof lengths;
const units = Object.keys(lengths) as Unit[];
const unitOf = (seconds: number): Unit => units.find((unit) => seconds % lengths[unit] === 0) ?? "second";

/** Words a duration exactly, as it is what people approve. */
export function useDuration(): (seconds: number) => string {
  const { tag } = languages[useLanguage()];
  return (seconds) => {
    const unit = unitOf(seconds);
    return (seconds / lengths[unit]).toLocaleString(tag, { style: "unit", unit, unitDisplay: "long" });
  };
}

interface DurationInputProps {
  label: string;
  /** The seconds that it shows until something is typed. */
  usual: number;
  onChange: (seconds: number) => void;
}

export function DurationInput({ label, usual, onChange }: DurationInputProps): ReactNode {
  const m = useMessages(messages);
  const [typed, setTyped] = useState<[number | string, Unit]>();
  const [amount, unit] = typed ?? [usual / lengths[unitOf(usual)], unitOf(usual)];
  const set = (nextAmount: number | string, nextUnit: Unit): void => {
    if (nextAmount === amount && nextUnit === unit) return;
    setTyped([nextAmount, nextUnit]);
    onChange(Math.min(Number(nextAmount) * lengths[nextUnit], 2 ** 31 - 1));
  };
  return (
    <Group align="flex-end" gap="xs" grow>
      <NumberInput
        label={label}
        required
        withAsterisk={false}
        hideControls
        allowDecimal={false}
        allowNegative={false}
        value={amount}
        onChange={(value) => set(value, unit)}
      />
      <NativeSelect
        aria-label={m.unit}
        data={units.map((value) => ({ value, label: m.units[value] }))}
        value={unit}
        onChange={(event) => set(amount, event.currentTarget.value as Unit)}
      />
    </Group>
  );
}
