import { Badge, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import {
  type ChangeEventKind,
  type ChangesDeliveryFragment,
  ChangesOwnerDocument,
  type ChangesWebhookFragment,
} from "@/api/generated";
import { useData } from "@/api/hooks";
import { useMessages } from "@/i18n/messages";
import { OwnerSelect } from "@/ui/OwnerSelect";

import { wording } from "./wording";

export const webhookPath = (id: string): string => `/webhooks/${encodeURIComponent(id)}`;

const kindColors: Partial<Record<ChangeEventKind, string>> = {
  SCHEMA_CHANGED: "orange",
  DATASET_DEPRECATED: "orange",
  DATASET_RENAMED: "orange",
  DATASET_REMOVED: "red",
  DATASET_ADDED: "green",
  TASK_ADDED: "green",
};

export function KindBadge({ kind }: { kind: ChangeEventKind }): ReactNode {
  return <Badge color={kindColors[kind] ?? "gray"}>{useMessages(wording).kind[kind]}</Badge>;
}

const stateColors = { ACTIVE: "green", RETRYING: "red", PAUSED: "gray" };

export function StateBadges({ webhook: { state, allowed } }: { webhook: ChangesWebhookFragment }): ReactNode {
  const w = useMessages(wording);
  return (
    <Group gap={4}>
      <Badge color={stateColors[state]}>{w.states[state]}</Badge>
      {!allowed && <Badge color="red">{w.notAllowed}</Badge>}
    </Group>
  );
}

export function Outcome({ delivery: { accepted, status, error } }: { delivery: ChangesDeliveryFragment }): ReactNode {
  const w = useMessages(wording);
  return (
    <Stack gap={2} align="flex-start">
      <Badge color={accepted ? "green" : "red"}>
        {accepted ? w.accepted : w.failed} {status}
      </Badge>
      {error && (
        <Text size="xs" c="dimmed">
          {error}
        </Text>
      )}
    </Stack>
  );
}

interface WatcherSelectProps {
  /** An owner's id. */
  value: string | null;
  description?: string;
  onChange: (id: string | null) => void;
}

export function WatcherSelect({ value, description, onChange }: WatcherSelectProps): ReactNode {
  const owner = useData(ChangesOwnerDocument, { id: value ?? "" }, { enabled: value !== null }).data?.owner;
  return (
    <OwnerSelect
      optional
      label={useMessages(wording).upstreamOf}
      description={description}
      value={owner ?? null}
      onChange={(chosen) => onChange(chosen?.id ?? null)}
    />
  );
}
