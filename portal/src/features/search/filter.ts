import type { SearchFilter } from "@/api/generated";
import type { Translated } from "@/i18n/messages";
import { terms } from "@/i18n/terms";

export type FilterField = keyof SearchFilter;

interface Field {
  title: Translated<string>;
  /** The names of its values, if it takes an enum. */
  term?: keyof typeof terms.en;
}

/** The fields of a search's filter, in the order shown. The address has each under the API's name. */
export const fields: Record<FilterField, Field> = {
  sources: { title: { en: "Source", zh: "数据源" } },
  databases: { title: { en: "Database", zh: "数据库" } },
  kinds: { title: { en: "Kind", zh: "类型" }, term: "datasetKind" },
  owners: { title: { en: "Owner", zh: "负责人" } },
  tags: { title: { en: "Tag", zh: "标签" } },
  classifications: { title: { en: "Classification", zh: "分类" } },
  securityLevels: { title: { en: "Security level", zh: "密级" }, term: "securityLevel" },
  valueBands: { title: { en: "Value", zh: "价值" }, term: "valueBand" },
  stages: { title: { en: "Lifecycle", zh: "生命周期" }, term: "stage" },
  presences: { title: { en: "Presence", zh: "存在状态" }, term: "presence" },
};

export const fieldNames = Object.keys(fields) as FilterField[];

/** The values of a field in an address, less those that the API would refuse. */
export function chosenValues(params: URLSearchParams, field: FilterField): string[] {
  const { term } = fields[field];
  return [...new Set(params.getAll(field))].filter((value) => (term ? Object.hasOwn(terms.en[term], value) : value));
}

export function filterOf(params: URLSearchParams): SearchFilter {
  return Object.fromEntries(fieldNames.map((field) => [field, chosenValues(params, field)]));
}

export function toggled(params: URLSearchParams, field: FilterField, value: string): URLSearchParams {
  const next = new URLSearchParams(params);
  if (next.has(field, value)) next.delete(field, value);
  else next.append(field, value);
  return next;
}

export function valueName(words: typeof terms.en, field: FilterField, value: string): string {
  const { term } = fields[field];
  const names: Record<string, string> | undefined = term && words[term];
  return names?.[value] ?? value;
}
