import { Group, NativeSelect, NumberInput, Text } from "@mantine/core";
import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";

import { type DatasetFactsFragment, DatasetSetLifecycleDocument, type LifecycleStage } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Panel } from "@/ui/Page";

import { EditButton, Editor, useEditing } from "./editing";

const messages = defineMessages({
  en: {
    title: "Lifecycle",
    edit: "Edit the lifecycle",
    stage: "Stage",
    retention: "Retention in days",
    hint: "Nothing is deleted without an approved clean-up.",
    kept: (days: number) => `Data is kept for ${counted(days, "day")}`,
    unset: "No retention is set",
  },
  zh: {
    title: "生命周期",
    edit: "编辑生命周期",
    stage: "阶段",
    retention: "保留天数",
    hint: "未经批准的清理计划，不会删除任何数据。",
    kept: (days) => `数据保留 ${days} 天`,
    unset: "未设置保留期限",
  },
});

const settable: LifecycleStage[] = ["ACTIVE", "DEPRECATED"];

export function LifecyclePanel({ facts }: { facts: DatasetFactsFragment }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const editing = useEditing("GOVERN", facts.id);
  const { stage, retentionDays } = facts.lifecycle;
  return (
    <Panel title={m.title} actions={<EditButton icon={Pencil} label={m.edit} editing={editing} />}>
      {editing.opened ? (
        <LifecycleEditor facts={facts} onClose={editing.close} />
      ) : (
        <Group justify="space-between" gap={4}>
          <Text fw={500}>{t.stage[stage]}</Text>
          <Text c="dimmed">{retentionDays === null ? m.unset : m.kept(retentionDays)}</Text>
        </Group>
      )}
    </Panel>
  );
}

function LifecycleEditor({ facts, onClose }: { facts: DatasetFactsFragment; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const set = useChange(DatasetSetLifecycleDocument);
  const [stage, setStage] = useState(facts.lifecycle.stage);
  const [days, setDays] = useState<number | string>(facts.lifecycle.retentionDays ?? "");
  const input = {
    dataset: facts.id,
    stage: stage === facts.lifecycle.stage ? undefined : stage, // One that a clean-up set would be refused.
    retentionDays: days === "" ? null : Number(days),
  };
  return (
    <Editor label={m.edit} save={() => set.mutateAsync({ input })} onClose={onClose}>
      <NativeSelect
        label={m.stage}
        autoFocus
        data={[...new Set([...settable, facts.lifecycle.stage])].map((value) => ({ value, label: t.stage[value] }))}
        value={stage}
        onChange={(event) => setStage(event.currentTarget.value as LifecycleStage)}
      />
      <NumberInput
        label={m.retention}
        description={m.hint}
        hideControls
        allowDecimal={false}
        allowNegative={false}
        maxLength={9}
        value={days}
        onChange={setDays}
      />
    </Editor>
  );
}
