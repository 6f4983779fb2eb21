import { Alert, Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { SourcesStartDocument } from "@/api/generated";
import { useChange } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";

const messages = defineMessages({
  en: {
    title: (count: number) => `The source no longer lists ${counted(count, "dataset")}`,
    why: "That is too many to remove without asking. Check that they were dropped, and that the address still leads to the right place.",
    agree: "Agree to the removals",
    question: (count: number) => `Mark ${counted(count, "dataset")} as removed?`,
    consequence:
      "A full pass starts now, and marks them as removed. They keep their history, owners and labels. If more are gone by now, it asks again.",
    notDry: "That pass is not a dry run.",
    action: "Run and remove",
  },
  zh: {
    title: (count) => `数据源中有 ${count} 个数据集已不存在`,
    why: "数量过多，需要确认后才会删除。请确认它们确已被删除，且地址仍指向正确的位置。",
    agree: "同意删除",
    question: (count) => `将 ${count} 个数据集标记为已删除？`,
    consequence:
      "将立即进行全量采集，并把它们标记为已删除。其历史、负责人和分类会保留。如果此时缺失的更多，会再次请求确认。",
    notDry: "这次采集不是试运行。",
    action: "运行并删除",
  },
});

interface WithheldRemovalsProps {
  schedule: string;
  count: number;
  /** Whether it was a dry run that found them. */
  dryRun: boolean;
}

export function WithheldRemovals({ schedule, count, dryRun }: WithheldRemovalsProps): ReactNode {
  const m = useMessages(messages);
  const start = useChange(SourcesStartDocument);
  const administers = useMay("ADMINISTER");
  const [opened, { open, close }] = useDisclosure();
  return (
    <Alert color="orange" icon={<TriangleAlert />} title={m.title(count)}>
      <div>{m.why}</div>
      {administers && (
        <Button variant="default" size="xs" mt="xs" onClick={open}>
          {m.agree}
        </Button>
      )}
      <Confirm
        opened={opened}
        onClose={close}
        title={m.question(count)}
        consequence={dryRun ? `${m.consequence} ${m.notDry}` : m.consequence}
        action={m.action}
        change={start}
        onConfirm={() => start.mutate({ schedule, full: true, confirmRemovals: count }, { onSuccess: close })}
      />
    </Alert>
  );
}
