import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

import { Failure } from "./Failure";

const messages = defineMessages({ en: { cancel: "Cancel" }, zh: { cancel: "取消" } });

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** A stray click beside it must not lose what was typed, or a token that is shown once. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  return (
    <Modal
      opened
      onClose={onClose}
      title={title}
      styles={{ title: { fontWeight: 600 } }}
      withCloseButton={false}
      closeOnClickOutside={false}
      size={500}
      centered
    >
      {children}
    </Modal>
  );
}

interface FormDialogProps extends DialogProps {
  /** The label of the button that submits. */
  action: string;
  onSubmit: () => void;
  /** The mutation that `onSubmit` starts. */
  change: { isPending: boolean; error: Error | null };
}

export function FormDialog({ title, action, onSubmit, change, onClose, children }: FormDialogProps): ReactNode {
  const m = useMessages(messages);
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!change.isPending) onSubmit();
        }}
      >
        <Stack>
          {children}
          <Failure error={change.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {m.cancel}
            </Button>
            <Button type="submit" loading={change.isPending}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}
