import { Code, Radio, SimpleGrid, TextInput, type TextInputProps } from "@mantine/core";
import type { ReactNode } from "react";

import type { AddressForm } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";

import { isOpen, type Way } from "./ways";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    way: "Give its address as",
    hints: {
      VARIABLE: "A variable on the server that holds the whole URL, password included.",
      SECRET_FILE: "A file on the server that holds the whole URL, password included.",
      URL: "The URL itself, with its port and without a password.",
      PATH: "A file or a folder on the server.",
    },
    closed: "Not allowed. The server needs ",
    labels: { VARIABLE: "Variable's name", SECRET_FILE: "Path of the secret file", URL: "Source's URL", PATH: "Path" },
    allowed: (list: string) => `This server allows: ${list}`,
  },
  zh: {
    way: "地址的提供方式",
    hints: {
      VARIABLE: "服务器上的一个环境变量，保存含密码的完整 URL。",
      SECRET_FILE: "服务器上的一个文件，保存含密码的完整 URL。",
      URL: "直接填写 URL，须带端口，不能含密码。",
      PATH: "服务器上的文件或目录。",
    },
    closed: "未开放。服务器需加上参数 ",
    labels: { VARIABLE: "变量名", SECRET_FILE: "密钥文件路径", URL: "数据源 URL", PATH: "路径" },
    allowed: (list) => `本服务器允许：${list}`,
  },
});

interface AddressChoiceProps {
  ways: Way[];
  via: AddressForm;
  onVia: (via: AddressForm) => void;
  /** For the box that takes the address. */
  input: TextInputProps;
  /** How many ways stand side by side. */
  columns?: number;
}

export function AddressChoice({ ways, via, onVia, input, columns = 1 }: AddressChoiceProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const chosen = ways.find((way) => way.via === via && isOpen(way));
  const closed = ({ flag }: Way): ReactNode => (
    <>
      {m.closed}
      <Code display="inline-block">{flag}</Code>
    </>
  );
  return (
    <>
      <Radio.Group label={m.way} value={via} onChange={onVia}>
        <SimpleGrid cols={{ base: 1, sm: columns }} mt="xs">
          {ways.map((way) => (
            <Radio
              key={way.via}
              value={way.via}
              label={w.ways[way.via]}
              description={isOpen(way) ? m.hints[way.via] : closed(way)}
              disabled={!isOpen(way)}
            />
          ))}
        </SimpleGrid>
      </Radio.Group>
      <TextInput
        label={m.labels[via]}
        description={chosen && m.allowed(chosen.allowed.join(", "))}
        required
        autoComplete="off"
        spellCheck={false}
        {...input}
      />
    </>
  );
}
