import { Alert, Code, Text } from "@mantine/core";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";

import type { SourcesKindFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Copyable } from "@/ui/Copyable";
import { Panel } from "@/ui/Page";

import { collectCommand, isSampling, serveCommand, type Way } from "./ways";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "This server is not yet allowed to reach such a source",
    why: "A schedule reaches only what the server's operator has allowed, and passwords stay on the server. The demo allows nothing.",
    allow: "Allow it on the server",
    restart: "Start the server with this flag, and without --demo. Then come back to this page.",
    others: "Or allow another way of giving the address:",
    collect: "Or collect from your own machine",
    collectHint: "This makes one pass, and needs no change to the server. Fill in the words in capitals, and any path.",
  },
  zh: {
    title: "本服务器尚未获准访问此类数据源",
    why: "采集计划只能访问服务器管理员允许的地址，密码也只保存在服务器上。演示模式不允许任何地址。",
    allow: "在服务器上开放",
    restart: "加上此参数（且不带 --demo）启动服务器，然后回到本页。",
    others: "也可以开放其他提供地址的方式：",
    collect: "或从本机采集",
    collectHint: "此命令采集一次，无需改动服务器。请替换其中的大写单词和路径。",
  },
});

interface NothingAllowedProps {
  kind: SourcesKindFragment;
  ways: Way[];
  source: string;
}

/** Stands in for the rest of the form where the operator has opened no way to this kind of source. */
export function NothingAllowed({ kind, ways: [usual, ...others], source }: NothingAllowedProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  return (
    <>
      <Alert role="status" icon={<Lock />} title={m.title}>
        {m.why}
      </Alert>
      <Panel title={m.allow}>
        <Text>{m.restart}</Text>
        {usual && <Copyable text={serveCommand(kind, usual)} />}
        {others.length > 0 && (
          <div>
            <Text c="dimmed">{m.others}</Text>
            {others.map(({ via, flag }) => (
              <Text key={via} mt={4}>
                <Code>{flag}</Code> {w.ways[via]}
              </Text>
            ))}
          </div>
        )}
      </Panel>
      {!isSampling(kind.name) && (
        <Panel title={m.collect}>
          <Text>{m.collectHint}</Text>
          <Copyable text={collectCommand(kind, source, location.origin)} />
        </Panel>
      )}
    </>
  );
}
