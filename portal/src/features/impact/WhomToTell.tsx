import { SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { ImpactOverviewFragment } from "@/api/generated";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Copyable } from "@/ui/Copyable";
import { OwnerCard } from "@/ui/OwnerCard";
import { Panel } from "@/ui/Page";

import type { Change } from "./change";
import { ReachedDatasets } from "./ReachedDatasets";
import { ReachedTasks } from "./ReachedTasks";

const messages = defineMessages({
  en: {
    nobody: "Nothing that is reached has an owner. Open a dataset to give it one.",
    noAddress: "No address",
    unaddressed: (count: number) => `Not among these: ${counted(count, "owner")} without an address.`,
    datasets: (count: number) => `${counted(count, "dataset")} without an owner`,
    tasks: (count: number) => `${counted(count, "task")} without an owner`,
  },
  zh: {
    nobody: "受影响的对象都没有负责人。可打开数据集为其指定负责人。",
    noAddress: "没有邮箱",
    unaddressed: (count) => `还有 ${count} 位负责人没有邮箱，未包含在内。`,
    datasets: (count) => `${count} 个数据集没有负责人`,
    tasks: (count) => `${count} 个任务没有负责人`,
  },
});

interface WhomToTellProps {
  title: string;
  change: Change;
  impact: ImpactOverviewFragment;
}

export function WhomToTell({ title, change, impact }: WhomToTellProps): ReactNode {
  const m = useMessages(messages);
  const { owners, unownedDatasets, unownedTasks } = impact;
  const addresses = owners.flatMap(({ email }) => email || []);
  return (
    <Stack>
      <Panel title={title}>
        {owners.length === 0 && <Text c="dimmed">{m.nobody}</Text>}
        <Capped items={owners} first={30}>
          {(shown) => (
            <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
              {shown.map((owner) => (
                <OwnerCard key={owner.id} owner={owner} noEmail={m.noAddress} />
              ))}
            </SimpleGrid>
          )}
        </Capped>
        {addresses.length > 0 && <Copyable text={[...new Set(addresses)].join("; ")} />}
        {addresses.length > 0 && addresses.length < owners.length && (
          <Text size="xs" c="dimmed">
            {m.unaddressed(owners.length - addresses.length)}
          </Text>
        )}
      </Panel>
      {unownedDatasets.totalCount > 0 && (
        <ReachedDatasets title={m.datasets(unownedDatasets.totalCount)} change={change} hasOwner={false} />
      )}
      {unownedTasks.totalCount > 0 && (
        <ReachedTasks title={m.tasks(unownedTasks.totalCount)} change={change} hasOwner={false} />
      )}
    </Stack>
  );
}
