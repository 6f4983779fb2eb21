import { Button, Stack, Table, Text } from "@mantine/core";
import { type ReactNode, useEffect } from "react";

import { GrantsCollectDocument, GrantsFoundDocument, GrantsListingsDocument } from "@/api/generated";
import { queryClient, useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { ErrorText } from "@/ui/ErrorText";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { Grants } from "./Grants";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Sources whose grants are known",
    listed: "Last listed",
    never: "Not yet",
    collect: "List now",
    unreached: (names: string) => `Not reached, as the connection names another database: ${names}`,
  },
  zh: {
    title: "已采集授权的数据源",
    listed: "上次采集",
    never: "尚未采集",
    collect: "立即采集",
    unreached: (names) => `连接指定了其他库，因此未采集：${names}`,
  },
});

export function AllGrants(): ReactNode {
  return (
    <Stack>
      <Listings />
      <Grants />
    </Stack>
  );
}

function Listings(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const mayCollect = useMay("ADMINISTER");
  const collect = useChange(GrantsCollectDocument);
  const query = useData(
    GrantsListingsDocument,
    {},
    { refetchInterval: ({ state }) => (state.data?.accessListings.some(({ pending }) => pending) ? 700 : 15_000) },
  );
  const times = query.data?.accessListings.map(({ collectedAt }) => collectedAt).join();
  useEffect(() => {
    if (times) void queryClient.invalidateQueries({ queryKey: [GrantsFoundDocument.toString()] });
  }, [times]);
  return (
    <Loaded query={query}>
      {({ accessListings }) =>
        accessListings.length > 0 && (
          <Panel title={m.title} flush>
            <Rows columns={[[w.source, "30%"], [m.listed], [w.actions, 140]]}>
              {accessListings.map(({ source, collectedAt, unreached, error, pending }) => (
                <Table.Tr key={source.name}>
                  <Table.Td>{source.name}</Table.Td>
                  <Table.Td>
                    {collectedAt ? <Ago time={collectedAt} /> : m.never}
                    {unreached.length > 0 && <Text c="dimmed">{m.unreached(unreached.join(", "))}</Text>}
                    {error && <ErrorText text={error} />}
                  </Table.Td>
                  <Table.Td>
                    {mayCollect && (
                      <Button
                        variant="default"
                        size="compact-sm"
                        loading={pending}
                        onClick={() => collect.mutate({ input: { source: source.name } })}
                      >
                        {m.collect}
                      </Button>
                    )}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Rows>
            <Failure error={collect.error} />
          </Panel>
        )
      }
    </Loaded>
  );
}
