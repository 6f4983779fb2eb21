import { Alert, Button, Stack } from "@mantine/core";
import { ListChecks, Play, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { type QualityRunState, RulesOfDatasetDocument, RulesRunDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import type { DatasetTabProps } from "@/app/feature";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";

import { ProfilePanels } from "./Profile";
import { RuleDialog } from "./RuleDialog";
import { RuleRows } from "./RuleRows";
import { Triggers } from "./Triggers";

const messages = defineMessages({
  en: {
    rules: "Rules",
    add: "Add a rule",
    run: "Run now",
    none: "It has no rules",
    hint: "A steward or its owner can add some, or adopt those that a profile suggests.",
    elsewhere: "Rules run in PostgreSQL, MySQL, Hive and Spark. Results from dbt and OpenLineage show here too.",
    off: "Its source has no connection for reading, so no rule can run. An admin can set one.",
    connect: "Connections",
  },
  zh: {
    rules: "规则",
    add: "添加规则",
    run: "立即运行",
    none: "还没有规则",
    hint: "数据管家或负责人可以添加规则，或采纳数据探查给出的建议。",
    elsewhere: "规则可在 PostgreSQL、MySQL、Hive 和 Spark 中运行。dbt 和 OpenLineage 的结果也会显示在这里。",
    off: "数据源没有用于读取的连接，规则无法运行。管理员可以进行设置。",
    connect: "连接",
  },
});

const isUnderWay = (run?: { state: QualityRunState } | null): boolean => !!run && run.state !== "ENDED";

export default function QualityTab({ dataset }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const query = useData(
    RulesOfDatasetDocument,
    { id: dataset.id },
    {
      refetchInterval: ({ state: { data } }) =>
        isUnderWay(data?.dataset?.checking) || isUnderWay(data?.dataset?.profiling) ? 1000 : 30_000,
    },
  );
  const [mayDefine, mayIngest, mayConnect] = [useMay("GOVERN", dataset.id), useMay("INGEST"), useMay("ADMINISTER")];
  const run = useChange(RulesRunDocument);
  const [adding, setAdding] = useState(false);
  return (
    <Loaded query={query}>
      {({ dataset: found }) => {
        if (!found) return null;
        const { qualityRules: rules, qualityTriggers: triggers, checking, profiling } = found;
        const connected = found.source.connectedFor.includes("READ");
        const runnable = rules.some((rule) => rule.enabled && rule.origin === "DEFINED");
        return (
          <Stack p="lg">
            {triggers && !connected && (runnable || mayDefine) && (
              <Alert color="orange" role="note">
                {m.off} {mayConnect && <Link to={paths.connections(dataset.source.name)}>{m.connect}</Link>}
              </Alert>
            )}
            <Failure error={run.error} />
            <Panel
              title={m.rules}
              flush
              actions={
                <>
                  {triggers && mayDefine && (
                    <Button
                      size="xs"
                      variant="default"
                      leftSection={<Plus size={14} />}
                      onClick={() => setAdding(true)}
                    >
                      {m.add}
                    </Button>
                  )}
                  {runnable && (mayDefine || mayIngest) && (
                    <Button
                      size="xs"
                      leftSection={<Play size={14} />}
                      loading={run.isPending || isUnderWay(checking)}
                      onClick={() => run.mutate({ dataset: dataset.id })}
                    >
                      {m.run}
                    </Button>
                  )}
                </>
              }
            >
              {rules.length === 0 ? (
                <Empty icon={ListChecks} title={m.none} hint={triggers ? m.hint : m.elsewhere} />
              ) : (
                <RuleRows dataset={dataset} rules={rules} editable={mayDefine} />
              )}
              {triggers && runnable && <Triggers dataset={dataset.id} triggers={triggers} editable={mayDefine} />}
            </Panel>
            {triggers && mayDefine && (
              <ProfilePanels dataset={dataset.id} connected={connected} busy={isUnderWay(profiling)} run={profiling} />
            )}
            {adding && <RuleDialog dataset={dataset} onClose={() => setAdding(false)} />}
          </Stack>
        );
      }}
    </Loaded>
  );
}
