import { Group, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";

import { ClassificationNameLevelDocument, LevelNamesDocument, type LevelNamesQuery } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { LevelBadge } from "@/ui/Dataset";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";

import { Dialog, DialogButton } from "./Dialog";

const messages = defineMessages({
  en: {
    title: "Levels",
    order: "From the lowest to the highest. A dataset has the highest level among its labels.",
    rename: "Rename",
    save: "Save",
    hint: "These names show in both languages. Leave one empty for the usual name.",
  },
  zh: {
    title: "密级",
    order: "由低到高。数据集的密级取其所有标记中的最高者。",
    rename: "重命名",
    save: "保存",
    hint: "自定义名称在两种语言下都会显示。留空则使用默认名称。",
  },
});

type Level = LevelNamesQuery["securityLevels"][number];

export function LevelsPanel(): ReactNode {
  const m = useMessages(messages);
  const query = useData(LevelNamesDocument, {});
  return (
    <Loaded query={query}>
      {({ securityLevels }) => (
        <Panel
          title={m.title}
          actions={
            <DialogButton label={m.rename} subject={m.title}>
              {(close) => <LevelsForm levels={securityLevels} onClose={close} />}
            </DialogButton>
          }
        >
          <Group gap="xs">
            {securityLevels.map(({ level }) => (
              <LevelBadge key={level} level={level} />
            ))}
            <Text c="dimmed">{m.order}</Text>
          </Group>
        </Panel>
      )}
    </Loaded>
  );
}

function LevelsForm({ levels, onClose }: { levels: Level[]; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const usual = useMessages(terms).securityLevel;
  const rename = useChange(ClassificationNameLevelDocument);
  const [typed, setTyped] = useState<Partial<Record<Level["level"], string>>>({});
  const save = async (): Promise<void> => {
    for (const { level } of levels)
      if (level in typed) await rename.mutateAsync({ input: { level, name: typed[level] } });
  };
  return (
    <Dialog title={m.title} action={m.save} save={save} onClose={onClose}>
      <Text c="dimmed">{m.hint}</Text>
      {levels.map(({ level, name }) => (
        <TextInput
          key={level}
          label={usual[level]}
          value={typed[level] ?? name ?? ""}
          onChange={(event) => setTyped({ ...typed, [level]: event.currentTarget.value })}
        />
      ))}
    </Dialog>
  );
}
