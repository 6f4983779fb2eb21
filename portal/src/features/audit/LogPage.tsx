import { Anchor, Badge, Button, Group, NativeSelect, Paper, Stack, Table, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { ScrollText, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { AuditDatasetNameDocument, type AuditLineFragment, AuditRecordsDocument } from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { FilterBox } from "@/ui/FilterBox";
import { Loaded, More } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { detailOf, summaryOf } from "./details";
import { PeriodFields, usePeriod } from "./Period";
import { VerifyDialog } from "./VerifyDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Audit log",
    description: "Every change, denial, approval, preview and download, and the reads that collectors report.",
    verify: "Verify the chain",
    text: "Text",
    textHint: "A detail, an action, a dataset's name",
    actor: "Who",
    actorHint: "User or account",
    kind: "Kind",
    outcome: "Outcome",
    any: "Any",
    time: "Time",
    action: "Action",
    record: (number: number) => `record ${number}`,
    times: (count: string) => `${count} times`,
    more: (count: string) => `and ${count} more`,
    dryRun: "Dry run",
    onlyDataset: (name: string) => `Only ${name}`,
    facts: { number: "Number", first: "First", last: "Last", token: "Token", address: "Address", hash: "Hash" },
    none: "No record matches",
    noneHint: "Widen the period, or take a filter away.",
    clear: "Show all records",
  },
  zh: {
    title: "审计日志",
    description: "所有变更、拒绝访问、审批、预览和下载，以及采集器上报的读取。",
    verify: "校验哈希链",
    text: "关键字",
    textHint: "详情、动作或数据集全名",
    actor: "操作者",
    actorHint: "用户或账号",
    kind: "类型",
    outcome: "结果",
    any: "全部",
    time: "时间",
    action: "动作",
    record: (number) => `记录 ${number}`,
    times: (count) => `${count} 次`,
    more: (count) => `另有 ${count} 个`,
    dryRun: "试运行",
    onlyDataset: (name) => `仅 ${name}`,
    facts: { number: "序号", first: "首次", last: "末次", token: "令牌", address: "来源地址", hash: "哈希" },
    none: "没有符合条件的记录",
    noneHint: "请扩大时间范围，或减少筛选条件。",
    clear: "显示全部记录",
  },
});

/** What the address names, if that is one of the choices. */
function chosen<Key extends string>(choices: Record<Key, string>, value: string | null): Key[] {
  return (Object.keys(choices) as Key[]).filter((key) => key === value);
}

export default function LogPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [address] = useAddress();
  const [verifying, setVerifying] = useState(false);
  const [text] = useDebouncedValue(address.get("q"), 250);
  const [actor] = useDebouncedValue(address.get("actor"), 250);
  const filter = {
    ...usePeriod(),
    text,
    actor,
    dataset: address.get("dataset"),
    kinds: chosen(w.kind, address.get("kind")),
    outcomes: chosen(w.outcome, address.get("outcome")),
  };
  const pages = usePages(AuditRecordsDocument, { filter }, (data) => data.auditRecords, { keepPrevious: true });
  return (
    <Page
      title={m.title}
      description={m.description}
      actions={
        <Button variant="default" onClick={() => setVerifying(true)}>
          {m.verify}
        </Button>
      }
    >
      <Filters />
      <Paper aria-busy={pages.isPlaceholderData}>
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={ScrollText} title={m.none} hint={m.noneHint}>
                <Button component={Link} to="/audit" variant="default">
                  {m.clear}
                </Button>
              </Empty>
            ) : (
              <Rows opening columns={[[m.time, 190], [m.actor, "16%"], [m.kind, 110], [m.action], [w.dataset, "22%"]]}>
                {items.map((record) => (
                  <Line key={record.sequence} record={record} />
                ))}
              </Rows>
            )
          }
        </Loaded>
        <More pages={pages} />
      </Paper>
      {verifying && <VerifyDialog onClose={() => setVerifying(false)} />}
    </Page>
  );
}

