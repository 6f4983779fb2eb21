import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";
import { Copyable } from "@/ui/Copyable";
import { Failure } from "@/ui/Failure";

const messages = defineMessages({
  en: {
    cancel: "Cancel",
    secret: "Copy the token now",
    once: "The server keeps only its hash, so it cannot be shown again.",
    done: "Done",
  },
  zh: { cancel: "取消", secret: "请立即复制令牌", once: "服务器只保存其哈希值，之后无法再次查看。", done: "完成" },
});

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** A stray click beside it must not lose what was typed, or a token that is shown once. */
function Dialog({ title, onClose, children }: DialogProps): ReactNode {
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

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  return (
    <Dialog title={m.secret} onClose={onClose}>
      <Stack>
        <Text>{m.once}</Text>
        <Copyable text={secret} />
        <Button ml="auto" onClick={onClose}>
          {m.done}
        </Button>
      </Stack>
    </Dialog>
  );
}
