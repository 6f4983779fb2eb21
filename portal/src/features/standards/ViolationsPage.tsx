import { Group, NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";

import { StandardsChoicesDocument, StandardsOwnerDocument, type ViolationFilter } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { OwnerSelect } from "@/ui/OwnerSelect";
import { Page } from "@/ui/Page";
import { useAddress } from "@/ui/useAddress";

import { fieldKinds, layerKinds } from "./choices";
import { Freshness } from "./Freshness";
import { Summary } from "./Summary";
import { Violations } from "./Violations";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "Where datasets do not keep the standards. Each goes to the dataset's owners.",
    whose: "Whose",
    everybody: "Everybody's",
    mine: "Mine",
    unowned: "Nobody's",
    kind: "Kind",
    state: "State",
    open: "Open",
    waived: "Waived",
  },
  zh: {
    description: "数据集不符合标准之处，每一项都归其负责人处理。",
    whose: "归属",
    everybody: "所有人的",
    mine: "我的",
    unowned: "无人负责的",
    kind: "类别",
    state: "状态",
    open: "未处理",
    waived: "已豁免",
  },
});

const kinds = [...layerKinds, ...fieldKinds];

export default function ViolationsPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [params, setParams] = useAddress();
  const choices = useData(StandardsChoicesDocument, {}).data;
  const ownerId = params.get("owner");
  const owner = useData(StandardsOwnerDocument, { id: ownerId ?? "" }, { enabled: ownerId !== null }).data?.owner;
  const filter: ViolationFilter = {
    owner: ownerId,
    mine: params.get("whose") === "mine",
    unowned: params.get("whose") === "unowned",
    source: params.get("source"),
    layer: params.get("layer"),
    kinds: kinds.filter((kind) => kind === params.get("kind")),
    waived: params.get("state") === "waived",
  };
  const select = (name: string, label: string, none: string, options: [string, string][]): ReactNode => (
    <NativeSelect
      label={label}
      maw={220}
      data={[{ value: "", label: none }, ...options.map(([value, text]) => ({ value, label: text }))]}
      value={params.get(name) ?? ""}
      onChange={(event) => setParams({ [name]: event.currentTarget.value })}
    />
  );
  const named = (all: { name: string }[] = []): [string, string][] => all.map(({ name }) => [name, name]);
  return (
    <Page title={w.violations} description={m.description}>
      <Freshness />
      <Summary />
      <Group gap="xs" align="flex-end">
        {select("whose", m.whose, m.everybody, [
          ["mine", m.mine],
          ["unowned", m.unowned],
        ])}
        <OwnerSelect
          label={w.owner}
          optional
          value={owner ?? null}
          onChange={(chosen) => setParams({ owner: chosen?.id ?? null })}
        />
        {select("source", w.source, w.any, named(choices?.sources))}
        {select("layer", w.layer, w.any, named(choices?.layers))}
        {select(
          "kind",
          m.kind,
          w.any,
          kinds.map((kind) => [kind, w.kind[kind]]),
        )}
        {select("state", m.state, m.open, [["waived", m.waived]])}
      </Group>
      <Violations filter={filter} />
    </Page>
  );
}
