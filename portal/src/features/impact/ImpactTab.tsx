import { Group, MultiSelect, Stack } from "@mantine/core";
import { type ReactNode, useMemo } from "react";

import { ImpactColumnsDocument, ImpactOverviewDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import type { DatasetTabProps } from "@/app/feature";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Loaded } from "@/ui/Loaded";
import { useAddress } from "@/ui/useAddress";

import type { Change } from "./change";
import { ExportButton } from "./ExportButton";
import { Findings } from "./Findings";

const messages = defineMessages({
  en: {
    label: "Columns that change",
    whole: "The whole dataset. Type to choose columns.",
    another: "Add a column",
    none: "No such column",
    clear: "Choose the whole dataset",
  },
  zh: {
    label: "变更的字段",
    whole: "整个数据集。输入名称以选择字段。",
    another: "添加字段",
    none: "没有匹配的字段",
    clear: "选择整个数据集",
  },
});

export default function ImpactTab({ dataset }: DatasetTabProps): ReactNode {
  const [parameters, setParameters] = useAddress();
  const change = { id: dataset.id, columns: [...new Set(parameters.getAll("column"))].filter(Boolean) };
  const overview = useData(ImpactOverviewDocument, change);
  // An export or a longer list belongs to one change, and ends with it.
  const key = JSON.stringify(change);

  return (
    <Stack p="lg">
      <Group align="flex-end" justify="space-between">
        <ColumnChooser change={change} onChange={(column) => setParameters({ column })} />
        <ExportButton key={key} dataset={dataset} change={change} disabled={!overview.data} />
      </Group>
      <Loaded query={overview}>
        {(data) => data.dataset && <Findings key={key} change={change} impact={data.dataset.impact} />}
      </Loaded>
    </Stack>
  );
}

function ColumnChooser({ change, onChange }: { change: Change; onChange: (columns: string[]) => void }): ReactNode {
  const m = useMessages(messages);
  const { data, error } = useData(ImpactColumnsDocument, { id: change.id });
  const names = useMemo(() => data?.dataset?.columns.map(({ name }) => name), [data]);
  return (
    <MultiSelect
      label={m.label}
      placeholder={change.columns.length > 0 ? m.another : m.whole}
      data={names}
      value={change.columns}
      onChange={onChange}
      error={error?.message}
      searchable
      limit={100}
      hidePickedOptions
      selectFirstOptionOnChange
      nothingFoundMessage={names && m.none}
      clearable
      clearButtonProps={{ "aria-label": m.clear }}
      flex="1 1 320px"
      miw={0}
      maw={720}
    />
  );
}
