import { Anchor, Badge, Button, Group, Paper, Stack, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ReactNode, useState } from "react";

import {
  type MaturityAttestationFragment,
  MaturityAttestDocument,
  type MaturityControlRowFragment,
  MaturityReviewDocument,
  MaturityWithdrawAttestationDocument,
} from "@/api/generated";
import { useChange } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { useLanguage } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { FormDialog } from "@/ui/Dialog";
import { Ago } from "@/ui/Time";

import { stateColors, type Subject } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    attest: "Attest",
    accept: "Accept",
    reject: "Reject",
    evidence: "Evidence",
    evidenceHint: "Everybody who can read the catalog sees it, so keep secrets behind a link.",
    links: "Links",
    linksHint: "One http or https address on each line.",
    lasts: (days: number) => `It counts once someone outside the team has accepted it, until ${days} days from now.`,
    until: (day: string) => `until ${day}`,
    reviewedBy: (name: string) => `Reviewed by ${name}`,
    withdrawal: "Withdraw this evidence?",
    consequence: "It no longer counts. Past assessments keep it.",
  },
  zh: {
    attest: "举证",
    accept: "通过",
    reject: "驳回",
    evidence: "证据",
    evidenceHint: "所有能查看数据目录的人都能看到，机密内容请放在链接里。",
    links: "链接",
    linksHint: "每行一个 http 或 https 地址。",
    lasts: (days) => `经团队之外的人审核通过后生效，自今日起 ${days} 天内有效。`,
    until: (day) => `有效期至 ${day}`,
    reviewedBy: (name) => `审核人：${name}`,
    withdrawal: "撤回这项证据？",
    consequence: "撤回后不再计入。以往的评估仍会保留它。",
  },
});

interface CardProps {
  attestation: MaturityAttestationFragment;
  /** Without one, it offers nothing to do. */
  subject?: Subject;
}

export function AttestationCard({ attestation, subject }: CardProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const { state, reviewedBy } = attestation;
  const open = state === "PENDING" || state === "ACCEPTED";
  return (
    <Paper p="sm">
      <Stack gap={6} style={{ overflowWrap: "anywhere" }}>
        <Group gap="xs">
          <Badge color={stateColors[state]}>{w.attestationStates[state]}</Badge>
          <Text size="xs" c="dimmed">
            {attestation.attestedBy} · <Ago time={attestation.attestedAt} />
            {open && ` · ${m.until(format.day(attestation.expiresAt))}`}
          </Text>
        </Group>
        <Text style={{ whiteSpace: "pre-line" }}>{attestation.evidence}</Text>
        {attestation.links.map((link) => (
          <Anchor key={link} href={link} target="_blank" rel="noreferrer">
            {link}
          </Anchor>
        ))}
        {reviewedBy && (
          <Text size="xs" c="dimmed">
            {[m.reviewedBy(reviewedBy), attestation.reviewNote].filter(Boolean).join(" · ")}
          </Text>
        )}
        {subject && open && <Actions attestation={attestation} mayWithdraw={subject.mayAct} />}
      </Stack>
    </Paper>
  );
}

function Actions({
  attestation,
  mayWithdraw,
}: {
  attestation: MaturityAttestationFragment;
  mayWithdraw: boolean;
}): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [step, setStep] = useState<"accept" | "reject" | "withdraw">();
  const withdrawal = useChange(MaturityWithdrawAttestationDocument);
  const { id, state, reviewRefusal } = attestation;
  const close = (): void => setStep(undefined);
  return (
    <Group gap={6}>
      {!reviewRefusal && state === "PENDING" && (
        <Button size="compact-xs" onClick={() => setStep("accept")}>
          {m.accept}
        </Button>
      )}
      {!reviewRefusal && (
        <Button size="compact-xs" variant="default" onClick={() => setStep("reject")}>
          {m.reject}
        </Button>
      )}
      {mayWithdraw && (
        <Button size="compact-xs" variant="default" onClick={() => setStep("withdraw")}>
          {w.withdraw}
        </Button>
      )}
      {state === "PENDING" && <Refusal reason={reviewRefusal} />}
      {(step === "accept" || step === "reject") && (
        <Review attestation={attestation} accept={step === "accept"} onClose={close} />
      )}
      <Confirm
        opened={step === "withdraw"}
        onClose={close}
        title={m.withdrawal}
        consequence={m.consequence}
        action={w.withdraw}
        change={withdrawal}
        onConfirm={() => withdrawal.mutate({ id }, { onSuccess: close })}
      />
    </Group>
  );
}

/** The server's reason, as a sentence. */
export function Refusal({ reason }: { reason: string | null }): ReactNode {
  return (
    reason && (
      <Text size="xs" c="dimmed">
        {reason.charAt(0).toUpperCase() + reason.slice(1)}.
      </Text>
    )
  );
}

interface ReviewProps {
  attestation: MaturityAttestationFragment;
  accept: boolean;
  onClose: () => void;
}

function Review({ attestation, accept, onClose }: ReviewProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [note, setNote] = useState("");
  const change = useChange(MaturityReviewDocument);
  return (
    <FormDialog
      title={attestation.control}
      action={accept ? m.accept : m.reject}
      change={change}
      onClose={onClose}
      onSubmit={() => change.mutate({ input: { attestation: attestation.id, accept, note } }, { onSuccess: onClose })}
    >
      <AttestationCard attestation={attestation} />
      <Textarea
        label={w.note}
        required={!accept}
        rows={2}
        data-autofocus
        value={note}
        onChange={(event) => setNote(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

interface AttestProps {
  control: MaturityControlRowFragment["control"];
  subject: Subject;
}

export function Attest({ control, subject: { team, framework } }: AttestProps): ReactNode {
  const m = useMessages(messages);
  const language = useLanguage();
  const [opened, setOpened] = useState(false);
  const form = useForm({ initialValues: { evidence: "", links: "" } });
  const change = useChange(MaturityAttestDocument);
  const close = (): void => {
    setOpened(false);
    form.reset();
    change.reset();
  };
  const input = {
    team,
    framework,
    control: control.key,
    evidence: form.values.evidence,
    links: form.values.links.split(/\s+/).filter(Boolean),
  };
  return (
    <>
      <Button
        size="compact-xs"
        variant="default"
        aria-label={`${m.attest} ${control.key}`}
        onClick={() => setOpened(true)}
      >
        {m.attest}
      </Button>
      {opened && (
        <FormDialog
          title={`${control.key} ${control.title[language]}`}
          action={m.attest}
          change={change}
          onClose={close}
          onSubmit={() => change.mutate({ input }, { onSuccess: close })}
        >
          <Text>{control.guidance[language]}</Text>
          <Textarea
            label={m.evidence}
            description={m.evidenceHint}
            required
            rows={4}
            data-autofocus
            {...form.getInputProps("evidence")}
          />
          <Textarea label={m.links} description={m.linksHint} rows={2} {...form.getInputProps("links")} />
          <Text size="xs" c="dimmed">
            {m.lasts(control.validDays)}
          </Text>
        </FormDialog>
      )}
    </>
  );
}
