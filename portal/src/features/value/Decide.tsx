import { Button, Group, NumberInput, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ReactNode, useState } from "react";

import { type RetentionChoice, type ValueAdvisedFragment, ValueDecideDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";

import { Evidence, Verdict } from "./Advice";

const messages = defineMessages({
  en: {
    choices: { ACCEPT: "Accept", CHANGE: "Change", REJECT: "Reject" },
    days: "Days to keep",
    note: "Note",
    effect: "This deletes nothing. Older partitions become candidates for a clean-up, which has to be approved.",
  },
  zh: {
    choices: { ACCEPT: "采纳", CHANGE: "修改", REJECT: "驳回" },
    days: "保留天数",
    note: "备注",
    effect: "此操作不会删除数据。更早的分区将成为清理候选，清理仍需审批。",
  },
});

/** Shows only to those who may decide. */
export function Decide({ dataset }: { dataset: ValueAdvisedFragment }): ReactNode {
  const m = useMessages(messages);
  const may = useMay("GOVERN", dataset.id);
  const [choice, choose] = useState<RetentionChoice>();
  const advice = dataset.retentionAdvice;
  if (!may || !advice || advice.verdict === "HELD") return null;
  const open: RetentionChoice[] =
    advice.days === null || advice.days === dataset.lifecycle.retentionDays
      ? ["CHANGE"]
      : ["ACCEPT", "CHANGE", "REJECT"];
  return (
    <Group gap={6}>
      {open.map((each) => (
        <Button
          key={each}
          size="compact-xs"
          variant={each === "ACCEPT" ? "filled" : "default"}
          aria-label={`${m.choices[each]} ${dataset.name}`}
          onClick={() => choose(each)}
        >
          {m.choices[each]}
        </Button>
      ))}
      {choice && <Decision dataset={dataset} choice={choice} onClose={() => choose(undefined)} />}
    </Group>
  );
}

interface DecisionProps {
  dataset: ValueAdvisedFragment;
  choice: RetentionChoice;
  onClose: () => void;
}

function Decision({ dataset, choice, onClose }: DecisionProps): ReactNode {
  const m = useMessages(messages);
  const change = useChange(ValueDecideDocument);
  const advice = dataset.retentionAdvice;
  const form = useForm<{ days: number | string; note: string }>({
    initialValues: { days: advice?.days ?? dataset.lifecycle.retentionDays ?? "", note: "" },
  });
  const days = { ACCEPT: advice?.days, CHANGE: Number(form.values.days), REJECT: null }[choice];
  const input = { dataset: dataset.id, choice, days, note: form.values.note };
  return (
    <FormDialog
      title={dataset.name}
      action={m.choices[choice]}
      change={change}
      onClose={onClose}
      onSubmit={() => change.mutate({ input }, { onSuccess: onClose })}
    >
      {advice && (
        <>
          <Verdict advice={advice} />
          <Evidence advice={advice} />
        </>
      )}
      {choice === "CHANGE" && (
        <NumberInput
          label={m.days}
          required
          min={1}
          allowDecimal={false}
          hideControls
          data-autofocus
          {...form.getInputProps("days")}
        />
      )}
      <Textarea label={m.note} rows={2} {...form.getInputProps("note")} />
      {choice !== "REJECT" && (
        <Text size="xs" c="dimmed">
          {m.effect}
        </Text>
      )}
    </FormDialog>
  );
}
