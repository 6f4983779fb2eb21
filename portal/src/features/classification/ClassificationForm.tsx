import { NativeSelect, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";

import { type ClassificationFullFragment, ClassificationSaveDocument, type Detector } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { useTerms } from "@/ui/useTerms";

import { Dialog } from "./Dialog";
import { inTreeOrder } from "./tree";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    add: "New classification",
    save: "Save",
    name: "Name",
    taken: "There is one of this name already.",
    description: "Description",
    level: "Level",
    parent: "Parent",
    none: "None",
    detector: "Built-in detector",
    namePattern: "Pattern for names",
    nameHint: "A regular expression (RE2), looked for in each column's name and comment, in any letter case.",
    valuePattern: "Pattern for values",
    valueHint:
      "It must match most of a column's values in full. Values are read only where sampling is set up under Sources.",
  },
  zh: {
    add: "新建分类",
    save: "保存",
    name: "名称",
    taken: "已存在同名分类。",
    description: "说明",
    level: "密级",
    parent: "上级分类",
    none: "无",
    detector: "内置识别器",
    namePattern: "名称规则",
    nameHint: "正则表达式（RE2），在字段名和注释中查找，不区分大小写。",
    valuePattern: "取值规则",
    valueHint: "须完整匹配字段的大多数取值。只有在“数据源”中配置了抽样，才会读取数据。",
  },
});

interface ClassificationFormProps {
  /** Absent for a new one. */
  edited?: ClassificationFullFragment;
  all: ClassificationFullFragment[];
  onClose: () => void;
}

const choices = (names: Record<string, string>): { value: string; label: string }[] =>
  Object.entries(names).map(([value, label]) => ({ value, label }));

export function ClassificationForm({ edited, all, onClose }: ClassificationFormProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const t = useTerms();
  const change = useChange(ClassificationSaveDocument);
  const form = useForm({
    initialValues: {
      name: edited?.name ?? "",
      description: edited?.description ?? "",
      level: edited?.level ?? "CONFIDENTIAL",
      parent: edited?.parent?.id ?? "",
      detector: edited?.detector ?? "",
      namePattern: edited?.namePattern ?? "",
      valuePattern: edited?.valuePattern ?? "",
    },
  });
  const { parent, detector, ...rest } = form.values;
  const name = edited?.name ?? rest.name.trim();
  const taken = !edited && all.some((other) => other.name.toLowerCase() === name.toLowerCase());
  const input = { ...rest, name, parent: parent || null, detector: (detector || null) as Detector | null };
  const below = new Set(edited && [edited, ...inTreeOrder(all, edited.id).map(({ item }) => item)]);
  const parents = Object.fromEntries(all.filter((other) => !below.has(other)).map((other) => [other.id, other.name]));

  return (
    <Dialog
      title={edited?.name ?? m.add}
      action={m.save}
      save={name && !taken ? () => change.mutateAsync({ input }) : null}
      onClose={onClose}
    >
      {!edited && (
        <TextInput label={m.name} required data-autofocus {...form.getInputProps("name")} error={taken && m.taken} />
      )}
      <Textarea label={m.description} rows={2} {...form.getInputProps("description")} />
      <SimpleGrid cols={2}>
        <NativeSelect label={m.level} data={choices(t.securityLevel)} {...form.getInputProps("level")} />
        <NativeSelect label={m.parent} data={choices({ "": m.none, ...parents })} {...form.getInputProps("parent")} />
      </SimpleGrid>
      <NativeSelect
        label={m.detector}
        data={choices({ "": m.none, ...w.detectors })}
        {...form.getInputProps("detector")}
      />
      <TextInput
        label={m.namePattern}
        description={m.nameHint}
        spellCheck={false}
        {...form.getInputProps("namePattern")}
      />
      <TextInput
        label={m.valuePattern}
        description={m.valueHint}
        spellCheck={false}
        {...form.getInputProps("valuePattern")}
      />
    </Dialog>
  );
}
