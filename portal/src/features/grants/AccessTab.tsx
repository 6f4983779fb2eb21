import { Button, Stack } from "@mantine/core";
import type { ReactNode } from "react";

import { useMay } from "@/api/viewer";
import type { DatasetTabProps } from "@/app/feature";
import { defineMessages, useMessages } from "@/i18n/messages";
import { useAddress } from "@/ui/useAddress";

import { AskDialog } from "./AskDialog";
import { Grants } from "./Grants";
import { AllRequests, MyRequests } from "./Requests";

const messages = defineMessages({ en: { ask: "Request access" }, zh: { ask: "申请权限" } });

export default function AccessTab({ dataset }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const [params, setParams] = useAddress();
  const mayAsk = useMay("REQUEST_ACCESS");
  const mayReview = useMay("REVIEW_ACCESS", dataset.id);
  const Requests = mayReview ? AllRequests : MyRequests;
  const ask = mayAsk && (
    <Button size="xs" onClick={() => setParams({ ask: "1" })}>
      {m.ask}
    </Button>
  );
  return (
    <Stack p="lg">
      <Requests dataset={dataset.id} actions={ask} />
      {mayReview && <Grants dataset={dataset.id} />}
      {params.has("ask") && <AskDialog dataset={dataset} onClose={() => setParams({ ask: null }, { replace: true })} />}
    </Stack>
  );
}
