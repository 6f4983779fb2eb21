import { Anchor, Button, Group, Paper, Table, Text } from "@mantine/core";
import { Plus, Webhook } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { ChangesWebhookOptionsDocument, ChangesWebhooksDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { Outcome, StateBadges, webhookPath } from "./Parts";
import { WebhookDialog } from "./WebhookDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "Each is sent the catalog's changes, signed and in order. A receiver that is down loses nothing.",
    add: "New webhook",
    latest: "Latest delivery",
    none: "No webhooks",
    noneHint: "Add one to tell another system of changes.",
    noOrigin: "The operator has allowed no address. Start the server with --allow-webhook https://hooks.example.com.",
    noKey: "Secrets are stored under a master key. Start the server with HEADWATER_MASTER_KEY.",
  },
  zh: {
    description: "按顺序推送带签名的数据目录变更。接收方宕机也不会丢失事件。",
    add: "新建 Webhook",
    latest: "最近一次投递",
    none: "还没有 Webhook",
    noneHint: "新建一个，即可把变更通知给其他系统。",
    noOrigin: "运维人员尚未允许任何地址。请在启动服务器时加上 --allow-webhook https://hooks.example.com。",
    noKey: "密钥需要用主密钥加密保存。请在启动服务器时设置 HEADWATER_MASTER_KEY。",
  },
});

export default function WebhooksPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const [adding, setAdding] = useState(false);
  const list = useData(ChangesWebhooksDocument, {}, { refetchInterval: 5000 });
  const options = useData(ChangesWebhookOptionsDocument, {}).data?.webhookOptions;
  const obstacle = options && (options.origins.length === 0 ? m.noOrigin : options.hasMasterKey ? undefined : m.noKey);
  return (
    <Page
      title={w.webhooks}
      description={m.description}
      actions={
        options &&
        !obstacle && (
          <Button leftSection={<Plus size={14} />} onClick={() => setAdding(true)}>
            {m.add}
          </Button>
        )
      }
    >
      <Paper>
        <Loaded query={list}>
          {({ webhooks }) =>
            webhooks.length === 0 ? (
              <Empty icon={Webhook} title={m.none} hint={obstacle ?? m.noneHint} />
            ) : (
              <Rows columns={[[w.name], [w.state, 170], [w.waiting, 140], [m.latest, "35%"]]}>
                {webhooks.map((webhook) => (
                  <Table.Tr key={webhook.id}>
                    <Table.Td>
                      <Anchor component={Link} to={webhookPath(webhook.id)} fw={500}>
                        {webhook.name}
                      </Anchor>
                      <Text size="xs" c="dimmed" lineClamp={1}>
                        {webhook.url}
                      </Text>
                    </Table.Td>
                    <Table.Td>
                      <StateBadges webhook={webhook} />
                    </Table.Td>
                    <Table.Td>{format.number(webhook.pendingCount)}</Table.Td>
                    <Table.Td>
                      {webhook.deliveries.nodes.map((delivery) => (
                        <Group key={delivery.number} align="flex-start" wrap="nowrap">
                          <Text flex="none">
                            <Ago time={delivery.at} />
                          </Text>
                          <Outcome delivery={delivery} />
                        </Group>
                      ))}
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Rows>
            )
          }
        </Loaded>
      </Paper>
      {adding && <WebhookDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
