import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

import { Failure } from "./Failure";

const messages = defineMessages({ en: { back: "Go back" }, zh: { back: "返回" } });

interface ConfirmProps {
  opened: boolean;
  onClose: () => void;
  title: string;
  /** What will happen, and what will not. */
  consequence: string;
  /** The label of the button that goes ahead. */
  action: string;
  onConfirm: () => void;
  /** The mutation that `onConfirm` starts. */
  change: { isPending: boolean; error: Error | null; reset: () => void };
}

export function Confirm({ opened, onClose, title, consequence, action, onConfirm, change }: ConfirmProps): ReactNode {
  const m = useMessages(messages);
  return (
    <Modal
      opened={opened}
      onClose={onClose}
      onExitTransitionEnd={change.reset}
      title={title}
      styles={{ title: { fontWeight: 600 } }}
      withCloseButton={false}
      centered
    >
      <Stack>
        <Text>{consequence}</Text>
        <Failure error={change.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose} data-autofocus>
            {m.back}
          </Button>
          <Button color="red" loading={change.isPending} onClick={onConfirm}>
            {action}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
