import { Group, NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { type Importance, ValueOfDatasetDocument, ValueSetImportanceDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import type { DatasetTabProps } from "@/app/feature";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Failure } from "@/ui/Failure";
import { Figure, Figures } from "@/ui/Figures";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";

import { Evidence, LastDecision, Verdict } from "./Advice";
import { useAmounts } from "./amounts";
import { Decide } from "./Decide";
import { Freshness } from "./Freshness";
import { Holds } from "./Holds";
import { ScoreParts } from "./Score";
import { choices, oneOf, wording } from "./wording";

const messages = defineMessages({
  en: {
    parts: "How it scores",
    unvalued: "It is not in the last valuation: it is newer than that, or is gone.",
    inherit: "As its domain",
    retention: "Retention",
    unpartitioned: "Only a table with partitions gets advice.",
    kept: (days: string) => `Kept now: ${days}`,
  },
  zh: {
    parts: "得分构成",
    unvalued: "上次评估不含此数据集：它是之后新增的，或已被删除。",
    inherit: "同所属业务域",
    retention: "保留期限",
    unpartitioned: "只有分区表才会给出建议。",
    kept: (days) => `当前保留：${days}`,
  },
});

export default function ValueTab({ dataset: { id } }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const t = useMessages(terms);
  const amounts = useAmounts();
  return (
    <Loaded query={useData(ValueOfDatasetDocument, { id })}>
      {({ dataset }) => {
        if (!dataset) return null;
        const { value, retentionAdvice: advice, lifecycle } = dataset;
        return (
          <Stack p="lg">
            {value && (
              <Figures>
                <Figure label={w.score} note={value.band && t.valueBand[value.band]}>
                  {value.score ?? w.unknown}
                </Figure>
                <Figure label={w.useLabel}>{w.use[value.use]}</Figure>
                <Figure label={w.size}>{amounts.bytes(value.bytes)}</Figure>
                <Figure label={w.cost}>{amounts.money(value.monthlyCost)}</Figure>
              </Figures>
            )}
            <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: "start" }}>
              <Panel title={m.parts} actions={<Freshness />}>
                {value ? <ScoreParts value={value} /> : <Text c="dimmed">{m.unvalued}</Text>}
                <ImportanceChoice dataset={id} importance={dataset.importance} />
              </Panel>
              <Stack>
                <Panel title={m.retention} actions={<Decide dataset={dataset} />}>
                  {advice ? (
                    <>
                      <Verdict advice={advice} />
                      <Evidence advice={advice} />
                    </>
                  ) : (
                    <Text c="dimmed">{m.unpartitioned}</Text>
                  )}
                  {lifecycle.retentionDays !== null && <Text>{m.kept(w.days(lifecycle.retentionDays))}</Text>}
                  <LastDecision dataset={dataset} />
                </Panel>
                <Holds dataset={dataset} />
              </Stack>
            </SimpleGrid>
          </Stack>
        );
      }}
    </Loaded>
  );
}

function ImportanceChoice({ dataset, importance }: { dataset: string; importance: Importance | null }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const change = useChange(ValueSetImportanceDocument);
  const shown = change.isPending ? change.variables.input.importance : importance;
  return (
    useMay("GOVERN", dataset) && (
      <Group>
        <NativeSelect
          label={w.importanceLabel}
          data={choices({ "": m.inherit, ...w.importance })}
          value={shown ?? ""}
          onChange={(event) =>
            change.mutate({ input: { dataset, importance: oneOf(w.importance, event.currentTarget.value) } })
          }
        />
        <Failure error={change.error} />
      </Group>
    )
  );
}
