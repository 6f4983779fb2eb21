import { Button, Table, Text } from "@mantine/core";
import { BookOpen, Plus, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";

import { request } from "@/api/client";
import { GlossaryFileDocument, GlossaryTermsDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { useFormat } from "@/i18n/format";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { FilterBox } from "@/ui/FilterBox";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { ImportDialog } from "./ImportDialog";
import { ExportButton, TermLink } from "./Parts";
import { TermDialog } from "./TermDialog";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "What the words of the business mean, and which columns hold them.",
    add: "Add a term",
    import: "Import",
    export: "Export",
    find: "Find a term",
    terms: (count: number) => counted(count, "term"),
    none: "No terms yet",
    noneHint: "A steward can add one, or import a CSV file. Then link columns to it on their dataset's page.",
    noMatch: "No term has that text",
  },
  zh: {
    description: "业务用语的含义，以及哪些字段承载了它们。",
    add: "添加术语",
    import: "导入",
    export: "导出",
    find: "查找术语",
    terms: (count) => `${count} 个术语`,
    none: "还没有术语",
    noneHint: "数据管家可以添加术语或导入 CSV 文件，然后在数据集页面把字段关联到术语。",
    noMatch: "没有包含该文字的术语",
  },
});

/** Without it, a spreadsheet takes the file for one in the machine's own encoding. */
const byteOrderMark = "\ufeff";

export default function GlossaryPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const [params, setParams] = useAddress();
  const matching = params.get("q") ?? "";
  const pages = usePages(GlossaryTermsDocument, { matching: matching.trim() }, (data) => data.glossaryTerms, {
    keepPrevious: true,
  });
  const [doing, setDoing] = useState<"add" | "import">();
  const close = (): void => setDoing(undefined);
  const actions = (
    <>
      <ExportButton
        label={m.export}
        file="glossary.csv"
        read={async () => byteOrderMark + (await request(GlossaryFileDocument, {})).glossaryFile}
      />
      {useMay("GOVERN") && (
        <>
          <Button variant="default" leftSection={<Upload size={16} />} onClick={() => setDoing("import")}>
            {m.import}
          </Button>
          <Button leftSection={<Plus size={16} />} onClick={() => setDoing("add")}>
            {m.add}
          </Button>
        </>
      )}
    </>
  );
  const filter = (
    <FilterBox
      aria-label={m.find}
      placeholder={m.find}
      value={matching}
      onChange={(q) => setParams({ q }, { replace: true })}
    />
  );
  return (
    <Page title={w.glossary} description={m.description} actions={actions}>
      <Panel title={pages.data ? m.terms(pages.data.first.glossaryTerms.totalCount) : w.term} actions={filter} flush>
        <Loaded query={pages}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={BookOpen} title={matching ? m.noMatch : m.none} hint={!matching && m.noneHint} />
            ) : (
              <Rows columns={[[w.term, "22%"], [w.definition], [w.parent, "15%"], [w.steward, "15%"], [w.columns, 90]]}>
                {items.map((term) => (
                  <Table.Tr key={term.id}>
                    <Table.Td>
                      <TermLink term={term} />
                      <Text size="xs" c="dimmed" lineClamp={2}>
                        {term.synonyms.join(", ")}
                      </Text>
                    </Table.Td>
                    <Table.Td>
                      <Text lineClamp={3}>{term.definition}</Text>
                    </Table.Td>
                    <Table.Td>{term.parent?.name}</Table.Td>
                    <Table.Td>{term.steward?.displayName}</Table.Td>
                    <Table.Td>{format.number(term.columns.totalCount)}</Table.Td>
                  </Table.Tr>
                ))}
              </Rows>
            )
          }
        </Loaded>
        <More pages={pages} />
      </Panel>
      {doing === "add" && <TermDialog title={m.add} onClose={close} />}
      {doing === "import" && <ImportDialog onClose={close} />}
    </Page>
  );
}
