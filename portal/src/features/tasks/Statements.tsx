import { Badge, Flex, Group, Paper, Stack, Text } from "@mantine/core";
import { FileCode } from "lucide-react";
import type { ReactNode } from "react";

import { type DatasetBriefFragment, type TaskStatementFragment, TaskStatementsDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { DatasetBadges, DatasetLink } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { dialects } from "@/ui/sqlSyntax";
import { StatementText } from "@/ui/Statement";

const messages = defineMessages({
  en: {
    statement: (number: number) => `Statement ${number}`,
    reads: "Reads",
    writes: "Writes",
    nothing: "No dataset",
    notKnown: "Nothing known",
    none: "This task has no statements in force",
    noneHint: "They come with its script, or with an event that names what it reads and writes.",
  },
  zh: {
    statement: (number) => `语句 ${number}`,
    reads: "读取",
    writes: "写入",
    nothing: "无数据集",
    notKnown: "未知",
    none: "此任务当前没有生效的语句",
    noneHint: "提交其脚本，或上报带有输入输出的事件后，语句会显示在这里。",
  },
});

export function Statements({ task }: { task: string }): ReactNode {
  const m = useMessages(messages);
  const pages = usePages(TaskStatementsDocument, { id: task }, (data) => data.task?.statements);
  return (
    <Stack>
      <Loaded query={pages}>
        {({ items }) =>
          items.length === 0 ? (
            <Paper>
              <Empty icon={FileCode} title={m.none} hint={m.noneHint} />
            </Paper>
          ) : (
            items.map((statement, index) => <Statement key={index} number={index + 1} statement={statement} />)
          )
        }
      </Loaded>
      <More pages={pages} />
    </Stack>
  );
}

function Statement({ number, statement }: { number: number; statement: TaskStatementFragment }): ReactNode {
  const m = useMessages(messages);
  const { dialect, diagnostics, inputs, outputs } = statement;
  const nothing = diagnostics.length > 0 ? m.notKnown : m.nothing;
  return (
    <Panel title={m.statement(number)} actions={dialect && <Badge color="gray">{dialects[dialect].name}</Badge>}>
      <Flex gap="md" direction={{ base: "column", md: "row" }}>
        <StatementText statement={statement} />
        <Stack gap="sm" w={{ md: 280 }}>
          <Datasets label={m.reads} datasets={inputs} nothing={nothing} />
          <Datasets label={m.writes} datasets={outputs} nothing={nothing} />
        </Stack>
      </Flex>
    </Panel>
  );
}

interface DatasetsProps {
  label: string;
  datasets: DatasetBriefFragment[];
  /** Shown in place of an empty list. */
  nothing: string;
}

function Datasets({ label, datasets, nothing }: DatasetsProps): ReactNode {
  return (
    <Stack gap={4} role="group" aria-label={label}>
      <Text size="xs" c="dimmed" fw={500}>
        {label}
      </Text>
      {datasets.length === 0 && <Text c="dimmed">{nothing}</Text>}
      <Capped items={datasets} first={10}>
        {(shown) =>
          shown.map((dataset) => (
            <Group key={dataset.id} gap={6}>
              <DatasetLink dataset={dataset} />
              <DatasetBadges dataset={dataset} />
            </Group>
          ))
        }
      </Capped>
    </Stack>
  );
}
