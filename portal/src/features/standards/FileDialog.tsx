import { Alert, Text, Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";

import { StandardsApplyDocument, type StandardsApplyMutation, StandardsFileDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";

import { wording } from "./wording";

const messages = defineMessages({
  en: {
    label: "YAML",
    hint: "It replaces all layers and standard fields. Comments are not kept.",
    nothing: "It changes nothing.",
    added: "Adds",
    changed: "Changes",
    removed: "Removes",
  },
  zh: {
    label: "YAML",
    hint: "将替换全部分层和标准字段，注释不会保留。",
    nothing: "没有任何变更。",
    added: "新增",
    changed: "变更",
    removed: "删除",
  },
});

/** Tries the text first, and saves it once its changes have been shown. */
export function FileDialog({ title, onClose }: { title: string; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const stored = useData(StandardsFileDocument, {}, { gcTime: 0 });
  const change = useChange(StandardsApplyDocument);
  const [typed, setTyped] = useState<string>();
  const yaml = typed ?? stored.data?.standardsFile ?? "";
  const applied = change.data?.applyStandards;
  const submit = (): void =>
    change.mutate({ input: { yaml, dryRun: !applied } }, { onSuccess: applied ? onClose : undefined });
  return (
    <FormDialog title={title} action={applied ? w.save : w.check} change={change} onSubmit={submit} onClose={onClose}>
      <Loaded query={stored}>
        {() => (
          <Textarea
            label={m.label}
            description={m.hint}
            rows={18}
            wrap="off"
            spellCheck={false}
            styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: 12 } }}
            value={yaml}
            onChange={(event) => {
              setTyped(event.currentTarget.value);
              change.reset();
            }}
          />
        )}
      </Loaded>
      {applied && <Changes applied={applied} />}
    </FormDialog>
  );
}

function Changes({ applied: { layers, fields } }: { applied: StandardsApplyMutation["applyStandards"] }): ReactNode {
  const m = useMessages(messages);
  const lines = (["added", "changed", "removed"] as const).flatMap((how) => {
    const names = [...layers[how], ...fields[how]];
    return names.length > 0 ? [`${m[how]}: ${names.join(", ")}`] : [];
  });
  return (
    <Alert>
      {(lines.length > 0 ? lines : [m.nothing]).map((line) => (
        <Text key={line}>{line}</Text>
      ))}
    </Alert>
  );
}
