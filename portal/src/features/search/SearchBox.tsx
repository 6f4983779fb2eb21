import { Combobox, Group, Kbd, Loader, Stack, Text, TextInput, useCombobox } from "@mantine/core";
import { useDebouncedValue, useHotkeys } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useLocation, useNavigate, useSearchParams } from "react-router";

import { SearchSuggestionsDocument, type SearchSuggestionsQuery } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { DatasetBadges, KindIcon } from "@/ui/Dataset";
import { paths } from "@/ui/paths";

import { Marked, Match } from "./Matches";
import classes from "./search.module.css";

const messages = defineMessages({
  en: {
    label: "Search the catalog",
    placeholder: "Search tables, columns and descriptions",
    suggestions: "Suggestions",
    all: (text: string) => `All results for “${text}”`,
  },
  zh: {
    label: "搜索数据目录",
    placeholder: "搜索表、字段和描述",
    suggestions: "搜索建议",
    all: (text) => `查看“${text}”的全部结果`,
  },
});

/** The box of every page but the first, which has a large one of its own. */
export function HeaderSearch(): ReactNode {
  return useLocation().pathname !== "/" && <SearchBox />;
}

export function SearchBox({ large = false }: { large?: boolean }): ReactNode {
  const m = useMessages(messages);
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const [params] = useSearchParams();
  const combobox = useCombobox({ onDropdownClose: () => combobox.resetSelectedOption() });
  const input = useRef<HTMLInputElement>(null);
  const focusOnSlash = (event: globalThis.KeyboardEvent): void => {
    if ((event.target as Element).role === "textbox") return; // An editor that is no input element.
    event.preventDefault();
    input.current?.select();
  };
  useHotkeys([["/", focusOnSlash, { preventDefault: false }]]);

  // What is being typed lasts until the address has another query.
  const searched = pathname === "/search" ? (params.get("q") ?? "") : "";
  const [draft, setDraft] = useState<{ over: string; text: string }>();
  const text = draft?.over === searched ? draft.text : searched;
  const [query] = useDebouncedValue(text.trim(), 120);
  const suggestions = useData(
    SearchSuggestionsDocument,
    { query },
    { enabled: combobox.dropdownOpened && query !== "", placeholderData: keepPreviousData },
  );
  // Suggestions that arrive move the highlighted line, and Enter must go where that is.
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const lines = [...(list.current?.children ?? [])];
    combobox.updateSelectedOptionIndex(lines.findIndex((line) => line.hasAttribute("data-combobox-selected")));
  });

  const next = new URLSearchParams(pathname === "/search" ? params : undefined); // A new query keeps the filter.
  next.set("q", text.trim());
  const resultsPath = `/search?${next.toString()}`;
  const go = (path: string): void => {
    combobox.closeDropdown();
    setDraft(undefined);
    void navigate(path);
  };
  const searchOnEnter = (event: KeyboardEvent): void => {
    // While an input method is composing, Enter belongs to it.
    if (event.key === "Enter" && !event.nativeEvent.isComposing && combobox.getSelectedOptionIndex() < 0)
      go(resultsPath);
  };

  return (
    <Combobox store={combobox} onOptionSubmit={go} shadow="md" classNames={{ option: classes.option }}>
      <Combobox.Target withExpandedAttribute>
        <TextInput
          ref={input}
          aria-label={m.label}
          placeholder={m.placeholder}
          size={large ? "lg" : "sm"}
          variant={large ? "default" : "filled"}
          maw={large ? undefined : 560}
          autoFocus={large}
          leftSection={<Search size={large ? 18 : 15} />}
          rightSection={suggestions.isFetching ? <Loader size={14} /> : <Kbd size="xs">/</Kbd>}
          rightSectionPointerEvents="none"
          value={text}
          onChange={({ currentTarget }) => {
            setDraft({ over: searched, text: currentTarget.value });
            combobox.resetSelectedOption();
            if (currentTarget.value.trim()) combobox.openDropdown();
            else combobox.closeDropdown();
          }}
          onKeyDown={searchOnEnter}
          onBlur={() => combobox.closeDropdown()}
        />
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Options ref={list} aria-label={m.suggestions}>
          {query !== "" &&
            suggestions.data?.search.edges.map((hit) => <Suggestion key={hit.node.id} query={query} hit={hit} />)}
          <Combobox.Option value={resultsPath}>
            <Group gap="xs" wrap="nowrap">
              <Search size={16} style={{ flex: "none" }} />
              <Text truncate>{m.all(text.trim())}</Text>
            </Group>
          </Combobox.Option>
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}

function Suggestion({
  query,
  hit,
}: {
  query: string;
  hit: SearchSuggestionsQuery["search"]["edges"][number];
}): ReactNode {
  const { node: dataset, matches } = hit;
  const best = matches[0];
  return (
    <Combobox.Option value={best?.column ? paths.column(dataset.id, best.column) : paths.dataset(dataset.id)}>
      <Group gap="xs" wrap="nowrap">
        <KindIcon kind={dataset.kind} />
        <Stack gap={0} flex={1} miw={0}>
          <Text fw={500} truncate>
            <Marked query={query}>{dataset.name}</Marked>
          </Text>
          {best && best.field !== "NAME" && <Match query={query} match={best} />}
        </Stack>
        <Group gap={4} wrap="nowrap" visibleFrom="sm">
          <DatasetBadges dataset={dataset} />
        </Group>
        <Text size="xs" truncate maw="30%">
          {dataset.source.name}
        </Text>
      </Group>
    </Combobox.Option>
  );
}
