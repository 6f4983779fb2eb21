import { Anchor, Badge, Button, Group, NativeSelect, Stack, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import {
  type MaturityApplicationFragment,
  MaturityApplyDocument,
  MaturityAssessDocument,
  MaturityAssessmentsDocument,
  type MaturityFindingsFragment,
  MaturityWithdrawApplicationDocument,
} from "@/api/generated";
import { useChange, usePages } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { Failure } from "@/ui/Failure";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Ago } from "@/ui/Time";

import { Refusal } from "./Attestations";
import { assessmentPath, stateColors, type Subject, useLevelName } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    assessments: "Assessments",
    none: "None yet. The team applies for a level, and a steward from outside it assesses.",
    apply: "Apply for assessment",
    send: "Apply",
    assess: "Assess",
    findings: "Findings",
    target: (level: number) => `For level ${level}`,
    reached: (level: number) => `Reached level ${level}`,
    early: (level: number) => `The team is at level ${level} now. It will fail unless it closes the gaps first.`,
    effect: "The team is measured now, and the result is frozen. The controls decide whether it passes.",
  },
  zh: {
    assessments: "评估",
    none: "还没有评估。团队申请某个等级后，由团队之外的数据管家评估。",
    apply: "申请评估",
    send: "申请",
    assess: "评估",
    findings: "评估意见",
    target: (level) => `申请 ${level} 级`,
    reached: (level) => `达到 ${level} 级`,
    early: (level) => `团队目前为 ${level} 级。若不先补齐差距，评估将不会通过。`,
    effect: "将立即度量该团队，结果保存后不再改变。是否通过由控制项决定。",
  },
});

interface AssessmentsProps {
  subject: Subject;
  result: MaturityFindingsFragment;
  /** Whether an application is open. */
  applied: boolean;
}

export function Assessments({ subject, result, applied }: AssessmentsProps): ReactNode {
  const m = useMessages(messages);
  const [applying, setApplying] = useState(false);
  const pages = usePages(
    MaturityAssessmentsDocument,
    { team: subject.team, framework: subject.framework },
    (data) => data.assessments,
  );
  const apply = subject.mayAct && !applied && (
    <Button size="xs" onClick={() => setApplying(true)}>
      {m.apply}
    </Button>
  );
  return (
    <Panel title={m.assessments} actions={apply}>
      <Loaded query={pages}>
        {({ items }) =>
          items.length === 0 ? (
            <Text c="dimmed">{m.none}</Text>
          ) : (
            items.map((each) => (
              <Application key={each.id} application={each}>
                {each.level !== null && (
                  <Anchor component={Link} to={assessmentPath(each.id)}>
                    {m.reached(each.level)}
                  </Anchor>
                )}
                {each.state === "APPLIED" && (
                  <Actions application={each} result={result} mayWithdraw={subject.mayAct} />
                )}
              </Application>
            ))
          )
        }
      </Loaded>
      <More pages={pages} />
      {applying && <Apply subject={subject} result={result} onClose={() => setApplying(false)} />}
    </Panel>
  );
}

export function Application({
  application,
  children,
}: {
  application: MaturityApplicationFragment;
  children?: ReactNode;
}): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { state, closedAt } = application;
  const word = (name: string | null, time: string, note: string | null): ReactNode => (
    <Text size="xs" c="dimmed" style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
      {name} · <Ago time={time} />
      {note && ` · ${note}`}
    </Text>
  );
  return (
    <Stack gap={2}>
      <Group gap="xs">
        <Text fw={500}>{m.target(application.targetLevel)}</Text>
        <Badge color={stateColors[state]}>{w.assessmentStates[state]}</Badge>
        {children}
      </Group>
      {word(application.appliedBy, application.appliedAt, application.note)}
      {closedAt && word(application.closedBy, closedAt, application.findings)}
    </Stack>
  );
}

interface ActionsProps {
  application: MaturityApplicationFragment;
  result: MaturityFindingsFragment;
  mayWithdraw: boolean;
}

function Actions({ application: { id, targetLevel, assessRefusal }, result, mayWithdraw }: ActionsProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [assessing, setAssessing] = useState(false);
  const [findings, setFindings] = useState("");
  const assessment = useChange(MaturityAssessDocument);
  const withdrawal = useChange(MaturityWithdrawApplicationDocument);
  return (
    <>
      {!assessRefusal && (
        <Button size="compact-xs" onClick={() => setAssessing(true)}>
          {m.assess}
        </Button>
      )}
      {mayWithdraw && (
        <Button
          size="compact-xs"
          variant="default"
          loading={withdrawal.isPending}
          onClick={() => withdrawal.mutate({ id })}
        >
          {w.withdraw}
        </Button>
      )}
      <Refusal reason={assessRefusal} />
      <Failure error={withdrawal.error} />
      {assessing && (
        <FormDialog
          title={m.target(targetLevel)}
          action={m.assess}
          change={assessment}
          onClose={() => setAssessing(false)}
          onSubmit={() => assessment.mutate({ input: { assessment: id, findings } })}
        >
          <Text>{m.effect}</Text>
          {result.level < targetLevel && <Text c="var(--warning)">{m.early(result.level)}</Text>}
          <Textarea
            label={m.findings}
            rows={3}
            data-autofocus
            value={findings}
            onChange={(event) => setFindings(event.currentTarget.value)}
          />
        </FormDialog>
      )}
    </>
  );
}

function Apply({
  subject,
  result,
  onClose,
}: {
  subject: Subject;
  result: MaturityFindingsFragment;
  onClose: () => void;
}): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const levelName = useLevelName(result.framework);
  const form = useForm({ initialValues: { level: String(Math.max(result.level, 1)), note: "" } });
  const change = useChange(MaturityApplyDocument);
  const input = {
    team: subject.team,
    framework: subject.framework,
    targetLevel: Number(form.values.level),
    note: form.values.note,
  };
  return (
    <FormDialog
      title={m.apply}
      action={m.send}
      change={change}
      onClose={onClose}
      onSubmit={() => change.mutate({ input }, { onSuccess: onClose })}
    >
      <NativeSelect
        label={w.level}
        data={result.framework.levels.map(({ number }) => ({ value: String(number), label: levelName(number) }))}
        data-autofocus
        {...form.getInputProps("level")}
      />
      {result.level < input.targetLevel && <Text c="var(--warning)">{m.early(result.level)}</Text>}
      <Textarea label={w.note} rows={2} {...form.getInputProps("note")} />
    </FormDialog>
  );
}
