import { Autocomplete, Button, NativeSelect, NumberInput, SimpleGrid, TagsInput, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import type { ReactNode } from "react";

import type { SourcesKindFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";

import { timeZones } from "./CalendarFields";
import type { ranges, Settings } from "./settings";

/** Each field has a label and a description. */
const messages = defineMessages({
  en: {
    fields: {
      include: ["Collect only", "Patterns such as shop.public or *.order*. Press Enter after each."],
      exclude: ["Leave out", "Patterns such as *_tmp. What was collected before stays."],
      fold: ["Fold dated tables", "A regular expression for the date in a table's name."],
      maxRemovedPercent: ["Removal limit (%)", "A run that would remove a larger share asks first."],
      fullEveryHours: ["Hours between full passes", "In between, only changes are read where that works. 0 is always."],
      timeoutSeconds: ["Time limit (seconds)", "For each attempt."],
      retries: ["Retries", "How often a run that fails is tried again."],
      retryDelaySeconds: ["Wait before a retry (seconds)", "It doubles each time, up to an hour."],
      prefix: ["Log line prefix", "PostgreSQL's log_line_prefix. By default Debian's."],
      logTimeZone: ["Zone of the log's times", "By default the schedule's time zone."],
      feed: ["Feed", "Tells apart the servers of one source, such as its replicas."],
      database: ["Default database", "For connections whose database the log does not name."],
      searchPath: ["Search path", "PostgreSQL's search_path, if it is not just public."],
      complete: ["The log holds every read", "Only then do its periods count as covered."],
      maxGapMinutes: ["Longest silence (minutes)", "Between two files, for it to count as covered. By default 15."],
    },
    usual: "Usual dates",
    complete: { "": "If the log shows that", true: "Yes", false: "No" },
  },
  zh: {
    fields: {
      include: ["仅采集", "匹配模式，如 shop.public 或 *.order*。每输入一个按回车。"],
      exclude: ["排除", "匹配模式，如 *_tmp。此前已采集的内容会保留。"],
      fold: ["合并按日期分的表", "匹配表名中日期部分的正则表达式。"],
      maxRemovedPercent: ["删除上限（%）", "删除比例超过此值时，先请求确认。"],
      fullEveryHours: ["全量采集间隔（小时）", "其间尽可能只读取变更。0 表示每次都全量采集。"],
      timeoutSeconds: ["超时时间（秒）", "针对每次尝试。"],
      retries: ["重试次数", "运行失败后再尝试的次数。"],
      retryDelaySeconds: ["重试等待（秒）", "每次翻倍，最长一小时。"],
      prefix: ["日志行前缀", "PostgreSQL 的 log_line_prefix，默认为 Debian 的设置。"],
      logTimeZone: ["日志时间的时区", "默认与采集计划的时区相同。"],
      feed: ["日志来源名称", "用于区分同一数据源的多台服务器，如各个副本。"],
      database: ["默认数据库", "用于日志中未注明数据库的连接。"],
      searchPath: ["搜索路径", "PostgreSQL 的 search_path，不只是 public 时填写。"],
      complete: ["日志包含全部读取", "只有这样，其时间段才计为已覆盖。"],
      maxGapMinutes: ["最长空档（分钟）", "两个文件之间仍计为已覆盖的最长间隔，默认 15。"],
    },
    usual: "常见日期",
    complete: { "": "根据日志判断", true: "是", false: "否" },
  },
});

interface AdvancedFieldsProps {
  form: UseFormReturnType<Settings>;
  kind: SourcesKindFragment;
  /** The usual value of `fold`. */
  datedTables: string;
}

export function AdvancedFields({ form, kind, datedTables }: AdvancedFieldsProps): ReactNode {
  const m = useMessages(messages);
  const field = (name: keyof typeof m.fields): object => {
    const [label, description] = m.fields[name];
    return { label, description, ...form.getInputProps(name) };
  };
  const number = (name: keyof typeof ranges): ReactNode => (
    <NumberInput {...field(name)} allowDecimal={false} allowNegative={false} hideControls />
  );
  const usualDates = (
    <Button variant="subtle" size="compact-xs" onClick={() => form.setFieldValue("fold", datedTables)}>
      {m.usual}
    </Button>
  );

  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      {kind.readsLogs ? (
        <>
          <Autocomplete {...field("logTimeZone")} data={timeZones} limit={50} />
          <TextInput {...field("database")} />
          {kind.name === "logs:postgres" && <TextInput {...field("prefix")} placeholder="%m [%p] %q%u@%d " />}
          {/^logs:(postgres|pg_)/.test(kind.name) && <TagsInput {...field("searchPath")} />}
          <TextInput {...field("feed")} />
          <NativeSelect
            {...field("complete")}
            data={Object.entries(m.complete).map(([value, label]) => ({ value, label }))}
          />
          {number("maxGapMinutes")}
        </>
      ) : (
        <>
          <TagsInput {...field("include")} />
          <TagsInput {...field("exclude")} />
          <TextInput {...field("fold")} rightSection={usualDates} rightSectionWidth={100} spellCheck={false} />
          {number("maxRemovedPercent")}
          {number("fullEveryHours")}
        </>
      )}
      {number("timeoutSeconds")}
      {number("retries")}
      {number("retryDelaySeconds")}
    </SimpleGrid>
  );
}
