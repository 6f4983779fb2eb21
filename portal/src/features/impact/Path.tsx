import { Badge, Button, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";

import type { ImpactStepFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Capped } from "@/ui/Capped";
import { DatasetLink } from "@/ui/Dataset";
import { TaskLink } from "@/ui/Task";

import { StatementSql } from "./StatementSql";

const messages = defineMessages({
  en: { path: "One shortest path", by: "by", incomplete: "Columns not all known", show: "Show SQL", hide: "Hide SQL" },
  zh: { path: "最短链路之一", by: "任务", incomplete: "字段血缘不完整", show: "显示 SQL", hide: "隐藏 SQL" },
});

export function Path({ steps }: { steps: ImpactStepFragment[] }): ReactNode {
  const m = useMessages(messages);
  return (
    <Stack gap="xs" pl="sm" style={{ borderLeft: "2px solid var(--line)" }}>
      <Text size="xs" c="dimmed">
        {m.path}
      </Text>
      <Capped items={steps} first={20}>
        {(shown) => shown.map((step, index) => <Step key={index} step={step} />)}
      </Capped>
    </Stack>
  );
}

function Step({ step: { from, to, origin, statement, columnsComplete } }: { step: ImpactStepFragment }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const [open, { toggle }] = useDisclosure();
  return (
    <>
      <Group gap="xs">
        <DatasetLink dataset={from} />
        <ArrowRight size={14} color="var(--mantine-color-dimmed)" />
        <DatasetLink dataset={to} />
        {statement?.task ? (
          <>
            <Text c="dimmed">{m.by}</Text>
            <TaskLink task={statement.task} />
          </>
        ) : (
          <Badge color="gray">{t.edgeOrigin[origin]}</Badge>
        )}
        {!columnsComplete && <Badge color="yellow">{m.incomplete}</Badge>}
        {statement && (
          <Button variant="default" size="compact-xs" aria-expanded={open} onClick={toggle}>
            {open ? m.hide : m.show}
          </Button>
        )}
      </Group>
      {open && statement && <StatementSql id={statement.id} />}
    </>
  );
}
