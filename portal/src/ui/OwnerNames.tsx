import { Text } from "@mantine/core";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({ en: { none: "No owner" }, zh: { none: "无负责人" } });

interface Ownership {
  owner: { id: string; displayName: string };
}

/** Each owner once, however many roles they have. */
export function distinctOwners<T extends Ownership>(ownerships: T[]): T["owner"][] {
  return [...new Map(ownerships.map(({ owner }) => [owner.id, owner])).values()];
}

export function OwnerNames({ owners }: { owners: Ownership[] }): ReactNode {
  const m = useMessages(messages);
  const names = distinctOwners(owners)
    .map(({ displayName }) => displayName)
    .join(", ");
  return (
    <Text c={names ? undefined : "dimmed"} lineClamp={3} title={names}>
      {names || m.none}
    </Text>
  );
}
