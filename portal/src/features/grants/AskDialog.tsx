import { Alert, Autocomplete, Group, MultiSelect, Text, Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";

import {
  type DatasetBriefFragment,
  GrantsAskDocument,
  GrantsColumnsDocument,
  GrantsTermsDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { LevelBadge } from "@/ui/Dataset";
import { FormDialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";
import { useTerms } from "@/ui/useTerms";

import { DurationInput, requestPath, useDuration, useStepNames } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: (name: string) => `Request access to ${name}`,
    action: "Send",
    columnsHint: "Leaving out sensitive columns may take fewer approvals.",
    terms: (steps: string, longest: string) => `${steps} · at most ${longest}`,
    manual: "Once it is approved, a person must run its statements in the database.",
    accountHint: "Your own, or that of a user whom you ask for.",
    noAccount: "You have no account in this source yet. An admin can tie one to you, under Access, Accounts.",
  },
  zh: {
    title: (name) => `申请 ${name} 的权限`,
    action: "提交",
    columnsHint: "不选敏感字段，所需审批可能更少。",
    terms: (steps, longest) => `${steps} · 最长 ${longest}`,
    manual: "批准后，需要人工在数据库中执行授权语句。",
    accountHint: "你自己的账号，或你代为申请的用户的账号。",
    noAccount: "你在此数据源中还没有账号。管理员可在“数据权限 › 账号”中为你关联。",
  },
});

const week = 7 * 86_400;

export function AskDialog({ dataset, onClose }: { dataset: DatasetBriefFragment; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const levels = useTerms().securityLevel;
  const stepNames = useStepNames();
  const duration = useDuration();
  const navigate = useNavigate();
  const [chosen, setChosen] = useState<string[]>([]);
  const [typedAccount, setAccount] = useState<string>();
  const [typedSeconds, setSeconds] = useState<number>();
  const [reason, setReason] = useState("");
  const columns = chosen.length > 0 ? chosen : null;
  const all = useData(GrantsColumnsDocument, { id: dataset.id }).data?.dataset?.columns ?? [];
  const query = useData(GrantsTermsDocument, { dataset: dataset.id, columns }, { placeholderData: (last) => last });
  const terms = query.data?.accessTerms;
  const account = typedAccount ?? terms?.accounts[0] ?? "";
  const usual = Math.min(week, terms?.policy.maxSeconds ?? week);
  const ask = useChange(GrantsAskDocument);
  const send = (): void =>
    ask.mutate(
      { input: { dataset: dataset.id, columns, account, seconds: typedSeconds ?? usual, reason } },
      { onSuccess: ({ requestAccess }) => void navigate(requestPath(requestAccess.request.id), { replace: true }) },
    );
  return (
    <FormDialog title={m.title(dataset.name)} action={m.action} change={ask} onSubmit={send} onClose={onClose}>
      <MultiSelect
        label={w.columns}
        description={m.columnsHint}
        placeholder={columns ? undefined : w.wholeTable}
        searchable
        limit={200}
        data={all.map(({ name, securityLevel }) => ({
          value: name,
          label: securityLevel ? `${name} · ${levels[securityLevel]}` : name,
        }))}
        value={chosen}
        onChange={setChosen}
      />
      <Loaded query={query}>
        {({ accessTerms: { policy, manual, accounts } }) => (
          <>
            <Group gap="xs" role="status">
              <LevelBadge level={policy.level} />
              <Text>{m.terms(stepNames(policy.steps), duration(policy.maxSeconds))}</Text>
            </Group>
            {manual && <Text c="dimmed">{m.manual}</Text>}
            {accounts.length === 0 && <Alert color="yellow">{m.noAccount}</Alert>}
          </>
        )}
      </Loaded>
      <Autocomplete
        label={w.account}
        description={m.accountHint}
        required
        withAsterisk={false}
        data={terms?.accounts ?? []}
        filter={({ options }) => options}
        value={account}
        onChange={setAccount}
      />
      <DurationInput label={w.duration} usual={usual} onChange={setSeconds} />
      <Textarea
        label={w.reason}
        required
        withAsterisk={false}
        value={reason}
        onChange={(event) => setReason(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
