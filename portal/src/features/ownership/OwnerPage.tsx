import { Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";

import { OwnershipOwnerDetailsDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { NotFound } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";

import { addresses } from "./addresses";
import { BranchTable, Members } from "./Branches";
import { History } from "./History";
import { BackTo, OwnerLink } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: { missing: "There is no such owner", members: "Members", leaves: "Leaves" },
  zh: { missing: "没有这个负责人", members: "成员", leaves: "将离职" },
});

export default function OwnerPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const t = useMessages(terms);
  const format = useFormat();
  const { id = "" } = useParams();
  const query = useData(OwnershipOwnerDetailsDocument, { id });
  const mayGovern = useMay("GOVERN");
  return (
    <Loaded query={query}>
      {({ owner }) => {
        if (!owner) return <NotFound title={m.missing} />;
        const isPerson = owner.kind === "PERSON";
        const kinds = isPerson ? (["MOVE", "HAND_OVER"] as const) : (["MOVE", "MERGE", "SPLIT"] as const);
        const leaving =
          owner.leftAt && `${owner.hasLeft ? t.ownerGone[owner.kind] : m.leaves} ${format.day(owner.leftAt)}`;
        return (
          <Page
            title={owner.displayName}
            above={<BackTo tab="tree" />}
            description={
              <Group gap="md">
                <Text>{[t.ownerKind[owner.kind], owner.name, owner.email, leaving].filter(Boolean).join(" · ")}</Text>
                {owner.parent && <OwnerLink owner={owner.parent} />}
              </Group>
            }
            actions={
              mayGovern &&
              kinds.map((kind) => (
                <Button key={kind} component={Link} to={addresses.plan(kind, id)} variant="default">
                  {w.kind[kind]}
                </Button>
              ))
            }
          >
            {owner.children.totalCount > 0 && (
              <Panel title={m.members} flush>
                <BranchTable>
                  <Members id={id} depth={0} />
                </BranchTable>
              </Panel>
            )}
            <History key={id} owner={id} />
          </Page>
        );
      }}
    </Loaded>
  );
}
