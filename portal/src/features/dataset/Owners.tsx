import { Autocomplete, Group, NativeSelect, Radio, Text, TextInput } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";

import {
  DatasetAssignOwnerDocument,
  DatasetCreateOwnerDocument,
  type DatasetFactsFragment,
  DatasetOwnerChoicesDocument,
  DatasetUnassignOwnerDocument,
  type OwnerKind,
  type OwnerRole,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Failure } from "@/ui/Failure";
import { OwnerCard } from "@/ui/OwnerCard";
import { Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";

import { EditButton, Editor, RemoveButton, useEditing } from "./editing";

const messages = defineMessages({
  en: {
    title: "Owners",
    add: "Add an owner",
    none: "Nobody answers for this dataset yet.",
    owner: "Owner",
    search: "Find by name, or type a new one",
    role: "Role",
    isNew: "Create a new owner as",
    email: "Email (optional)",
    create: "Create and add",
  },
  zh: {
    title: "负责人",
    add: "添加负责人",
    none: "该数据集还没有负责人。",
    owner: "负责人",
    search: "按名称查找，或输入新名称",
    role: "角色",
    isNew: "没有同名的负责人，可新建为",
    email: "邮箱（选填）",
    create: "新建并添加",
  },
});

export function OwnersPanel({ facts: { id, owners } }: { facts: DatasetFactsFragment }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const editing = useEditing("GOVERN");
  const unassign = useChange(DatasetUnassignOwnerDocument);
  return (
    <Panel title={m.title} actions={<EditButton icon={Plus} label={m.add} editing={editing} />}>
      {owners.map(({ owner, role }) => (
        <OwnerCard key={owner.id + role} owner={owner} role={role} to={paths.search("", { owners: owner.name })}>
          {editing.allowed && (
            <RemoveButton
              name={`${owner.displayName} (${t.ownerRole[role]})`}
              onRemove={() => unassign.mutate({ input: { targets: [id], owner: owner.id, role } })}
            />
          )}
        </OwnerCard>
      ))}
      {owners.length === 0 && <Text c="dimmed">{m.none}</Text>}
      <Failure error={unassign.error} />
      {editing.opened && <OwnerEditor dataset={id} onClose={editing.close} />}
    </Panel>
  );
}

function OwnerEditor({ dataset, onClose }: { dataset: string; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const create = useChange(DatasetCreateOwnerDocument);
  const assign = useChange(DatasetAssignOwnerDocument);
  const [text, setText] = useState("");
  const [role, setRole] = useState<OwnerRole>("TECHNICAL");
  const [kind, setKind] = useState<OwnerKind | null>(null); // No default, so that half a name and Enter create nobody.
  const [email, setEmail] = useState("");

  const name = text.trim();
  const choices = useData(
    DatasetOwnerChoicesDocument,
    { text: name, named: name !== "" },
    { placeholderData: keepPreviousData, staleTime: 0 },
  );
  const found = new Map(choices.data?.owners.nodes.map((owner) => [owner.name, owner]));
  const namesakes = [...found.values()].filter(({ displayName }) => displayName.toLowerCase() === name.toLowerCase());
  const known = choices.data?.owner ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  const isNew = name !== "" && choices.data !== undefined && !known;

  const give = (owner: string): Promise<unknown> => assign.mutateAsync({ input: { targets: [dataset], owner, role } });
  let save = null;
  if (known) save = () => give(known.id);
  else if (isNew && kind) {
    const input = { name, kind, email: email.trim() || undefined };
    save = async () => give((await create.mutateAsync({ input })).upsertOwner.owner.id);
  }

  return (
    <Editor
      label={m.add}
      save={choices.isPlaceholderData ? null : save}
      saveLabel={isNew ? m.create : undefined}
      onClose={onClose}
    >
      <Autocomplete
        label={m.owner}
        placeholder={m.search}
        autoFocus
        data={[...found.keys()]}
        filter={({ options }) => options}
        renderOption={({ option: { value } }) => (
          <div>
            <Text lineClamp={1}>{found.get(value)?.displayName}</Text>
            <Text size="xs" c="dimmed" lineClamp={1}>
              {found.get(value)?.displayName !== value && value}
            </Text>
          </div>
        )}
        value={text}
        onChange={setText}
      />
      <Failure error={choices.error} onRetry={choices.refetch} />
      {isNew && (
        <>
          <Radio.Group label={m.isNew} value={kind} onChange={setKind}>
            <Group mt={4}>
              <Radio value="PERSON" label={t.ownerKind.PERSON} />
              <Radio value="TEAM" label={t.ownerKind.TEAM} />
            </Group>
          </Radio.Group>
          <TextInput label={m.email} value={email} onChange={(event) => setEmail(event.currentTarget.value)} />
        </>
      )}
      <NativeSelect
        label={m.role}
        data={Object.entries(t.ownerRole).map(([value, label]) => ({ value, label }))}
        value={role}
        onChange={(event) => setRole(event.currentTarget.value as OwnerRole)}
      />
    </Editor>
  );
}
