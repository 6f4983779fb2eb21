import { Button, Table, Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";

import {
  RulesAdoptDocument,
  RulesMakeProfileDocument,
  RulesProfileDocument,
  type RulesProfileQuery,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { wording } from "./wording";

const messages = defineMessages({
  en: {
    profile: "Profile",
    make: "Profile now",
    none: "It has no profile",
    hint: "A profile sums up each column, and suggests rules.",
    read: (rows: number, partial: boolean) => `${partial ? "The first" : "All"} ${counted(rows, "row")}`,
    type: "Type",
    nulls: "Null",
    distinct: "Distinct",
    values: "Values",
    masked: "Masked",
    suggestions: "Suggested rules",
    why: "Why",
    adopt: "Adopt",
    adopting: (name: string) => `Adopt: ${name}`,
    adoptAll: "Adopt all",
  },
  zh: {
    profile: "数据探查",
    make: "立即探查",
    none: "还没有探查结果",
    hint: "探查会汇总每个字段的情况，并给出规则建议。",
    read: (rows, partial) => `${partial ? "前" : "全部"} ${rows.toLocaleString("zh")} 行`,
    type: "类型",
    nulls: "空值",
    distinct: "不同值",
    values: "取值",
    masked: "已脱敏",
    suggestions: "建议的规则",
    why: "依据",
    adopt: "采纳",
    adopting: (name) => `采纳：${name}`,
    adoptAll: "全部采纳",
  },
});

interface ProfilePanelsProps {
  dataset: string;
  connected: boolean;
  /** Whether a profile is being made. */
  busy: boolean;
  run: { endedAt: string | null; error: string | null } | null;
}

export function ProfilePanels({ dataset, connected, busy, run }: ProfilePanelsProps): ReactNode {
  const m = useMessages(messages);
  const query = useData(RulesProfileDocument, { dataset });
  const make = useChange(RulesMakeProfileDocument);
  useDidUpdate(() => void query.refetch(), [run?.endedAt]);
  return (
    <>
      <Suggestions dataset={dataset} suggestions={query.data?.qualityRuleSuggestions ?? []} />
      <Failure error={make.error ?? (run?.error ? new Error(run.error) : null)} />
      <Panel
        title={m.profile}
        flush
        actions={
          connected && (
            <Button
              size="xs"
              variant="default"
              loading={busy || make.isPending}
              onClick={() => make.mutate({ dataset })}
            >
              {m.make}
            </Button>
          )
        }
      >
        <Loaded query={query}>
          {({ datasetProfile: profile }) =>
            profile ? <Columns profile={profile} /> : <Empty icon={ScanSearch} title={m.none} hint={m.hint} />
          }
        </Loaded>
      </Panel>
    </>
  );
}

function Columns({ profile }: { profile: NonNullable<RulesProfileQuery["datasetProfile"]> }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  return (
    <>
      <Capped items={profile.columns} first={50} p="md">
        {(shown) => (
          <Rows columns={[[w.column, "22%"], [m.type, "18%"], [m.nulls, 130], [m.distinct, 110], [m.values]]}>
            {shown.map(({ name, type, nulls, distinct, min, max, values, sensitive }) => (
              <Table.Tr key={name}>
                <Table.Td>{name}</Table.Td>
                <Table.Td>{type}</Table.Td>
                <Table.Td>
                  {format.number(nulls)}
                  {nulls > 0 && ` (${format.percent(nulls / profile.rows)})`}
                </Table.Td>
                <Table.Td>{distinct !== null && format.number(distinct)}</Table.Td>
                <Table.Td c={sensitive ? "dimmed" : undefined}>
                  {sensitive ? m.masked : values.join(", ") || [min, max].filter(Boolean).join(" – ")}
                </Table.Td>
              </Table.Tr>
            ))}
          </Rows>
        )}
      </Capped>
      <Text c="dimmed" size="xs" px="md" py="sm">
        {m.read(profile.rows, profile.partial)} · <Ago time={profile.at} />
      </Text>
    </>
  );
}

function Suggestions({
  dataset,
  suggestions,
}: {
  dataset: string;
  suggestions: RulesProfileQuery["qualityRuleSuggestions"];
}): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const change = useChange(RulesAdoptDocument);
  const adopt = (names: string[]): void => change.mutate({ input: { dataset, names } });
  if (suggestions.length === 0) return null;
  return (
    <>
      <Failure error={change.error} />
      <Panel
        title={m.suggestions}
        flush
        actions={
          <Button
            size="xs"
            variant="default"
            loading={change.isPending}
            onClick={() => adopt(suggestions.map(({ name }) => name))}
          >
            {m.adoptAll}
          </Button>
        }
      >
        <Capped items={suggestions} first={10} p="md">
          {(shown) => (
            <Rows columns={[[w.expects], [m.why, "35%"], [w.actions, 84]]}>
              {shown.map(({ name, summary, reason }) => (
                <Table.Tr key={name}>
                  <Table.Td>{summary}</Table.Td>
                  <Table.Td>{reason}</Table.Td>
                  <Table.Td>
                    <Button
                      size="compact-xs"
                      variant="light"
                      aria-label={m.adopting(name)}
                      disabled={change.isPending}
                      onClick={() => adopt([name])}
                    >
                      {m.adopt}
                    </Button>
                  </Table.Td>
                </Table.Tr>
              ))}
            </Rows>
          )}
        </Capped>
      </Panel>
    </>
  );
}
