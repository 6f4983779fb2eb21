import { Button, Group, NumberInput, SimpleGrid, Stack, TagsInput, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";

import {
  ValuePolicyDocument,
  type ValuePolicyQuery,
  ValueSetLimitsDocument,
  ValueSetPriceDocument,
  ValueSetSettingsDocument,
  type ValueSettingsFullFragment,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { Trail } from "@/ui/Trail";

import { Domains } from "./Domains";
import { Freshness } from "./Freshness";
import { choices, wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Value and retention settings",
    value: "Value",
    scoring: "Scores and advice",
    numbers: {
      importanceWeight: "Weight of importance",
      readsWeight: "Weight of reads",
      readersWeight: "Weight of readers",
      recencyWeight: "Weight of recency",
      upstreamPercent: "Share that flows upstream (%)",
      windowDays: "Days of history",
      minCoveragePercent: "Least coverage by logs (%)",
      marginDays: "Least margin (days)",
      marginPercent: "Margin (% of the reach)",
    },
    currency: "Currency",
    accounts: "Pipeline accounts",
    accountsHint: "Their reads of a dataset that feeds another are not use in themselves. Press Enter after each.",
    prices: "Price of a GiB for a month",
    noSources: "There is no source yet.",
    limits: "Days to keep, by classification",
    noClassifications: "There is no classification yet.",
    minDays: "At least",
    maxDays: "At most",
  },
  zh: {
    title: "价值与保留设置",
    value: "资产价值",
    scoring: "评分与建议",
    numbers: {
      importanceWeight: "重要性权重",
      readsWeight: "读取次数权重",
      readersWeight: "读取账号权重",
      recencyWeight: "最近读取权重",
      upstreamPercent: "向上游传递的比例（%）",
      windowDays: "统计天数",
      minCoveragePercent: "最低日志覆盖率（%）",
      marginDays: "最小余量（天）",
      marginPercent: "余量（回溯范围的 %）",
    },
    currency: "币种",
    accounts: "加工任务账号",
    accountsHint: "这些账号对有下游的数据集的读取，本身不算作使用。每输入一个后按回车。",
    prices: "每 GiB 每月单价",
    noSources: "还没有数据源。",
    limits: "各分类的保留天数",
    noClassifications: "还没有分类。",
    minDays: "至少",
    maxDays: "至多",
  },
});

export default function SettingsPage(): ReactNode {
  const m = useMessages(messages);
  return (
    <Page title={m.title} above={<Trail links={[[m.value, "/value"]]} />} actions={<Freshness />}>
      <Loaded query={useData(ValuePolicyDocument, {})}>
        {({ valueSettings, domains, sources, classifications }) => (
          <>
            <Domains domains={domains} sources={sources.map(({ name }) => name)} />
            <Scoring settings={valueSettings} />
            <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: "start" }}>
              <Panel title={`${m.prices} (${valueSettings.currency})`}>
                {sources.length === 0 && <Text c="dimmed">{m.noSources}</Text>}
                {sources.map((source) => (
                  <Price key={source.name} source={source} />
                ))}
              </Panel>
              <Panel title={m.limits}>
                {classifications.length === 0 && <Text c="dimmed">{m.noClassifications}</Text>}
                {classifications.map((classification) => (
                  <Limits key={classification.id} classification={classification} />
                ))}
              </Panel>
            </SimpleGrid>
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** An empty box is no number. */
const numberIn = (value: number | string): number | null => (value === "" ? null : Number(value));

function Scoring({ settings }: { settings: ValueSettingsFullFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const readOnly = !useMay("GOVERN");
  const change = useChange(ValueSetSettingsDocument);
  const form = useForm({ initialValues: settings });
  return (
    <Panel title={m.scoring}>
      <form onSubmit={form.onSubmit((input) => change.mutate({ input }))}>
        <Stack>
          <SimpleGrid cols={{ base: 2, md: 4 }}>
            {choices(m.numbers).map(({ value, label }) => (
              <NumberInput
                key={value}
                label={label}
                required
                withAsterisk={false}
                allowDecimal={false}
                allowNegative={false}
                allowLeadingZeros={false}
                hideControls
                readOnly={readOnly}
                {...form.getInputProps(value)}
              />
            ))}
            <TextInput label={m.currency} maxLength={3} readOnly={readOnly} {...form.getInputProps("currency")} />
          </SimpleGrid>
          <TagsInput
            label={m.accounts}
            description={m.accountsHint}
            readOnly={readOnly}
            {...form.getInputProps("pipelineAccounts")}
          />
          <Failure error={change.error} />
          {!readOnly && (
            <Group>
              <Button type="submit" size="xs" loading={change.isPending}>
                {w.save}
              </Button>
            </Group>
          )}
        </Stack>
      </form>
    </Panel>
  );
}

interface LineProps {
  name: string;
  /** Whether the boxes differ from what is stored. */
  changed: boolean;
  change: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  children: ReactNode;
}

function Line({ name, changed, change, onSubmit, children }: LineProps): ReactNode {
  const w = useMessages(wording);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Group gap="xs" wrap="nowrap">
        <Text flex={1} truncate title={name}>
          {name}
        </Text>
        {children}
        <Button
          type="submit"
          size="xs"
          variant="default"
          aria-label={`${w.save} ${name}`}
          loading={change.isPending}
          style={{ visibility: changed ? undefined : "hidden" }}
        >
          {w.save}
        </Button>
      </Group>
      <Failure error={change.error} />
    </form>
  );
}

const box = { size: "xs", w: 100, hideControls: true, allowNegative: false };

function Price({ source: { name, storagePrice } }: { source: ValuePolicyQuery["sources"][number] }): ReactNode {
  const readOnly = !useMay("GOVERN");
  const change = useChange(ValueSetPriceDocument);
  const form = useForm<{ price: number | string }>({ initialValues: { price: storagePrice ?? "" } });
  const price = numberIn(form.values.price);
  return (
    <Line
      name={name}
      changed={price !== storagePrice}
      change={change}
      onSubmit={() => change.mutate({ input: { source: name, price } })}
    >
      <NumberInput {...box} aria-label={name} readOnly={readOnly} {...form.getInputProps("price")} />
    </Line>
  );
}

function Limits({
  classification: { id, name, retentionLimits: stored },
}: {
  classification: ValuePolicyQuery["classifications"][number];
}): ReactNode {
  const m = useMessages(messages);
  const readOnly = !useMay("GOVERN");
  const change = useChange(ValueSetLimitsDocument);
  const form = useForm<Record<"minDays" | "maxDays", number | string>>({
    initialValues: { minDays: stored.minDays ?? "", maxDays: stored.maxDays ?? "" },
  });
  const input = { classification: id, minDays: numberIn(form.values.minDays), maxDays: numberIn(form.values.maxDays) };
  return (
    <Line
      name={name}
      changed={input.minDays !== stored.minDays || input.maxDays !== stored.maxDays}
      change={change}
      onSubmit={() => change.mutate({ input })}
    >
      {(["minDays", "maxDays"] as const).map((field) => (
        <NumberInput
          key={field}
          {...box}
          allowDecimal={false}
          placeholder={m[field]}
          aria-label={`${name}: ${m[field]}`}
          readOnly={readOnly}
          {...form.getInputProps(field)}
        />
      ))}
    </Line>
  );
}
