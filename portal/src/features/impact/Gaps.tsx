import { Divider, Group, Stack, Text } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";

import type { ImpactOverviewFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Empty } from "@/ui/Empty";
import { Panel } from "@/ui/Page";
import { TaskLink } from "@/ui/Task";

import { maxGaps } from "./change";
import { StatementSql } from "./StatementSql";
import { explainGap, wording } from "./wording";

const messages = defineMessages({
  en: { none: "Every statement on the way was understood", manual: "It is an edge that was drawn by hand." },
  zh: { none: "链路上的语句均已完整解析", manual: "这是一条手工添加的血缘关系。" },
});

export function Gaps({ title, gaps }: { title: string; gaps: ImpactOverviewFragment["gaps"] }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  return (
    <Panel title={title}>
      {gaps.length === 0 && <Empty icon={CircleCheck} title={m.none} />}
      {gaps.length >= maxGaps && <Text c="dimmed">{w.moreGaps}</Text>}
      <Capped items={gaps} first={10} step={10}>
        {(shown) =>
          shown.map((gap, index) => (
            <Stack key={index} gap="xs">
              <Divider />
              <Group justify="space-between" align="flex-start" gap="xs">
                <div>
                  <Text fw={500}>{explainGap(gap, w).title}</Text>
                  <Text c="dimmed">{explainGap(gap, w).advice}</Text>
                </div>
                {gap.statement?.task && <TaskLink task={gap.statement.task} />}
              </Group>
              {gap.statement && <StatementSql id={gap.statement.id} />}
              {!gap.statement && gap.code === "INCOMPLETE_COLUMNS" && <Text>{m.manual}</Text>}
            </Stack>
          ))
        }
      </Capped>
    </Panel>
  );
}
