import { Anchor, Badge, Button, Group, Paper, Table, Text, TextInput } from "@mantine/core";
import { Plus, Search, UserSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";

import { type AccessUserFragment, AccessUsersDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useMay, useViewer } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Rows } from "@/ui/Rows";

import { TokenDialog } from "./TokenDialog";
import { UserDialog } from "./UserDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Users",
    description: "The people and services that can use this catalog, and what each may do.",
    add: "Add a user",
    find: "Find by name",
    none: "No user has such a name",
    kind: "Kind",
    kinds: { PERSON: "Person", SERVICE: "Service", builtIn: "Built in", provided: "Single sign-on" },
    fromProvider: (role: string) => `${role} (provider)`,
    noRole: "No role",
    disabled: "Disabled",
    owners: "Acts for",
    tokens: "Tokens",
    edit: "Edit",
  },
  zh: {
    title: "用户",
    description: "可以使用此目录的人员和服务，以及各自的权限。",
    add: "添加用户",
    find: "按名称查找",
    none: "没有匹配的用户",
    kind: "类型",
    kinds: { PERSON: "个人", SERVICE: "服务", builtIn: "内置", provided: "单点登录" },
    fromProvider: (role) => `${role}（身份提供方）`,
    noRole: "无角色",
    disabled: "已停用",
    owners: "代表的负责人",
    tokens: "令牌",
    edit: "编辑",
  },
});

type Opened = { dialog: "user"; user?: AccessUserFragment } | { dialog: "token"; user: AccessUserFragment };

export default function UsersPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [parameters, setParameters] = useSearchParams();
  const matching = parameters.get("q") ?? "";
  const pages = usePages(AccessUsersDocument, { matching }, (data) => data.users, { keepPrevious: true });
  const [opened, open] = useState<Opened>();
  const administers = useMay("ADMINISTER");
  const actions = (
    <>
      <TextInput
        aria-label={m.find}
        placeholder={m.find}
        leftSection={<Search size={14} />}
        defaultValue={matching}
        onChange={({ currentTarget: { value } }) => setParameters(value ? { q: value } : {}, { replace: true })}
      />
      {administers && (
        <Button leftSection={<Plus size={16} />} onClick={() => open({ dialog: "user" })}>
          {m.add}
        </Button>
      )}
    </>
  );

  return (
    <Page title={m.title} description={m.description} actions={actions}>
      <Paper>
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={UserSearch} title={m.none} />
            ) : (
              <Rows columns={[[w.name], [m.kind, 150], [w.rolesTitle], [m.owners], [w.actions, 230]]}>
                {items.map((user) => (
                  <UserRow key={user.id} user={user} onOpen={administers ? open : undefined} />
                ))}
              </Rows>
            )
          }
        </Loaded>
        <More pages={pages} />
      </Paper>
      {opened?.dialog === "user" && <UserDialog user={opened.user} onClose={() => open(undefined)} />}
      {opened?.dialog === "token" && <TokenDialog holder={opened.user} onClose={() => open(undefined)} />}
    </Page>
  );
}

function UserRow({ user, onOpen }: { user: AccessUserFragment; onOpen?: (opened: Opened) => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { id, name, displayName, kind, builtIn, subject, roles, providerRoles, owners, disabled } = user;
  const isViewer = useViewer()?.name === name;
  const roleless = roles.length + providerRoles.length === 0;
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={500} lineClamp={2}>
          {displayName}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={1}>
          {displayName !== name && name}
        </Text>
      </Table.Td>
      <Table.Td>
        {m.kinds[builtIn ? "builtIn" : subject ? "provided" : kind]}
        <Text size="xs" c="dimmed" lineClamp={1} title={subject ?? undefined}>
          {subject}
        </Text>
      </Table.Td>
      <Table.Td>
        <Group gap={6}>
          {disabled && <Badge color="red">{m.disabled}</Badge>}
          {roles.map((role) => (
            <Badge key={role}>{w.roles[role]}</Badge>
          ))}
          {providerRoles.map((role) => (
            <Badge key={role} color="gray">
              {m.fromProvider(w.roles[role])}
            </Badge>
          ))}
          {roleless && <Badge color="yellow">{m.noRole}</Badge>}
        </Group>
      </Table.Td>
      <Table.Td>
        <Text c="dimmed" lineClamp={2}>
          {owners.map((owner) => owner.displayName).join(", ") || "–"}
        </Text>
      </Table.Td>
      <Table.Td>
        <Group gap="xs" wrap="nowrap">
          <Anchor component={Link} to={`/tokens?user=${id}`} size="xs">
            {m.tokens}
          </Anchor>
          {onOpen && !disabled && !roleless && (
            <Button variant="default" size="compact-xs" onClick={() => onOpen({ dialog: "token", user })}>
              {w.newToken}
            </Button>
          )}
          {onOpen && !builtIn && !isViewer && (
            <Button variant="default" size="compact-xs" onClick={() => onOpen({ dialog: "user", user })}>
              {m.edit}
            </Button>
          )}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}
