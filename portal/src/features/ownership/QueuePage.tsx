import { NativeSelect, Table, Text } from "@mantine/core";
import { UserCheck } from "lucide-react";
import type { ReactNode } from "react";

import { type OwnershipGap, OwnershipQueueDocument, type OwnershipQueueQuery } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { FilterBox } from "@/ui/FilterBox";
import { Loaded, More } from "@/ui/Loaded";
import { distinctOwners } from "@/ui/OwnerNames";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { AssignButton, Reasons } from "./Assigning";
import { AssetLink, OwnerLink, Section } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "Datasets and tasks that nobody answers for. A rule, or a hand-over, settles many at once.",
    count: (count: number) => counted(count, "asset"),
    gap: { NO_OWNER: "No owner", OWNER_LEFT: "Owner has left", UNCONFIRMED: "Only collected owners" },
    usual: "No owner, or left",
    why: "Why",
    suggested: "Suggested",
    find: "Find by name",
    none: "Nothing waits here",
    noneHint: "Assets appear when they arrive without an owner, or when theirs leaves.",
  },
  zh: {
    description: "无人负责的数据集和任务。用规则或交接可以一次处理多个。",
    count: (count) => `${count.toLocaleString("zh")} 项资产`,
    gap: { NO_OWNER: "无负责人", OWNER_LEFT: "负责人已离职", UNCONFIRMED: "仅有采集到的负责人" },
    usual: "无负责人或已离职",
    why: "原因",
    suggested: "建议",
    find: "按名称查找",
    none: "没有待认领的资产",
    noneHint: "新资产没有负责人，或其负责人离职时，会出现在这里。",
  },
});

export default function QueuePage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [params, setParams] = useAddress();
  const gap = (Object.keys(m.gap) as OwnershipGap[]).find((each) => each === params.get("gap"));
  const gaps: OwnershipGap[] = gap ? [gap] : ["NO_OWNER", "OWNER_LEFT"];
  const matching = params.get("q") ?? "";
  const pages = usePages(OwnershipQueueDocument, { gaps, matching }, (data) => data.ownershipQueue, {
    keepPrevious: true,
  });
  const filters = (
    <>
      <NativeSelect
        aria-label={m.why}
        data={Object.entries({ "": m.usual, ...m.gap }).map(([value, label]) => ({ value, label }))}
        value={gap ?? ""}
        onChange={(event) => setParams({ gap: event.currentTarget.value })}
      />
      <FilterBox
        aria-label={m.find}
        placeholder={m.find}
        value={matching}
        onChange={(q) => setParams({ q }, { replace: true })}
      />
    </>
  );
  const title = pages.data ? m.count(pages.data.first.ownershipQueue.totalCount) : w.queue;
  return (
    <Section tab="queue" description={m.description}>
      <Panel title={title} actions={filters} busy={pages.isPlaceholderData} flush>
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={UserCheck} title={m.none} hint={m.noneHint} />
            ) : (
              <Rows columns={[[w.asset], [m.why, "22%"], [m.suggested], [w.actions, 100]]}>
                {items.map((item) => (
                  <Item key={item.dataset?.id ?? item.task?.id} item={item} />
                ))}
              </Rows>
            )
          }
        </Loaded>
        <More pages={pages} />
      </Panel>
    </Section>
  );
}

function Item({ item }: { item: OwnershipQueueQuery["ownershipQueue"]["nodes"][number] }): ReactNode {
  const m = useMessages(messages);
  const asset = item.dataset ?? item.task;
  if (!asset) return null;
  const concerned = asset.owners.filter(({ owner }) => owner.hasLeft || item.gap === "UNCONFIRMED");
  const best = item.dataset?.suggestedOwners[0];
  return (
    <Table.Tr>
      <Table.Td>
        <AssetLink asset={item} />
      </Table.Td>
      <Table.Td>
        <Text>{m.gap[item.gap]}</Text>
        {distinctOwners(concerned).map((owner) => (
          <OwnerLink key={owner.id} owner={owner} />
        ))}
      </Table.Td>
      <Table.Td>
        {best && <OwnerLink owner={best.owner} />}
        {best && <Reasons suggestion={best} />}
      </Table.Td>
      <Table.Td>
        <AssignButton asset={asset} subject={asset.name} owner={best?.owner} role={concerned[0]?.role} />
      </Table.Td>
    </Table.Tr>
  );
}
