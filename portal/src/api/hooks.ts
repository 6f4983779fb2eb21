import {
  QueryClient,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";

import { errorCode, type Operation, request } from "./client";

/** Whether the same request may succeed later. */
export function isOutage(error: unknown): boolean {
  return errorCode(error) === "UNREACHABLE" || errorCode(error) === "UNAVAILABLE";
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always", // The server may be on this machine, while the browser counts as offline.
      staleTime: 15_000,
      retry: (failures, error) => failures < 1 && isOutage(error),
      // A page mends itself once the server is back.
      refetchInterval: (query) => isOutage(query.state.error) && 5_000,
    },
    mutations: { networkMode: "always" },
  },
});

type DataOptions<Data> = Omit<UseQueryOptions<Data>, "queryKey" | "queryFn">;

/** What `useData` gives to the query client, for fetching outside a component or several at once. */
export function dataQuery<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): UseQueryOptions<Data> {
  return {
    queryKey: [operation.toString(), variables],
    queryFn: ({ signal }) => request(operation, variables, { signal }),
  };
}

export function useData<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  options?: DataOptions<NoInfer<Data>>,
): UseQueryResult<Data> {
  return useQuery({ ...dataQuery(operation, variables), ...options });
}

/** One page of a connection. The operation selects `...More` on its `pageInfo`. */
export interface Page<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** The items of the pages so far, and the whole answer that held the first. */
export type Pages<Data, Item> = UseInfiniteQueryResult<{ first: Data; items: Item[] }>;

/** Reads a connection a page at a time. The operation takes `$after`. */
export function usePages<Data, Variables extends { after?: string | null }, Item>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Omit<Variables, "after">>,
  pageOf: (data: Data) => Page<Item> | null | undefined,
  { keepPrevious = false, enabled = true } = {},
): Pages<Data, Item> {
  return useInfiniteQuery({
    queryKey: [operation.toString(), variables, "pages"],
    enabled,
    initialPageParam: null as string | null,
    queryFn: ({ signal, pageParam }) => request(operation, { ...variables, after: pageParam } as Variables, { signal }),
    getNextPageParam: (last) => {
      const info = pageOf(last)?.pageInfo;
      return info?.hasNextPage ? info.endCursor : null;
    },
    select: ({ pages }) => ({ first: pages[0] as Data, items: pages.flatMap((page) => pageOf(page)?.nodes ?? []) }),
    placeholderData: (previous) => (keepPrevious ? previous : undefined),
  });
}

/** A mutation. It stays pending until everything on the page has been read again. Show its `error` with `Failure`. */
export function useChange<Data, Variables>(
  operation: Operation<Data, Variables>,
): UseMutationResult<Data, Error, Variables> {
  return useMutation({
    mutationFn: (variables) => request(operation, variables),
    onSuccess: () => queryClient.invalidateQueries(),
  });
}
