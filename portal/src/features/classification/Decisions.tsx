import { Button } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";

import type { Operation } from "@/api/client";
import {
  ClassificationConfirmDocument,
  ClassificationRejectDocument,
  ClassificationStopDocument,
  type ColumnLabelInput,
} from "@/api/generated";
import { useChange } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";

import { ReasonButton } from "./Dialog";

const messages = defineMessages({
  en: {
    confirm: "Confirm",
    reject: "Reject",
    rejecting: "The column is never detected as this again, and its copies lose the label. It can still inherit it.",
    stop: "Stop here",
    stopping:
      "The column no longer inherits this label, nor passes it on. Do this where its values are no longer sensitive.",
    reason: "Reason",
  },
  zh: {
    confirm: "确认",
    reject: "驳回",
    rejecting: "此字段不会再被识别为该分类，其下游副本也将失去该标记。它仍可从上游继承该分类。",
    stop: "在此阻断",
    stopping: "此字段不再继承该标记，也不再向下游传递。请仅在其取值已不再敏感时使用。",
    reason: "理由",
  },
});

interface ChangeButtonProps<Data, Variables> {
  label: string;
  subject: string;
  operation: Operation<Data, Variables>;
  variables: NoInfer<Variables>;
}

/** A row's decision that needs no more words. */
export function ChangeButton<Data, Variables>({
  label,
  subject,
  operation,
  variables,
}: ChangeButtonProps<Data, Variables>): ReactNode {
  const change = useChange(operation);
  if (!useMay("GOVERN")) return null;
  const onError = (error: Error): void =>
    void notifications.show({ message: <Failure error={error} />, autoClose: false });
  return (
    <Button
      variant="default"
      size="compact-xs"
      aria-label={`${label}: ${subject}`}
      loading={change.isPending}
      onClick={() => change.mutate(variables, { onError })}
    >
      {label}
    </Button>
  );
}

interface DecisionProps {
  input: ColumnLabelInput;
  subject: string;
}

export function ConfirmButton({ input, subject }: DecisionProps): ReactNode {
  const m = useMessages(messages);
  return (
    <ChangeButton label={m.confirm} subject={subject} operation={ClassificationConfirmDocument} variables={{ input }} />
  );
}

export function RejectButton({ input, subject }: DecisionProps): ReactNode {
  const m = useMessages(messages);
  const reject = useChange(ClassificationRejectDocument);
  return (
    <ReasonButton
      label={m.reject}
      subject={subject}
      consequence={m.rejecting}
      field={m.reason}
      save={(reason) => reject.mutateAsync({ input: { ...input, reason } })}
    />
  );
}

export function StopButton({ input, subject }: DecisionProps): ReactNode {
  const m = useMessages(messages);
  const stop = useChange(ClassificationStopDocument);
  return (
    <ReasonButton
      label={m.stop}
      subject={subject}
      consequence={m.stopping}
      field={m.reason}
      required
      save={(reason) => stop.mutateAsync({ input: { ...input, reason } })}
    />
  );
}
