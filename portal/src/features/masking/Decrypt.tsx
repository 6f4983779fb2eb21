import { Button, Code, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { request } from "@/api/client";
import { type MaskingColumnFragment, MaskingDecryptDocument } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";

const messages = defineMessages({
  en: {
    open: "Decrypt values",
    decrypt: "Decrypt",
    column: "Column",
    columnHint: "You need approved access to it, unless you are an admin.",
    values: "Encrypted values, one a line",
    reason: "Reason",
    reasonHint: "It goes into the audit log.",
  },
  zh: {
    open: "解密数据",
    decrypt: "解密",
    column: "字段",
    columnHint: "除管理员外，须已获批访问此字段。",
    values: "密文，每行一个",
    reason: "原因",
    reasonHint: "将记入审计日志。",
  },
});

interface DecryptProps {
  dataset: string;
  columns: MaskingColumnFragment[];
}

/** Shows only where a column is encrypted. */
export function DecryptButton({ dataset, columns }: DecryptProps): ReactNode {
  const m = useMessages(messages);
  const [opened, setOpened] = useState(false);
  const encrypted = columns.filter(({ mask }) => mask.method === "ENCRYPT");
  return (
    encrypted.length > 0 && (
      <>
        <Button variant="default" size="xs" onClick={() => setOpened(true)}>
          {m.open}
        </Button>
        {opened && <DecryptDialog dataset={dataset} columns={encrypted} onClose={() => setOpened(false)} />}
      </>
    )
  );
}

function DecryptDialog({ dataset, columns, onClose }: DecryptProps & { onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const names = columns.map(({ name }) => name);
  const form = useForm({ initialValues: { column: names[0] ?? "", values: "", reason: "" } });
  const change = useMutation({
    gcTime: 0, // The values go when the dialog does.
    mutationFn: ({ values, ...rest }: typeof form.values) =>
      request(MaskingDecryptDocument, { input: { ...rest, dataset, values: values.match(/[^\s",]+/g) ?? [] } }),
  });
  return (
    <FormDialog
      title={m.open}
      action={m.decrypt}
      onSubmit={() => change.mutate(form.values)}
      change={change}
      onClose={onClose}
    >
      <NativeSelect label={m.column} description={m.columnHint} data={names} {...form.getInputProps("column")} />
      <Textarea
        label={m.values}
        rows={3}
        required
        spellCheck={false}
        data-autofocus
        {...form.getInputProps("values")}
      />
      <TextInput label={m.reason} description={m.reasonHint} required {...form.getInputProps("reason")} />
      {change.data && (
        <Code block role="status" mah={200} tabIndex={0}>
          {change.data.decryptValues.values.join("\n")}
        </Code>
      )}
    </FormDialog>
  );
}
