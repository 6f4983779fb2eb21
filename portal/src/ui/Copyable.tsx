import { Button, Code, Group } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({
  en: { copy: "Copy", copied: "Copied", byHand: "Press Ctrl+C" },
  zh: { copy: "复制", copied: "已复制", byHand: "请按 Ctrl+C" },
});

/** Text to paste elsewhere. The button also selects it, as a page that came over plain HTTP has no clipboard. */
export function Copyable({ text }: { text: string }): ReactNode {
  const m = useMessages(messages);
  const { copy, copied, error } = useClipboard();
  const block = useRef<HTMLElement>(null);
  return (
    <Group gap="xs" wrap="nowrap" align="flex-start">
      <Code ref={block} block tabIndex={0} flex={1} mah={160} py={6} style={{ whiteSpace: "pre-wrap" }}>
        {text}
      </Code>
      <Button
        variant="default"
        size="xs"
        flex="none"
        leftSection={copied ? <Check size={14} /> : <Copy size={14} />}
        onClick={() => {
          if (block.current) getSelection()?.selectAllChildren(block.current);
          copy(text);
        }}
      >
        {copied ? m.copied : error ? m.byHand : m.copy}
      </Button>
    </Group>
  );
}
