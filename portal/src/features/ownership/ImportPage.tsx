import { Alert, Button, Code, Group, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";

import { request } from "@/api/client";
import { OwnershipImportDocument, type OwnershipImportMutation } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { CsvPicker } from "@/ui/CsvPicker";
import { Failure } from "@/ui/Failure";
import { Loading } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { textOf } from "@/ui/textOf";

import { addresses } from "./addresses";
import { BackTo } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Import people and teams",
    description: "You see what the file would change before it is stored. It removes nobody.",
    file: "CSV file",
    columns: "Name and kind are required. Left takes yes, no or a date. A column that is missing keeps what is stored.",
    sample: "name,kind,parent,display name,email,left\nsales,group,,,,\npayments,team,sales,Payments,pay@example.com,",
    tooLarge: "The file has more than the limit of 12 MiB.",
    summary: (added: number, changed: number, same: number) => `${added} new, ${changed} changed, ${same} unchanged`,
    ignored: (names: string) => `These columns are not understood, and will be ignored: ${names}`,
    import: "Import",
    line: "Line",
    change: "Change",
    added: "New",
    more: "Only the first 1,000 are shown.",
  },
  zh: {
    title: "导入人员与团队",
    description: "保存之前会先显示文件将带来的变更。导入不会删除任何负责人。",
    file: "CSV 文件",
    columns: "“名称”和“类型”必填。“离职”可填是、否或日期。文件中没有的列保持原值。",
    sample: "名称,类型,上级,显示名称,邮箱,离职\nsales,事业群,,,,\npayments,团队,sales,支付组,pay@example.com,",
    tooLarge: "文件超过了 12 MiB 的限制。",
    summary: (added, changed, same) => `新增 ${added} 个，变更 ${changed} 个，不变 ${same} 个`,
    ignored: (names) => `以下列无法识别，将被忽略：${names}`,
    import: "导入",
    line: "行",
    change: "变更",
    added: "新增",
    more: "仅显示前 1,000 个。",
  },
});

const maxBytes = 12 << 20;

export default function ImportPage(): ReactNode {
  const m = useMessages(messages);
  const navigate = useNavigate();
  const store = useChange(OwnershipImportDocument);
  const check = useMutation({
    onMutate: store.reset,
    mutationFn: async (file: File) => {
      if (file.size > maxBytes) throw new Error(m.tooLarge);
      const csv = await textOf(file);
      return { csv, ...(await request(OwnershipImportDocument, { input: { csv, dryRun: true } })).importOwners };
    },
  });
  const checked = check.data;
  return (
    <Page title={m.title} description={m.description} above={<BackTo tab="tree" />}>
      <Panel title={m.file}>
        <Text>{m.columns}</Text>
        <Code block>{m.sample}</Code>
        <CsvPicker chosen={check.variables} onChoose={check.mutate} />
        <Failure error={check.error ?? store.error} />
      </Panel>
      {check.isPending && <Loading />}
      {checked && (
        <Changes result={checked}>
          <Button
            disabled={checked.owners.length === 0}
            loading={store.isPending}
            onClick={() =>
              store.mutate(
                { input: { csv: checked.csv, dryRun: false } },
                { onSuccess: () => void navigate(addresses.tree) },
              )
            }
          >
            {m.import}
          </Button>
        </Changes>
      )}
    </Page>
  );
}

interface ChangesProps {
  result: OwnershipImportMutation["importOwners"];
  /** The button that goes ahead. */
  children: ReactNode;
}

function Changes({ result: { added, changed, unchanged, owners, ignoredColumns }, children }: ChangesProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  return (
    <>
      {ignoredColumns.length > 0 && <Alert color="yellow">{m.ignored(ignoredColumns.join(", "))}</Alert>}
      <Panel title={m.summary(added, changed, unchanged)} actions={children} flush>
        {owners.length > 0 && (
          <Rows columns={[[m.line, 80], [w.owner, "25%"], [m.change]]}>
            {owners.map((owner) => (
              <Table.Tr key={owner.line}>
                <Table.Td>{owner.line}</Table.Td>
                <Table.Td>
                  <Text lineClamp={2}>{owner.name}</Text>
                </Table.Td>
                <Table.Td>
                  <Group gap="md">
                    {owner.added && <Text fw={500}>{m.added}</Text>}
                    {owner.differences.map(({ field, before, after }) => (
                      <Text key={field} lineClamp={2}>
                        {field}: {owner.added ? after : `${before || "–"} → ${after || "–"}`}
                      </Text>
                    ))}
                  </Group>
                </Table.Td>
              </Table.Tr>
            ))}
          </Rows>
        )}
        {owners.length < added + changed && <Text p="md">{m.more}</Text>}
      </Panel>
    </>
  );
}
