import { Anchor, Button, NativeSelect, Table, Text } from "@mantine/core";
import { ClipboardList } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { CleanUpPlansDocument, type CleanUpState } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";
import { useAddress } from "@/ui/useAddress";

import { candidatesPath, ListPage, planPath, Size, StateBadge } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    count: (count: number) => counted(count, "plan"),
    ofDataset: " with this dataset",
    plan: "Plan",
    proposed: "Proposed",
    purge: "Purge",
    none: "No plans",
    noneHint: "A plan starts from a candidate.",
    see: "See the candidates",
  },
  zh: {
    count: (count) => `${count.toLocaleString("zh")} 个计划`,
    ofDataset: "包含该数据集",
    plan: "计划",
    proposed: "创建",
    purge: "清除时间",
    none: "没有清理计划",
    noneHint: "请从候选对象创建计划。",
    see: "查看候选对象",
  },
});

const states: CleanUpState[] = ["PROPOSED", "QUARANTINED", "HELD", "STOPPED", "RESTORED", "PURGED", "CANCELLED"];

export default function PlansPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [address, setAddress] = useAddress();
  const chosen = states.filter((state) => state === address.get("state"));
  const dataset = address.get("dataset");
  const pages = usePages(CleanUpPlansDocument, { states: chosen, dataset }, (data) => data.cleanUpPlans, {
    keepPrevious: true,
  });
  const filter = (
    <NativeSelect
      aria-label={w.state}
      size="xs"
      data={[{ value: "", label: w.all }, ...states.map((value) => ({ value, label: w.states[value] }))]}
      value={chosen[0] ?? ""}
      onChange={(event) => setAddress({ state: event.currentTarget.value })}
    />
  );
  return (
    <ListPage tab="plans">
      <Loaded query={pages}>
        {({ first, items }) => (
          <Panel
            title={m.count(first.cleanUpPlans.totalCount) + (dataset ? m.ofDataset : "")}
            actions={filter}
            busy={pages.isPlaceholderData}
            flush
          >
            {items.length === 0 ? (
              <Empty icon={ClipboardList} title={m.none} hint={m.noneHint}>
                <Button component={Link} to={candidatesPath} variant="default">
                  {m.see}
                </Button>
              </Empty>
            ) : (
              <Rows columns={[[m.plan], [w.state, 160], [w.frees, 110], [m.proposed, 200], [m.purge, 140]]}>
                {items.map((plan) => (
                  <Table.Tr key={plan.id}>
                    <Table.Td>
                      <Anchor component={Link} to={planPath(plan.id)} fw={500} lineClamp={2}>
                        {plan.title}
                      </Anchor>
                    </Table.Td>
                    <Table.Td>
                      <StateBadge state={plan.state} />
                    </Table.Td>
                    <Table.Td>
                      <Size bytes={plan.bytes} />
                    </Table.Td>
                    <Table.Td>
                      <Text lineClamp={2}>
                        {plan.proposedBy} · <Ago time={plan.proposedAt} />
                      </Text>
                    </Table.Td>
                    <Table.Td>{plan.purgeAt && <Ago time={plan.purgeAt} />}</Table.Td>
                  </Table.Tr>
                ))}
              </Rows>
            )}
            <More pages={pages} />
          </Panel>
        )}
      </Loaded>
    </ListPage>
  );
}
