import { Autocomplete, Badge, Group, NativeSelect, Text } from "@mantine/core";
import { CornerDownRight, Plus, ScanSearch, Shield } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import {
  DatasetClassificationsDocument,
  DatasetClassifyDocument,
  DatasetCreateClassificationDocument,
  type DatasetFactsFragment,
  type DatasetLabelFragment,
  DatasetUnclassifyDocument,
  type SecurityLevel,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { LevelBadge, levelColors } from "@/ui/Dataset";
import { Failure } from "@/ui/Failure";
import { Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { useTerms } from "@/ui/useTerms";

import { EditButton, Editor, RemovableChip, useEditing } from "./editing";

const messages = defineMessages({
  en: {
    title: "Labels",
    add: "Add a label",
    none: "None on the dataset as a whole.",
    classification: "Classification",
    search: "Find one, or type a new one",
    level: "Level of the new classification",
    choose: "Choose a level",
    create: "Create and add",
    origins: { DETECTED: "Detected", INHERITED: "Inherited" },
    unconfirmed: "not confirmed",
  },
  zh: {
    title: "分类分级",
    add: "添加分类",
    none: "数据集整体暂无分类。",
    classification: "分类",
    search: "查找分类，或输入新名称",
    level: "新分类的密级",
    choose: "请选择密级",
    create: "新建并添加",
    origins: { DETECTED: "自动识别", INHERITED: "继承" },
    unconfirmed: "未确认",
  },
});

/** A dataset, or one of its columns. */
interface Target {
  dataset: string;
  column?: string;
}

export function LabelsPanel({ facts: { id, labels } }: { facts: DatasetFactsFragment }): ReactNode {
  const m = useMessages(messages);
  const editing = useEditing("GOVERN", id);
  return (
    <Panel title={m.title} actions={<EditButton icon={Plus} label={m.add} editing={editing} />}>
      {labels.length > 0 ? <Labels target={{ dataset: id }} labels={labels} /> : <Text c="dimmed">{m.none}</Text>}
      {editing.opened && <LabelEditor target={{ dataset: id }} onClose={editing.close} />}
    </Panel>
  );
}

export function Labels({ target, labels }: { target: Target; labels: DatasetLabelFragment[] }): ReactNode {
  const m = useMessages(messages);
  const t = useTerms();
  const remove = useChange(DatasetUnclassifyDocument);
  const governs = useMay("GOVERN");
  return (
    <>
      <Group gap={6}>
        {labels.map(({ origin, confirmed, classification: { id, name, level, description } }) =>
          origin === "MANUAL" ? (
            <RemovableChip
              key={id}
              name={`${name} · ${t.securityLevel[level]}`}
              title={description ?? undefined}
              color={levelColors[level]}
              icon={<Shield size={11} />}
              onRemove={governs ? () => remove.mutate({ input: { ...target, classification: id } }) : undefined}
            />
          ) : (
            <Badge
              key={id}
              component={Link}
              to={paths.labels(target.dataset)}
              title={m.origins[origin]}
              color={levelColors[level]}
              maw="100%"
              leftSection={origin === "INHERITED" ? <CornerDownRight size={11} /> : <ScanSearch size={11} />}
              style={{ cursor: "pointer" }}
            >
              {[name, t.securityLevel[level], ...(confirmed ? [] : [m.unconfirmed])].join(" · ")}
            </Badge>
          ),
        )}
      </Group>
      <Failure error={remove.error} />
    </>
  );
}

export function LabelEditor({ target, onClose }: { target: Target; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const t = useTerms();
  const create = useChange(DatasetCreateClassificationDocument);
  const classify = useChange(DatasetClassifyDocument);
  const [text, setText] = useState("");
  const [level, setLevel] = useState<SecurityLevel | "">("");

  // Read anew each time, as creating one that exists would change its level everywhere.
  const choices = useData(DatasetClassificationsDocument, {}, { gcTime: 0 });
  const all = new Map(choices.data?.classifications.map((choice) => [choice.name.toLowerCase(), choice]));
  const name = text.trim();
  const known = all.get(name.toLowerCase());
  const isNew = useMay("GOVERN") && name !== "" && choices.data !== undefined && !known;

  const label = (id: string): Promise<unknown> => classify.mutateAsync({ input: { ...target, classification: id } });
  let save = null;
  if (known) save = () => label(known.id);
  else if (isNew && level) {
    const input = { name, level };
    save = async () => label((await create.mutateAsync({ input })).upsertClassification.classification.id);
  }

  return (
    <Editor label={m.add} save={save} saveLabel={isNew ? m.create : undefined} onClose={onClose}>
      <Autocomplete
        label={m.classification}
        placeholder={m.search}
        autoFocus
        limit={50}
        data={choices.data?.classifications.map((choice) => choice.name) ?? []}
        renderOption={({ option: { value } }) => (
          <Group justify="space-between" flex={1} wrap="nowrap">
            <Text lineClamp={1}>{value}</Text>
            <LevelBadge level={all.get(value.toLowerCase())?.level ?? null} />
          </Group>
        )}
        value={text}
        onChange={setText}
      />
      <Failure error={choices.error} onRetry={choices.refetch} />
      {isNew && (
        <NativeSelect
          label={m.level}
          data={Object.entries({ "": m.choose, ...t.securityLevel }).map(([value, label]) => ({ value, label }))}
          value={level}
          onChange={(event) => setLevel(event.currentTarget.value as SecurityLevel | "")}
        />
      )}
    </Editor>
  );
}
