import { Text, Textarea } from "@mantine/core";
import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";

import { DatasetDescribeDocument, type DatasetFactsFragment } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Panel } from "@/ui/Page";

import classes from "./Dataset.module.css";
import { EditButton, Editor, useEditing } from "./editing";

const messages = defineMessages({
  en: {
    title: "Description",
    edit: "Edit the description",
    none: "Nobody has described this dataset. If you know what it holds, say so here.",
    hint: "Left empty, it goes back to what the source says.",
  },
  zh: {
    title: "描述",
    edit: "编辑描述",
    none: "还没有人描述这个数据集。欢迎补充。",
    hint: "留空则恢复为数据源中的描述。",
  },
});

export function DescriptionPanel({ facts: { id, description } }: { facts: DatasetFactsFragment }): ReactNode {
  const m = useMessages(messages);
  const editing = useEditing("EDIT", id);
  return (
    <Panel title={m.title} actions={<EditButton icon={Pencil} label={m.edit} editing={editing} />}>
      {editing.opened ? (
        <DescriptionEditor dataset={id} description={description} onClose={editing.close} />
      ) : (
        <Text className={classes.prose} c={description ? undefined : "dimmed"}>
          {description ?? m.none}
        </Text>
      )}
    </Panel>
  );
}

interface DescriptionEditorProps {
  dataset: string;
  column?: string;
  description: string | null;
  onClose: () => void;
}

export function DescriptionEditor({ dataset, column, description, onClose }: DescriptionEditorProps): ReactNode {
  const m = useMessages(messages);
  const describe = useChange(DatasetDescribeDocument);
  const [text, setText] = useState(description ?? "");
  // Saved unchanged, the source's description would become a person's, and stop following the source.
  const save =
    text === (description ?? "")
      ? null
      : () => describe.mutateAsync({ input: { dataset, column, description: text.trim() } });
  return (
    <Editor label={m.edit} save={save} onClose={onClose}>
      <Textarea
        aria-label={m.title}
        description={m.hint}
        inputWrapperOrder={["input", "description"]}
        autoFocus
        rows={column === undefined ? 5 : 2}
        resize="vertical"
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
    </Editor>
  );
}
