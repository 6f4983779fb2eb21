import {
  Button,
  Checkbox,
  CloseButton,
  Fieldset,
  Group,
  NativeSelect,
  SimpleGrid,
  Stack,
  TextInput,
} from "@mantine/core";
import { type ChangeEvent, type ReactNode, useState } from "react";

import { StandardsChoicesDocument, type StandardsLayerFragment, StandardsSetLayerDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";

import { isTaken, layerKinds, requirements } from "./choices";
import { Choices } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    position: "Position",
    last: "Last",
    database: "Database",
    pattern: "Name pattern",
    more: "Add more datasets",
    fewer: (number: number) => `Remove line ${number}`,
    expression: "A regular expression",
    restrict: "Restrict which layers it may read",
  },
  zh: {
    position: "顺序",
    last: "最后",
    database: "数据库",
    pattern: "名称模式",
    more: "添加更多数据集",
    fewer: (number) => `删除第 ${number} 行`,
    expression: "正则表达式",
    restrict: "限制它可读取的分层",
  },
});

type Selector = StandardsLayerFragment["datasets"][number];

const blank: Selector = { source: "", database: "", pattern: "" };

interface LayerDialogProps {
  title: string;
  /** The layer to change. Without one, it makes a new one. */
  layer?: StandardsLayerFragment;
  onClose: () => void;
}

export function LayerDialog({ title, layer, onClose }: LayerDialogProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const change = useChange(StandardsSetLayerDocument);
  const choices = useData(StandardsChoicesDocument, {}).data;
  const [form, setForm] = useState({
    name: layer?.name ?? "",
    position: layer?.position.toString() ?? "",
    description: layer?.description ?? "",
    datasets: layer?.datasets ?? [blank],
    tableNames: layer?.tableNames ?? "",
    columnNames: layer?.columnNames ?? "",
    reads: layer?.reads ?? null,
    requires: layer?.requires ?? [],
    warnings: layer?.warnings ?? [],
  });
  const set = (values: Partial<typeof form>): void => setForm({ ...form, ...values });
  const text = (field: "name" | "position" | "description" | "tableNames" | "columnNames"): object => ({
    value: form[field],
    onChange: (event: ChangeEvent<HTMLInputElement>) => set({ [field]: event.currentTarget.value }),
  });
  const taken = !layer && !change.isPending && isTaken(form.name, choices?.layers);
  const readable = [...new Set([...(choices?.layers ?? []).map(({ name }) => name), form.name.trim()])].filter(Boolean);
  const submit = (): void => {
    if (!taken) change.mutate({ input: { ...form, position: Number(form.position) || null } }, { onSuccess: onClose });
  };
  return (
    <FormDialog title={title} action={w.save} change={change} onSubmit={submit} onClose={onClose}>
      <SimpleGrid cols={2}>
        <TextInput
          label={w.name}
          required
          disabled={!!layer}
          data-autofocus
          error={taken && w.taken}
          {...text("name")}
        />
        <TextInput label={m.position} type="number" min={1} max={50} placeholder={m.last} {...text("position")} />
      </SimpleGrid>
      <TextInput label={w.description} {...text("description")} />
      <Selectors
        sources={choices?.sources.map(({ name }) => name) ?? []}
        value={form.datasets}
        onChange={(datasets) => set({ datasets })}
      />
      <SimpleGrid cols={2}>
        <TextInput
          label={w.tableNames}
          description={m.expression}
          placeholder="ods_[a-z0-9_]+"
          {...text("tableNames")}
        />
        <TextInput label={w.columnNames} description={m.expression} placeholder="[a-z0-9_]+" {...text("columnNames")} />
      </SimpleGrid>
      <Checkbox
        label={m.restrict}
        checked={form.reads !== null}
        onChange={(event) => set({ reads: event.currentTarget.checked ? [] : null })}
      />
      {form.reads && (
        <Choices label={w.reads} choices={readable} value={form.reads} onChange={(reads) => set({ reads })} />
      )}
      <Choices
        label={w.requires}
        choices={requirements}
        names={w.requirement}
        value={form.requires}
        onChange={(requires) => set({ requires })}
      />
      <Choices
        label={w.onlyWarn}
        choices={layerKinds}
        names={w.kind}
        value={form.warnings}
        onChange={(warnings) => set({ warnings })}
      />
    </FormDialog>
  );
}

interface SelectorsProps {
  sources: string[];
  value: Selector[];
  onChange: (value: Selector[]) => void;
}

function Selectors({ sources, value, onChange }: SelectorsProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  return (
    <Fieldset legend={w.datasets} p="xs">
      <Stack gap="xs">
        {value.map((selector, index) => {
          const part = (field: keyof Selector): object => ({
            flex: 1,
            value: selector[field],
            onChange: (event: ChangeEvent<HTMLInputElement>) =>
              onChange(value.with(index, { ...selector, [field]: event.currentTarget.value })),
          });
          const named = [...new Set([...sources, selector.source])].filter(Boolean); // It may be an alias.
          return (
            <Group key={index} gap="xs" wrap="nowrap" align="flex-end">
              <NativeSelect label={w.source} data={[{ value: "", label: w.any }, ...named]} {...part("source")} />
              <TextInput label={m.database} {...part("database")} />
              <TextInput label={m.pattern} placeholder="ods_*" {...part("pattern")} />
              {value.length > 1 && (
                <CloseButton
                  mb={4}
                  aria-label={m.fewer(index + 1)}
                  onClick={() => onChange(value.toSpliced(index, 1))}
                />
              )}
            </Group>
          );
        })}
        <Button variant="subtle" size="compact-xs" mr="auto" onClick={() => onChange([...value, blank])}>
          {m.more}
        </Button>
      </Stack>
    </Fieldset>
  );
}
