import { Button, Text } from "@mantine/core";
import { RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";

import { ValueFreshnessDocument, ValueRefreshDocument } from "@/api/generated";
import { queryClient, useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";
import { Ago } from "@/ui/Time";

const messages = defineMessages({
  en: { valued: "Valued", updating: "Updating values…", refresh: "Value now" },
  zh: { valued: "评估于", updating: "正在更新价值…", refresh: "立即评估" },
});

/** Says when values were worked out. While a change waits for the next valuation, it watches for that and has the page read again. */
export function Freshness(): ReactNode {
  const m = useMessages(messages);
  const may = useMay("GOVERN");
  const refresh = useChange(ValueRefreshDocument);
  const valuation = useData(
    ValueFreshnessDocument,
    {},
    { refetchInterval: (query) => (query.state.data?.valuation.stale ? 1000 : false) },
  ).data?.valuation;
  const computedAt = valuation?.computedAt;
  const seen = useRef(computedAt);
  useEffect(() => {
    if (seen.current !== undefined && seen.current !== computedAt) void queryClient.invalidateQueries();
    seen.current = computedAt;
  }, [computedAt]);

  return (
    <>
      <Text size="xs" c="dimmed">
        {valuation?.stale
          ? m.updating
          : computedAt && (
              <>
                {m.valued} <Ago time={computedAt} />
              </>
            )}
      </Text>
      {may && (
        <Button
          variant="default"
          size="xs"
          leftSection={<RefreshCw size={14} />}
          loading={refresh.isPending}
          onClick={() => refresh.mutate({})}
        >
          {m.refresh}
        </Button>
      )}
      <Failure error={refresh.error} />
    </>
  );
}
