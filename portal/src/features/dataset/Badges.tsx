import { Button, Group, Image, Stack, Text, TextInput } from "@mantine/core";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";

import { DatasetCreateBadgeDocument, type DatasetFactsFragment, DatasetRevokeBadgeDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { Copyable } from "@/ui/Copyable";
import { Dialog, FormDialog } from "@/ui/Dialog";
import { Panel } from "@/ui/Page";

import { EditButton, RemovableChip, useEditing } from "./editing";

const messages = defineMessages({
  en: {
    title: "Status badges",
    add: "Make a badge",
    none: "None. A badge shows its status in a dashboard or a wiki.",
    name: "Where it will be shown",
    label: "Label",
    labelHint: "The text beside the status. By default, the dataset's name.",
    create: "Create",
    made: "Copy the badge's address now",
    once: "Anyone with this address sees the image, without signing in. It cannot be shown again.",
    image: "The badge",
    done: "Done",
    revoke: "Revoke",
    revoking: (name: string) => `Revoke the badge for ${name}?`,
    consequence: "Its address stops working at once, and for good.",
  },
  zh: {
    title: "状态徽章",
    add: "创建徽章",
    none: "暂无。徽章可在仪表板或 Wiki 中显示它的状态。",
    name: "显示位置",
    label: "文字",
    labelHint: "显示在状态旁边，默认为数据集名称。",
    create: "创建",
    made: "请立即复制徽章地址",
    once: "任何人凭此地址即可查看该图片，无需登录。地址之后无法再次查看。",
    image: "徽章",
    done: "完成",
    revoke: "吊销",
    revoking: (name) => `吊销 ${name} 的徽章？`,
    consequence: "其地址将立即永久失效。",
  },
});

export function BadgesPanel({ facts: { id, badges } }: { facts: DatasetFactsFragment }): ReactNode {
  const m = useMessages(messages);
  const editing = useEditing("EDIT", id);
  const revoke = useChange(DatasetRevokeBadgeDocument);
  const [chosen, setChosen] = useState({ name: "", opened: false });
  const close = (): void => setChosen({ ...chosen, opened: false });
  if (!editing.allowed && badges.length === 0) return null;
  return (
    <Panel title={m.title} actions={<EditButton icon={Plus} label={m.add} editing={editing} />}>
      <Group gap={6}>
        {badges.map(({ name }) => (
          <RemovableChip
            key={name}
            name={name}
            color="gray"
            onRemove={editing.allowed ? () => setChosen({ name, opened: true }) : undefined}
          />
        ))}
        {badges.length === 0 && <Text c="dimmed">{m.none}</Text>}
      </Group>
      {editing.opened && <BadgeDialog dataset={id} onClose={editing.close} />}
      <Confirm
        opened={chosen.opened}
        onClose={close}
        title={m.revoking(chosen.name)}
        consequence={m.consequence}
        action={m.revoke}
        onConfirm={() => revoke.mutate({ input: { dataset: id, name: chosen.name } }, { onSuccess: close })}
        change={revoke}
      />
    </Panel>
  );
}

function BadgeDialog({ dataset, onClose }: { dataset: string; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const create = useChange(DatasetCreateBadgeDocument);
  const [name, setName] = useState("");
  const [label, setLabel] = useState("");
  if (create.data) {
    const { path } = create.data.createBadge;
    return (
      <Dialog title={m.made} onClose={onClose}>
        <Stack>
          <Image src={path} alt={m.image} w="fit-content" h={20} />
          <Text>{m.once}</Text>
          <Copyable text={location.origin + path} />
          <Button ml="auto" onClick={onClose}>
            {m.done}
          </Button>
        </Stack>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={m.add}
      action={m.create}
      change={create}
      onSubmit={() => create.mutate({ input: { dataset, name: name.trim(), label: label.trim() } })}
      onClose={onClose}
    >
      <TextInput
        label={m.name}
        required
        withAsterisk={false}
        data-autofocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <TextInput
        label={m.label}
        description={m.labelHint}
        value={label}
        onChange={(event) => setLabel(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
