import { Box, Button, Group, Progress, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";

import type { DatasetBriefFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { useLanguage } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";
import { download } from "@/ui/download";
import { Failure } from "@/ui/Failure";

import type { Change } from "./change";
import { readAll } from "./readAll";
import { report } from "./report";

const messages = defineMessages({
  en: { start: "Export as CSV", progress: "Exporting", cancel: "Cancel the export" },
  zh: { start: "导出 CSV", progress: "正在导出", cancel: "取消导出" },
});

interface ExportButtonProps {
  dataset: DatasetBriefFragment;
  change: Change;
  disabled: boolean;
}

export function ExportButton({ dataset, change, disabled }: ExportButtonProps): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const language = useLanguage();
  const [share, setShare] = useState(0);
  const exporting = useMutation({
    mutationFn: async ({ signal }: AbortController) => {
      setShare(0);
      const csv = report(dataset, change.columns, await readAll(change, signal, setShare), language);
      download(`impact-${dataset.name.slice(0, 60)}.csv`, new Blob([csv], { type: "text/csv;charset=utf-8" }));
    },
  });
  // Leaving the page ends the export, and so does `reset`, which forgets its controller.
  const { variables: controller, isPending, error } = exporting;
  useEffect(() => () => controller?.abort(), [controller]);

  return (
    <>
      <Group gap="sm">
        {isPending && (
          <>
            <Progress value={100 * share} w={120} aria-label={m.progress} />
            <Text size="xs" c="dimmed">
              {format.percent(share)}
            </Text>
          </>
        )}
        <Button
          variant="default"
          leftSection={isPending ? <X size={16} /> : <Download size={16} />}
          disabled={disabled}
          onClick={() => (isPending ? exporting.reset() : exporting.mutate(new AbortController()))}
        >
          {isPending ? m.cancel : m.start}
        </Button>
      </Group>
      {error && (
        <Box w="100%">
          <Failure error={error} />
        </Box>
      )}
    </>
  );
}
