import { Button, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";
import { Copyable } from "@/ui/Copyable";
import { Dialog } from "@/ui/Dialog";

const messages = defineMessages({
  en: {
    secret: "Copy the token now",
    once: "The server keeps only its hash, so it cannot be shown again.",
    done: "Done",
  },
  zh: { secret: "请立即复制令牌", once: "服务器只保存其哈希值，之后无法再次查看。", done: "完成" },
});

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
