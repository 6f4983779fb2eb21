import { TagsInput, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";

import { StandardsChoicesDocument, type StandardsFieldFragment, StandardsSetFieldDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { TermSelect } from "@/ui/TermSelect";

import { fieldKinds, isTaken } from "./choices";
import { Choices } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: { nameHint: "Each column with this name is this field.", layers: "Only in these layers, if any are ticked" },
  zh: { nameHint: "同名的字段都属于该标准字段。", layers: "仅限这些分层（不勾选则不限）" },
});

interface FieldDialogProps {
  title: string;
  /** The field to change. Without one, it makes a new one. */
  field?: StandardsFieldFragment;
  onClose: () => void;
}

export function FieldDialog({ title, field, onClose }: FieldDialogProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const change = useChange(StandardsSetFieldDocument);
  const choices = useData(StandardsChoicesDocument, {}).data;
  const [form, setForm] = useState({
    name: field?.name ?? "",
    description: field?.description ?? "",
    types: field?.types ?? [],
    values: field?.values ?? [],
    aliases: field?.aliases ?? [],
    term: field?.term ?? null,
    layers: field?.layers ?? [],
    warnings: field?.warnings ?? [],
  });
  const set = (values: Partial<typeof form>): void => setForm({ ...form, ...values });
  const taken = !field && !change.isPending && isTaken(form.name, choices?.standardFields);
  const layers = choices?.layers.map(({ name }) => name) ?? [];
  const submit = (): void => {
    if (!taken) change.mutate({ input: { ...form, term: form.term?.id } }, { onSuccess: onClose });
  };
  return (
    <FormDialog title={title} action={w.save} change={change} onSubmit={submit} onClose={onClose}>
      <TextInput
        label={w.name}
        description={m.nameHint}
        required
        disabled={!!field}
        data-autofocus
        error={taken && w.taken}
        value={form.name}
        onChange={(event) => set({ name: event.currentTarget.value })}
      />
      <TextInput
        label={w.description}
        value={form.description}
        onChange={(event) => set({ description: event.currentTarget.value })}
      />
      {(["types", "values", "aliases"] as const).map((list) => (
        <TagsInput
          key={list}
          label={w[list]}
          description={w.enter}
          splitChars={["\n"]} // A type or a value may have a comma.
          value={form[list]}
          onChange={(items) => set({ [list]: items })}
        />
      ))}
      <TermSelect label={w.term} value={form.term} onChange={(term) => set({ term })} />
      {layers.length > 0 && (
        <Choices label={m.layers} choices={layers} value={form.layers} onChange={(chosen) => set({ layers: chosen })} />
      )}
      <Choices
        label={w.onlyWarn}
        choices={fieldKinds}
        names={w.kind}
        value={form.warnings}
        onChange={(warnings) => set({ warnings })}
      />
    </FormDialog>
  );
}
