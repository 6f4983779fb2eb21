import { Anchor, NativeSelect, Table, Text } from "@mantine/core";
import { Inbox as InboxIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import {
  type AccessState,
  GrantsAllDocument,
  GrantsInboxDocument,
  GrantsMineDocument,
  type GrantsRequestBriefFragment,
  type GrantsRequestsFragment,
} from "@/api/generated";
import { type Pages, usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { LevelBadge } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";
import { useAddress } from "@/ui/useAddress";

import { ColumnNames, requestPath, StateBadge } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    count: (count: number) => counted(count, "request"),
    request: "Request",
    waitsFor: (approver: string) => `Next: ${approver}`,
    waitsForStatements: "Its statements must be applied",
    ends: "Ends",
    none: "No requests",
    askHint: "Ask on the Access tab of a table.",
    askHere: "Ask for the columns that you need, for as long as you need them.",
    nothingWaits: "Nothing waits for you",
    inboxHint: "A request shows here when its next approval, or applying its statements, can be yours.",
    anyState: "Any state",
  },
  zh: {
    count: (count) => `${count.toLocaleString("zh")} 个申请`,
    request: "申请",
    waitsFor: (approver) => `下一步：${approver}`,
    waitsForStatements: "需要人工执行语句",
    ends: "到期：",
    none: "没有申请",
    askHint: "请在表的“数据权限”页提出申请。",
    askHere: "按需申请字段和时长。",
    nothingWaits: "没有待你处理的申请",
    inboxHint: "可由你审批或执行语句的申请会显示在这里。",
    anyState: "全部状态",
  },
});

interface ListProps {
  /** Narrows the list to one dataset. */
  dataset?: string;
  actions?: ReactNode;
}

export function MyRequests({ dataset, actions }: ListProps): ReactNode {
  const m = useMessages(messages);
  const pages = usePages(GrantsMineDocument, { dataset }, (data) => data.requests);
  return <RequestList pages={pages} actions={actions} none={m.none} hint={dataset ? m.askHere : m.askHint} />;
}

export function Inbox(): ReactNode {
  const m = useMessages(messages);
  const pages = usePages(GrantsInboxDocument, {}, (data) => data.requests);
  return <RequestList pages={pages} none={m.nothingWaits} hint={m.inboxHint} />;
}

export function AllRequests({ dataset, actions }: ListProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [params, setParams] = useAddress();
  const states = Object.keys(w.states) as AccessState[];
  const state = states.find((each) => each === params.get("state"));
  const pages = usePages(GrantsAllDocument, { dataset, states: state && [state] }, (data) => data.requests, {
    keepPrevious: true,
  });
  const controls = (
    <>
      <NativeSelect
        aria-label={w.state}
        size="xs"
        data={[{ value: "", label: m.anyState }, ...states.map((value) => ({ value, label: w.states[value] }))]}
        value={state ?? ""}
        onChange={(event) => setParams({ state: event.currentTarget.value })}
      />
      {actions}
    </>
  );
  return <RequestList pages={pages} actions={controls} none={m.none} hint={dataset ? m.askHere : m.askHint} />;
}

interface RequestListProps {
  pages: Pages<{ requests: GrantsRequestsFragment }, GrantsRequestBriefFragment>;
  actions?: ReactNode;
  none: string;
  hint: string;
}

function RequestList({ pages, actions, none, hint }: RequestListProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  return (
    <Loaded query={pages}>
      {({ first, items }) => (
        <Panel title={m.count(first.requests.totalCount)} actions={actions} busy={pages.isPlaceholderData} flush>
          {items.length === 0 ? (
            <Empty icon={InboxIcon} title={none} hint={hint} />
          ) : (
            <Rows columns={[[m.request], [w.level, 160], [w.account], [w.reason], [w.state, 220]]}>
              {items.map((request) => (
                <RequestRow key={request.id} request={request} />
              ))}
            </Rows>
          )}
          <More pages={pages} />
        </Panel>
      )}
    </Loaded>
  );
}

function RequestRow({ request }: { request: GrantsRequestBriefFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const next = request.state === "PENDING" && request.steps.find((step) => !step.by);
  return (
    <Table.Tr>
      <Table.Td>
        <Anchor component={Link} to={requestPath(request.id)} fw={500}>
          {request.dataset.name}
        </Anchor>
        <ColumnNames columns={request.columns} />
      </Table.Td>
      <Table.Td>
        <LevelBadge level={request.level} />
      </Table.Td>
      <Table.Td>
        <Text>{request.account}</Text>
        <Text size="xs" c="dimmed">
          {request.holder}
        </Text>
      </Table.Td>
      <Table.Td>
        <Text lineClamp={2}>{request.reason}</Text>
        <Text size="xs" c="dimmed">
          {request.requester} · <Ago time={request.createdAt} />
        </Text>
      </Table.Td>
      <Table.Td>
        <StateBadge state={request.state} />
        <Text size="xs" c="dimmed">
          {next && m.waitsFor(w.approvers[next.approver])}
          {request.statements && m.waitsForStatements}
          {request.state === "GRANTED" && request.expiresAt && (
            <>
              {m.ends} <Ago time={request.expiresAt} />
            </>
          )}
        </Text>
      </Table.Td>
    </Table.Tr>
  );
}
