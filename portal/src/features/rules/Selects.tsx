import { Select, TagsInput } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { RulesColumnsDocument, RulesTablesDocument } from "@/api/generated";
import { useData } from "@/api/hooks";

interface ColumnsSelectProps {
  label: string;
  dataset: string;
  /** One more takes the place of the first. */
  most: number;
  value: string[];
  onChange: (columns: string[]) => void;
}

/** Offers the columns that the catalog knows, and takes any, as it may know none. */
export function ColumnsSelect({ dataset, most, onChange, ...props }: ColumnsSelectProps): ReactNode {
  const columns = useData(RulesColumnsDocument, { id: dataset }).data?.dataset?.columns ?? [];
  return (
    <TagsInput
      {...props}
      data={columns.map(({ name }) => name)}
      limit={100}
      onChange={(chosen) => onChange(chosen.slice(-most))}
    />
  );
}

interface Table {
  id: string;
  name: string;
}

interface TableSelectProps {
  label: string;
  source: string;
  value: Table | null;
  onChange: (table: Table | null) => void;
}

/** Finds a table of one source on the server. */
export function TableSelect({ label, source, value, onChange }: TableSelectProps): ReactNode {
  const [search, setSearch] = useState("");
  const found = useData(
    RulesTablesDocument,
    { source, query: search === value?.name ? "" : search },
    { placeholderData: keepPreviousData },
  );
  const tables = new Map(
    [...(found.data?.search.nodes ?? []), ...(value ? [value] : [])].map((table) => [table.id, table]),
  );
  return (
    <Select
      label={label}
      required
      searchable
      allowDeselect={false}
      error={found.error?.message}
      data={[...tables.values()].map(({ id, name }) => ({ value: id, label: name }))}
      filter={({ options }) => options}
      onSearchChange={setSearch}
      value={value?.id ?? null}
      onChange={(id) => onChange(tables.get(id ?? "") ?? null)}
    />
  );
}
