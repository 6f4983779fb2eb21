import { Anchor, Button, Stack, Table, Text } from "@mantine/core";
import { Columns3, FileCode, Layers, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { request } from "@/api/client";
import {
  StandardsDocument,
  type StandardsFieldFragment,
  StandardsFileDocument,
  type StandardsLayerFragment,
  StandardsRemoveFieldDocument,
  StandardsRemoveLayerDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";

import { FieldDialog } from "./FieldDialog";
import { FileDialog } from "./FileDialog";
import { Freshness } from "./Freshness";
import { LayerDialog } from "./LayerDialog";
import { LayerRules } from "./LayerRules";
import { Codes, EditAndRemove, ExportButton, TermLink } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Standards",
    description: "What datasets must be like. Each is in the first layer that fits it.",
    export: "Export",
    file: "Edit as YAML",
    addLayer: "Add a layer",
    addField: "Add a field",
    rules: "Rules",
    datasets: (count: number) => counted(count, "dataset"),
    violations: (layer: string) => `Violations in ${layer}`,
    noLayers: "No layers yet",
    noLayersHint: "A layer says how its tables are named, what they may read and what they must have.",
    noFields: "No standard fields yet",
    noFieldsHint: "A standard field gives a kind of column one name and one type everywhere.",
    only: (layers: string) => `In ${layers}`,
    layerGoes: "Its datasets fall to the next layer that fits, and its violations go.",
    fieldGoes: "Its columns lose its term, and its violations go.",
  },
  zh: {
    title: "数据标准",
    description: "数据集应遵守的规范。每个数据集归入第一个匹配的分层。",
    export: "导出",
    file: "以 YAML 编辑",
    addLayer: "添加分层",
    addField: "添加标准字段",
    rules: "规范",
    datasets: (count) => `${count} 个数据集`,
    violations: (layer) => `${layer} 的违规项`,
    noLayers: "还没有分层",
    noLayersHint: "分层规定表如何命名、可以读取哪些层，以及必须具备什么。",
    noFields: "还没有标准字段",
    noFieldsHint: "标准字段让同一类字段在各处使用相同的名称和类型。",
    only: (layers) => `仅限 ${layers}`,
    layerGoes: "它的数据集将归入下一个匹配的分层，相关违规项随之消失。",
    fieldGoes: "相关字段将不再带有它的术语，相关违规项随之消失。",
  },
});

export default function StandardsPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const standards = useData(StandardsDocument, {});
  const may = useMay("GOVERN");
  const [doing, setDoing] = useState<"addLayer" | "addField" | "file">();
  const close = (): void => setDoing(undefined);
  const add = (what: "addLayer" | "addField"): ReactNode =>
    may && (
      <Button variant="default" size="xs" leftSection={<Plus size={14} />} onClick={() => setDoing(what)}>
        {m[what]}
      </Button>
    );
  const actions = (
    <>
      <ExportButton
        label={m.export}
        file="standards.yaml"
        read={async () => (await request(StandardsFileDocument, {})).standardsFile}
      />
      {may && (
        <Button variant="default" leftSection={<FileCode size={16} />} onClick={() => setDoing("file")}>
          {m.file}
        </Button>
      )}
    </>
  );
  return (
    <Page title={m.title} description={m.description} actions={actions}>
      <Freshness />
      <Loaded query={standards}>
        {({ layers, standardFields: fields }) => (
          <>
            <Panel title={w.layers} actions={add("addLayer")} flush>
              {layers.length === 0 ? (
                <Empty icon={Layers} title={m.noLayers} hint={m.noLayersHint} />
              ) : (
                <Rows columns={[[w.layer, "24%"], [w.datasets, "24%"], [m.rules], [w.actions, 150]]}>
                  {layers.map((layer) => (
                    <Layer key={layer.name} layer={layer} />
                  ))}
                </Rows>
              )}
            </Panel>
            <Panel title={w.fields} actions={add("addField")} flush>
              {fields.length === 0 ? (
                <Empty icon={Columns3} title={m.noFields} hint={m.noFieldsHint} />
              ) : (
                <Rows
                  columns={[[w.name, "24%"], [w.types], [w.values], [w.aliases], [w.columns, 90], [w.actions, 150]]}
                >
                  {fields.map((field) => (
                    <Field key={field.name} field={field} />
                  ))}
                </Rows>
              )}
            </Panel>
          </>
        )}
      </Loaded>
      {doing === "addLayer" && <LayerDialog title={m.addLayer} onClose={close} />}
      {doing === "addField" && <FieldDialog title={m.addField} onClose={close} />}
      {doing === "file" && <FileDialog title={m.file} onClose={close} />}
    </Page>
  );
}

function Layer({ layer }: { layer: StandardsLayerFragment }): ReactNode {
  const m = useMessages(messages);
  const remove = useChange(StandardsRemoveLayerDocument);
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={500}>
          {layer.position}. {layer.name}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={3}>
          {layer.description}
        </Text>
        <Anchor component={Link} size="xs" to={`/violations?layer=${encodeURIComponent(layer.name)}`}>
          {m.violations(layer.name)}
        </Anchor>
      </Table.Td>
      <Table.Td>
        <Stack gap={4}>
          {layer.datasets.map(({ source, database, pattern }, index) => (
            <Codes key={index} texts={[...new Set([source, database, pattern].filter(Boolean))]} />
          ))}
          <Text size="xs" c="dimmed">
            {m.datasets(layer.datasetCount)}
          </Text>
        </Stack>
      </Table.Td>
      <Table.Td>
        <LayerRules layer={layer} />
      </Table.Td>
      <Table.Td>
        <EditAndRemove
          name={layer.name}
          size="compact-xs"
          dialog={(close) => <LayerDialog title={layer.name} layer={layer} onClose={close} />}
          consequence={m.layerGoes}
          remove={remove}
          onRemove={() => remove.mutate({ name: layer.name })}
        />
      </Table.Td>
    </Table.Tr>
  );
}

function Field({ field }: { field: StandardsFieldFragment }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const remove = useChange(StandardsRemoveFieldDocument);
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={500}>{field.name}</Text>
        <Text size="xs" c="dimmed" lineClamp={3}>
          {[field.description, field.layers.length > 0 && m.only(field.layers.join(", "))].filter(Boolean).join(" · ")}
        </Text>
        {field.term && <TermLink term={field.term} />}
      </Table.Td>
      {(["types", "values", "aliases"] as const).map((list) => (
        <Table.Td key={list}>
          <Codes texts={field[list]} />
        </Table.Td>
      ))}
      <Table.Td>{format.number(field.columns.totalCount)}</Table.Td>
      <Table.Td>
        <EditAndRemove
          name={field.name}
          size="compact-xs"
          dialog={(close) => <FieldDialog title={field.name} field={field} onClose={close} />}
          consequence={m.fieldGoes}
          remove={remove}
          onRemove={() => remove.mutate({ name: field.name })}
        />
      </Table.Td>
    </Table.Tr>
  );
}
