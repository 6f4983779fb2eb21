import { Anchor, Badge, Group } from "@mantine/core";
import { Box, Eye, FileText, Layers, LayoutDashboard, type LucideIcon, Radio, Shield, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { DatasetBriefFragment, DatasetKind, SecurityLevel } from "@/api/generated";
import { useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";

import { paths } from "./paths";
import { useTerms } from "./useTerms";

const kindIcons: Record<DatasetKind, LucideIcon> = {
  TABLE: Table2,
  VIEW: Eye,
  MATERIALIZED_VIEW: Layers,
  STREAM: Radio,
  FILE: FileText,
  DASHBOARD: LayoutDashboard,
  OTHER: Box,
};

export const levelColors: Record<SecurityLevel, string> = {
  PUBLIC: "green",
  INTERNAL: "gray",
  CONFIDENTIAL: "yellow",
  RESTRICTED: "orange",
  SECRET: "red",
};

export function KindIcon({ kind, size = 16 }: { kind: DatasetKind; size?: number }): ReactNode {
  const Icon = kindIcons[kind];
  const label = useMessages(terms).datasetKind[kind];
  return (
    <Icon size={size} role="img" aria-label={label} color="var(--mantine-color-dimmed)" style={{ flex: "none" }} />
  );
}

export function DatasetLink({ dataset }: { dataset: Pick<DatasetBriefFragment, "id" | "name" | "kind"> }): ReactNode {
  return (
    <Group gap={6} wrap="nowrap" miw={0}>
      <KindIcon kind={dataset.kind} />
      <Anchor component={Link} to={paths.dataset(dataset.id)} fw={500} lineClamp={2} title={dataset.name}>
        {dataset.name}
      </Anchor>
    </Group>
  );
}

export function LevelBadge({ level }: { level: SecurityLevel | null }): ReactNode {
  const t = useTerms();
  return (
    level && (
      <Badge color={levelColors[level]} leftSection={<Shield size={11} />}>
        {t.securityLevel[level]}
      </Badge>
    )
  );
}

/** What somebody should know before they use a dataset. An ordinary one has nothing. */
export function DatasetBadges({ dataset }: { dataset: DatasetBriefFragment }): ReactNode {
  const t = useMessages(terms);
  const { presence, lifecycle, securityLevel } = dataset;
  return (
    <>
      {presence !== "PRESENT" && <Badge color={presence === "REMOVED" ? "red" : "gray"}>{t.presence[presence]}</Badge>}
      {lifecycle.stage !== "ACTIVE" && <Badge color="orange">{t.stage[lifecycle.stage]}</Badge>}
      <LevelBadge level={securityLevel} />
    </>
  );
}
