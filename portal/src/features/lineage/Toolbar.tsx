import { Button, CloseButton, Group, SegmentedControl, Select, Switch, Text, TextInput } from "@mantine/core";
import { RotateCcw, Search } from "lucide-react";
import { type ReactNode, useState } from "react";

import { useMessages } from "@/i18n/messages";

import classes from "./lineage.module.css";
import { messages } from "./messages";
import type { Picture } from "./picture";
import type { ChangeView } from "./useView";
import { depths, isDay, readView, type View, writeView } from "./view";

export function Toolbar({ view, change, picture }: { view: View; change: ChangeView; picture?: Picture }): ReactNode {
  const m = useMessages(messages);
  return (
    <Group className={classes.toolbar} gap="6px 24px">
      <Group gap="xs">
        <Text size="xs" c="dimmed" aria-hidden>
          {m.depth}
        </Text>
        <SegmentedControl
          size="xs"
          aria-label={m.depth}
          data={[{ value: "0", label: m.automatic }, ...depths.map(String)]}
          value={String(view.depth ?? 0)}
          onChange={(depth) => change(() => ({ depth: Number(depth), shut: [] }))}
        />
      </Group>
      <Day day={view.asOf} onChange={(asOf) => change(() => ({ asOf }))} />
      <Switch
        size="xs"
        label={m.steps}
        checked={view.steps}
        onChange={() => change(({ steps }) => ({ steps: !steps }))}
      />
      {picture && picture.datasets.size > 1 && (
        <Select
          searchable
          size="xs"
          w={180}
          limit={20}
          aria-label={m.find}
          placeholder={m.find}
          nothingFoundMessage={m.notDrawn}
          leftSection={<Search size={13} />}
          comboboxProps={{ width: 320, position: "bottom-start" }}
          data={[...picture.datasets.values()].map(({ id, name }) => ({ value: id, label: name }))}
          value={picture.datasets.has(view.show ?? "") ? view.show : null}
          onChange={(id) => change(() => ({ show: id ?? undefined }))}
        />
      )}
      <Group gap="xs" ml="auto">
        <Text size="xs" c="dimmed">
          {picture && m.size(picture.datasets.size, picture.links.length)}
        </Text>
        <Button
          variant="default"
          size="xs"
          leftSection={<RotateCcw size={13} />}
          disabled={writeView(view) === ""}
          onClick={() => change(() => readView(""))}
        >
          {m.reset}
        </Button>
      </Group>
    </Group>
  );
}

/** Keeps a half-typed day to itself. */
function Day({ day = "", onChange }: { day?: string; onChange: (day?: string) => void }): ReactNode {
  const m = useMessages(messages);
  const [draft, setDraft] = useState({ day, text: day });
  if (draft.day !== day) setDraft({ day, text: day });
  return (
    <Group gap="xs" title={m.asOfHint}>
      <Text size="xs" c="dimmed" aria-hidden>
        {m.asOf}
      </Text>
      <TextInput
        type="date"
        size="xs"
        min="1970-01-01"
        max="9999-12-31"
        aria-label={m.asOf}
        value={draft.text}
        onChange={({ target }) => {
          setDraft({ day, text: target.value });
          if (isDay(target.value)) onChange(target.value);
        }}
        onBlur={() => (day && draft.text === "" ? onChange(undefined) : setDraft({ day, text: day }))}
      />
      {day && <CloseButton size="sm" aria-label={m.now} title={m.now} onClick={() => onChange(undefined)} />}
    </Group>
  );
}
