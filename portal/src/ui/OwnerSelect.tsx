import { Select } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { type OwnerChoiceFragment, OwnerChoicesDocument } from "@/api/generated";
import { useData } from "@/api/hooks";

interface OwnerSelectProps {
  label: string;
  description?: string;
  value: OwnerChoiceFragment | null;
  onChange: (owner: OwnerChoiceFragment | null) => void;
  /** Which owners to offer. By default, those that have not left. */
  offers?: (owner: OwnerChoiceFragment) => boolean;
  optional?: boolean;
}

const labelOf = ({ name, displayName }: OwnerChoiceFragment): string =>
  name === displayName ? name : `${displayName} (${name})`;

/** Finds an owner on the server, as there may be many thousands. */
export function OwnerSelect({ value, onChange, offers, optional, ...texts }: OwnerSelectProps): ReactNode {
  const [search, setSearch] = useState("");
  const matching = value && search === labelOf(value) ? "" : search.trim();
  const found = useData(OwnerChoicesDocument, { matching }, { placeholderData: keepPreviousData });
  const offered = (found.data?.owners.nodes ?? []).filter(offers ?? ((owner) => !owner.hasLeft));
  const choices = new Map([...offered, ...(value ? [value] : [])].map((owner) => [owner.id, owner]));
  return (
    <Select
      {...texts}
      required={!optional}
      allowDeselect={optional ?? false}
      searchable
      error={found.error?.message}
      data={[...choices.values()].map((owner) => ({ value: owner.id, label: labelOf(owner) }))}
      filter={({ options }) => options}
      onSearchChange={setSearch}
      value={value?.id ?? null}
      onChange={(id) => onChange(choices.get(id ?? "") ?? null)}
    />
  );
}
