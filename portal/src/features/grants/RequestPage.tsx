import { Alert, Button, Group, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useParams } from "react-router";

import { GrantsConfirmDocument, GrantsRequestDocument, type GrantsRequestFragment } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Copyable } from "@/ui/Copyable";
import { DatasetLink, LevelBadge } from "@/ui/Dataset";
import { NotFound } from "@/ui/Empty";
import { ErrorText } from "@/ui/ErrorText";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";
import { Trail } from "@/ui/Trail";

import { Decisions } from "./Decisions";
import { StateBadge, useDuration } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: (name: string) => `Access to ${name}`,
    unknown: "No such request, or none that you have a part in",
    request: "Request",
    requester: "Asked by",
    holder: "Account's holder",
    granted: "Granted",
    expires: "Expires",
    ended: "Ended",
    step: "Step",
    by: "Given by",
    comment: "Comment",
    notYet: "Not given",
    stoodIn: "A steward, for want of an owner",
    refusal: (reason: string) => `You cannot decide it: approving ${reason}.`,
    failed: "The source did not follow",
    retried: "This is tried again by itself.",
    stillReads: "The account may still be able to read. This is tried again by itself.",
    retained: "The account could still read some of this afterwards, by a right that no request gave.",
    suspended:
      "A clean-up is holding the table. The access comes back if it is restored in time, and ends if it is purged.",
    statements: "Statements to apply",
    run: "The server has no connection for grants to this source. Run these there as its administrator, and then say so.",
    mindEarlier: "They also take away the same privileges if the account had them before.",
    nothingToRun: "Other requests give the account all of this, so there is nothing to run.",
    applied: "They were applied",
  },
  zh: {
    title: (name) => `${name} 的权限申请`,
    unknown: "申请不存在，或与你无关",
    request: "申请",
    requester: "申请人",
    holder: "账号持有人",
    granted: "授权时间",
    expires: "到期时间",
    ended: "结束",
    step: "环节",
    by: "审批人",
    comment: "意见",
    notYet: "尚未审批",
    stoodIn: "无可审批的负责人，由数据管家代审",
    refusal: (reason) => `你不能审批此申请：approving ${reason}.`,
    failed: "数据源未能执行",
    retried: "系统会自动重试。",
    stillReads: "该账号可能仍可读取。系统会自动重试。",
    retained: "回收后，该账号仍可通过申请之外的权限读取其中部分数据。",
    suspended: "该表正在清理流程中。若在到期前恢复，权限会随之恢复；若被彻底删除，权限即结束。",
    statements: "待执行的语句",
    run: "服务器没有此数据源的授权连接。请以数据库管理员身份执行以下语句，然后确认。",
    mindEarlier: "如果该账号原本就有相同权限，也会被一并收回。",
    nothingToRun: "该账号的其他申请已涵盖这些权限，无需执行任何语句。",
    applied: "已执行",
  },
});

type Props = { request: GrantsRequestFragment };

/** How soon to look again: often while the server is at work on it, and never once it has ended. */
function pace(request: GrantsRequestFragment | null | undefined): number | false {
  if (!request || request.state === request.ending?.state) return false;
  return ["APPROVED", "SUSPENDING", "REVOKING"].includes(request.state) && !request.statements ? 500 : 5000;
}

export default function RequestPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { id = "" } = useParams();
  const query = useData(GrantsRequestDocument, { id }, { refetchInterval: (q) => pace(q.state.data?.accessRequest) });
  return (
    <Loaded query={query}>
      {({ accessRequest: request }) =>
        request ? (
          <Page
            title={m.title(request.dataset.name)}
            above={<Trail links={[[w.access, "/access"]]} />}
            description={
              <Group gap="xs" role="status">
                <StateBadge state={request.state} />
                <LevelBadge level={request.level} />
              </Group>
            }
            actions={<Decisions request={request} />}
          >
            {request.error && (
              <Panel title={m.failed}>
                <Text>{request.ending ? m.stillReads : m.retried}</Text>
                <ErrorText text={request.error} />
              </Panel>
            )}
            {request.ending?.retained && <Alert color="yellow">{m.retained}</Alert>}
            {["SUSPENDING", "SUSPENDED"].includes(request.state) && <Alert color="yellow">{m.suspended}</Alert>}
            <Statements request={request} />
            <Facts request={request} />
            <Steps request={request} />
          </Page>
        ) : (
          <NotFound title={m.unknown} />
        )
      }
    </Loaded>
  );
}

function Statements({ request: { id, state, statements, rights } }: Props): ReactNode {
  const m = useMessages(messages);
  const confirm = useChange(GrantsConfirmDocument);
  if (!statements) return null;
  const applied = rights.confirm && (
    <Button size="xs" loading={confirm.isPending} onClick={() => confirm.mutate({ input: { request: id, state } })}>
      {m.applied}
    </Button>
  );
  return (
    <Panel title={m.statements} actions={applied}>
      {statements.length === 0 ? (
        <Text>{m.nothingToRun}</Text>
      ) : (
        <>
          <Text>
            {m.run} {state !== "APPROVED" && m.mindEarlier}
          </Text>
          <Copyable text={statements.map((statement) => `${statement};`).join("\n")} />
        </>
      )}
      <Failure error={confirm.error} />
    </Panel>
  );
}

function Facts({ request }: Props): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const duration = useDuration();
  const { ending, grantedAt, expiresAt } = request;
  const facts: [string, ReactNode][] = [
    [w.dataset, <DatasetLink key="link" dataset={request.dataset} />],
    [w.source, request.dataset.source.name],
    [w.columns, request.columns?.join(", ") ?? w.wholeTable],
    [w.account, request.account],
    [m.holder, request.holder],
    [m.requester, `${request.requester} · ${format.time(request.createdAt)}`],
    [w.reason, request.reason],
    [w.duration, duration(request.seconds)],
    [m.granted, grantedAt && format.time(grantedAt)],
    [m.expires, !ending && expiresAt && format.time(expiresAt)],
    [m.ended, ending && [ending.by, format.time(ending.at), ending.reason].filter(Boolean).join(" · ")],
  ];
  return (
    <Panel title={m.request} flush>
      <Table layout="fixed">
        <Table.Tbody>
          {facts.map(
            ([name, value]) =>
              value && (
                <Table.Tr key={name}>
                  <Table.Th scope="row" w={170}>
                    {name}
                  </Table.Th>
                  <Table.Td style={{ whiteSpace: "pre-wrap" }}>{value}</Table.Td>
                </Table.Tr>
              ),
          )}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}

function Steps({ request: { steps, rights } }: Props): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  return (
    <Panel title={w.approvals} flush>
      <Rows columns={[[m.step, 170], [m.by], [m.comment]]}>
        {steps.map(({ approver, by, at, comment, stoodIn }, index) => (
          <Table.Tr key={index}>
            <Table.Td>
              {index + 1}. {w.approvers[approver]}
            </Table.Td>
            <Table.Td>
              <Text c={by ? undefined : "dimmed"}>{by ?? m.notYet}</Text>
              <Text size="xs" c="dimmed">
                {stoodIn && `${m.stoodIn} · `}
                {at && <Ago time={at} />}
              </Text>
            </Table.Td>
            <Table.Td>{comment}</Table.Td>
          </Table.Tr>
        ))}
      </Rows>
      {rights.refusal && (
        <Text c="dimmed" px="md" py="sm">
          {m.refusal(rights.refusal)}
        </Text>
      )}
    </Panel>
  );
}
