import { NativeSelect, NumberInput, SimpleGrid } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";

import {
  type MaskingMethod,
  type MaskingPoliciesQuery,
  type MaskingPolicyFragment,
  MaskingSetPolicyDocument,
  type MaskInput,
  type SecurityLevel,
} from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { useTerms } from "@/ui/useTerms";

import { choices, wording } from "./wording";

const messages = defineMessages({
  en: {
    add: "New policy",
    edit: "Edit the policy",
    save: "Save",
    subject: "For",
    choose: "Choose one",
    levels: "Levels",
    classifications: "Classifications",
    method: "Method",
    hints: {
      REDACT: "Gives ****.",
      PARTIAL: "Gives 138****8000, and redacts a value of which less than a third would be hidden.",
      HASH: "Equal values give equal hashes, so keys still join.",
      GENERALIZE: "Keeps something coarser, and hides a value that it cannot read.",
      NULLIFY: "Gives null.",
      ENCRYPT: "An admin, or somebody with approved access, can decrypt it later.",
      CLEAR: "Hides nothing. It does not pass down to a higher level.",
    } satisfies Record<MaskingMethod, string>,
    keepFirst: "Keep the first",
    keepLast: "Keep the last",
    minLength: "Redact if shorter than",
    keep: "Keep",
    step: "Round down to multiples of",
  },
  zh: {
    add: "新建策略",
    edit: "编辑策略",
    save: "保存",
    subject: "适用于",
    choose: "请选择",
    levels: "密级",
    classifications: "分类",
    method: "方法",
    hints: {
      REDACT: "显示为 ****。",
      PARTIAL: "显示为 138****8000。若隐藏部分不足三分之一，则完全遮蔽。",
      HASH: "相同的值得到相同的哈希，因此仍可关联。",
      GENERALIZE: "只保留粗粒度信息，无法识别的值将被隐藏。",
      NULLIFY: "显示为空值。",
      ENCRYPT: "管理员或已获批访问的人之后可以解密。",
      CLEAR: "不做任何隐藏，且不会传递给密级更高的下级分类。",
    },
    keepFirst: "保留前几位",
    keepLast: "保留后几位",
    minLength: "短于此长度则遮蔽",
    keep: "保留",
    step: "向下取整的步长",
  },
});

/** A classification's id, or a level. */
export const subjectOf = (policy: MaskingPolicyFragment): string => policy.classification?.id ?? policy.level ?? "";

interface PolicyDialogProps {
  /** Absent for a new one. */
  edited?: MaskingPolicyFragment;
  all: MaskingPoliciesQuery;
  onClose: () => void;
}

export function PolicyDialog({ edited, all, onClose }: PolicyDialogProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const levels = useTerms().securityLevel;
  const change = useChange(MaskingSetPolicyDocument);
  const form = useForm({
    initialValues: {
      subject: edited ? subjectOf(edited) : "",
      method: edited?.mask.method ?? "REDACT",
      keepFirst: edited?.mask.keepFirst ?? 0,
      keepLast: edited?.mask.keepLast ?? 4,
      minLength: edited?.mask.minLength ?? 0,
      generalizeTo: edited?.mask.generalizeTo ?? "YEAR",
      step: edited?.mask.step ?? 10,
    },
  });
  const { subject, method, generalizeTo } = form.values;
  const rounds = method === "GENERALIZE" && generalizeTo === "MULTIPLE";

  const submit = (): void => {
    // An emptied field holds "".
    const number = (field: "keepFirst" | "keepLast" | "minLength" | "step"): number => form.values[field] || 0;
    const mask: MaskInput =
      method === "PARTIAL"
        ? { method, keepFirst: number("keepFirst"), keepLast: number("keepLast"), minLength: number("minLength") }
        : method === "GENERALIZE"
          ? { method, generalizeTo, step: rounds ? number("step") : null }
          : { method };
    const target = subject in levels ? { level: subject as SecurityLevel } : { classification: subject };
    change.mutate({ input: { ...target, mask } }, { onSuccess: onClose });
  };
  const taken = new Set(edited ? [] : all.maskingPolicies.map(subjectOf));
  const free = (names: Record<string, string>) => choices(names).filter(({ value }) => !taken.has(value));
  const subjects = [
    { value: "", label: m.choose },
    { group: m.classifications, items: free(Object.fromEntries(all.classifications.map((c) => [c.id, c.name]))) },
    { group: m.levels, items: free(levels) },
  ];
  const whole = { allowDecimal: false, allowNegative: false, hideControls: true };

  return (
    <FormDialog title={edited ? m.edit : m.add} action={m.save} onSubmit={submit} change={change} onClose={onClose}>
      <NativeSelect label={m.subject} data={subjects} required disabled={!!edited} {...form.getInputProps("subject")} />
      <NativeSelect
        label={m.method}
        description={m.hints[method]}
        data={choices(w.methods)}
        {...form.getInputProps("method")}
      />
      {method === "PARTIAL" && (
        <SimpleGrid cols={3}>
          {(["keepFirst", "keepLast", "minLength"] as const).map((field) => (
            <NumberInput key={field} label={m[field]} {...whole} {...form.getInputProps(field)} />
          ))}
        </SimpleGrid>
      )}
      {method === "GENERALIZE" && (
        <NativeSelect label={m.keep} data={choices(w.generalizations)} {...form.getInputProps("generalizeTo")} />
      )}
      {rounds && <NumberInput label={m.step} {...whole} {...form.getInputProps("step")} />}
    </FormDialog>
  );
}
