import type { QualityDimension, QualityRuleKind, QualityRuleOrigin, QualityVerdict } from "@/api/generated";
import { defineMessages } from "@/i18n/messages";

export const wording = defineMessages({
  en: {
    kinds: {
      NOT_NULL: "Not null",
      UNIQUE: "Unique",
      ACCEPTED_VALUES: "Accepted values",
      RANGE: "Range",
      PATTERN: "Pattern",
      REFERENCE: "Reference",
      ROW_COUNT: "Row count",
      ROW_COUNT_DRIFT: "Row count drift",
      FRESHNESS: "Freshness",
      CUSTOM_SQL: "Custom SQL",
      OTHER: "Other",
    } satisfies Record<QualityRuleKind, string>,
    dimensions: {
      COMPLETENESS: "Completeness",
      UNIQUENESS: "Uniqueness",
      VALIDITY: "Validity",
      CONSISTENCY: "Consistency",
      TIMELINESS: "Timeliness",
    } satisfies Record<QualityDimension, string>,
    verdicts: { PASS: "Passed", FAIL: "Failed", ERROR: "Could not run" } satisfies Record<QualityVerdict, string>,
    origins: { DEFINED: "", DBT: "dbt", OPENLINEAGE: "OpenLineage", REPORTED: "Another tool" } satisfies Record<
      QualityRuleOrigin,
      string
    >,
    warning: "Warning",
    off: "Off",
    never: "Not run yet",
    rule: "Rule",
    expects: "Expects",
    latest: "Latest result",
    column: "Column",
    timeZone: "Time zone",
    actions: "Actions",
    save: "Save",
    inPartition: (name: string) => ` (partition ${name})`,
  },
  zh: {
    kinds: {
      NOT_NULL: "非空",
      UNIQUE: "唯一",
      ACCEPTED_VALUES: "枚举值",
      RANGE: "取值范围",
      PATTERN: "格式",
      REFERENCE: "引用",
      ROW_COUNT: "行数",
      ROW_COUNT_DRIFT: "行数波动",
      FRESHNESS: "新鲜度",
      CUSTOM_SQL: "自定义 SQL",
      OTHER: "其他",
    },
    dimensions: {
      COMPLETENESS: "完整性",
      UNIQUENESS: "唯一性",
      VALIDITY: "有效性",
      CONSISTENCY: "一致性",
      TIMELINESS: "及时性",
    },
    verdicts: { PASS: "通过", FAIL: "未通过", ERROR: "无法运行" },
    origins: { DEFINED: "", DBT: "dbt", OPENLINEAGE: "OpenLineage", REPORTED: "其他工具" },
    warning: "警告",
    off: "已停用",
    never: "尚未运行",
    rule: "规则",
    expects: "要求",
    latest: "最近结果",
    column: "字段",
    timeZone: "时区",
    actions: "操作",
    save: "保存",
    inPartition: (name) => `（分区 ${name}）`,
  },
});

export const choices = (names: Record<string, string>): { value: string; label: string }[] =>
  Object.entries(names).map(([value, label]) => ({ value, label }));
