import { Alert, List, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ShieldAlert, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";

import { request } from "@/api/client";
import { type AuditFaultKind, AuditVerifyDocument, type AuditVerifyQuery } from "@/api/generated";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Copyable } from "@/ui/Copyable";
import { FormDialog } from "@/ui/Dialog";

const messages = defineMessages({
  en: {
    title: "Verify the chain",
    action: "Verify",
    head: "A head that you kept",
    headHint: "It shows whether somebody who can write to the database has made the chain anew, or cut it short.",
    intact: (count: number) => `The log is intact: ${counted(count, "record")}`,
    keep: "Keep this head where the database's admins cannot write, and give it here the next time.",
    withoutKey: "Some records were hashed without a key, so only a kept head can show that they were rewritten.",
    broken: "The log is not intact",
    records: (from: number, through: number) => (from === through ? `Record ${from}` : `Records ${from} to ${through}`),
    fault: {
      CHANGED: "changed, moved or forged",
      MISSING: "missing",
      INSERTED: "inserted",
      UNLINKED: "one of them was replaced",
      FALSE_START: "dropped, and not by the server's retention",
      FALSE_END: "the log did not end here, so later records were cut off",
      REWRITTEN: "not what the kept head stands for",
      HEAD_EXPIRED: "that of the kept head, and said to have expired",
      UNKNOWN_KEY: "hashed with a key that the server lacks",
      UNKEYED: "hashed without the server's key",
    } satisfies Record<AuditFaultKind, string>,
  },
  zh: {
    title: "校验哈希链",
    action: "校验",
    head: "此前保存的链头",
    headHint: "可用于发现有数据库写权限的人是否重算或截断了哈希链。",
    intact: (count) => `日志完好：共 ${count.toLocaleString("zh")} 条记录`,
    keep: "请将此链头保存在数据库管理员无法修改的地方，下次校验时填入。",
    withoutKey: "部分记录的哈希未使用密钥，只有此前保存的链头才能发现它们被重写。",
    broken: "日志不完整或被篡改",
    records: (from, through) => (from === through ? `记录 ${from}` : `记录 ${from} 至 ${through}`),
    fault: {
      CHANGED: "被修改、移动或伪造",
      MISSING: "缺失",
      INSERTED: "被插入",
      UNLINKED: "其中一条被替换",
      FALSE_START: "被删除，且并非服务端的过期清理",
      FALSE_END: "日志并非在此结束，其后的记录被截断",
      REWRITTEN: "与保存的链头不符",
      HEAD_EXPIRED: "保存的链头所指的记录已被标为过期",
      UNKNOWN_KEY: "所用密钥未提供给服务端",
      UNKEYED: "未使用服务端的密钥",
    },
  },
});

type Verification = AuditVerifyQuery["verifyAuditLog"];

async function verify(heads: string[]): Promise<Verification> {
  let all: Verification = { checked: 0, withoutKey: 0, faults: [], next: null, head: null };
  do {
    const step = (await request(AuditVerifyDocument, { heads, after: all.next })).verifyAuditLog;
    all = {
      ...step,
      checked: all.checked + step.checked,
      withoutKey: all.withoutKey + step.withoutKey,
      faults: all.faults.concat(step.faults),
    };
  } while (all.next);
  return all;
}

export function VerifyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const [head, setHead] = useState("");
  const check = useMutation({ mutationFn: verify });
  const found = check.data;
  return (
    <FormDialog
      title={m.title}
      action={m.action}
      change={check}
      onSubmit={() => check.mutate(head.split(/\s+/).filter(Boolean))}
      onClose={onClose}
    >
      <TextInput
        label={m.head}
        description={m.headHint}
        value={head}
        onChange={(event) => setHead(event.currentTarget.value)}
      />
      {found?.faults.length === 0 && (
        <>
          <Alert color="green" icon={<ShieldCheck />} title={m.intact(found.checked)}>
            {found.withoutKey > 0 && check.variables?.length === 0 && m.withoutKey}
          </Alert>
          {found.head && (
            <>
              <Text size="sm">{m.keep}</Text>
              <Copyable text={found.head} />
            </>
          )}
        </>
      )}
      {found?.faults[0] && (
        <Alert color="red" icon={<ShieldAlert />} title={m.broken}>
          <List size="sm">
            {found.faults.slice(0, 50).map(({ kind, from, through }, index) => (
              <List.Item key={index}>
                {m.records(from, through)}: {m.fault[kind]}
              </List.Item>
            ))}
          </List>
        </Alert>
      )}
    </FormDialog>
  );
}
