import { Button, Group, Modal, Stack, Text, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";

const messages = defineMessages({ en: { cancel: "Cancel" }, zh: { cancel: "取消" } });

interface DialogProps {
  title: string;
  /** The label of the button that goes ahead. */
  action: string;
  /** Null while what is typed cannot be saved. */
  save: (() => Promise<unknown>) | null;
  onClose: () => void;
  children: ReactNode;
}

/** A form above the page. It closes once it is saved, and otherwise stays as it is and says why. */
export function Dialog({ title, action, save, onClose, children }: DialogProps): ReactNode {
  const m = useMessages(messages);
  const saving = useMutation({ mutationFn: (run: () => Promise<unknown>) => run(), onSuccess: onClose });
  return (
    <Modal
      opened
      onClose={onClose}
      title={title}
      styles={{ title: { fontWeight: 600 } }}
      withCloseButton={false}
      size={520}
      centered
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (save && !saving.isPending) saving.mutate(save);
        }}
      >
        <Stack gap="sm">
          {children}
          <Failure error={saving.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {m.cancel}
            </Button>
            <Button type="submit" disabled={!save} loading={saving.isPending}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

interface DialogButtonProps {
  label: string;
  /** What it is about, which tells it from the same button of another row. */
  subject?: string;
  primary?: boolean;
  children: (close: () => void) => ReactNode;
}

/** Opens a dialog, which starts afresh each time and gives the focus back. Only a steward is offered it. */
export function DialogButton({ label, subject, primary, children }: DialogButtonProps): ReactNode {
  const [opener, setOpener] = useState<HTMLElement>();
  if (!useMay("GOVERN")) return null;
  return (
    <>
      <Button
        variant={primary ? "filled" : "default"}
        size={subject ? "compact-xs" : undefined}
        aria-label={subject && `${label}: ${subject}`}
        onClick={(event) => setOpener(event.currentTarget)}
      >
        {label}
      </Button>
      {opener &&
        children(() => {
          setOpener(undefined);
          requestAnimationFrame(() => opener.focus());
        })}
    </>
  );
}

interface ReasonButtonProps {
  label: string;
  subject: string;
  /** What will happen, and what will not. */
  consequence: string;
  field: string;
  required?: boolean;
  save: (reason: string) => Promise<unknown>;
}

/** A decision that asks why. */
export function ReasonButton({ label, subject, consequence, field, required, save }: ReasonButtonProps): ReactNode {
  const [reason, setReason] = useState("");
  const text = reason.trim();
  return (
    <DialogButton label={label} subject={subject}>
      {(close) => (
        <Dialog title={subject} action={label} save={required && !text ? null : () => save(text)} onClose={close}>
          <Text>{consequence}</Text>
          <Textarea
            label={field}
            required={required}
            rows={3}
            data-autofocus
            value={reason}
            onChange={(event) => setReason(event.currentTarget.value)}
          />
        </Dialog>
      )}
    </DialogButton>
  );
}
