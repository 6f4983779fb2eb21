import { Badge, Tabs, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { CleanUpItemState, CleanUpState } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { useMessages } from "@/i18n/messages";
import { LinkTab } from "@/ui/LinkTab";
import { Page } from "@/ui/Page";

import { wording } from "./wording";

export const candidatesPath = "/clean-up";
export const plansPath = "/clean-up/plans";
export const planPath = (id: string): string => `${plansPath}/${encodeURIComponent(id)}`;

/** The frame of the two lists. */
export function ListPage({ tab, children }: { tab: "candidates" | "plans"; children: ReactNode }): ReactNode {
  const w = useMessages(wording);
  return (
    <Page title={w.title} description={w.description}>
      <Tabs value={tab}>
        <Tabs.List>
          <LinkTab value="candidates" to={candidatesPath}>
            {w.candidates}
          </LinkTab>
          <LinkTab value="plans" to={plansPath}>
            {w.plans}
          </LinkTab>
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          {children}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

type State = CleanUpState | CleanUpItemState;

const colors: Partial<Record<State, string>> = {
  PROPOSED: "yellow",
  QUARANTINED: "orange",
  HELD: "red",
  STOPPED: "red",
  MISSING: "red",
  RESTORED: "green",
  PURGED: "gray",
  CANCELLED: "gray",
  IN_PLACE: "gray",
};

export function StateBadge({ state }: { state: State }): ReactNode {
  return <Badge color={colors[state] ?? "blue"}>{useMessages(wording).states[state]}</Badge>;
}

export function Size({ bytes }: { bytes: number | null }): ReactNode {
  const w = useMessages(wording);
  const format = useFormat();
  return <Text c={bytes === null ? "dimmed" : undefined}>{bytes === null ? w.unknown : format.bytes(bytes)}</Text>;
}
