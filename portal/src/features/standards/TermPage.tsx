import { Anchor, Group, Stack, Table, Text } from "@mantine/core";
import { Columns3 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate, useParams } from "react-router";

import { GlossaryRemoveTermDocument, GlossaryTermDocument, type GlossaryTermQuery } from "@/api/generated";
import { useChange, usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";
import { Empty, NotFound } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Rows } from "@/ui/Rows";

import { Codes, EditAndRemove, TermLink } from "./Parts";
import { TermDialog } from "./TermDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    missing: "There is no such term",
    undefined: "It has no definition yet.",
    children: "Narrower terms",
    columns: (count: number) => counted(count, "column"),
    none: "No column has this term",
    noneHint: "Link one on its dataset's page, or give a standard field this term.",
    consequence: "Its columns lose their links to it.",
  },
  zh: {
    missing: "没有这个术语",
    undefined: "暂无定义。",
    children: "下级术语",
    columns: (count) => `${count} 个字段`,
    none: "还没有字段关联该术语",
    noneHint: "可在数据集页面关联字段，或为标准字段指定该术语。",
    consequence: "字段与它的关联将一并删除。",
  },
});

type Term = NonNullable<GlossaryTermQuery["glossaryTerm"]>;

export default function TermPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { id = "" } = useParams();
  const navigate = useNavigate();
  const pages = usePages(GlossaryTermDocument, { id }, (data) => data.glossaryTerm?.columns);
  const remove = useChange(GlossaryRemoveTermDocument);
  const back = (
    <Anchor component={Link} to="/glossary">
      {w.glossary}
    </Anchor>
  );
  return (
    <Loaded query={pages}>
      {({ first: { glossaryTerm: term }, items }) =>
        term ? (
          <Page
            title={term.name}
            above={back}
            actions={
              <EditAndRemove
                name={term.name}
                dialog={(close) => <TermDialog title={term.name} term={term} onClose={close} />}
                consequence={m.consequence}
                remove={remove}
                onRemove={() => remove.mutate({ term: id }, { onSuccess: () => void navigate("/glossary") })}
              />
            }
          >
            <Definition term={term} />
            <Panel title={m.columns(term.columns.totalCount)} flush>
              {items.length === 0 ? (
                <Empty icon={Columns3} title={m.none} hint={m.noneHint} />
              ) : (
                <Columns all={items} />
              )}
              <More pages={pages} />
            </Panel>
          </Page>
        ) : (
          <NotFound title={m.missing} />
        )
      }
    </Loaded>
  );
}

function Definition({ term }: { term: Term }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const facts: [string, ReactNode][] = [
    [w.synonyms, term.synonyms.join(", ")],
    [w.parent, term.parent && <TermLink term={term.parent} />],
    [m.children, term.children.length > 0 && term.children.map((child) => <TermLink key={child.id} term={child} />)],
    [
      w.steward,
      term.steward && (
        <Anchor component={Link} to={paths.owner(term.steward.id)}>
          {term.steward.displayName}
        </Anchor>
      ),
    ],
    [w.fields, term.fields.length > 0 && <Codes texts={term.fields.map(({ name }) => name)} />],
  ];
  return (
    <Panel title={w.definition}>
      <Text c={term.definition ? undefined : "dimmed"} style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
        {term.definition || m.undefined}
      </Text>
      <Group gap="sm" style={{ columnGap: 40 }} align="flex-start">
        {facts.map(
          ([label, fact]) =>
            fact && (
              <Stack key={label} gap={2}>
                <Text size="xs" c="dimmed">
                  {label}
                </Text>
                <Group gap="xs">{fact}</Group>
              </Stack>
            ),
        )}
      </Group>
    </Panel>
  );
}

function Columns({ all }: { all: Term["columns"]["nodes"] }): ReactNode {
  const w = useMessages(wording);
  return (
    <Rows columns={[[w.dataset, "28%"], [w.column, "20%"], [w.type, "16%"], [w.description]]}>
      {all.map(({ id, name, type, description, dataset }) => (
        <Table.Tr key={id}>
          <Table.Td>
            <DatasetLink dataset={dataset} />
          </Table.Td>
          <Table.Td>
            <Anchor component={Link} to={paths.column(dataset.id, name)}>
              {name}
            </Anchor>
          </Table.Td>
          <Table.Td>{type && <Codes texts={[type]} />}</Table.Td>
          <Table.Td>
            <Text lineClamp={2}>{description}</Text>
          </Table.Td>
        </Table.Tr>
      ))}
    </Rows>
  );
}
