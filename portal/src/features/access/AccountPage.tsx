import { Badge, Button, Group, Paper, SimpleGrid, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";

import { ViewerDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

import { TokenDialog } from "./TokenDialog";
import { TokenList } from "./TokenList";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Your account",
    user: "User",
    tenant: "Tenant",
    until: "Signed in until",
    may: "You may",
    tokens: "Your tokens",
  },
  zh: { title: "我的账户", user: "用户", tenant: "租户", until: "登录有效期至", may: "当前权限", tokens: "我的令牌" },
});

export default function AccountPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const [creating, { open, close }] = useDisclosure();
  const create = (
    <Button size="xs" leftSection={<Plus size={14} />} onClick={open}>
      {w.newToken}
    </Button>
  );
  return (
    <Page title={m.title}>
      <Loaded query={useData(ViewerDocument, {})}>
        {({ viewer: { name, tenant, roles, permissions, expiresAt } }) => (
          <>
            <Paper p="md">
              <SimpleGrid component="dl" m={0} cols={{ base: 2, sm: 4 }}>
                <Fact label={m.user}>{name}</Fact>
                <Fact label={m.tenant}>{tenant}</Fact>
                <Fact label={w.rolesTitle}>{roles.map((role) => w.roles[role]).join(", ") || "–"}</Fact>
                <Fact label={m.until}>{expiresAt ? format.time(expiresAt) : "–"}</Fact>
                <Fact label={m.may} wide>
                  <Group gap={6}>
                    {permissions.map((permission) => (
                      <Badge key={permission} color="gray">
                        {w.permissions[permission]}
                      </Badge>
                    ))}
                  </Group>
                </Fact>
              </SimpleGrid>
            </Paper>
            {permissions.includes("MANAGE_TOKENS") && <TokenList own title={m.tokens} actions={create} />}
          </>
        )}
      </Loaded>
      {creating && <TokenDialog onClose={close} />}
    </Page>
  );
}

function Fact({ label, wide, children }: { label: string; wide?: boolean; children: ReactNode }): ReactNode {
  return (
    <div style={wide ? { gridColumn: "1 / -1" } : undefined}>
      <Text component="dt" size="xs" c="dimmed" fw={500} mb={2}>
        {label}
      </Text>
      <Text component="dd">{children}</Text>
    </div>
  );
}
