import { Alert, Checkbox, SimpleGrid, TextInput } from "@mantine/core";
import { type ChangeEvent, type ReactNode, useState } from "react";

import { type OwnershipRuleFullFragment, OwnershipSetRuleDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { OwnerSelect } from "@/ui/OwnerSelect";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";

import { RoleSelect, SourceSelect } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    name: "Name",
    taken: "There is a rule with this name.",
    patternHint: "Such as pay*, where * is any text and ? one character.",
    position: "Position",
    last: "Last",
    rights: "Give an owner's rights",
    rightsHint: "Needs a source and a database. Whoever can create a table there then chooses what falls under them.",
    check: "Check",
    save: "Save",
    outcome: (count: number) => `This would change the owners of ${counted(count, "dataset")}.`,
  },
  zh: {
    name: "名称",
    taken: "已有同名的规则。",
    patternHint: "例如 pay*，其中 * 代表任意文本，? 代表一个字符。",
    position: "顺序",
    last: "最后",
    rights: "授予负责人权限",
    rightsHint: "需要指定数据源和数据库。能在该库建表的人，就能决定哪些表归入此权限。",
    check: "检查",
    save: "保存",
    outcome: (count) => `这将改变 ${count.toLocaleString("zh")} 个数据集的负责人。`,
  },
});

interface RuleDialogProps {
  title: string;
  /** The rule to change. Without one, it makes a new one. */
  rule?: OwnershipRuleFullFragment;
  /** The names that a new rule would replace. */
  taken?: string[];
  onClose: () => void;
}

/** Tries a rule first, and saves it once its reach has been shown. */
export function RuleDialog({ title, rule, taken = [], onClose }: RuleDialogProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const change = useChange(OwnershipSetRuleDocument);
  const [form, setForm] = useState({
    name: rule?.name ?? "",
    source: rule?.source ?? "",
    database: rule?.database ?? "",
    pattern: rule?.pattern ?? "",
    owner: rule?.owner ?? null,
    role: rule?.role ?? "TECHNICAL",
    position: rule?.position.toString() ?? "",
    givesRights: rule?.givesRights ?? false,
  });
  const set = (values: Partial<typeof form>): void => {
    setForm({ ...form, ...values });
    change.reset();
  };
  const text = (field: "name" | "database" | "pattern" | "position"): object => ({
    value: form[field],
    onChange: (event: ChangeEvent<HTMLInputElement>) => set({ [field]: event.currentTarget.value }),
  });
  const isTaken = taken.some((name) => name.toLowerCase() === form.name.trim().toLowerCase());
  const reach = change.data?.setOwnershipRule.changedDatasets;
  const dryRun = reach === undefined;
  const submit = (): void => {
    if (!form.owner || isTaken) return;
    const input = { ...form, owner: form.owner.id, position: Number(form.position) || null, dryRun };
    change.mutate({ input }, { onSuccess: dryRun ? undefined : onClose });
  };
  return (
    <FormDialog title={title} action={dryRun ? m.check : m.save} change={change} onSubmit={submit} onClose={onClose}>
      {!rule && <TextInput label={m.name} required data-autofocus error={isTaken && m.taken} {...text("name")} />}
      <SimpleGrid cols={2}>
        <SourceSelect value={form.source} onChange={(source) => set({ source })} />
        <TextInput label={w.database} {...text("database")} />
      </SimpleGrid>
      <TextInput label={w.pattern} description={m.patternHint} {...text("pattern")} />
      <OwnerSelect label={w.owner} value={form.owner} onChange={(owner) => set({ owner })} />
      <SimpleGrid cols={2}>
        <RoleSelect value={form.role} onChange={(role) => set({ role })} />
        <TextInput label={m.position} type="number" min={1} max={1000} placeholder={m.last} {...text("position")} />
      </SimpleGrid>
      <Checkbox
        label={m.rights}
        description={m.rightsHint}
        checked={form.givesRights}
        onChange={(event) => set({ givesRights: event.currentTarget.checked })}
      />
      {!dryRun && <Alert>{m.outcome(reach)}</Alert>}
    </FormDialog>
  );
}
