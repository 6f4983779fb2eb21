import type {
  QualityDimension,
  QualityRuleInput,
  QualityRuleKind,
  QualityRuleSettingsInput,
  RuleFullFragment,
} from "@/api/generated";

export interface DraftCondition {
  column: string;
  test: "among" | "within" | "null" | "notNull";
  values: string[];
  min: string;
  max: string;
}

/** A rule as its form holds it. What another kind would take is kept while the form is open, and not sent. */
export interface Draft {
  name: string;
  description: string;
  kind: QualityRuleKind;
  columns: string[];
  values: string[];
  min: string;
  max: string;
  pattern: string;
  referenced: { id: string; name: string } | null;
  referencedColumns: string[];
  maxChangePercent: string;
  maxAge: string;
  timeZone: string;
  sql: string;
  where: DraftCondition[];
  newestPartition: boolean;
  toleratedRows: string;
  toleratedPercent: string;
  dimension: QualityDimension | "";
  critical: boolean;
  enabled: boolean;
}

type Setting = keyof QualityRuleSettingsInput;

const scope: Setting[] = ["where", "newestPartition"];
const ofRows: Setting[] = [...scope, "toleratedRows", "toleratedPercent"];

/** How many columns each kind has at most, and which settings it takes. */
export const forms: Record<QualityRuleKind, { columns: number; takes: Setting[] }> = {
  NOT_NULL: { columns: 16, takes: ofRows },
  UNIQUE: { columns: 16, takes: ofRows },
  ACCEPTED_VALUES: { columns: 1, takes: ["values", ...ofRows] },
  RANGE: { columns: 1, takes: ["min", "max", ...ofRows] },
  PATTERN: { columns: 1, takes: ["pattern", ...ofRows] },
  REFERENCE: { columns: 16, takes: ["references", ...ofRows] },
  ROW_COUNT: { columns: 0, takes: ["min", "max", ...scope] },
  ROW_COUNT_DRIFT: { columns: 0, takes: ["maxChangePercent", ...scope] },
  FRESHNESS: { columns: 1, takes: ["maxAge", "timeZone", ...scope] },
  CUSTOM_SQL: { columns: 16, takes: ["sql", "toleratedRows"] },
  OTHER: { columns: 0, takes: [] },
};

export function draftOf(rule?: RuleFullFragment): Draft {
  const s = rule?.settings;
  return {
    name: rule?.name ?? "",
    description: s?.description ?? "",
    kind: rule?.kind ?? "NOT_NULL",
    columns: rule?.columns ?? [],
    values: s?.values ?? [],
    min: s?.min ?? "",
    max: s?.max ?? "",
    pattern: s?.pattern ?? "",
    referenced: s?.references?.dataset ?? null,
    referencedColumns: s?.references?.columns ?? [],
    maxChangePercent: String(s?.maxChangePercent ?? ""),
    maxAge: s?.maxAge ?? "",
    timeZone: s?.timeZone ?? "",
    sql: s?.sql ?? "",
    where: (s?.where ?? []).map(({ column, values, min, max, isNull }) => ({
      column,
      test: isNull === null ? (values.length > 0 ? "among" : "within") : isNull ? "null" : "notNull",
      values,
      min: min ?? "",
      max: max ?? "",
    })),
    newestPartition: s?.newestPartition ?? false,
    toleratedRows: String(s?.toleratedRows ?? ""),
    toleratedPercent: String(s?.toleratedPercent ?? ""),
    dimension: rule?.dimension ?? "",
    critical: rule?.severity !== "WARNING",
    enabled: rule?.enabled ?? true,
  };
}

export function inputOf(d: Draft): QualityRuleInput {
  const all: QualityRuleSettingsInput = {
    values: d.values,
    min: d.min.trim(),
    max: d.max.trim(),
    pattern: d.pattern,
    references: d.referenced && { dataset: d.referenced.id, columns: d.referencedColumns },
    maxChangePercent: Number(d.maxChangePercent),
    maxAge: d.maxAge.trim(),
    timeZone: d.timeZone.trim(),
    sql: d.sql,
    where: d.where.map(({ column, test, values, min, max }) => ({
      column,
      ...{
        among: { values },
        within: { min: min.trim(), max: max.trim() },
        null: { isNull: true },
        notNull: { isNull: false },
      }[test],
    })),
    newestPartition: d.newestPartition,
    toleratedRows: Number(d.toleratedRows),
    toleratedPercent: Number(d.toleratedPercent),
  };
  const { columns, takes } = forms[d.kind];
  return {
    name: d.name,
    kind: d.kind,
    columns: d.columns.slice(0, columns),
    settings: { description: d.description, ...Object.fromEntries(takes.map((setting) => [setting, all[setting]])) },
    dimension: d.dimension || null,
    severity: d.critical ? "CRITICAL" : "WARNING",
    enabled: d.enabled,
  };
}
