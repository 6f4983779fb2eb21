import { Button, FileButton, Group, Text } from "@mantine/core";
import { type ReactNode, useRef } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({ en: { choose: "Choose a file" }, zh: { choose: "选择文件" } });

export function CsvPicker({
  chosen,
  onChoose,
}: {
  chosen: File | undefined;
  onChoose: (file: File) => void;
}): ReactNode {
  const m = useMessages(messages);
  const forget = useRef<() => void>(null);
  return (
    <Group>
      <FileButton
        accept=".csv,.tsv,.txt"
        resetRef={forget}
        onChange={(file) => {
          if (file) onChoose(file);
          forget.current?.(); // The same file may be chosen again, once it is mended.
        }}
      >
        {(props) => (
          <Button variant="default" {...props}>
            {m.choose}
          </Button>
        )}
      </FileButton>
      <Text>{chosen?.name}</Text>
    </Group>
  );
}
