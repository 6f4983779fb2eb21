import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { ChangeEventField, ChangesLineFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Capped } from "@/ui/Capped";

const messages = defineMessages({
  en: {
    column: {
      ADDED: "Added column",
      REMOVED: "Removed column",
      RETYPED: "Type of",
      MOVED: "Position of",
      REDESCRIBED: "Description of",
      RESPELLED: "Spelling of",
    },
    field: {
      NAME: "Name",
      KIND: "Kind",
      PRESENCE: "Presence",
      SCHEMA: "Known schema, version",
      STAGE: "Stage",
      RETENTION_DAYS: "Days of retention",
      DEFINITION: "New definition",
      DESCRIPTION: "Description",
      TAG: "Tag",
      VIOLATION: "Violation",
      OWNER: "Owner",
      LABEL: "Label",
      INPUT: "Input",
      INCIDENT: "Failing rules",
    },
    origin: {
      COLLECTED: "collected",
      RULE: "by a rule",
      DETECTED: "detected",
      CONFIRMED: "confirmed",
      INHERITED: "inherited",
    },
    remapped: "Other columns from",
    structure: "A partition key, a hidden column or the inside of a type changed.",
    omitted: (count: number) => `${count.toLocaleString("en")} more were left out of the event.`,
  },
  zh: {
    column: {
      ADDED: "新增字段",
      REMOVED: "删除字段",
      RETYPED: "类型变更",
      MOVED: "位置变更",
      REDESCRIBED: "描述变更",
      RESPELLED: "大小写变更",
    },
    field: {
      NAME: "名称",
      KIND: "类型",
      PRESENCE: "存在状态",
      SCHEMA: "已知表结构版本",
      STAGE: "阶段",
      RETENTION_DAYS: "保留天数",
      DEFINITION: "定义已更新",
      DESCRIPTION: "描述",
      TAG: "标签",
      VIOLATION: "违规项",
      OWNER: "负责人",
      LABEL: "分类",
      INPUT: "输入",
      INCIDENT: "未通过的规则",
    },
    origin: { COLLECTED: "采集", RULE: "来自规则", DETECTED: "识别", CONFIRMED: "已确认", INHERITED: "继承" },
    remapped: "字段映射变更",
    structure: "分区键、隐藏字段或类型的内部结构有变化。",
    omitted: (count) => `另有 ${count.toLocaleString("zh")} 项未记入该事件。`,
  },
});

interface Difference {
  label: string;
  /** A column's name, or an input's. */
  of: string | null;
  before: string | null;
  after: string | null;
  /** Who says so, unless a person does. */
  origin?: string;
}

/** What an event holds beside its kind, a line for each. */
export function Differences({ event }: { event: ChangesLineFragment }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const names: Partial<Record<ChangeEventField, Record<string, string>>> = {
    KIND: t.datasetKind,
    PRESENCE: t.presence,
    STAGE: t.stage,
  };
  const origins: Partial<Record<string, string>> = m.origin;
  const all: Difference[] = [
    ...event.columnChanges.map((change) => ({ ...change, label: m.column[change.kind], of: change.column })),
    ...event.details.map(({ field, column, origin, role, before, after }) => {
      const named = (value: string | null): string | null => value && (names[field]?.[value] ?? value);
      return field === "INPUT" && before === after
        ? { label: m.remapped, of: after, before: null, after: null }
        : {
            label: role ? t.ownerRole[role] : m.field[field],
            of: column,
            before: named(before),
            after: named(after),
            origin: origins[origin ?? ""],
          };
    }),
  ];
  if (all.length === 0) return event.kind === "SCHEMA_CHANGED" && <Text c="dimmed">{m.structure}</Text>;
  return (
    <Stack gap={2}>
      <Capped items={all} first={4}>
        {(shown) => shown.map((difference, index) => <Line key={index} {...difference} />)}
      </Capped>
      {event.omitted > 0 && (
        <Text size="xs" c="dimmed">
          {m.omitted(event.omitted)}
        </Text>
      )}
    </Stack>
  );
}

function Line({ label, of, before, after, origin }: Difference): ReactNode {
  return (
    <Text lineClamp={3}>
      <Text span c="dimmed">
        {label}
      </Text>{" "}
      <Text span fw={500}>
        {of}
        {of && (before ?? after) && ":"}
      </Text>{" "}
      {before !== null && (
        <Text component="del" c="dimmed" td="line-through">
          {before}
        </Text>
      )}
      {before !== null && after !== null && <span aria-hidden> → </span>}
      {after !== null && <Text component="ins">{after}</Text>}{" "}
      <Text span size="xs" c="dimmed">
        {origin}
      </Text>
    </Text>
  );
}
