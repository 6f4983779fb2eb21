import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";
import { FilterBox } from "@/ui/FilterBox";
import { useAddress } from "@/ui/useAddress";

const messages = defineMessages({
  en: { from: "First day (UTC)", to: "Last day (UTC)" },
  zh: { from: "开始日期（UTC）", to: "结束日期（UTC）" },
});

/** A year is no year until it is typed in full. */
function startOf(day: string | null, daysLater: number): string | null {
  const time = /^[2-8]\d{3}-\d\d-\d\d$/.test(day ?? "") ? Date.parse(day ?? "") : NaN;
  return Number.isNaN(time) ? null : new Date(time + daysLater * 86_400_000).toISOString();
}

/** The address names a period's first and last day. The API wants its end. */
export function usePeriod(): { from: string | null; to: string | null } {
  const [address] = useAddress();
  return { from: startOf(address.get("from"), 0), to: startOf(address.get("to"), 1) };
}

/** `usual` has the days to show while the address names none. */
export function PeriodFields({ usual }: { usual?: Record<"from" | "to", string | undefined> }): ReactNode {
  const m = useMessages(messages);
  const [address, setAddress] = useAddress();
  return (["from", "to"] as const).map((end) => (
    <FilterBox
      key={end}
      type="date"
      label={m[end]}
      leftSection={null}
      w={150}
      value={address.get(end) ?? usual?.[end] ?? ""}
      onChange={(day) => setAddress({ [end]: day }, { replace: true })}
    />
  ));
}
