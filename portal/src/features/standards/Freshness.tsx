import { Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";

import { request } from "@/api/client";
import { StandardsCheckDocument } from "@/api/generated";
import { queryClient, useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";

const messages = defineMessages({
  en: {
    checked: (ago: string, all: number, layered: number) =>
      `Checked ${ago}: ${counted(all, "dataset")}, ${layered.toLocaleString("en")} of them in a layer.`,
    unknown: (count: number) => `The columns of ${count.toLocaleString("en")} are not known.`,
    stale: "There have been changes since, and a new check is due.",
    first: "The first check is due.",
    now: "Check now",
  },
  zh: {
    checked: (ago, all, layered) => `检查于${ago}：共 ${all} 个数据集，其中 ${layered} 个已分层。`,
    unknown: (count) => `${count} 个数据集的字段未知。`,
    stale: "此后又有变更，即将重新检查。",
    first: "即将进行首次检查。",
    now: "立即检查",
  },
});

/** Says how current the violations are, and has the page read again once a due check is done. */
export function Freshness(): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const last = useData(
    StandardsCheckDocument,
    { fresh: false },
    { refetchInterval: ({ state }) => (state.data?.standardsCheck.stale ? 3_000 : 60_000) },
  );
  const now = useMutation({
    mutationFn: () => request(StandardsCheckDocument, { fresh: true }),
    onSuccess: () => queryClient.invalidateQueries(),
  });
  const check = last.data?.standardsCheck;
  const checkedAt = check?.checkedAt;
  const shown = useRef(checkedAt);
  useEffect(() => {
    if (shown.current !== undefined && shown.current !== checkedAt) void queryClient.invalidateQueries();
    shown.current = checkedAt;
  }, [checkedAt]);
  if (!check || (!checkedAt && !check.stale)) return <Failure error={last.error} />;
  return (
    <>
      <Group gap="xs" mih={22}>
        {checkedAt && (
          <Text size="xs" c="dimmed">
            {m.checked(format.ago(checkedAt), check.datasets, check.layeredDatasets)}{" "}
            {check.unknownSchemas > 0 && m.unknown(check.unknownSchemas)}
          </Text>
        )}
        {check.stale && (
          <>
            <Text size="xs" c="var(--warning)">
              {checkedAt ? m.stale : m.first}
            </Text>
            <Button variant="default" size="compact-xs" loading={now.isPending} onClick={() => now.mutate()}>
              {m.now}
            </Button>
          </>
        )}
      </Group>
      <Failure error={now.error} />
    </>
  );
}
