import { Alert, Code, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { request } from "@/api/client";
import { GlossaryImportDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { CsvPicker } from "@/ui/CsvPicker";
import { FormDialog } from "@/ui/Dialog";
import { textOf } from "@/ui/textOf";

const messages = defineMessages({
  en: {
    title: "Import terms",
    columns: "Term and definition are required. A column that is missing keeps what is stored, and no term is removed.",
    sample: "term,definition,synonyms,parent,steward\nRevenue,What buyers paid,turnover; sales,,finance",
    first: "Choose a file first.",
    tooLarge: "The file has more than the limit of 8 MiB.",
    summary: (added: number, changed: number, same: number) => `${added} new, ${changed} changed, ${same} unchanged`,
    changes: (names: string) => `It changes: ${names}`,
    ignored: (names: string) => `These columns are not understood, and will be ignored: ${names}`,
    import: "Import",
  },
  zh: {
    title: "导入术语",
    columns: "“术语”和“定义”两列必须有。文件中没有的列保持原值，导入不会删除任何术语。",
    sample: "术语,定义,同义词,上级,负责人\n销售额,买家实付的金额,营收、收入,,finance",
    first: "请先选择文件。",
    tooLarge: "文件超过了 8 MiB 的限制。",
    summary: (added, changed, same) => `新增 ${added} 个，变更 ${changed} 个，不变 ${same} 个`,
    changes: (names) => `将变更：${names}`,
    ignored: (names) => `以下列无法识别，将被忽略：${names}`,
    import: "导入",
  },
});

const maxBytes = 8 << 20;

/** Shows what a file would change, before it is stored. */
export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const store = useChange(GlossaryImportDocument);
  const check = useMutation({
    onMutate: store.reset,
    mutationFn: async (file?: File) => {
      if (!file || file.size > maxBytes) throw new Error(file ? m.tooLarge : m.first);
      const csv = await textOf(file);
      return { csv, ...(await request(GlossaryImportDocument, { input: { csv, dryRun: true } })).importGlossary };
    },
  });
  const checked = check.data;
  const submit = (): void =>
    checked
      ? store.mutate({ input: { csv: checked.csv, dryRun: false } }, { onSuccess: onClose })
      : check.mutate(check.variables);
  return (
    <FormDialog title={m.title} action={m.import} change={checked ? store : check} onSubmit={submit} onClose={onClose}>
      <Text>{m.columns}</Text>
      <Code block>{m.sample}</Code>
      <CsvPicker chosen={check.variables} onChoose={check.mutate} />
      {checked && (
        <Alert title={m.summary(checked.added.length, checked.changed.length, checked.unchanged)}>
          {checked.changed.length > 0 && <Text lineClamp={4}>{m.changes(checked.changed.join(", "))}</Text>}
          {checked.ignoredColumns.length > 0 && <Text>{m.ignored(checked.ignoredColumns.join(", "))}</Text>}
        </Alert>
      )}
    </FormDialog>
  );
}
