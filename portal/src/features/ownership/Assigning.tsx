import { Button, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";

import {
  type OwnerRole,
  OwnershipAssignDocument,
  type OwnershipOwnerFragment,
  type OwnershipSuggestionFragment,
} from "@/api/generated";
import { useChange } from "@/api/hooks";
import { OwnerSelect } from "@/ui/OwnerSelect";
import { useMay } from "@/api/viewer";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";

import { RoleSelect } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    assign: "Assign",
    OWNS_TASK: (task: string) => `Owns the task ${task}, which writes it`,
    WRITES: (account: string, count: number, share: string) => `${counted(count, "write")} by ${account} (${share})`,
    READS: (account: string, count: number, share: string) => `${counted(count, "read")} by ${account} (${share})`,
    through: (name: string) => `, through ${name}, who has left`,
  },
  zh: {
    assign: "指定",
    OWNS_TASK: (task) => `负责写入它的任务 ${task}`,
    WRITES: (account, count, share) => `${account} 写入 ${count.toLocaleString("zh")} 次（${share}）`,
    READS: (account, count, share) => `${account} 读取 ${count.toLocaleString("zh")} 次（${share}）`,
    through: (name) => `，来自已离职的 ${name}`,
  },
});

export function Reasons({ suggestion }: { suggestion: OwnershipSuggestionFragment }): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  return suggestion.reasons.map(({ kind, task, account, count, share, through }, i) => (
    <Text key={i} size="xs" c="dimmed" lineClamp={2}>
      {kind === "OWNS_TASK" ? m[kind](task?.name ?? "") : m[kind](account ?? "", count, format.percent(share))}
      {through && m.through(through.displayName)}
    </Text>
  ));
}

interface AssignProps {
  asset: { id: string; name: string };
  /** What the dialog starts with. */
  owner?: OwnershipOwnerFragment;
  role?: OwnerRole;
  /** Tells it from the same button of another row. */
  subject: string;
}

/** Only a steward is offered it. */
export function AssignButton(props: AssignProps): ReactNode {
  const m = useMessages(messages);
  const [opened, setOpened] = useState(false);
  return (
    useMay("GOVERN") && (
      <>
        <Button
          variant="default"
          size="compact-xs"
          aria-label={`${m.assign}: ${props.subject}`}
          onClick={() => setOpened(true)}
        >
          {m.assign}
        </Button>
        {opened && <AssignDialog {...props} onClose={() => setOpened(false)} />}
      </>
    )
  );
}

function AssignDialog({ asset, onClose, ...first }: AssignProps & { onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const assign = useChange(OwnershipAssignDocument);
  const [owner, setOwner] = useState(first.owner ?? null);
  const [role, setRole] = useState(first.role ?? "TECHNICAL");
  const save = (): void => {
    if (owner) assign.mutate({ input: { targets: [asset.id], owner: owner.id, role } }, { onSuccess: onClose });
  };
  return (
    <FormDialog title={asset.name} action={m.assign} change={assign} onSubmit={save} onClose={onClose}>
      <OwnerSelect label={w.owner} value={owner} onChange={setOwner} />
      <RoleSelect value={role} onChange={setRole} />
    </FormDialog>
  );
}
