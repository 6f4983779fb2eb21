import { Badge, Group, Switch, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";

import {
  type ClassificationEdgeFragment,
  ClassificationEdgesDocument,
  ClassificationReopenDocument,
  ClassificationSettleDocument,
} from "@/api/generated";
import { useChange, usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Capped } from "@/ui/Capped";
import { DatasetLink } from "@/ui/Dataset";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { TaskLink } from "@/ui/Task";

import { ChangeButton } from "./Decisions";
import { ReasonButton } from "./Dialog";
import { ClassificationBadge, Signature } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    count: (count: number) => `${counted(count, "edge")} with unknown columns`,
    why: "Labels cannot follow an edge whose columns are not all known. Load the missing schema, or label its output by hand and settle it.",
    settled: "Show the settled ones",
    from: "From",
    to: "To",
    task: "Task",
    labels: "May carry",
    settle: "Settle",
    settling:
      "This says that the output has the labels that it needs. The edge comes back if its input gains another classification.",
    note: "Note",
    reopen: "Reopen",
  },
  zh: {
    count: (count) => `${count.toLocaleString("zh")} 条字段血缘不完整的边`,
    why: "字段血缘不完整时，标记无法自动传递。请补充缺失的表结构，或手工标记下游后将其结案。",
    settled: "显示已结案的",
    from: "上游",
    to: "下游",
    task: "任务",
    labels: "可能携带",
    settle: "结案",
    settling: "结案表示下游已具备所需的标记。若上游新增了其他分类，此边会重新进入审核。",
    note: "备注",
    reopen: "重新审核",
  },
});

export function EdgeReviews(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [parameters, setParameters] = useSearchParams();
  const settled = parameters.get("edges") === "settled";
  const pages = usePages(ClassificationEdgesDocument, { settled }, (data) => data.edgeReviews, { keepPrevious: true });
  const toggle = (
    <Switch
      label={m.settled}
      checked={settled}
      onChange={() => setParameters(settled ? {} : { edges: "settled" }, { preventScrollReset: true })}
    />
  );
  return (
    <Loaded query={pages}>
      {({ first, items }) => (
        <Panel title={m.count(first.edgeReviews.totalCount)} actions={toggle} flush>
          <Text c="dimmed" px="md" pb="sm">
            {m.why}
          </Text>
          {items.length > 0 && (
            <Rows columns={[[m.from], [m.to], [m.task], [m.labels], [w.actions, 170]]}>
              {items.map((review) => (
                <EdgeRow key={review.edge.id} review={review} />
              ))}
            </Rows>
          )}
          <More pages={pages} />
        </Panel>
      )}
    </Loaded>
  );
}

function EdgeRow({ review: { edge, classifications, settlement } }: { review: ClassificationEdgeFragment }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const settle = useChange(ClassificationSettleDocument);
  const subject = `${edge.from.name} → ${edge.to.name}`;
  return (
    <Table.Tr>
      <Table.Td>
        <DatasetLink dataset={edge.from} />
      </Table.Td>
      <Table.Td>
        <DatasetLink dataset={edge.to} />
      </Table.Td>
      <Table.Td>
        {edge.statement?.task ? (
          <TaskLink task={edge.statement.task} />
        ) : (
          <Badge color="gray">{t.edgeOrigin[edge.origin]}</Badge>
        )}
      </Table.Td>
      <Table.Td>
        <Group gap={4}>
          <Capped items={classifications} first={5}>
            {(shown) => shown.map((each) => <ClassificationBadge key={each.id} classification={each} />)}
          </Capped>
        </Group>
      </Table.Td>
      <Table.Td>
        {settlement ? (
          <>
            <Text lineClamp={6}>{settlement.note}</Text>
            <Signature {...settlement} />
            <ChangeButton
              label={m.reopen}
              subject={subject}
              operation={ClassificationReopenDocument}
              variables={{ input: { edge: edge.id } }}
            />
          </>
        ) : (
          <ReasonButton
            label={m.settle}
            subject={subject}
            consequence={m.settling}
            field={m.note}
            save={(note) => settle.mutateAsync({ input: { edge: edge.id, note } })}
          />
        )}
      </Table.Td>
    </Table.Tr>
  );
}
