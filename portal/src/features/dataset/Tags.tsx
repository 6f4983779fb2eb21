import { Group, Text, TextInput } from "@mantine/core";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";

import { DatasetAddTagsDocument, type DatasetFactsFragment, DatasetRemoveTagsDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";
import { Panel } from "@/ui/Page";

import { EditButton, Editor, RemovableChip, useEditing } from "./editing";

const messages = defineMessages({
  en: { title: "Tags", add: "Add a tag", tag: "Tag", none: "None. Tags help others to find it." },
  zh: { title: "标签", add: "添加标签", tag: "标签", none: "暂无。添加标签可以方便他人查找。" },
});

export function TagsPanel({ facts: { id, tags } }: { facts: DatasetFactsFragment }): ReactNode {
  const m = useMessages(messages);
  const editing = useEditing("EDIT", id);
  const remove = useChange(DatasetRemoveTagsDocument);
  return (
    <Panel title={m.title} actions={<EditButton icon={Plus} label={m.add} editing={editing} />}>
      <Group gap={6}>
        {tags.map((tag) => (
          <RemovableChip
            key={tag}
            name={tag}
            color="river"
            onRemove={editing.allowed ? () => remove.mutate({ input: { dataset: id, tags: [tag] } }) : undefined}
          />
        ))}
        {tags.length === 0 && <Text c="dimmed">{m.none}</Text>}
      </Group>
      <Failure error={remove.error} />
      {editing.opened && <TagEditor dataset={id} onClose={editing.close} />}
    </Panel>
  );
}

function TagEditor({ dataset, onClose }: { dataset: string; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const add = useChange(DatasetAddTagsDocument);
  const [text, setText] = useState("");
  const tag = text.trim();
  return (
    <Editor
      label={m.add}
      save={tag ? () => add.mutateAsync({ input: { dataset, tags: [tag] } }) : null}
      onClose={onClose}
    >
      <TextInput label={m.tag} autoFocus value={text} onChange={(event) => setText(event.currentTarget.value)} />
    </Editor>
  );
}
