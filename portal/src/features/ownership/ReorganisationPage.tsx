import { Alert, Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate, useParams } from "react-router";

import { errorCode } from "@/api/client";
import {
  ReorganisationApplyDocument,
  ReorganisationDetailsDocument,
  ReorganisationDiscardDocument,
  type ReorganisationFullFragment,
  ReorganisationUndoDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { NotFound } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

import { addresses } from "./addresses";
import { BackTo } from "./Parts";
import { Preview } from "./Preview";
import { StateBadge } from "./StateBadge";
import { headline, wording } from "./wording";

const messages = defineMessages({
  en: {
    missing: "There is no such reorganisation",
    step: { planned: "Planned", applied: "Applied", undone: "Undone" },
    by: (step: string, user: string, time: string) => `${step} by ${user}, ${time}`,
    preview: "Nothing has changed yet. Applying it does exactly this, or nothing if things have changed since.",
    apply: "Apply",
    discard: "Discard",
    undo: "Undo",
    partly: "Undo all but these",
    leftovers: "The undo left these as they were",
  },
  zh: {
    missing: "没有这个组织调整",
    step: { planned: "创建", applied: "生效", undone: "撤销" },
    by: (step, user, time) => `${user} 于 ${time} ${step}`,
    preview: "目前尚未改动任何内容。生效时会严格按此执行；如果预览之后情况有变，则不会执行。",
    apply: "生效",
    discard: "放弃",
    undo: "撤销",
    partly: "保留这些，撤销其余",
    leftovers: "撤销时保留了以下内容",
  },
});

export default function ReorganisationPage(): ReactNode {
  const m = useMessages(messages);
  const { id = "" } = useParams();
  const query = useData(ReorganisationDetailsDocument, { id });
  // These outlast the details, which a discard takes away before it has settled.
  const navigate = useNavigate();
  const discard = useChange(ReorganisationDiscardDocument);
  const onDiscard = (): void => discard.mutate({ id }, { onSuccess: () => void navigate(addresses.reorganisations) });
  return (
    <Loaded query={query}>
      {({ reorganisation }) =>
        reorganisation ? (
          <Details key={id} of={reorganisation} discard={discard} onDiscard={onDiscard} />
        ) : (
          <NotFound title={m.missing} />
        )
      }
    </Loaded>
  );
}

interface DetailsProps {
  of: ReorganisationFullFragment;
  discard: { isPending: boolean; error: Error | null };
  onDiscard: () => void;
}

function Details({ of: reorganisation, discard, onDiscard }: DetailsProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const apply = useChange(ReorganisationApplyDocument);
  const undo = useChange(ReorganisationUndoDocument);
  const { id, state, note, leftovers } = reorganisation;
  const steps = (["planned", "applied", "undone"] as const).flatMap((name) => {
    const step = reorganisation[name];
    return step ? m.by(m.step[name], step.by, format.time(step.at)) : [];
  });
  const partly = errorCode(undo.error) === "CONFLICT";
  const actions = {
    PLANNED: (
      <>
        <Button variant="default" loading={discard.isPending} onClick={onDiscard}>
          {m.discard}
        </Button>
        <Button loading={apply.isPending} onClick={() => apply.mutate({ id })}>
          {m.apply}
        </Button>
      </>
    ),
    APPLIED: (
      <>
        {partly && (
          <Button color="red" onClick={() => undo.mutate({ id, partly })}>
            {m.partly}
          </Button>
        )}
        <Button variant="default" loading={undo.isPending} onClick={() => undo.mutate({ id, partly: false })}>
          {m.undo}
        </Button>
      </>
    ),
    UNDONE: null,
  };
  return (
    <Page
      title={headline(reorganisation, w)}
      above={<BackTo tab="reorganisations" />}
      actions={useMay("GOVERN") && actions[state]}
      description={
        <Group gap="xs">
          <StateBadge state={state} />
          <Text>{steps.join(" · ")}</Text>
        </Group>
      }
    >
      {note && <Text lineClamp={6}>{note}</Text>}
      <Failure error={apply.error ?? undo.error ?? discard.error} />
      {state === "PLANNED" && <Alert>{m.preview}</Alert>}
      {leftovers.length > 0 && (
        <Alert color="yellow" title={m.leftovers} style={{ whiteSpace: "pre-line" }}>
          {leftovers.join("\n")}
        </Alert>
      )}
      <Preview of={reorganisation} />
    </Page>
  );
}
