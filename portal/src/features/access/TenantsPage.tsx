import { Button, Paper, Table, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";

import { AccessCreateTenantDocument, AccessReplaceAdminTokenDocument, AccessTenantsDocument } from "@/api/generated";
import { useChange, usePages } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { Loaded, More } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { SecretDialog } from "./SecretDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Tenants",
    description: "Each is a catalog of its own, with its own users. Nothing of one shows in another.",
    add: "Create a tenant",
    create: "Create",
    nameHint: "Lower-case letters, digits and hyphens. It cannot be changed or removed.",
    created: "Created",
    adminToken: "Admin token",
    setting: "A setting of the server",
    replace: "Replace",
    replaceOf: (name: string) => `Replace the admin token of ${name}`,
    consequence: "The present one stops working. The tenant's other tokens stay valid.",
  },
  zh: {
    title: "租户",
    description: "每个租户都是独立的数据目录，拥有自己的用户，彼此互不可见。",
    add: "创建租户",
    create: "创建",
    nameHint: "可用小写字母、数字和连字符。创建后不可更改或删除。",
    created: "创建时间",
    adminToken: "管理员令牌",
    setting: "由服务器配置决定",
    replace: "更换",
    replaceOf: (name) => `更换 ${name} 的管理员令牌`,
    consequence: "当前的管理员令牌将失效，该租户的其他令牌不受影响。",
  },
});

export default function TenantsPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const pages = usePages(AccessTenantsDocument, {}, (data) => data.tenants);
  const [creating, { open, close }] = useDisclosure();
  const [replacing, setReplacing] = useState<string>();
  const add = (
    <Button leftSection={<Plus size={16} />} onClick={open}>
      {m.add}
    </Button>
  );
  return (
    <Page title={m.title} description={m.description} actions={add}>
      <Paper>
        <Loaded query={pages}>
          {({ items }) => (
            <Rows columns={[[w.name], [m.created], [m.adminToken]]}>
              {items.map(({ name, createdAt }) => (
                <Table.Tr key={name}>
                  <Table.Td fw={500}>{name}</Table.Td>
                  <Table.Td>
                    <Ago time={createdAt} />
                  </Table.Td>
                  <Table.Td c="dimmed">
                    {name === "default" && m.setting}
                    {name !== "default" && name !== "demo" && (
                      <Button
                        variant="default"
                        size="compact-xs"
                        aria-label={m.replaceOf(name)}
                        onClick={() => setReplacing(name)}
                      >
                        {m.replace}
                      </Button>
                    )}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Rows>
          )}
        </Loaded>
        <More pages={pages} />
      </Paper>
      {creating && <CreateDialog onClose={close} />}
      {replacing && <ReplaceDialog name={replacing} onClose={() => setReplacing(undefined)} />}
    </Page>
  );
}

function CreateDialog({ onClose }: { onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const create = useChange(AccessCreateTenantDocument);
  const [name, setName] = useState("");
  if (create.data) return <SecretDialog secret={create.data.createTenant.adminToken} onClose={onClose} />;
  return (
    <FormDialog
      title={m.add}
      action={m.create}
      change={create}
      onSubmit={() => create.mutate({ name: name.trim() })}
      onClose={onClose}
    >
      <TextInput
        label={w.name}
        description={m.nameHint}
        required
        withAsterisk={false}
        data-autofocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

function ReplaceDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const replace = useChange(AccessReplaceAdminTokenDocument);
  if (replace.data) return <SecretDialog secret={replace.data.replaceAdminToken.adminToken} onClose={onClose} />;
  return (
    <FormDialog
      title={m.replaceOf(name)}
      action={m.replace}
      change={replace}
      onSubmit={() => replace.mutate({ name })}
      onClose={onClose}
    >
      <Text>{m.consequence}</Text>
    </FormDialog>
  );
}
