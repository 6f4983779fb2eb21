import { Button, Checkbox, Group, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ReactNode, useState } from "react";

import { RulesSetTriggersDocument, type RuleTriggersFragment } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";

import { wording } from "./wording";

const messages = defineMessages({
  en: {
    asked: "They run only when asked to.",
    scheduled: (cron: string, next: string) => `They run on the schedule ${cron}, next at ${next}.`,
    written: "They run after each task that writes the dataset.",
    change: "Set when they run",
    cron: "Schedule",
    cronHint: "Such as 0 6 * * * or @every 2h. Leave it empty for none.",
    afterWrites: "After each task that writes the dataset",
  },
  zh: {
    asked: "仅在手动触发时运行。",
    scheduled: (cron, next) => `按计划 ${cron} 运行，下一次在 ${next}。`,
    written: "每当任务写入此数据集后运行。",
    change: "设置运行时机",
    cron: "计划",
    cronHint: "例如 0 6 * * * 或 @every 2h，留空表示不定时运行。",
    afterWrites: "每当任务写入此数据集后",
  },
});

interface TriggersProps {
  dataset: string;
  triggers: RuleTriggersFragment;
}

export function Triggers({ editable, ...props }: TriggersProps & { editable: boolean }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const [opened, setOpened] = useState(false);
  const { cron, timeZone, nextAt, afterWrites } = props.triggers;
  const times = [cron && nextAt && m.scheduled(`${cron} (${timeZone})`, format.time(nextAt)), afterWrites && m.written];
  return (
    <Group px="md" py="sm" gap="xs">
      <Text c="dimmed" size="xs">
        {times.filter(Boolean).join(" ") || m.asked}
      </Text>
      {editable && (
        <Button variant="subtle" size="compact-xs" onClick={() => setOpened(true)}>
          {m.change}
        </Button>
      )}
      {opened && <TriggersDialog {...props} onClose={() => setOpened(false)} />}
    </Group>
  );
}

function TriggersDialog({ dataset, triggers, onClose }: TriggersProps & { onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const change = useChange(RulesSetTriggersDocument);
  const form = useForm({
    initialValues: { cron: triggers.cron ?? "", timeZone: triggers.timeZone, afterWrites: triggers.afterWrites },
  });
  const submit = (): void => change.mutate({ input: { dataset, ...form.values } }, { onSuccess: onClose });
  return (
    <FormDialog title={m.change} action={w.save} onSubmit={submit} change={change} onClose={onClose}>
      <TextInput
        label={m.cron}
        description={m.cronHint}
        spellCheck={false}
        data-autofocus
        {...form.getInputProps("cron")}
      />
      <TextInput label={w.timeZone} required spellCheck={false} {...form.getInputProps("timeZone")} />
      <Checkbox label={m.afterWrites} {...form.getInputProps("afterWrites", { type: "checkbox" })} />
    </FormDialog>
  );
}
