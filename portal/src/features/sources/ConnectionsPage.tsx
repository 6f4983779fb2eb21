import { Anchor, Button, Code, Group, Paper, Table, Text } from "@mantine/core";
import { Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import {
  type ConnectionUse,
  SourcesConnectionsDocument,
  SourcesDisconnectDocument,
  type SourcesLinkFragment,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { Empty, NotFound } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";
import { useAddress } from "@/ui/useAddress";

import { ConnectionDialog } from "./ConnectionDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: (source: string) => `Connections to ${source}`,
    description: "The server acts in a source only for the uses that are switched on. Each can have its own account.",
    missing: "There is no such source",
    none: "The server cannot act in this kind of source",
    noneHint: "It can in PostgreSQL, MySQL, Hive and Spark.",
    use: "Use",
    address: "Address",
    set: "Set",
    actions: "Actions",
    off: "Off",
    on: "Switch on",
    change: "Change",
    remove: "Switch off",
    consequence:
      "What the server has done in the source stays. Work that needs this connection fails until it is back.",
  },
  zh: {
    title: (source) => `${source} 的连接`,
    description: "服务器只会按已开启的用途操作数据源，每种用途可以使用各自的账号。",
    missing: "数据源不存在",
    none: "服务器无法操作此类数据源",
    noneHint: "目前支持 PostgreSQL、MySQL、Hive 和 Spark。",
    use: "用途",
    address: "地址",
    set: "设置",
    actions: "操作",
    off: "未开启",
    on: "开启",
    change: "修改",
    remove: "关闭",
    consequence: "服务器已在数据源中所做的更改保持不变。在重新开启之前，依赖此连接的操作都会失败。",
  },
});

export default function ConnectionsPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const name = useAddress()[0].get("source") ?? "";
  const known = useData(SourcesConnectionsDocument, {});
  const source = known.data?.sources.find((each) => each.name === name);
  if (known.data && !source) return <NotFound title={m.missing} />;
  const back = (
    <Anchor component={Link} to="/sources" size="sm">
      {w.sources}
    </Anchor>
  );
  return (
    <Page title={m.title(name)} description={m.description} above={back}>
      <Paper>
        <Loaded query={known}>
          {() =>
            source?.connectableFor.length ? (
              <Rows columns={[[m.use, "32%"], [m.address], [m.set], [m.actions]]}>
                {source.connectableFor.map((use) => (
                  <UseRow key={use} source={name} use={use} link={source.connections?.find((c) => c.use === use)} />
                ))}
              </Rows>
            ) : (
              <Empty icon={Unplug} title={m.none} hint={m.noneHint} />
            )
          }
        </Loaded>
      </Paper>
    </Page>
  );
}

function UseRow({ source, use, link }: { source: string; use: ConnectionUse; link?: SourcesLinkFragment }): ReactNode {
  const m = useMessages(messages);
  const [name, hint] = useMessages(wording).uses[use];
  const administers = useMay("ADMINISTER");
  const disconnect = useChange(SourcesDisconnectDocument);
  const [dialog, setDialog] = useState<"set" | "remove">();
  const close = (): void => setDialog(undefined);
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={500}>{name}</Text>
        <Text size="xs" c="dimmed">
          {hint}
        </Text>
      </Table.Td>
      <Table.Td c="dimmed">{link ? <Code>{link.address.value}</Code> : m.off}</Table.Td>
      <Table.Td>
        {link && (
          <>
            {link.setBy} · <Ago time={link.setAt} />
          </>
        )}
      </Table.Td>
      <Table.Td>
        {administers && (
          <Group gap="xs">
            <Button variant="default" size="compact-xs" onClick={() => setDialog("set")}>
              {link ? m.change : m.on}
            </Button>
            {link && (
              <Button variant="default" size="compact-xs" onClick={() => setDialog("remove")}>
                {m.remove}
              </Button>
            )}
          </Group>
        )}
        {dialog === "set" && <ConnectionDialog source={source} use={use} address={link?.address} onClose={close} />}
        <Confirm
          opened={dialog === "remove"}
          onClose={close}
          title={name}
          consequence={m.consequence}
          action={m.remove}
          change={disconnect}
          onConfirm={() => disconnect.mutate({ source, use }, { onSuccess: close })}
        />
      </Table.Td>
    </Table.Tr>
  );
}
