import { Badge } from "@mantine/core";
import type { ReactNode } from "react";

import type { ReorganisationState } from "@/api/generated";
import { useMessages } from "@/i18n/messages";

import { wording } from "./wording";

const colors = { PLANNED: "yellow", APPLIED: "green", UNDONE: "gray" };

export function StateBadge({ state }: { state: ReorganisationState }): ReactNode {
  return <Badge color={colors[state]}>{useMessages(wording).state[state]}</Badge>;
}
