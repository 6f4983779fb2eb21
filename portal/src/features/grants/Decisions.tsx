import { Button, Text, Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";

import {
  GrantsApproveDocument,
  GrantsRejectDocument,
  type GrantsRequestFragment,
  GrantsRequestImpactDocument,
  GrantsRevokeDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";

import { Impact } from "./Impact";

const messages = defineMessages({
  en: {
    actions: { approve: "Approve", reject: "Reject", withdraw: "Withdraw", revoke: "Revoke" },
    subject: (account: string, holder: string, name: string) => `Access to ${name} for ${account}, held by ${holder}.`,
    comment: "Comment",
  },
  zh: {
    actions: { approve: "批准", reject: "驳回", withdraw: "撤回", revoke: "回收" },
    subject: (account, holder, name) => `${holder} 的账号 ${account} 对 ${name} 的权限。`,
    comment: "意见",
  },
});

const documents = {
  approve: GrantsApproveDocument,
  reject: GrantsRejectDocument,
  withdraw: GrantsRevokeDocument,
  revoke: GrantsRevokeDocument,
};
type Decision = keyof typeof documents;

function offered({ rights, state }: GrantsRequestFragment): Decision[] {
  if (rights.decide) return ["reject", "approve"];
  if (!rights.revoke) return [];
  return [state === "PENDING" ? "withdraw" : "revoke"];
}

export function Decisions({ request }: { request: GrantsRequestFragment }): ReactNode {
  const m = useMessages(messages);
  const [open, setOpen] = useState<Decision>();
  return (
    <>
      {offered(request).map((decision) => (
        <Button
          key={decision}
          variant={decision === "approve" ? "filled" : "default"}
          onClick={() => setOpen(decision)}
        >
          {m.actions[decision]}
        </Button>
      ))}
      {open && <DecisionDialog request={request} decision={open} onClose={() => setOpen(undefined)} />}
    </>
  );
}

interface DecisionDialogProps {
  request: GrantsRequestFragment;
  decision: Decision;
  onClose: () => void;
}

function DecisionDialog({ request, decision, onClose }: DecisionDialogProps): ReactNode {
  const m = useMessages(messages);
  const [comment, setComment] = useState("");
  const change = useChange(documents[decision]);
  const impact = useData(GrantsRequestImpactDocument, { id: request.id }, { enabled: decision === "revoke" });
  const action = m.actions[decision];
  const submit = (): void => change.mutate({ input: { request: request.id, comment } }, { onSuccess: onClose });
  return (
    <FormDialog title={action} action={action} change={change} onSubmit={submit} onClose={onClose}>
      <Text>{m.subject(request.account, request.holder, request.dataset.name)}</Text>
      {decision === "revoke" && (
        <Loaded query={impact}>
          {({ accessRequest }) => accessRequest && <Impact impact={accessRequest.impact} />}
        </Loaded>
      )}
      <Textarea
        label={m.comment}
        data-autofocus
        value={comment}
        onChange={(event) => setComment(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
