import { Button, Group } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";

import {
  ChangesMoveWebhookDocument,
  ChangesPauseWebhookDocument,
  ChangesRemoveWebhookDocument,
  ChangesResumeWebhookDocument,
  ChangesRotateSecretDocument,
  ChangesTestWebhookDocument,
  type ChangesWebhookDetailsQuery,
} from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { Failure } from "@/ui/Failure";

import { SecretDialog, WebhookDialog } from "./WebhookDialog";

const messages = defineMessages({
  en: {
    test: "Send a test",
    pause: "Pause",
    resume: "Resume",
    retry: "Retry now",
    skip: "Skip an event",
    skipping: (summary: string) => `The receiver will never get “${summary}”. Later events go on.`,
    edit: "Edit",
    rotate: "Replace the secret",
    rotating: "The present secret stays valid for 24 hours. Give the receiver the new one before then.",
    remove: "Remove",
    removing: "Its history is deleted, and the events that wait for it are never sent.",
  },
  zh: {
    test: "发送测试",
    pause: "暂停",
    resume: "恢复",
    retry: "立即重试",
    skip: "跳过事件",
    skipping: (summary) => `接收方将不会收到“${summary}”。后续事件照常发送。`,
    edit: "编辑",
    rotate: "更换密钥",
    rotating: "当前密钥在 24 小时内仍然有效，请在此之前为接收方配置新密钥。",
    remove: "删除",
    removing: "投递历史将被删除，待发送的事件也不再发送。",
  },
});

export type Webhook = NonNullable<ChangesWebhookDetailsQuery["webhook"]>;

export function WebhookActions({ webhook }: { webhook: Webhook }): ReactNode {
  const m = useMessages(messages);
  const navigate = useNavigate();
  const [open, setOpen] = useState<"edit" | "skip" | "rotate" | "remove">();
  // The page goes on refreshing, and must not swap the event that the dialog asks about.
  const [skipped, setSkipped] = useState({ cursor: "", summary: "" });
  const test = useChange(ChangesTestWebhookDocument);
  const pause = useChange(ChangesPauseWebhookDocument);
  const resume = useChange(ChangesResumeWebhookDocument);
  const move = useChange(ChangesMoveWebhookDocument);
  const rotate = useChange(ChangesRotateSecretDocument);
  const remove = useChange(ChangesRemoveWebhookDocument);
  const { state, nextEvent } = webhook;
  const input = { webhook: webhook.id };
  const close = (): void => setOpen(undefined);
  const asking = (what: "skip" | "rotate" | "remove"): Record<"title" | "action", string> & { opened: boolean } => ({
    opened: open === what,
    title: m[what],
    action: m[what],
  });
  return (
    <>
      <Group gap="xs">
        <Button variant="default" loading={test.isPending} onClick={() => test.mutate({ input })}>
          {m.test}
        </Button>
        {state !== "ACTIVE" && (
          <Button loading={resume.isPending} onClick={() => resume.mutate({ input })}>
            {state === "PAUSED" ? m.resume : m.retry}
          </Button>
        )}
        {state !== "ACTIVE" && nextEvent && (
          <Button
            variant="default"
            onClick={() => {
              setSkipped(nextEvent);
              setOpen("skip");
            }}
          >
            {m.skip}
          </Button>
        )}
        {state !== "PAUSED" && (
          <Button variant="default" loading={pause.isPending} onClick={() => pause.mutate({ input })}>
            {m.pause}
          </Button>
        )}
        {(["edit", "rotate", "remove"] as const).map((what) => (
          <Button key={what} variant="default" onClick={() => setOpen(what)}>
            {m[what]}
          </Button>
        ))}
      </Group>
      <Failure error={test.error ?? pause.error ?? resume.error} />
      {open === "edit" && <WebhookDialog webhook={webhook} onClose={close} />}
      <Confirm
        {...asking("skip")}
        consequence={m.skipping(skipped.summary)}
        change={move}
        onClose={close}
        onConfirm={() => move.mutate({ input: { ...input, after: skipped.cursor } }, { onSuccess: close })}
      />
      <Confirm
        {...asking("remove")}
        consequence={m.removing}
        change={remove}
        onClose={close}
        onConfirm={() =>
          void remove.mutateAsync({ input }).then(
            () => navigate("/webhooks"),
            () => undefined,
          )
        }
      />
      {rotate.data ? (
        <SecretDialog secret={rotate.data.rotateWebhookSecret.secret} onClose={rotate.reset} />
      ) : (
        <Confirm
          {...asking("rotate")}
          consequence={m.rotating}
          change={rotate}
          onClose={close}
          onConfirm={() => rotate.mutate({ input }, { onSuccess: close })}
        />
      )}
    </>
  );
}
