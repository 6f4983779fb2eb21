import { Anchor, Button, Group, NativeSelect, Table } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download, ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { request } from "@/api/client";
import { type QualityVerdict, RulesFileDocument, RulesWithinDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { download } from "@/ui/download";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Rows } from "@/ui/Rows";
import { ScopeFields, useScope } from "@/ui/Scope";
import { useAddress } from "@/ui/useAddress";

import { Latest, Traits } from "./Results";
import { choices, wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Quality rules",
    about: "What is expected of each dataset, and whether it holds.",
    count: (count: number) => counted(count, "rule"),
    dataset: "Dataset",
    any: "Any",
    download: "Download YAML",
    none: "No rule matches",
    hint: "Add rules on a dataset's tab Quality, or from a file with headwater quality apply.",
  },
  zh: {
    title: "质量规则",
    about: "各数据集应满足的要求及其达成情况。",
    count: (count) => `${count.toLocaleString("zh")} 条规则`,
    dataset: "数据集",
    any: "全部",
    download: "下载 YAML",
    none: "没有符合条件的规则",
    hint: "可在数据集的“数据质量”页添加规则，或用 headwater quality apply 从文件导入。",
  },
});

const allVerdicts: QualityVerdict[] = ["PASS", "FAIL", "ERROR"];

export default function RulesPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [address, setAddress] = useAddress();
  const scope = useScope();
  const verdicts = allVerdicts.filter((verdict) => verdict === address.get("verdict"));
  const pages = usePages(RulesWithinDocument, { scope, verdicts }, (data) => data.qualityRules, { keepPrevious: true });
  const saving = useMutation({
    mutationFn: () => request(RulesFileDocument, { scope }),
    onSuccess: ({ qualityRulesFile }) =>
      download("quality.yaml", new Blob([qualityRulesFile], { type: "application/yaml" })),
  });
  return (
    <Page
      title={m.title}
      description={m.about}
      actions={
        <Button
          variant="default"
          leftSection={<Download size={14} />}
          loading={saving.isPending}
          onClick={() => saving.mutate()}
        >
          {m.download}
        </Button>
      }
    >
      <Failure error={saving.error} />
      <Group align="flex-end">
        <NativeSelect
          label={w.latest}
          w={180}
          data={choices({ "": m.any, ...w.verdicts })}
          value={verdicts[0] ?? ""}
          onChange={(event) => setAddress({ verdict: event.currentTarget.value })}
        />
        <ScopeFields />
      </Group>
      <Loaded query={pages}>
        {({ first, items }) => (
          <Panel title={m.count(first.qualityRules.totalCount)} flush busy={pages.isPlaceholderData}>
            {items.length === 0 ? (
              <Empty icon={ListChecks} title={m.none} hint={m.hint} />
            ) : (
              <Rows columns={[[m.dataset, "20%"], [w.rule, "20%"], [w.expects], [w.latest, "28%"]]}>
                {items.map((rule) => (
                  <Table.Tr key={rule.id} style={{ overflowWrap: "anywhere" }}>
                    <Table.Td>
                      <Anchor component={Link} to={paths.quality(rule.dataset.id)} inherit>
                        {rule.dataset.name}
                      </Anchor>
                    </Table.Td>
                    <Table.Td>
                      {rule.name}
                      <Traits rule={rule} />
                    </Table.Td>
                    <Table.Td>{rule.summary}</Table.Td>
                    <Table.Td>
                      <Latest rule={rule} />
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Rows>
            )}
            <More pages={pages} />
          </Panel>
        )}
      </Loaded>
    </Page>
  );
}
