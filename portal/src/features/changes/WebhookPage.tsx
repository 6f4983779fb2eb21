import { Badge, Table, Text } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";

import { ChangesDeliveriesDocument, ChangesOwnerDocument, ChangesWebhookDetailsDocument } from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty, NotFound } from "@/ui/Empty";
import { Figure, Figures } from "@/ui/Figures";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Trail } from "@/ui/Trail";

import { KindBadge, Outcome, StateBadges } from "./Parts";
import { type Webhook, WebhookActions } from "./WebhookActions";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    missing: "No such webhook",
    retry: (failures: number, time: string) => `Attempt ${failures + 1} is at ${time}`,
    next: (summary: string) => `Next: ${summary}`,
    gets: "Gets",
    all: "All changes",
    some: "Some changes",
    upstream: (owner: string) => `Upstream of ${owner}`,
    others: (count: number) => `${count} more chosen through the API`,
    history: "Deliveries",
    event: "Event",
    attempt: "Attempt",
    outcome: "Outcome",
    took: "Took",
    milliseconds: (count: string) => `${count} ms`,
    test: "Test",
    none: "Nothing has been sent yet",
    noneHint: "Send a test, or wait for the next change.",
  },
  zh: {
    missing: "没有这个 Webhook",
    retry: (failures, time) => `将于 ${time} 进行第 ${failures + 1} 次尝试`,
    next: (summary) => `下一个：${summary}`,
    gets: "接收范围",
    all: "全部变更",
    some: "部分变更",
    upstream: (owner) => `${owner} 的上游`,
    others: (count) => `另有 ${count} 项通过 API 设置`,
    history: "投递历史",
    event: "事件",
    attempt: "第几次",
    outcome: "结果",
    took: "耗时",
    milliseconds: (count) => `${count} 毫秒`,
    test: "测试",
    none: "尚未发送任何内容",
    noneHint: "可以发送测试，或等待下一次变更。",
  },
});

const refreshEvery = 2000;

export default function WebhookPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { id = "" } = useParams();
  const details = useData(ChangesWebhookDetailsDocument, { id }, { refetchInterval: refreshEvery });
  return (
    <Loaded query={details}>
      {({ webhook }) =>
        webhook ? (
          <Page title={webhook.name} description={webhook.url} above={<Trail links={[[w.webhooks, "/webhooks"]]} />}>
            <WebhookActions webhook={webhook} />
            <Standing webhook={webhook} />
            <Deliveries id={id} />
          </Page>
        ) : (
          <NotFound title={m.missing} />
        )
      }
    </Loaded>
  );
}

function Standing({ webhook }: { webhook: Webhook }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const { retryAt, nextEvent, filter } = webhook;
  const [watcher, ...otherWatchers] = filter.upstreamOf;
  const owner = useData(ChangesOwnerDocument, { id: watcher ?? "" }, { enabled: watcher !== undefined }).data?.owner;
  const others = [otherWatchers, filter.datasets, filter.tasks, filter.since ?? []].flat().length;
  const conditions = [
    watcher && m.upstream(owner?.displayName ?? watcher),
    filter.namePrefix && `${filter.namePrefix}…`,
    ...filter.sources,
    ...filter.kinds.map((kind) => w.kind[kind]),
    others > 0 && m.others(others),
  ].filter(Boolean);
  return (
    <Figures>
      <Figure label={w.state} note={retryAt && m.retry(webhook.failures, format.time(retryAt))} doubtful>
        <StateBadges webhook={webhook} />
      </Figure>
      <Figure label={w.waiting} note={nextEvent && m.next(nextEvent.summary)}>
        {format.number(webhook.pendingCount)}
      </Figure>
      <Figure label={m.gets} note={conditions.join(" · ")}>
        {conditions.length > 0 ? m.some : m.all}
      </Figure>
    </Figures>
  );
}

function Deliveries({ id }: { id: string }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const pages = usePages(ChangesDeliveriesDocument, { id }, (data) => data.webhook?.deliveries);
  useInterval(() => document.hidden || void pages.refetch({ cancelRefetch: false }), refreshEvery, {
    autoInvoke: true,
  });
  return (
    <Panel flush title={m.history}>
      <Loaded query={pages}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={Send} title={m.none} hint={m.noneHint} />
          ) : (
            <Rows columns={[[w.time, 190], [m.event], [m.attempt, 90], [m.outcome, "28%"], [m.took, 100]]}>
              {items.map((delivery) => (
                <Table.Tr key={delivery.number}>
                  <Table.Td>
                    <time dateTime={delivery.at}>{format.time(delivery.at)}</time>
                  </Table.Td>
                  <Table.Td>
                    {delivery.kind ? <KindBadge kind={delivery.kind} /> : <Badge color="gray">{m.test}</Badge>}{" "}
                    {delivery.kind && delivery.summary}
                    <Text size="xs" c="dimmed">
                      {delivery.messageId}
                    </Text>
                  </Table.Td>
                  <Table.Td>{format.number(delivery.attempt)}</Table.Td>
                  <Table.Td>
                    <Outcome delivery={delivery} />
                  </Table.Td>
                  <Table.Td>{m.milliseconds(format.number(delivery.milliseconds))}</Table.Td>
                </Table.Tr>
              ))}
            </Rows>
          )
        }
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}
