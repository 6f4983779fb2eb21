import { Anchor, Group, Stack, Text, ThemeIcon } from "@mantine/core";
import { User, Users } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { OwnerKind, OwnerRole } from "@/api/generated";
import { useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";

interface OwnerCardProps {
  owner: { kind: OwnerKind; displayName: string; email: string | null; hasLeft: boolean };
  role?: OwnerRole;
  /** Where the name leads. */
  to?: string;
  /** Stands in for a missing address. */
  noEmail?: string;
  /** At the end of the line. */
  children?: ReactNode;
}

export function OwnerCard({ owner, role, to, noEmail, children }: OwnerCardProps): ReactNode {
  const t = useMessages(terms);
  return (
    <Group gap="xs" wrap="nowrap">
      <ThemeIcon variant="light" radius="xl" size={30} role="img" aria-label={t.ownerKind[owner.kind]}>
        {owner.kind === "PERSON" ? <User size={15} /> : <Users size={15} />}
      </ThemeIcon>
      <Stack gap={0} flex={1} miw={0}>
        <Text fw={500} lineClamp={2}>
          {to ? (
            <Anchor component={Link} to={to} inherit>
              {owner.displayName}
            </Anchor>
          ) : (
            owner.displayName
          )}
          {owner.hasLeft && ` (${t.ownerGone[owner.kind]})`}
        </Text>
        <Text size="xs" c="dimmed">
          {role && t.ownerRole[role]}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={2}>
          {owner.email || noEmail}
        </Text>
      </Stack>
      {children}
    </Group>
  );
}
