import { ActionIcon, Anchor, Button, Group, NativeSelect, Table, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { type ValueDomainFragment, ValueRemoveDomainDocument, ValueSetDomainDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { FormDialog } from "@/ui/Dialog";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";

import { choices, wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Domains",
    add: "New domain",
    name: "Name",
    places: "Sources and databases",
    source: "Source",
    database: "Database",
    whole: "All of the source",
    addPlace: "Add a database",
    remove: "Remove",
    taken: "There is one of this name already.",
    none: "A domain is an area of the business, made of sources and databases. Its datasets get its importance.",
    consequence: "Its datasets lose its importance. Nothing else changes.",
  },
  zh: {
    title: "业务域",
    add: "新建业务域",
    name: "名称",
    places: "数据源和数据库",
    source: "数据源",
    database: "数据库",
    whole: "整个数据源",
    addPlace: "添加数据库",
    remove: "移除",
    taken: "已存在同名业务域。",
    none: "业务域由数据源和数据库组成，其中的数据集继承业务域的重要性。",
    consequence: "其中的数据集将不再继承该重要性，其他不受影响。",
  },
});

interface DomainsProps {
  domains: ValueDomainFragment[];
  sources: string[];
}

export function Domains({ domains, sources }: DomainsProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const may = useMay("GOVERN");
  const remove = useChange(ValueRemoveDomainDocument);
  const [edited, edit] = useState<ValueDomainFragment>();
  const [removing, setRemoving] = useState<string>();
  const close = (): void => setRemoving(undefined);
  const fresh: ValueDomainFragment = {
    name: "",
    importance: "MEDIUM",
    places: sources.slice(0, 1).map((source) => ({ source, database: "" })),
  };
  return (
    <Panel
      title={m.title}
      flush
      actions={
        may && (
          <Button size="xs" variant="default" onClick={() => edit(fresh)}>
            {m.add}
          </Button>
        )
      }
    >
      {domains.length === 0 ? (
        <Text c="dimmed" px="md" pb="md">
          {m.none}
        </Text>
      ) : (
        <Rows columns={[[m.name], [w.importanceLabel], [m.places, "40%"], [w.actions, 150]]}>
          {domains.map((domain) => (
            <Table.Tr key={domain.name}>
              <Table.Td>
                <Anchor component={Link} to={`/value?domain=${encodeURIComponent(domain.name)}`}>
                  {domain.name}
                </Anchor>
              </Table.Td>
              <Table.Td>{w.importance[domain.importance]}</Table.Td>
              <Table.Td>
                <Text lineClamp={3}>
                  {domain.places
                    .map(({ source, database }) => (database ? `${source} / ${database}` : source))
                    .join(", ")}
                </Text>
              </Table.Td>
              <Table.Td>
                {may && (
                  <Group gap={6}>
                    <Button
                      size="compact-xs"
                      variant="default"
                      aria-label={`${w.edit} ${domain.name}`}
                      onClick={() => edit(domain)}
                    >
                      {w.edit}
                    </Button>
                    <Button
                      size="compact-xs"
                      variant="default"
                      aria-label={`${m.remove} ${domain.name}`}
                      onClick={() => setRemoving(domain.name)}
                    >
                      {m.remove}
                    </Button>
                  </Group>
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Rows>
      )}
      {edited && <DomainForm edited={edited} domains={domains} sources={sources} onClose={() => edit(undefined)} />}
      <Confirm
        opened={removing !== undefined}
        onClose={close}
        title={removing ?? m.title}
        consequence={m.consequence}
        action={m.remove}
        change={remove}
        onConfirm={() => remove.mutate({ name: removing ?? "" }, { onSuccess: close })}
      />
    </Panel>
  );
}

function DomainForm({
  edited,
  domains,
  sources,
  onClose,
}: DomainsProps & { edited: ValueDomainFragment; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const change = useChange(ValueSetDomainDocument);
  const form = useForm({
    initialValues: {
      ...edited,
      places: edited.places.map(({ source, database }) => ({ source, database: database ?? "" })),
    },
  });
  const { name, importance, places } = form.values;
  const taken =
    !edited.name &&
    !change.isPending &&
    domains.some((other) => other.name.toLowerCase() === name.trim().toLowerCase());
  const input = {
    name,
    importance,
    places: places.map(({ source, database }) => ({ source, database: database.trim() || null })),
  };
  return (
    <FormDialog
      title={edited.name || m.add}
      action={w.save}
      change={change}
      onClose={onClose}
      onSubmit={() => {
        if (!taken) change.mutate({ input }, { onSuccess: onClose });
      }}
    >
      {!edited.name && (
        <TextInput label={m.name} required data-autofocus {...form.getInputProps("name")} error={taken && m.taken} />
      )}
      <NativeSelect label={w.importanceLabel} data={choices(w.importance)} {...form.getInputProps("importance")} />
      {places.map(({ source }, index) => (
        <Group key={index} gap="xs" wrap="nowrap" align="flex-end">
          <NativeSelect
            label={m.source}
            flex={1}
            data={[...new Set([...sources, source])]}
            {...form.getInputProps(`places.${index}.source`)}
          />
          <TextInput
            label={m.database}
            flex={1}
            placeholder={m.whole}
            {...form.getInputProps(`places.${index}.database`)}
          />
          <ActionIcon
            variant="subtle"
            color="gray"
            size="lg"
            aria-label={m.remove}
            onClick={() => form.removeListItem("places", index)}
          >
            <X size={16} />
          </ActionIcon>
        </Group>
      ))}
      <Button
        variant="default"
        size="xs"
        disabled={sources.length === 0}
        onClick={() =>
          form.insertListItem("places", { source: places.at(-1)?.source ?? sources[0] ?? "", database: "" })
        }
      >
        {m.addPlace}
      </Button>
    </FormDialog>
  );
}
