import { Button, NativeSelect, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ReactNode, useState } from "react";

import {
  type DatasetBriefFragment,
  type MaskedOutputKind,
  MaskingCreateCopyDocument,
  MaskingCreateViewDocument,
  MaskingSourcesDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";

import { inItsOwnWords } from "@/ui/RowGrid";

const messages = defineMessages({
  en: {
    title: { VIEW: "New masked view", COPY: "New masked copy" },
    about: {
      VIEW: "The source masks it as it is read. Columns that need a key are redacted. For Hive, you get its statement.",
      COPY: "A new table gets today's rows, masked. Its hashes join with those of every other copy.",
    },
    source: "Source",
    name: "Name",
    own: "The parts that you leave out, such as the schema, are this dataset's.",
    full: "In full: database.table, or in PostgreSQL database.schema.table.",
    create: "Create",
  },
  zh: {
    title: { VIEW: "新建脱敏视图", COPY: "新建脱敏副本" },
    about: {
      VIEW: "数据源在读取时进行脱敏，需要密钥的字段将被遮蔽。对于 Hive，只生成建视图语句。",
      COPY: "将当前数据脱敏后写入新表，其哈希值可与其他副本关联。",
    },
    source: "数据源",
    name: "名称",
    own: "省略的部分（如模式名）与此数据集相同。",
    full: "须写全名：库.表，PostgreSQL 中为 库.模式.表。",
    create: "创建",
  },
});

interface NewOutputProps {
  kind: MaskedOutputKind;
  dataset: DatasetBriefFragment;
}

export function NewOutputButton(props: NewOutputProps): ReactNode {
  const m = useMessages(messages);
  const [opened, setOpened] = useState(false);
  return (
    useMay("GOVERN") && (
      <>
        <Button variant="default" size="xs" onClick={() => setOpened(true)}>
          {m.title[props.kind]}
        </Button>
        {opened && <NewOutputDialog {...props} onClose={() => setOpened(false)} />}
      </>
    )
  );
}

function NewOutputDialog({ kind, dataset, onClose }: NewOutputProps & { onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const [view, copy] = [useChange(MaskingCreateViewDocument), useChange(MaskingCreateCopyDocument)];
  const { isPending, error } = kind === "VIEW" ? view : copy;
  const own = dataset.source.name;
  const others = (useData(MaskingSourcesDocument, {}, { enabled: kind === "COPY" }).data?.sources ?? [])
    .filter(({ name, connectedFor }) => name !== own && connectedFor.includes("WRITE"))
    .map(({ name }) => name);
  const form = useForm({ initialValues: { source: own, name: "" } });
  const submit = (): void => {
    const input = { dataset: dataset.id, name: form.values.name };
    if (kind === "VIEW") view.mutate({ input }, { onSuccess: onClose });
    else copy.mutate({ input: { ...input, source: form.values.source } }, { onSuccess: onClose });
  };
  return (
    <FormDialog
      title={m.title[kind]}
      action={m.create}
      onSubmit={submit}
      change={{ isPending, error: inItsOwnWords(error) }}
      onClose={onClose}
    >
      <Text>{m.about[kind]}</Text>
      {kind === "COPY" && <NativeSelect label={m.source} data={[own, ...others]} {...form.getInputProps("source")} />}
      <TextInput
        label={m.name}
        description={form.values.source === own ? m.own : m.full}
        required
        spellCheck={false}
        data-autofocus
        {...form.getInputProps("name")}
      />
    </FormDialog>
  );
}
