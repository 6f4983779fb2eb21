import { Anchor, Badge, Group, NativeSelect, Tabs, Text } from "@mantine/core";
import { Building2, User, Users } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import {
  type DatasetBriefFragment,
  type OwnerRole,
  type OwnershipOwnerFragment,
  OwnershipSourcesDocument,
  type TaskBriefFragment,
} from "@/api/generated";
import { useData } from "@/api/hooks";
import { useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { DatasetLink } from "@/ui/Dataset";
import { LinkTab } from "@/ui/LinkTab";
import { Page } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { TaskLink } from "@/ui/Task";

import { addresses } from "./addresses";
import { wording } from "./wording";

const tabs = ["tree", "queue", "rules", "reorganisations"] as const;

interface SectionProps {
  tab: (typeof tabs)[number];
  description: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** One of the feature's four lists. */
export function Section({ tab, description, actions, children }: SectionProps): ReactNode {
  const w = useMessages(wording);
  return (
    <Page title={w.title} description={description} actions={actions}>
      <Tabs value={tab}>
        <Tabs.List>
          {tabs.map((each) => (
            <LinkTab key={each} value={each} to={addresses[each]}>
              {w[each]}
            </LinkTab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          {children}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

export function BackTo({ tab }: { tab: SectionProps["tab"] }): ReactNode {
  return (
    <Anchor component={Link} to={addresses[tab]} size="sm">
      {useMessages(wording)[tab]}
    </Anchor>
  );
}

const icons = { PERSON: User, TEAM: Users, GROUP: Building2 };

export function OwnerLink({ owner }: { owner: OwnershipOwnerFragment }): ReactNode {
  const t = useMessages(terms);
  const Icon = icons[owner.kind];
  return (
    <Group gap={6} wrap="nowrap" miw={0}>
      <Icon
        size={16}
        role="img"
        aria-label={t.ownerKind[owner.kind]}
        color="var(--mantine-color-dimmed)"
        style={{ flex: "none" }}
      />
      <Anchor component={Link} to={paths.owner(owner.id)} fw={500} lineClamp={2} title={owner.name}>
        {owner.displayName}
      </Anchor>
      {owner.hasLeft && (
        <Badge color="gray" flex="none">
          {t.ownerGone[owner.kind]}
        </Badge>
      )}
    </Group>
  );
}

interface Asset {
  dataset: DatasetBriefFragment | null;
  task: TaskBriefFragment | null;
}

export function AssetLink({ asset: { dataset, task } }: { asset: Asset }): ReactNode {
  return (
    <>
      {dataset && <DatasetLink dataset={dataset} />}
      {task && <TaskLink task={task} />}
      <Text size="xs" c="dimmed" lineClamp={1}>
        {dataset?.source.name ?? task?.namespace}
      </Text>
    </>
  );
}

export function RoleSelect({ value, onChange }: { value: OwnerRole; onChange: (role: OwnerRole) => void }): ReactNode {
  const t = useMessages(terms);
  return (
    <NativeSelect
      label={useMessages(wording).role}
      data={Object.entries(t.ownerRole).map(([role, label]) => ({ value: role, label }))}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as OwnerRole)}
    />
  );
}

export function SourceSelect({ value, onChange }: { value: string; onChange: (source: string) => void }): ReactNode {
  const w = useMessages(wording);
  const sources = useData(OwnershipSourcesDocument, {});
  return (
    <NativeSelect
      label={w.source}
      error={sources.error?.message}
      data={[{ value: "", label: w.anySource }, ...(sources.data?.sources.map(({ name }) => name) ?? [])]}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
