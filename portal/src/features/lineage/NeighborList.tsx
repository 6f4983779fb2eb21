import { Checkbox, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";

import { type LineageDatasetFragment, LineageListDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";
import { Loaded, More } from "@/ui/Loaded";

import type { DetailsProps } from "./Details";
import { messages } from "./messages";
import { including, instantOf, pickKey, sideKey, type Way } from "./view";

interface NeighborListProps extends DetailsProps {
  dataset: LineageDatasetFragment;
  way: Way;
}

/** The neighbors on one side of a dataset, however many, from which the reader picks those to draw. */
export function NeighborList({ dataset, way, view, picture, change }: NeighborListProps): ReactNode {
  const m = useMessages(messages);
  const [text, setText] = useState("");
  const [name] = useDebouncedValue(text.trim(), 200);
  const pages = usePages(
    LineageListDocument,
    { id: dataset.id, direction: way === "up" ? "UPSTREAM" : "DOWNSTREAM", name, asOf: instantOf(view) },
    (data) => data.dataset?.neighbors,
    { keepPrevious: true },
  );

  function item({ id, name }: { id: string; name: string }): ReactNode {
    const key = pickKey(sideKey(way, dataset.id), id);
    const drawnAnyway = picture.datasets.has(id) && !picture.scope.pick.includes(key);
    return (
      <Checkbox
        key={id}
        label={name}
        checked={drawnAnyway || view.pick.includes(key)}
        disabled={drawnAnyway}
        onChange={() => change(({ pick }) => ({ pick: including(pick, key, !pick.includes(key)) }))}
      />
    );
  }

  return (
    <>
      <DatasetLink dataset={dataset} />
      <TextInput
        aria-label={m.search}
        placeholder={m.search}
        description={m.listHint}
        inputWrapperOrder={["input", "description"]}
        leftSection={<Search size={15} />}
        maxLength={250}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Loaded query={pages}>
        {({ items }) => (
          <Stack gap="xs" aria-busy={pages.isPlaceholderData}>
            {/* The API's order is that of ids. Sorting a part would shuffle it with each further page. */}
            {(items.length < 100 ? items.toSorted((a, b) => a.name.localeCompare(b.name)) : items).map(item)}
            {items.length === 0 && <Text c="dimmed">{m.noMatch}</Text>}
          </Stack>
        )}
      </Loaded>
      <More pages={pages} />
    </>
  );
}
