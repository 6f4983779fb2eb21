import { Checkbox, MultiSelect, NativeSelect, SimpleGrid, Switch, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { keepPreviousData } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import {
  AccessCreateUserDocument,
  AccessOwnerChoicesDocument,
  AccessUpdateUserDocument,
  type AccessUserFragment,
  type Role,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { Failure } from "@/ui/Failure";

import { wording } from "./wording";

const messages = defineMessages({
  en: {
    add: "Add a user",
    edit: (name: string) => `Edit ${name}`,
    nameHint: "It cannot be changed. People who use single sign-on are added when they first sign in.",
    displayName: "Display name",
    kind: "Kind",
    kinds: { PERSON: "Person", SERVICE: "Service" },
    roles: {
      VIEWER: "Reads the catalog",
      EDITOR: "Describes and tags",
      INGESTER: "Reports metadata",
      STEWARD: "Edits, and decides on owners and labels",
      AUDITOR: "Sees users, tokens and schedules",
      ADMIN: "Does everything",
    },
    owners: "Acts for",
    ownersHint: "The user can look after what was assigned to these owners, or to the teams above them.",
    disabled: "Disabled",
    disabledHint: "The user cannot sign in, and its tokens are refused.",
    save: "Save",
  },
  zh: {
    add: "添加用户",
    edit: (name) => `编辑 ${name}`,
    nameHint: "创建后不可更改。使用单点登录的人员会在首次登录时自动添加。",
    displayName: "显示名称",
    kind: "类型",
    kinds: { PERSON: "个人", SERVICE: "服务" },
    roles: {
      VIEWER: "查看数据目录",
      EDITOR: "编辑描述和标签",
      INGESTER: "上报元数据",
      STEWARD: "编辑，并决定负责人和分类",
      AUDITOR: "查看用户、令牌和采集计划",
      ADMIN: "拥有全部权限",
    },
    owners: "代表的负责人",
    ownersHint: "该用户可以维护指派给这些负责人或其上级团队的内容。",
    disabled: "停用",
    disabledHint: "该用户无法登录，其令牌也会被拒绝。",
    save: "保存",
  },
});

type Owner = AccessUserFragment["owners"][number];

/** Adds a user, or edits the one that it is given. */
export function UserDialog({ user, onClose }: { user?: AccessUserFragment; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const create = useChange(AccessCreateUserDocument);
  const update = useChange(AccessUpdateUserDocument);
  const form = useForm({
    initialValues: {
      name: "",
      kind: user?.kind ?? "PERSON",
      displayName: user && user.displayName !== user.name ? user.displayName : "",
      roles: user?.roles ?? (["VIEWER"] satisfies Role[]),
      owners: user?.owners ?? [],
      disabled: user?.disabled ?? false,
    },
  });
  const save = (): void => {
    const { name, kind, displayName, roles, owners, disabled } = form.getValues();
    const fields = { displayName: displayName.trim(), roles, owners: owners.map(({ id }) => id) };
    if (!user) {
      create.mutate({ input: { ...fields, name: name.trim(), kind } }, { onSuccess: onClose });
      return;
    }
    // Only what was touched, so that a stale page does not undo what another admin has changed since.
    const touched = Object.entries({ ...fields, disabled }).filter(([field]) => form.isDirty(field));
    update.mutate({ input: { ...Object.fromEntries(touched), user: user.id } }, { onSuccess: onClose });
  };

  return (
    <FormDialog
      title={user ? m.edit(user.name) : m.add}
      action={m.save}
      change={user ? update : create}
      onSubmit={save}
      onClose={onClose}
    >
      {!user && (
        <>
          <TextInput
            label={w.name}
            description={m.nameHint}
            required
            withAsterisk={false}
            data-autofocus
            {...form.getInputProps("name")}
          />
          <NativeSelect
            label={m.kind}
            data={Object.entries(m.kinds).map(([value, label]) => ({ value, label }))}
            {...form.getInputProps("kind")}
          />
        </>
      )}
      <TextInput label={m.displayName} {...form.getInputProps("displayName")} />
      <Checkbox.Group label={w.rolesTitle} {...form.getInputProps("roles")}>
        <SimpleGrid cols={2} spacing="xs" mt="xs">
          {(Object.keys(w.roles) as Role[]).map((role) => (
            <Checkbox key={role} value={role} label={w.roles[role]} description={m.roles[role]} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <OwnersField chosen={form.values.owners} onChange={(owners) => form.setFieldValue("owners", owners)} />
      {user && (
        <Switch
          label={m.disabled}
          description={m.disabledHint}
          {...form.getInputProps("disabled", { type: "checkbox" })}
        />
      )}
    </FormDialog>
  );
}

function OwnersField({ chosen, onChange }: { chosen: Owner[]; onChange: (owners: Owner[]) => void }): ReactNode {
  const m = useMessages(messages);
  const [matching, setMatching] = useState("");
  const found = useData(AccessOwnerChoicesDocument, { matching }, { placeholderData: keepPreviousData });
  const known = new Map([...chosen, ...(found.data?.owners.nodes ?? [])].map((owner) => [owner.id, owner]));
  return (
    <>
      <MultiSelect
        label={m.owners}
        description={m.ownersHint}
        searchable
        hidePickedOptions
        searchValue={matching}
        onSearchChange={setMatching}
        filter={({ options }) => options}
        data={[...known.values()].map(({ id, displayName }) => ({ value: id, label: displayName }))}
        value={chosen.map(({ id }) => id)}
        onChange={(ids) => onChange(ids.flatMap((id) => known.get(id) ?? []))}
      />
      <Failure error={found.error} onRetry={found.refetch} />
    </>
  );
}
