import { Badge, Button, Code, Group, Table } from "@mantine/core";
import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";

import { type KeyPurpose, MaskingKeysDocument, MaskingRotateDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Confirm } from "@/ui/Confirm";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

const messages = defineMessages({
  en: {
    title: "Keys",
    none: "There are no keys yet",
    noneHint: "Each is made when a column is first hashed or encrypted.",
    purpose: "Purpose",
    purposes: { ENCRYPTION: "Encryption", HASHING: "Hashing" },
    version: "Version",
    master: "Master key",
    made: "Made",
    current: "Current",
    unusable: "This server lacks it",
    rotate: "Rotate",
    rotations: { ENCRYPTION: "Rotate the encryption key", HASHING: "Rotate the hashing key" },
    consequences: {
      ENCRYPTION: "New values get a new key. Earlier ones still decrypt, and no hash changes.",
      HASHING:
        "Every hash changes, so new downloads and copies no longer join with earlier ones. Do this only if the key may have leaked.",
    },
  },
  zh: {
    title: "密钥",
    none: "还没有密钥",
    noneHint: "首次对字段做哈希或加密时会自动生成。",
    purpose: "用途",
    purposes: { ENCRYPTION: "加密", HASHING: "哈希" },
    version: "版本",
    master: "主密钥",
    made: "生成时间",
    current: "当前",
    unusable: "此服务器没有该主密钥",
    rotate: "轮换",
    rotations: { ENCRYPTION: "轮换加密密钥", HASHING: "轮换哈希密钥" },
    consequences: {
      ENCRYPTION: "之后的数据将使用新密钥。已有的密文仍可解密，哈希值不受影响。",
      HASHING: "所有哈希值都会改变，之后的下载和副本将无法与之前的关联。仅在密钥可能泄露时才应轮换。",
    },
  },
});

export function KeysPanel(): ReactNode {
  const m = useMessages(messages);
  const query = useData(MaskingKeysDocument, {});
  const actions = useMay("ADMINISTER") && (
    <>
      <Rotate purpose="ENCRYPTION" />
      <Rotate purpose="HASHING" />
    </>
  );
  return (
    <Panel title={m.title} actions={actions} flush>
      <Loaded query={query}>
        {({ maskingKeys }) =>
          maskingKeys.length === 0 ? (
            <Empty icon={KeyRound} title={m.none} hint={m.noneHint} />
          ) : (
            <Capped items={maskingKeys.toSorted((a, b) => +b.current - +a.current)} first={10} p="md">
              {(shown) => (
                <Rows columns={[[m.purpose], [m.version], [m.master], [m.made]]}>
                  {shown.map(({ purpose, version, current, master, usable, createdAt }) => (
                    <Table.Tr key={`${purpose} ${version}`}>
                      <Table.Td>{m.purposes[purpose]}</Table.Td>
                      <Table.Td>
                        <Group gap="xs">
                          {version} {current && <Badge color="green">{m.current}</Badge>}
                        </Group>
                      </Table.Td>
                      <Table.Td>
                        <Code>{master}</Code> {!usable && <Badge color="red">{m.unusable}</Badge>}
                      </Table.Td>
                      <Table.Td>
                        <Ago time={createdAt} />
                      </Table.Td>
                    </Table.Tr>
                  ))}
                </Rows>
              )}
            </Capped>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Rotate({ purpose }: { purpose: KeyPurpose }): ReactNode {
  const m = useMessages(messages);
  const [asking, setAsking] = useState(false);
  const change = useChange(MaskingRotateDocument);
  return (
    <>
      <Button variant="default" size="xs" onClick={() => setAsking(true)}>
        {m.rotations[purpose]}
      </Button>
      <Confirm
        opened={asking}
        onClose={() => setAsking(false)}
        title={m.rotations[purpose]}
        consequence={m.consequences[purpose]}
        action={m.rotate}
        onConfirm={() => change.mutate({ purpose }, { onSuccess: () => setAsking(false) })}
        change={change}
      />
    </>
  );
}
