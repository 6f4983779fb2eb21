import { Button, Checkbox, Group, Paper, SegmentedControl, Stack, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";

import {
  OwnershipOwnerDetailsDocument,
  type OwnershipOwnerFragment,
  type ReorganisationKind,
  ReorganisationPlanDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { OwnerSelect } from "@/ui/OwnerSelect";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";
import { Page } from "@/ui/Page";
import { useAddress } from "@/ui/useAddress";

import { addresses } from "./addresses";
import { emptyPart } from "./part";
import { BackTo } from "./Parts";
import { SplitParts } from "./SplitParts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Plan a reorganisation",
    description: "This makes a preview. Nothing changes until you apply it.",
    about: {
      MOVE: "Hangs a person, a team or a group below another parent. It keeps its assets.",
      MERGE: "Dissolves a team into another, which gets its members, assets and rules.",
      SPLIT: "Each asset goes to the first part that fits it. In a pattern, * is any text and ? one character.",
      HAND_OVER: "Gives a successor all the assets and rules of one owner.",
    },
    subject: { MOVE: "Who moves", MERGE: "Team to dissolve", SPLIT: "Team to split", HAND_OVER: "Who hands over" },
    target: { MOVE: "New parent", MERGE: "Into", HAND_OVER: "Successor" },
    top: "Leave it empty for the top of the tree.",
    rest: "Team for the rest",
    restHint: "Naming one dissolves the split team. Otherwise that keeps the rest.",
    leaves: "Mark them as having left",
    collected: "Also assign the roles that were only collected",
    collectedHint: "They then give an owner's rights, though whoever creates a table can claim one.",
    note: "Why (optional)",
    preview: "Preview",
  },
  zh: {
    title: "新建组织调整",
    description: "这里只生成预览，生效之前不会改动任何内容。",
    about: {
      MOVE: "把人员、团队或事业群移到另一个上级之下，其资产不变。",
      MERGE: "把一个团队并入另一个团队，成员、资产和规则随之转移。",
      SPLIT: "每项资产归第一个与它匹配的部分。模式中 * 代表任意文本，? 代表一个字符。",
      HAND_OVER: "把一位负责人的全部资产和规则交给接手人。",
    },
    subject: { MOVE: "移动对象", MERGE: "要解散的团队", SPLIT: "要拆分的团队", HAND_OVER: "交接人" },
    target: { MOVE: "新的上级", MERGE: "并入", HAND_OVER: "接手人" },
    top: "留空则移到顶层。",
    rest: "接收其余部分的团队",
    restHint: "填写后，被拆分的团队将解散；否则由它保留其余部分。",
    leaves: "标记为已离职",
    collected: "同时指定仅来自采集的角色",
    collectedHint: "它们将带有负责人权限，而任何建表的人都可以自称负责人。",
    note: "原因（选填）",
    preview: "预览",
  },
});

export default function PlanPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [params, setParams] = useAddress();
  const kinds = Object.keys(w.kind) as ReorganisationKind[];
  const kind = kinds.find((each) => each === params.get("kind")) ?? "SPLIT";
  const id = params.get("owner") ?? "";
  const subject = useData(OwnershipOwnerDetailsDocument, { id }, { enabled: id !== "" });
  return (
    <Page title={m.title} description={m.description} above={<BackTo tab="reorganisations" />}>
      <Paper p="md" maw={820}>
        <Stack>
          <SegmentedControl
            data={kinds.map((value) => ({ value, label: w.kind[value] }))}
            value={kind}
            onChange={(value) => setParams({ kind: value }, { replace: true })}
          />
          <Text>{m.about[kind]}</Text>
          <Failure error={subject.error} onRetry={subject.refetch} />
          <PlanForm
            key={kind}
            kind={kind}
            subject={subject.data?.owner ?? null}
            onSubject={(owner) => setParams({ owner: owner?.id ?? null }, { replace: true })}
          />
        </Stack>
      </Paper>
    </Page>
  );
}

interface PlanFormProps {
  kind: ReorganisationKind;
  subject: OwnershipOwnerFragment | null;
  onSubject: (owner: OwnershipOwnerFragment | null) => void;
}

function PlanForm({ kind, subject, onSubject }: PlanFormProps): ReactNode {
  const m = useMessages(messages);
  const navigate = useNavigate();
  const plan = useChange(ReorganisationPlanDocument);
  const [target, setTarget] = useState<OwnershipOwnerFragment | null>(null);
  const [parts, setParts] = useState([emptyPart()]);
  const [rest, setRest] = useState("");
  const [leaves, setLeaves] = useState(true);
  const [assignCollected, setAssignCollected] = useState(kind === "HAND_OVER");
  const [note, setNote] = useState("");

  const [from, to] = [subject?.id ?? "", target?.id ?? ""];
  const canLeave = kind === "HAND_OVER" && subject?.kind === "PERSON" && !subject.hasLeft;
  const change = {
    MOVE: { move: { owners: [from], parent: target?.id } },
    MERGE: { merge: { teams: [from], into: to } },
    SPLIT: { split: { team: from, parts, rest: rest.trim() } },
    HAND_OVER: { handOver: { from, to, stays: !(canLeave && leaves) } },
  }[kind];
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        plan.mutate(
          { input: { ...change, assignCollected, note } },
          { onSuccess: (data) => void navigate(addresses.reorganisation(data.planReorganisation.reorganisation.id)) },
        );
      }}
    >
      <Stack>
        <OwnerSelect
          label={m.subject[kind]}
          offers={(owner) => kind === "MOVE" || kind === "HAND_OVER" || owner.kind !== "PERSON"}
          value={subject}
          onChange={onSubject}
        />
        {kind === "SPLIT" ? (
          <>
            <SplitParts team={subject?.id} parts={parts} onChange={setParts} />
            <TextInput
              label={m.rest}
              description={m.restHint}
              value={rest}
              onChange={(event) => setRest(event.currentTarget.value)}
            />
          </>
        ) : (
          <OwnerSelect
            label={m.target[kind]}
            description={kind === "MOVE" ? m.top : undefined}
            optional={kind === "MOVE"}
            offers={(owner) => !owner.hasLeft && owner.id !== from && (kind === "HAND_OVER" || owner.kind !== "PERSON")}
            value={target}
            onChange={setTarget}
          />
        )}
        {canLeave && (
          <Checkbox label={m.leaves} checked={leaves} onChange={(event) => setLeaves(event.currentTarget.checked)} />
        )}
        {kind !== "MOVE" && (
          <Checkbox
            label={m.collected}
            description={m.collectedHint}
            checked={assignCollected}
            onChange={(event) => setAssignCollected(event.currentTarget.checked)}
          />
        )}
        <TextInput label={m.note} value={note} onChange={(event) => setNote(event.currentTarget.value)} />
        <Failure error={plan.error} />
        <Group justify="flex-end">
          <Button type="submit" loading={plan.isPending}>
            {m.preview}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
