import { Select } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { type TermChoiceFragment, TermChoicesDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({
  en: { none: "The glossary has no such term" },
  zh: { none: "术语表中没有该术语" },
});

interface TermSelectProps {
  label: string;
  value: TermChoiceFragment | null;
  onChange: (term: TermChoiceFragment | null) => void;
  autoFocus?: boolean;
}

/** Finds a term of the glossary on the server, by its synonyms too. Choosing it again clears it. */
export function TermSelect({ value, onChange, ...props }: TermSelectProps): ReactNode {
  const m = useMessages(messages);
  const [search, setSearch] = useState("");
  const matching = search === value?.name ? "" : search.trim();
  const found = useData(TermChoicesDocument, { matching }, { placeholderData: keepPreviousData });
  const terms = [...(found.data?.glossaryTerms.nodes ?? []), ...(value ? [value] : [])];
  const choices = new Map(terms.map((term) => [term.id, term]));
  return (
    <Select
      {...props}
      searchable
      nothingFoundMessage={found.data && m.none}
      error={found.error?.message}
      data={[...choices.values()].map(({ id, name }) => ({ value: id, label: name }))}
      filter={({ options }) => options}
      onSearchChange={setSearch}
      value={value?.id ?? null}
      onChange={(id) => onChange(choices.get(id ?? "") ?? null)}
    />
  );
}
