import { Badge, Group, Stack, Table, Text } from "@mantine/core";
import { ShieldOff } from "lucide-react";
import type { ReactNode } from "react";

import {
  type ClassificationHeldFragment,
  ClassificationLabelsDocument,
  ClassificationResumeDocument,
  type ClassificationRulingFragment,
  ClassificationTakeOffDocument,
} from "@/api/generated";
import { useData } from "@/api/hooks";
import type { DatasetTabProps } from "@/app/feature";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";

import { ChangeButton, ConfirmButton, RejectButton, StopButton } from "./Decisions";
import { LabelPath } from "./LabelPath";
import { ClassificationBadge, ColumnLink, Evidence, Signature } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    count: (count: number) => counted(count, "label"),
    none: "Nothing here has a label",
    noneHint:
      "That does not prove that nothing is sensitive. Label a column on the Overview tab, or set up detection under Classifications.",
    whole: "The whole dataset",
    origin: "How it got here",
    manual: "Set by a person",
    inherited: "Inherited from",
    unconfirmed: "Not confirmed",
    takeOff: "Take off",
    rulings: "Rejected and stopped",
    ruling: "Decision",
    kinds: { REJECTED: "Detection rejected", STOPPED: "Inheritance stopped" },
    resume: "Resume",
  },
  zh: {
    count: (count) => `${count.toLocaleString("zh")} 个标记`,
    none: "暂无任何标记",
    noneHint: "这并不代表没有敏感数据。可在“概览”中标记字段，或在“分类分级”中配置自动识别。",
    whole: "整个数据集",
    origin: "来源",
    manual: "人工标记",
    inherited: "继承自",
    unconfirmed: "未确认",
    takeOff: "移除",
    rulings: "已驳回与已阻断",
    ruling: "决定",
    kinds: { REJECTED: "已驳回识别结果", STOPPED: "已阻断继承" },
    resume: "恢复继承",
  },
});

export default function LabelsTab({ dataset: { id } }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const query = useData(ClassificationLabelsDocument, { id });
  const { labels = [], columnLabels = [], labelRulings = [] } = query.data?.dataset ?? {};
  const all = [...labels, ...columnLabels];
  return (
    <Loaded query={query}>
      {() => (
        <Stack p="lg">
          <Panel title={m.count(all.length)} flush>
            {all.length === 0 ? (
              <Empty icon={ShieldOff} title={m.none} hint={m.noneHint} />
            ) : (
              <Capped items={all} first={100} p="md">
                {(shown) => (
                  <Rows opening columns={[[w.column, "20%"], [w.classification, "24%"], [m.origin], [w.actions, 170]]}>
                    {shown.map((label) => (
                      <LabelRow
                        key={`${label.classification.id} ${label.column?.name ?? ""}`}
                        dataset={id}
                        label={label}
                      />
                    ))}
                  </Rows>
                )}
              </Capped>
            )}
          </Panel>
          {labelRulings.length > 0 && (
            <Panel title={m.rulings} flush>
              <Capped items={labelRulings} first={100} p="md">
                {(shown) => (
                  <Rows columns={[[w.column, "20%"], [w.classification, "24%"], [m.ruling], [w.actions, 170]]}>
                    {shown.map((ruling) => (
                      <RulingRow
                        key={`${ruling.kind} ${ruling.classification.id} ${ruling.column.name}`}
                        dataset={id}
                        ruling={ruling}
                      />
                    ))}
                  </Rows>
                )}
              </Capped>
            </Panel>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

function LabelRow({ dataset, label }: { dataset: string; label: ClassificationHeldFragment }): ReactNode {
  const m = useMessages(messages);
  const { column, classification, origin, confirmed, evidence, inheritedFrom } = label;
  const place = column?.name ?? m.whole;
  const subject = `${place} · ${classification.name}`;
  const input = { dataset, column: column?.name ?? "", classification: classification.id };
  const cells = [
    <Table.Td key="column">
      <Text fw={column ? 500 : undefined} c={column ? undefined : "dimmed"} lineClamp={3}>
        {place}
      </Text>
    </Table.Td>,
    <Table.Td key="classification">
      <ClassificationBadge classification={classification} />
    </Table.Td>,
    <Table.Td key="origin">
      <Group gap="2px 8px">
        {origin === "MANUAL" && <Text>{m.manual}</Text>}
        {evidence && <Evidence evidence={evidence} />}
        {origin === "INHERITED" && (
          <Text>
            {m.inherited} {inheritedFrom && <ColumnLink column={inheritedFrom} />}
          </Text>
        )}
        {!confirmed && <Badge color="gray">{m.unconfirmed}</Badge>}
      </Group>
      <Signature {...label} />
    </Table.Td>,
    <Table.Td key="actions">
      <Group gap={6}>
        {origin === "MANUAL" && (
          <ChangeButton
            label={m.takeOff}
            subject={subject}
            operation={ClassificationTakeOffDocument}
            variables={{ input: { ...input, column: column?.name } }}
          />
        )}
        {origin === "DETECTED" && !confirmed && <ConfirmButton input={input} subject={subject} />}
        {origin === "DETECTED" && <RejectButton input={input} subject={subject} />}
        {origin === "INHERITED" && <StopButton input={input} subject={subject} />}
      </Group>
    </Table.Td>,
  ];
  return origin === "INHERITED" ? (
    <OpeningRow name={subject} details={<LabelPath label={input} />}>
      {cells}
    </OpeningRow>
  ) : (
    <Table.Tr>
      <Table.Td />
      {cells}
    </Table.Tr>
  );
}

function RulingRow({ dataset, ruling }: { dataset: string; ruling: ClassificationRulingFragment }): ReactNode {
  const m = useMessages(messages);
  const { kind, column, classification, reason } = ruling;
  const subject = `${column.name} · ${classification.name}`;
  const input = { dataset, column: column.name, classification: classification.id };
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={500} lineClamp={3}>
          {column.name}
        </Text>
      </Table.Td>
      <Table.Td>
        <Text lineClamp={3}>{classification.name}</Text>
      </Table.Td>
      <Table.Td>
        <Text lineClamp={6}>
          {m.kinds[kind]}
          {reason && ` · ${reason}`}
        </Text>
        <Signature {...ruling} />
      </Table.Td>
      <Table.Td>
        {kind === "STOPPED" ? (
          <ChangeButton
            label={m.resume}
            subject={subject}
            operation={ClassificationResumeDocument}
            variables={{ input }}
          />
        ) : (
          <ConfirmButton input={input} subject={subject} />
        )}
      </Table.Td>
    </Table.Tr>
  );
}
