import { Checkbox, Group, NativeSelect, TagsInput, Textarea, TextInput } from "@mantine/core";
import { useForm, type UseFormReturnType } from "@mantine/form";
import type { ReactNode } from "react";

import { type DatasetBriefFragment, type RuleFullFragment, RulesSetDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";

import { Conditions } from "./Conditions";
import { type Draft, draftOf, forms, inputOf } from "./draft";
import { ColumnsSelect, TableSelect } from "./Selects";
import { choices, wording } from "./wording";

const messages = defineMessages({
  en: {
    add: "Add a rule",
    edit: (name: string) => `Edit: ${name}`,
    kind: "Kind",
    columns: "Columns",
    values: "Values",
    valuesHint: "Press Enter after each. Letter case counts.",
    min: "At least",
    max: "At most",
    pattern: "Regular expression",
    patternHint: "It must match the whole value. Letter case counts.",
    table: "Referenced table",
    theirs: "Its columns",
    change: "Largest change, in percent",
    age: "Greatest age",
    zoneHint: "For times that have none.",
    sql: "Query",
    sqlHint: "One SELECT that returns the rows which are wrong.",
    rows: "Tolerated rows",
    percent: "Tolerated percent",
    newest: "Only the newest partition",
    name: "Name",
    description: "Description",
    dimension: "Dimension",
    usual: "That of its kind",
    critical: "A failure opens an incident and stops a pipeline",
    enabled: "Switched on",
  },
  zh: {
    add: "添加规则",
    edit: (name) => `编辑：${name}`,
    kind: "类型",
    columns: "字段",
    values: "取值",
    valuesHint: "每输入一个按一次回车，区分大小写。",
    min: "最小值",
    max: "最大值",
    pattern: "正则表达式",
    patternHint: "须匹配整个值，区分大小写。",
    table: "被引用的表",
    theirs: "被引用的字段",
    change: "最大波动（百分比）",
    age: "最大延迟",
    zoneHint: "用于不带时区的时间。",
    sql: "查询",
    sqlHint: "一条 SELECT 语句，返回有问题的行。",
    rows: "容许行数",
    percent: "容许百分比",
    newest: "仅检查最新分区",
    name: "名称",
    description: "说明",
    dimension: "维度",
    usual: "按类型确定",
    critical: "未通过时创建质量事件并中止流水线",
    enabled: "启用",
  },
});

interface RuleDialogProps {
  dataset: DatasetBriefFragment;
  /** The one to edit. By default, a new one. */
  rule?: RuleFullFragment;
  onClose: () => void;
}

export function RuleDialog({ dataset, rule, onClose }: RuleDialogProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const change = useChange(RulesSetDocument);
  const form = useForm({ initialValues: draftOf(rule) });
  const { kind } = form.values;
  const { columns, takes } = forms[kind];
  const mayWriteSql = useMay("GOVERN") || kind === "CUSTOM_SQL";
  const kinds = choices(w.kinds).filter(({ value }) => value !== "OTHER" && (mayWriteSql || value !== "CUSTOM_SQL"));
  const submit = (): void =>
    change.mutate(
      { input: { dataset: dataset.id, rules: [inputOf(form.values)], replace: !!rule } },
      { onSuccess: onClose },
    );
  return (
    <FormDialog
      title={rule ? m.edit(rule.name) : m.add}
      action={w.save}
      onSubmit={submit}
      change={change}
      onClose={onClose}
    >
      <Group grow>
        <NativeSelect label={m.kind} data={kinds} data-autofocus {...form.getInputProps("kind")} />
        <NativeSelect
          label={m.dimension}
          data={choices({ "": m.usual, ...w.dimensions })}
          {...form.getInputProps("dimension")}
        />
      </Group>
      {columns > 0 && (
        <ColumnsSelect
          label={columns > 1 ? m.columns : w.column}
          dataset={dataset.id}
          most={columns}
          value={form.values.columns.slice(0, columns)}
          onChange={(chosen) => form.setFieldValue("columns", chosen)}
        />
      )}
      <Demand form={form} source={dataset.source.name} />
      {takes.includes("where") && <Conditions dataset={dataset.id} form={form} />}
      {takes.includes("toleratedRows") && (
        <Group grow>
          <TextInput label={m.rows} type="number" min={0} placeholder="0" {...form.getInputProps("toleratedRows")} />
          {takes.includes("toleratedPercent") && (
            <TextInput
              label={m.percent}
              type="number"
              min={0}
              step="any"
              placeholder="0"
              {...form.getInputProps("toleratedPercent")}
            />
          )}
        </Group>
      )}
      <Group grow>
        {!rule && (
          <TextInput
            label={m.name}
            placeholder={[...form.values.columns.slice(0, columns), kind.toLowerCase()].join("_")}
            {...form.getInputProps("name")}
          />
        )}
        <TextInput label={m.description} {...form.getInputProps("description")} />
      </Group>
      {takes.includes("newestPartition") && (
        <Checkbox label={m.newest} {...form.getInputProps("newestPartition", { type: "checkbox" })} />
      )}
      <Checkbox label={m.critical} {...form.getInputProps("critical", { type: "checkbox" })} />
      {rule && <Checkbox label={m.enabled} {...form.getInputProps("enabled", { type: "checkbox" })} />}
    </FormDialog>
  );
}

const code = { spellCheck: false, styles: { input: { fontFamily: "var(--mantine-font-family-monospace)" } } };

/** The fields that are a kind's own. */
function Demand({ form, source }: { form: UseFormReturnType<Draft>; source: string }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { kind, referenced, referencedColumns } = form.values;
  switch (kind) {
    case "ACCEPTED_VALUES":
      return (
        <TagsInput
          label={m.values}
          description={m.valuesHint}
          splitChars={[]}
          allowDuplicates
          {...form.getInputProps("values")}
        />
      );
    case "RANGE":
    case "ROW_COUNT":
      return (
        <Group grow>
          <TextInput label={m.min} {...form.getInputProps("min")} />
          <TextInput label={m.max} {...form.getInputProps("max")} />
        </Group>
      );
    case "PATTERN":
      return (
        <TextInput
          label={m.pattern}
          description={m.patternHint}
          required
          {...code}
          {...form.getInputProps("pattern")}
        />
      );
    case "REFERENCE":
      return (
        <>
          <TableSelect
            label={m.table}
            source={source}
            value={referenced}
            onChange={(table) => form.setValues({ referenced: table, referencedColumns: [] })}
          />
          {referenced && (
            <ColumnsSelect
              label={m.theirs}
              dataset={referenced.id}
              most={forms[kind].columns}
              value={referencedColumns}
              onChange={(chosen) => form.setFieldValue("referencedColumns", chosen)}
            />
          )}
        </>
      );
    case "ROW_COUNT_DRIFT":
      return (
        <TextInput
          label={m.change}
          type="number"
          min={0}
          step="any"
          required
          {...form.getInputProps("maxChangePercent")}
        />
      );
    case "FRESHNESS":
      return (
        <Group grow>
          <TextInput label={m.age} description="90m, 36h, 2d" required {...form.getInputProps("maxAge")} />
          <TextInput
            label={w.timeZone}
            description={m.zoneHint}
            placeholder="UTC"
            {...form.getInputProps("timeZone")}
          />
        </Group>
      );
    case "CUSTOM_SQL":
      return (
        <Textarea label={m.sql} description={m.sqlHint} required rows={5} {...code} {...form.getInputProps("sql")} />
      );
    case "NOT_NULL":
    case "UNIQUE":
    case "OTHER":
      return null;
  }
}
