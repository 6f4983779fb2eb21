import { Group, NativeSelect, Switch, TagsInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";

import { TaskOwnerChoicesDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FilterBox } from "@/ui/FilterBox";
import { currentQuery } from "@/ui/useAddress";

import { type Filter, readFilter, writeFilter } from "./filter";

const messages = defineMessages({
  en: {
    name: "Name",
    part: "Part of a name",
    namespaces: "Namespaces",
    owners: "Owners",
    any: "Any",
    sql: "SQL",
    withErrors: "Has errors",
    withoutErrors: "Has no errors",
    retired: "Retired",
  },
  zh: {
    name: "名称",
    part: "名称的一部分",
    namespaces: "命名空间",
    owners: "负责人",
    any: "全部",
    sql: "SQL 解析",
    withErrors: "有错误",
    withoutErrors: "无错误",
    retired: "已下线",
  },
});

/** `namespaces` are suggestions: any other can be typed. */
export function Filters({ namespaces }: { namespaces: string[] }): ReactNode {
  const m = useMessages(messages);
  const [parameters, setParameters] = useSearchParams();
  const filter = readFilter(parameters);
  const set = (part: Partial<Filter>, replace = false): void =>
    setParameters(writeFilter({ ...readFilter(currentQuery()), ...part }), { replace });
  const owners = useData(TaskOwnerChoicesDocument, {}).data?.owners.nodes.map(({ name }) => name);

  const choices = { flex: "1 1 180px", miw: 0, limit: 50, splitChars: [] };
  return (
    <Group gap="sm" align="flex-start">
      <FilterBox
        label={m.name}
        placeholder={m.part}
        value={filter.name}
        onChange={(name) => set({ name }, true)}
        flex="2 1 200px"
      />
      <TagsInput
        {...choices}
        label={m.namespaces}
        placeholder={filter.namespaces.length > 0 ? "" : m.any}
        data={namespaces}
        value={filter.namespaces}
        onChange={(chosen) => set({ namespaces: chosen })}
      />
      <TagsInput
        {...choices}
        label={m.owners}
        placeholder={filter.owners.length > 0 ? "" : m.any}
        data={owners}
        value={filter.owners}
        onChange={(chosen) => set({ owners: chosen })}
      />
      <NativeSelect
        label={m.sql}
        data={[
          { value: "", label: m.any },
          { value: "true", label: m.withErrors },
          { value: "false", label: m.withoutErrors },
        ]}
        value={String(filter.hasErrors ?? "")}
        onChange={({ currentTarget: { value } }) => set({ hasErrors: value ? value === "true" : null })}
      />
      <Switch
        label={m.retired}
        checked={filter.retired}
        onChange={(event) => set({ retired: event.currentTarget.checked })}
        mt={31}
      />
    </Group>
  );
}
