import { Button } from "@mantine/core";
import { Network, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { OwnershipTreeDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { FilterBox } from "@/ui/FilterBox";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { useAddress } from "@/ui/useAddress";

import { addresses } from "./addresses";
import { Branch, BranchTable } from "./Branches";
import { Section } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "The business groups, teams and people that answer for datasets and tasks.",
    import: "Import CSV",
    find: "Find by name",
    none: "No owners yet",
    noneHint: "A steward can import them from a CSV file with the columns name, kind and parent.",
    noMatch: "No owner has that in its name",
  },
  zh: {
    description: "对数据集和任务负责的事业群、团队和人员。",
    import: "导入 CSV",
    find: "按名称查找",
    none: "还没有负责人",
    noneHint: "数据管家可以从含有“名称”“类型”“上级”列的 CSV 文件导入。",
    noMatch: "没有名称匹配的负责人",
  },
});

export default function TreePage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [params, setParams] = useAddress();
  const matching = params.get("q") ?? "";
  const variables = { matching, topLevel: matching === "" };
  const pages = usePages(OwnershipTreeDocument, variables, (data) => data.owners, { keepPrevious: true });
  const importing = useMay("GOVERN") && (
    <Button component={Link} to={addresses.import} leftSection={<Upload size={16} />}>
      {m.import}
    </Button>
  );
  const find = (q: string): void => setParams({ q }, { replace: true });
  return (
    <Section tab="tree" description={m.description} actions={importing}>
      <Panel
        title={w.tree}
        flush
        busy={pages.isPlaceholderData}
        actions={<FilterBox aria-label={m.find} placeholder={m.find} value={matching} onChange={find} />}
      >
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={Network} title={matching ? m.noMatch : m.none} hint={!matching && m.noneHint} />
            ) : (
              <BranchTable>
                {items.map((owner) => (
                  <Branch key={owner.id} owner={owner} openByDefault={!matching && items.length <= 10} />
                ))}
              </BranchTable>
            )
          }
        </Loaded>
        <More pages={pages} />
      </Panel>
    </Section>
  );
}
