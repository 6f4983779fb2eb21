import { Anchor, Button, Table, Text } from "@mantine/core";
import { Plus, Split } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { ReorganisationListDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { addresses } from "./addresses";
import { Section } from "./Parts";
import { StateBadge } from "./StateBadge";
import { headline, wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "Move, merge and split teams, or hand over a leaver's assets. Each has a preview, and can be undone.",
    plan: "Plan one",
    what: "What",
    state: "State",
    planned: "Planned",
    none: "No reorganisations yet",
    noneHint: "A steward can plan one here, or from the page of a team or a person.",
  },
  zh: {
    description: "移动、合并、拆分团队，或交接离职人员的资产。每次调整都先预览，并且可以撤销。",
    plan: "新建调整",
    what: "内容",
    state: "状态",
    planned: "创建",
    none: "还没有组织调整",
    noneHint: "数据管家可以在这里，或在团队、人员的页面上新建。",
  },
});

export default function ReorganisationsPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const pages = usePages(ReorganisationListDocument, {}, (data) => data.reorganisations);
  const plan = useMay("GOVERN") && (
    <Button component={Link} to={addresses.plan("SPLIT")} leftSection={<Plus size={16} />}>
      {m.plan}
    </Button>
  );
  return (
    <Section tab="reorganisations" description={m.description} actions={plan}>
      <Panel title={w.reorganisations} flush>
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={Split} title={m.none} hint={m.noneHint} />
            ) : (
              <Rows columns={[[m.what], [m.state, 140], [m.planned, 240]]}>
                {items.map((item) => (
                  <Table.Tr key={item.id}>
                    <Table.Td>
                      <Anchor component={Link} to={addresses.reorganisation(item.id)} fw={500} lineClamp={2}>
                        {headline(item, w)}
                      </Anchor>
                      <Text size="xs" c="dimmed" lineClamp={2}>
                        {item.note}
                      </Text>
                    </Table.Td>
                    <Table.Td>
                      <StateBadge state={item.state} />
                    </Table.Td>
                    <Table.Td>
                      {item.planned.by} · <Ago time={item.planned.at} />
                    </Table.Td>
                  </Table.Tr>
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
