import { Button, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

import { Copyable } from "./Copyable";
import { Dialog } from "./Dialog";

const messages = defineMessages({ en: { done: "Done" }, zh: { done: "完成" } });

interface Props {
  title: string;
  hint: string;
  secret: string;
  onClose: () => void;
}

/** A dialog with a secret that the server will not give again. */
export function ShownOnce({ title, hint, secret, onClose }: Props): ReactNode {
  const m = useMessages(messages);
  return (
    <Dialog title={title} onClose={onClose}>
      <Stack>
        <Text>{hint}</Text>
        <Copyable text={secret} />
        <Button ml="auto" onClick={onClose}>
          {m.done}
        </Button>
      </Stack>
    </Dialog>
  );
}
