import { Accordion, Autocomplete, Button, Group, NativeSelect, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";

import { SourcesKnownDocument, type SourcesOptionsFragment, SourcesSaveDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";
import { Panel } from "@/ui/Page";

import { AddressFields } from "./AddressFields";
import { AdvancedFields } from "./AdvancedFields";
import { CalendarFields } from "./CalendarFields";
import { NothingAllowed } from "./NothingAllowed";
import { inputOf, ranges, type Settings } from "./settings";
import { isOpen, isSampling, waysOf } from "./ways";
import { nameIn, wording } from "./wording";

const messages = defineMessages({
  en: {
    what: "What to collect",
    kind: "Kind",
    schemas: "Tables, views and dashboards",
    history: "Query history: usage and lineage",
    samples: "Sampled values: finding sensitive columns",
    source: "Source",
    sourceHint: "Its name in the catalog: a new one, such as shop, or one that is there.",
    logSourceHint: "The source that holds the tables. Collect its schemas first.",
    name: "Schedule's name",
    nameHint: "Needed only if the source has several schedules of this kind.",
    advanced: "Advanced settings",
    required: "Fill this in.",
    range: (min: number, max: number) => `Give a whole number from ${min} to ${max}.`,
    add: "Add the source",
    save: "Save",
    cancel: "Cancel",
  },
  zh: {
    what: "采集什么",
    kind: "类型",
    schemas: "表、视图和仪表板",
    history: "查询历史：使用情况与血缘",
    samples: "数据抽样：识别敏感字段",
    source: "数据源",
    sourceHint: "它在数据目录中的名称。可以是新名称（如 shop），也可以是已有的。",
    logSourceHint: "这些表所在的数据源。请先采集其表结构。",
    name: "计划名称",
    nameHint: "仅当此数据源有多个同类计划时才需要填写。",
    advanced: "高级设置",
    required: "此项必填。",
    range: (min, max) => `请输入 ${min} 到 ${max} 之间的整数。`,
    add: "添加",
    save: "保存",
    cancel: "取消",
  },
});

interface ScheduleFormProps {
  /** Of the schedule to edit. Without it, the form adds one. */
  id?: string;
  options: SourcesOptionsFragment;
  initial: Settings;
}

export function ScheduleForm({ id, options, initial }: ScheduleFormProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const navigate = useNavigate();
  const save = useChange(SourcesSaveDocument);
  const sources = useData(SourcesKnownDocument, {}).data?.sources.map(({ name }) => name);
  const [unfolded, setUnfolded] = useState<string | null>(null);
  const required = isNotEmpty(m.required);
  const numberRules = Object.entries(ranges).map(([field, { min, max }]) => {
    const fits = (value: unknown): boolean =>
      value === "" ? field === "maxGapMinutes" : Number(value) >= min && Number(value) <= max;
    return [field, (value: unknown) => (fits(value) ? null : m.range(min, max))] as const;
  });
  const form = useForm<Settings>({
    initialValues: initial,
    validate: { source: required, address: required, timeZone: required, ...Object.fromEntries(numberRules) },
  });

  // A schedule may be of a kind that this server no longer has. Saving it then gives the server's own error.
  const unknownKind = { name: form.values.kind, schemes: [], readsFiles: false, readsLogs: false };
  const kind = options.kinds.find(({ name }) => name === form.values.kind) ?? unknownKind;
  const ways = waysOf(kind, options);
  const kindsThat = (readsLogs: boolean, samples = false): { value: string; label: string }[] =>
    options.kinds.flatMap(({ name, ...each }) =>
      each.readsLogs === readsLogs && isSampling(name) === samples ? { value: name, label: nameIn(w.kinds, name) } : [],
    );
  const chooseKind = (name: string): void => {
    const open = options.kinds.flatMap((each) => (each.name === name ? waysOf(each, options) : [])).filter(isOpen);
    const way = open.find(({ via }) => via === form.values.via) ?? open[0];
    form.setValues({ kind: name, via: way?.via ?? form.values.via });
  };
  const submit = form.onSubmit(
    (settings) =>
      save.mutate(
        { input: inputOf(settings, kind.readsLogs, !id) },
        { onSuccess: ({ setSchedule }) => void navigate(`/sources/${setSchedule.schedule.id}`, { replace: true }) },
      ),
    (errors) => {
      const [first = ""] = Object.keys(errors);
      if (Object.keys(errors).some((field) => field in ranges)) setUnfolded("advanced");
      form.getInputNode(first)?.focus();
    },
  );

  return (
    <form onSubmit={submit} noValidate>
      <Stack maw={880}>
        <Panel title={m.what}>
          <NativeSelect
            label={m.kind}
            data={[
              { group: m.schemas, items: kindsThat(false) },
              { group: m.history, items: kindsThat(true) },
              { group: m.samples, items: kindsThat(false, true) },
            ]}
            value={kind.name}
            onChange={(event) => chooseKind(event.currentTarget.value)}
            disabled={Boolean(id)}
          />
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <Autocomplete
              label={m.source}
              description={kind.readsLogs || isSampling(kind.name) ? m.logSourceHint : m.sourceHint}
              data={sources}
              limit={20}
              required
              disabled={Boolean(id)}
              {...form.getInputProps("source")}
            />
            <TextInput
              label={m.name}
              description={m.nameHint}
              placeholder={kind.name}
              disabled={Boolean(id)}
              {...form.getInputProps("name")}
            />
          </SimpleGrid>
        </Panel>
        {!id && !ways.some(isOpen) ? (
          <NothingAllowed kind={kind} ways={ways} source={form.values.source} />
        ) : (
          <>
            <AddressFields form={form} kind={kind} ways={ways} />
            <CalendarFields form={form} />
            <Accordion variant="contained" value={unfolded} onChange={setUnfolded}>
              <Accordion.Item value="advanced" bg="var(--mantine-color-body)" bd="1px solid var(--line)">
                <Accordion.Control styles={{ label: { fontWeight: 600 } }}>{m.advanced}</Accordion.Control>
                <Accordion.Panel>
                  <AdvancedFields form={form} kind={kind} datedTables={options.datedTables} />
                </Accordion.Panel>
              </Accordion.Item>
            </Accordion>
            <Failure error={save.error} />
            <Group gap="xs">
              <Button type="submit" loading={save.isPending}>
                {id ? m.save : m.add}
              </Button>
              <Button component={Link} to={id ? `/sources/${id}` : "/sources"} variant="default">
                {m.cancel}
              </Button>
            </Group>
          </>
        )}
      </Stack>
    </form>
  );
}
