import { ActionIcon, Button, Group, SimpleGrid, Stack, Table, Text } from "@mantine/core";
import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";

import {
  type DatasetBriefFragment,
  type RuleFullFragment,
  RulesFailingRowsDocument,
  RulesRemoveDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { Loaded } from "@/ui/Loaded";
import { inItsOwnWords, onlyWhenAsked, RowGrid } from "@/ui/RowGrid";
import { OpeningRow, Rows } from "@/ui/Rows";
import { Sql } from "@/ui/Sql";
import { Ago } from "@/ui/Time";

import { Latest, Result, Strip, Traits } from "./Results";
import { RuleDialog } from "./RuleDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    history: "History",
    edit: (name: string) => `Edit: ${name}`,
    remove: "Remove",
    removing: (name: string) => `Remove: ${name}`,
    consequence:
      "It no longer runs, and holds no incident open. A rule that another tool runs comes back with its next result.",
    setBy: (author: string) => `Set by ${author}`,
    show: "Show failing rows",
    failing: "Failing rows",
    masked: "masked",
    mended: "No row breaks it now.",
    shown: (count: number, more: boolean) =>
      `${counted(count, "row")}${more ? " of more" : ""}, read just now and masked for you. The audit log has that.`,
  },
  zh: {
    history: "历史",
    edit: (name) => `编辑：${name}`,
    remove: "删除",
    removing: (name) => `删除：${name}`,
    consequence: "规则将不再运行，其质量事件随之关闭。由其他工具运行的规则会随下一次结果重新出现。",
    setBy: (author) => `由 ${author} 设置`,
    show: "查看问题数据",
    failing: "问题数据",
    masked: "已脱敏",
    mended: "目前没有违反此规则的数据。",
    shown: (count, more) =>
      `${more ? "其中" : "共"} ${count.toLocaleString("zh")} 行，实时读取并按你的权限脱敏，已记入审计日志。`,
  },
});

interface RuleRowsProps {
  dataset: DatasetBriefFragment;
  rules: RuleFullFragment[];
  editable: boolean;
}

export function RuleRows({ dataset, rules, editable }: RuleRowsProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [editing, setEditing] = useState<RuleFullFragment>();
  const [removing, setRemoving] = useState<RuleFullFragment>();
  const remove = useChange(RulesRemoveDocument);
  const columns: [string, (number | string)?][] = [[w.rule, "22%"], [w.expects], [w.latest, "28%"], [m.history, 142]];
  return (
    <>
      <Rows opening columns={editable ? [...columns, [w.actions, 84]] : columns}>
        {rules.map((rule) => (
          <OpeningRow key={rule.id} name={rule.name} details={<Details rule={rule} />}>
            <Table.Td style={{ overflowWrap: "anywhere" }}>
              {rule.name}
              <Traits rule={rule} />
            </Table.Td>
            <Table.Td style={{ overflowWrap: "anywhere" }}>{rule.summary}</Table.Td>
            <Table.Td>
              <Latest rule={rule} />
            </Table.Td>
            <Table.Td>
              <Strip results={rule.results.nodes} severity={rule.severity} />
            </Table.Td>
            {editable && (
              <Table.Td>
                <Group gap={4} wrap="nowrap">
                  {rule.settings && (
                    <ActionIcon
                      variant="subtle"
                      color="gray"
                      aria-label={m.edit(rule.name)}
                      onClick={() => setEditing(rule)}
                    >
                      <Pencil size={15} />
                    </ActionIcon>
                  )}
                  <ActionIcon
                    variant="subtle"
                    color="gray"
                    aria-label={m.removing(rule.name)}
                    onClick={() => setRemoving(rule)}
                  >
                    <Trash2 size={15} />
                  </ActionIcon>
                </Group>
              </Table.Td>
            )}
          </OpeningRow>
        ))}
      </Rows>
      {editing && <RuleDialog dataset={dataset} rule={editing} onClose={() => setEditing(undefined)} />}
      {removing && (
        <Confirm
          opened
          onClose={() => setRemoving(undefined)}
          title={m.removing(removing.name)}
          consequence={m.consequence}
          action={m.remove}
          onConfirm={() => remove.mutate({ rule: removing.id }, { onSuccess: () => setRemoving(undefined) })}
          change={remove}
        />
      )}
    </>
  );
}

function Details({ rule }: { rule: RuleFullFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [asked, setAsked] = useState(false);
  const offered = useMay("READ_DATA") && rule.hasFailingRows;
  return (
    <Stack gap="sm">
      <Text c="dimmed" size="xs">
        {w.dimensions[rule.dimension]} · {rule.setBy && `${m.setBy(rule.setBy)} · `}
        <Ago time={rule.setAt} />
      </Text>
      {rule.settings?.sql && <Sql sql={rule.settings.sql} />}
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing="sm">
        {rule.results.nodes.map((result) => (
          <Result key={result.at + result.verdict} result={result} severity={rule.severity} />
        ))}
      </SimpleGrid>
      {offered && asked && <FailingRows rule={rule.id} />}
      {offered && !asked && (
        <Button size="xs" variant="default" w="fit-content" onClick={() => setAsked(true)}>
          {m.show}
        </Button>
      )}
    </Stack>
  );
}

function FailingRows({ rule }: { rule: string }): ReactNode {
  const m = useMessages(messages);
  const { data, error, refetch } = useData(RulesFailingRowsDocument, { rule }, onlyWhenAsked);
  return (
    <Loaded query={{ data: error ? undefined : data, error: inItsOwnWords(error), refetch }}>
      {({ failingRows: { columns, rows, truncated } }) =>
        rows.length === 0 ? (
          <Text>{m.mended}</Text>
        ) : (
          <>
            <RowGrid
              label={m.failing}
              rows={rows}
              columns={columns.map(({ name, mask }) => ({
                name,
                note: mask.method !== "CLEAR" && (
                  <Text c="dimmed" size="xs">
                    {m.masked}
                  </Text>
                ),
              }))}
            />
            <Text c="dimmed" size="xs">
              {m.shown(rows.length, truncated)}
            </Text>
          </>
        )
      }
    </Loaded>
  );
}
