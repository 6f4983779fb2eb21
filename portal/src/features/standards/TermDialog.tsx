import { TagsInput, Textarea, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { request } from "@/api/client";
import { GlossarySetTermDocument, type GlossaryTermFullFragment, GlossaryTermNamedDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { OwnerSelect } from "@/ui/OwnerSelect";
import { TermSelect } from "@/ui/TermSelect";

import { wording } from "./wording";

interface TermDialogProps {
  title: string;
  /** The term to change. Without one, it makes a new one. */
  term?: GlossaryTermFullFragment;
  onClose: () => void;
}

export function TermDialog({ title, term, onClose }: TermDialogProps): ReactNode {
  const w = useMessages(wording);
  const change = useChange(GlossarySetTermDocument);
  const [form, setForm] = useState({
    name: term?.name ?? "",
    definition: term?.definition ?? "",
    synonyms: term?.synonyms ?? [],
    parent: term?.parent ?? null,
    steward: term?.steward ?? null,
  });
  const set = (values: Partial<typeof form>): void => setForm({ ...form, ...values });
  const save = useMutation({
    mutationFn: async () => {
      // A new term would replace the one that has its name.
      if (!term && (await request(GlossaryTermNamedDocument, { name: form.name })).glossaryTerm)
        throw new Error(w.taken);
      const ids = { term: term?.id, parent: form.parent?.id ?? null, steward: form.steward?.id ?? null };
      await change.mutateAsync({ input: { ...form, ...ids } });
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog title={title} action={w.save} change={save} onSubmit={() => save.mutate()} onClose={onClose}>
      <TextInput
        label={w.name}
        required
        data-autofocus
        value={form.name}
        onChange={(event) => set({ name: event.currentTarget.value })}
      />
      <Textarea
        label={w.definition}
        rows={4}
        value={form.definition}
        onChange={(event) => set({ definition: event.currentTarget.value })}
      />
      <TagsInput
        label={w.synonyms}
        description={w.enter}
        splitChars={[",", ";", "，", "；", "、"]}
        value={form.synonyms}
        onChange={(synonyms) => set({ synonyms })}
      />
      <TermSelect label={w.parent} value={form.parent} onChange={(parent) => set({ parent })} />
      <OwnerSelect label={w.steward} optional value={form.steward} onChange={(steward) => set({ steward })} />
    </FormDialog>
  );
}