function Filters(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [address, setAddress] = useAddress();
  const id = address.get("dataset") ?? "";
  const name = useData(AuditDatasetNameDocument, { id }, { enabled: id !== "" }).data?.dataset?.name;
  return (
    <Group gap="sm" align="flex-end">
      <FilterBox
        label={m.text}
        placeholder={m.textHint}
        flex="2 1 240px"
        value={address.get("q") ?? ""}
        onChange={(q) => setAddress({ q }, { replace: true })}
      />
      <FilterBox
        label={m.actor}
        placeholder={m.actorHint}
        flex="1 1 150px"
        value={address.get("actor") ?? ""}
        onChange={(actor) => setAddress({ actor }, { replace: true })}
      />
      {(["kind", "outcome"] as const).map((field) => (
        <NativeSelect
          key={field}
          label={m[field]}
          value={address.get(field) ?? ""}
          data={Object.entries({ "": m.any, ...w[field] }).map(([value, label]) => ({ value, label }))}
          onChange={(event) => setAddress({ [field]: event.currentTarget.value })}
        />
      ))}
      <PeriodFields />
      {id && (
        <Button variant="light" rightSection={<X size={14} />} onClick={() => setAddress({ dataset: null })}>
          {m.onlyDataset(name ?? id)}
        </Button>
      )}
    </Group>
  );
}

function Line({ record }: { record: AuditLineFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const { actor, channel, outcome, datasets } = record;
  const others = datasets.length - 1 + Number(detailOf(record, "moreDatasets") ?? 0);
  return (
    <OpeningRow name={m.record(record.sequence)} details={<Facts record={record} />}>
      <Table.Td>
        <time dateTime={record.at}>{format.time(record.at)}</time>
      </Table.Td>
      <Table.Td>
        {actor ? (
          <Anchor component={Link} to={`/audit?${new URLSearchParams({ actor }).toString()}`}>
            {actor}
          </Anchor>
        ) : (
          (channel === "API" || channel === "SOURCE") && w.unknown
        )}{" "}
        <Text span size="xs" c="dimmed">
          {w.channel[channel]}
        </Text>
      </Table.Td>
      <Table.Td>
        <Badge color={record.kind === "DENIAL" || record.kind === "ALERT" ? "red" : "gray"}>
          {w.kind[record.kind]}
        </Badge>
      </Table.Td>
      <Table.Td>
        {record.action} {outcome === "FAILED" && <Badge color="orange">{w.outcome.FAILED}</Badge>}{" "}
        {detailOf(record, "dryRun") === "true" && <Badge color="gray">{m.dryRun}</Badge>}{" "}
        <Text span size="xs" c="dimmed">
          {record.count > 1 && m.times(format.number(record.count))}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={2}>
          {summaryOf(record)}
        </Text>
      </Table.Td>
      <Table.Td>
        {datasets[0] && <DatasetLink dataset={datasets[0]} />}
        <Text size="xs" c="dimmed">
          {others > 0 && m.more(format.number(others))}
        </Text>
      </Table.Td>
    </OpeningRow>
  );
}

function Facts({ record }: { record: AuditLineFragment }): ReactNode {
  const { facts } = useMessages(messages);
  const w = useMessages(wording);
  const all = [
    ...record.details.map(({ name, value }) => [name, value]),
    [w.dataset, record.datasets.length > 1 && record.datasets.map(({ name }) => name).join(", ")],
    [w.columns, record.columns.join(", ")],
    [facts.first, record.at],
    [facts.last, record.lastAt !== record.at && record.lastAt],
    [facts.token, record.token],
    [facts.address, record.address],
    [facts.number, record.sequence],
    [facts.hash, record.hash],
  ].filter(([, value]) => value);
  return (
    <Stack component="dl" gap={2} m={0} fz="sm">
      {all.map(([name, value]) => (
        <Group key={String(name)} gap="sm" wrap="nowrap" align="flex-start">
          <Text component="dt" inherit c="dimmed" w={160} flex="none">
            {name}
          </Text>
          <Text component="dd" inherit miw={0}>
            {value}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}
