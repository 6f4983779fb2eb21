import { Button, NativeSelect, Stack, Table, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";

import { StandardsChoicesDocument, StandardsLinkFieldDocument, StandardsOfDatasetDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import type { DatasetTabProps } from "@/app/feature";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";

import { Freshness } from "./Freshness";
import { LayerRules } from "./LayerRules";
import { Codes } from "./Parts";
import { Violations } from "./Violations";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    layer: (name: string) => `Layer: ${name}`,
    noLayer: "It is in no layer.",
    noFields: "None of its columns is a standard field.",
    link: "Link a column",
    byName: "Go by the column's name",
  },
  zh: {
    layer: (name) => `分层：${name}`,
    noLayer: "它不属于任何分层。",
    noFields: "它没有标准字段。",
    link: "关联字段",
    byName: "按字段名称匹配",
  },
});

export default function StandardsTab({ dataset: { id } }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const found = useData(StandardsOfDatasetDocument, { id });
  const [linking, setLinking] = useState(false);
  const columns = found.data?.dataset?.columns ?? [];
  const fields = columns.flatMap(({ name, type, standardField: field }) => (field ? [{ name, type, field }] : []));
  const link = useMay("GOVERN") && columns.length > 0 && (
    <Button variant="default" size="xs" onClick={() => setLinking(true)}>
      {m.link}
    </Button>
  );
  return (
    <Stack>
      <Freshness />
      <Violations filter={{ dataset: id, waived: null }} />
      <Loaded query={found}>
        {({ dataset }) => (
          <>
            <Panel title={dataset?.layer ? m.layer(dataset.layer.name) : w.layer}>
              {dataset?.layer ? <LayerRules layer={dataset.layer} /> : <Text c="dimmed">{m.noLayer}</Text>}
            </Panel>
            <Panel title={w.fields} actions={link} flush={fields.length > 0}>
              {fields.length === 0 ? (
                <Text c="dimmed">{m.noFields}</Text>
              ) : (
                <Rows columns={[[w.column], [w.field], [w.values]]}>
                  {fields.map(({ name, type, field }) => (
                    <Table.Tr key={name}>
                      <Table.Td>
                        {name} <Codes texts={type ? [type] : []} />
                      </Table.Td>
                      <Table.Td>
                        {field.name} <Codes texts={field.types} />
                      </Table.Td>
                      <Table.Td>
                        <Codes texts={field.values} />
                      </Table.Td>
                    </Table.Tr>
                  ))}
                </Rows>
              )}
            </Panel>
          </>
        )}
      </Loaded>
      {linking && (
        <LinkDialog dataset={id} columns={columns.map(({ name }) => name)} onClose={() => setLinking(false)} />
      )}
    </Stack>
  );
}

interface LinkDialogProps {
  dataset: string;
  columns: string[];
  onClose: () => void;
}

function LinkDialog({ dataset, columns, onClose }: LinkDialogProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const link = useChange(StandardsLinkFieldDocument);
  const fields = useData(StandardsChoicesDocument, {}).data?.standardFields.map(({ name }) => name) ?? [];
  const [column, setColumn] = useState(columns[0] ?? "");
  const [field, setField] = useState("");
  const submit = (): void => link.mutate({ input: { dataset, column, field: field || null } }, { onSuccess: onClose });
  return (
    <FormDialog title={m.link} action={w.save} change={link} onSubmit={submit} onClose={onClose}>
      <NativeSelect
        label={w.column}
        data={[...new Set(columns)]}
        value={column}
        onChange={(event) => setColumn(event.currentTarget.value)}
      />
      <NativeSelect
        label={w.field}
        data={[{ value: "", label: m.byName }, ...fields]}
        value={field}
        onChange={(event) => setField(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
