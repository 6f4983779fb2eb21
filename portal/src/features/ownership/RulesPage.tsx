import { Button, Code, Group, Table, Text } from "@mantine/core";
import { ListOrdered, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";

import { OwnershipRemoveRuleDocument, type OwnershipRuleFullFragment, OwnershipRulesDocument } from "@/api/generated";
import { useChange, usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Confirm } from "@/ui/Confirm";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";

import { OwnerLink, Section } from "./Parts";
import { RuleDialog } from "./RuleDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "For each role that nobody was assigned, the first rule that fits a dataset gives it an owner.",
    add: "Add a rule",
    rule: "Rule",
    fits: "Fits",
    rights: "with an owner's rights",
    edit: "Edit",
    remove: "Remove",
    consequence: "Its datasets lose this owner, and get that of the next rule that fits. Assigned owners stay.",
    none: "No rules yet",
    noneHint: "One rule can give a whole database an owner, and the tables that arrive later too.",
  },
  zh: {
    description: "对于未经人工指定的角色，由第一条匹配的规则决定数据集的负责人。",
    add: "添加规则",
    rule: "规则",
    fits: "匹配",
    rights: "含负责人权限",
    edit: "编辑",
    remove: "删除",
    consequence: "它的数据集将失去该负责人，改由下一条匹配的规则决定。人工指定的负责人不变。",
    none: "还没有规则",
    noneHint: "一条规则就能为整个数据库指定负责人，之后新增的表也适用。",
  },
});

export default function RulesPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const pages = usePages(OwnershipRulesDocument, {}, (data) => data.ownershipRules);
  const [adding, setAdding] = useState(false);
  const add = useMay("GOVERN") && (
    <Button leftSection={<Plus size={16} />} onClick={() => setAdding(true)}>
      {m.add}
    </Button>
  );
  return (
    <Section tab="rules" description={m.description} actions={add}>
      <Panel title={w.rules} flush>
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={ListOrdered} title={m.none} hint={m.noneHint} />
            ) : (
              <Rows columns={[[m.rule], [m.fits, "32%"], [w.owner], [w.datasets, 100], [w.actions, 150]]}>
                {items.map((rule) => (
                  <Rule key={rule.name} rule={rule} />
                ))}
              </Rows>
            )
          }
        </Loaded>
        <More pages={pages} />
      </Panel>
      {adding && (
        <RuleDialog title={m.add} taken={pages.data?.items.map(({ name }) => name)} onClose={() => setAdding(false)} />
      )}
    </Section>
  );
}

function Rule({ rule }: { rule: OwnershipRuleFullFragment }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const format = useFormat();
  const remove = useChange(OwnershipRemoveRuleDocument);
  const [doing, setDoing] = useState<"edit" | "remove">();
  const close = (): void => setDoing(undefined);
  const actions = useMay("GOVERN") ? (["edit", "remove"] as const) : [];
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={500} lineClamp={2}>
          {rule.position}. {rule.name}
        </Text>
      </Table.Td>
      <Table.Td>
        <Group gap={6}>
          {[rule.source, rule.database, ...rule.within, rule.pattern].map(
            (text, i) => text && <Code key={i}>{text}</Code>,
          )}
        </Group>
      </Table.Td>
      <Table.Td>
        <OwnerLink owner={rule.owner} />
        <Text size="xs" c="dimmed">
          {t.ownerRole[rule.role]}
          {rule.givesRights && ` · ${m.rights}`}
        </Text>
      </Table.Td>
      <Table.Td>{format.number(rule.datasetCount)}</Table.Td>
      <Table.Td>
        <Group gap={6}>
          {actions.map((action) => (
            <Button
              key={action}
              variant="default"
              size="compact-xs"
              aria-label={`${m[action]}: ${rule.name}`}
              onClick={() => setDoing(action)}
            >
              {m[action]}
            </Button>
          ))}
        </Group>
        {doing === "edit" && <RuleDialog title={rule.name} rule={rule} onClose={close} />}
        <Confirm
          opened={doing === "remove"}
          onClose={close}
          title={rule.name}
          consequence={m.consequence}
          action={m.remove}
          change={remove}
          onConfirm={() => remove.mutate({ name: rule.name })}
        />
      </Table.Td>
    </Table.Tr>
  );
}
