import { Box, Button, Center, Skeleton, Stack } from "@mantine/core";
import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

import { Failure } from "./Failure";

const messages = defineMessages({
  en: { loading: "Loading", more: "Show more" },
  zh: { loading: "加载中", more: "显示更多" },
});

export function Loading(): ReactNode {
  return (
    <Stack role="status" aria-busy aria-label={useMessages(messages).loading} p="md" gap="sm">
      <Skeleton h={18} w="35%" />
      <Skeleton h={14} w="80%" />
      <Skeleton h={14} w="65%" />
    </Stack>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Shows a query's data once it is there. If reading it again fails, it stays, below the reason. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  return (
    <>
      {error && (
        <Box p="md">
          <Failure error={error} onRetry={refetch} />
        </Box>
      )}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}

/** Fetches the next page, while there is one. */
export function More({ pages }: { pages: UseInfiniteQueryResult }): ReactNode {
  const m = useMessages(messages);
  return (
    pages.hasNextPage && (
      <Center p="sm">
        <Button
          variant="default"
          size="xs"
          loading={pages.isFetchingNextPage}
          onClick={() => void pages.fetchNextPage()}
        >
          {m.more}
        </Button>
      </Center>
    )
  );
}
