import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";
import { ShownOnce } from "@/ui/ShownOnce";

const messages = defineMessages({
  en: {
    secret: "Copy the token now",
    once: "The server keeps only its hash, so it cannot be shown again.",
  },
  zh: { secret: "请立即复制令牌", once: "服务器只保存其哈希值，之后无法再次查看。" },
});

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  return <ShownOnce title={m.secret} hint={m.once} secret={secret} onClose={onClose} />;
}
