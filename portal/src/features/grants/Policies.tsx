import { Button, NativeSelect, Table, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";

import {
  type AccessApprover,
  GrantsPoliciesDocument,
  type GrantsPolicyFragment,
  GrantsSetPolicyDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { LevelBadge } from "@/ui/Dataset";
import { FormDialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { useTerms } from "@/ui/useTerms";

import { DurationInput, useDuration, useStepNames } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "What each level demands",
    rules:
      "A request has the highest level among its columns, and a column without a label counts as the second. " +
      "Each step takes another person, and a steward stands in where no owner can approve.",
    longest: "Longest duration",
    edit: "Edit",
    editOne: (level: string) => `Edit the policy for ${level}`,
    step: (number: number) => `Step ${number}`,
    noStep: "None",
  },
  zh: {
    title: "各密级的要求",
    rules:
      "申请的密级取所选字段中的最高者，未标记的字段按第二级处理。每个环节须由不同的人审批；没有可审批的负责人时，由数据管家代审。",
    longest: "最长时长",
    edit: "编辑",
    editOne: (level) => `编辑“${level}”的策略`,
    step: (number) => `第 ${number} 步`,
    noStep: "无",
  },
});

const maxSteps = 5;

export function Policies(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const levels = useTerms().securityLevel;
  const stepNames = useStepNames();
  const duration = useDuration();
  const mayChange = useMay("ADMINISTER");
  const [editing, edit] = useState<GrantsPolicyFragment>();
  const query = useData(GrantsPoliciesDocument, {});
  return (
    <Loaded query={query}>
      {({ accessPolicies }) => (
        <Panel title={m.title} flush>
          <Text c="dimmed" px="md" pb="sm">
            {m.rules}
          </Text>
          <Rows columns={[[w.level], [w.approvals], [m.longest], [w.actions, 110]]}>
            {accessPolicies.map((policy) => (
              <Table.Tr key={policy.level}>
                <Table.Td>
                  <LevelBadge level={policy.level} />
                </Table.Td>
                <Table.Td>{stepNames(policy.steps)}</Table.Td>
                <Table.Td>{duration(policy.maxSeconds)}</Table.Td>
                <Table.Td>
                  {mayChange && (
                    <Button
                      variant="default"
                      size="compact-sm"
                      aria-label={m.editOne(levels[policy.level])}
                      onClick={() => edit(policy)}
                    >
                      {m.edit}
                    </Button>
                  )}
                </Table.Td>
              </Table.Tr>
            ))}
          </Rows>
          {editing && <PolicyDialog policy={editing} onClose={() => edit(undefined)} />}
        </Panel>
      )}
    </Loaded>
  );
}

function PolicyDialog({ policy, onClose }: { policy: GrantsPolicyFragment; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const title = m.editOne(useTerms().securityLevel[policy.level]);
  const [steps, setSteps] = useState(policy.steps);
  const [maxSeconds, setMaxSeconds] = useState(policy.maxSeconds);
  const change = useChange(GrantsSetPolicyDocument);
  const approvers = Object.entries(w.approvers).map(([value, label]) => ({ value, label }));
  const save = (): void => change.mutate({ input: { level: policy.level, steps, maxSeconds } }, { onSuccess: onClose });
  return (
    <FormDialog title={title} action={w.save} change={change} onSubmit={save} onClose={onClose}>
      {[...steps, ""].slice(0, maxSteps).map((step, index) => (
        <NativeSelect
          key={index}
          label={m.step(index + 1)}
          data={index === 0 ? approvers : [{ value: "", label: m.noStep }, ...approvers]}
          value={step}
          onChange={({ currentTarget: { value } }) =>
            setSteps([...steps.slice(0, index), ...(value ? [value as AccessApprover] : []), ...steps.slice(index + 1)])
          }
        />
      ))}
      <DurationInput label={m.longest} usual={policy.maxSeconds} onChange={setMaxSeconds} />
    </FormDialog>
  );
}
