import { Group, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { OwnershipOfDatasetDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import type { DatasetTabProps } from "@/app/feature";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";

import { AssignButton, Reasons } from "./Assigning";
import { History } from "./History";
import { OwnerLink } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    now: "Owners now",
    nobody: "Nobody answers for this dataset yet.",
    rights: "has an owner's rights",
    noRights: "has no rights until it is assigned",
    suggested: "Suggested owners",
    noSuggestion: "No known owner runs its tasks, or has read or written it in the last 90 days.",
  },
  zh: {
    now: "当前负责人",
    nobody: "该数据集还没有负责人。",
    rights: "拥有负责人权限",
    noRights: "经人工指定后才有权限",
    suggested: "建议的负责人",
    noSuggestion: "没有已知的负责人负责它的任务，或在最近 90 天内读写过它。",
  },
});

export default function OwnershipTab({ dataset }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const t = useMessages(terms);
  const format = useFormat();
  const query = useData(OwnershipOfDatasetDocument, { id: dataset.id });
  return (
    <Stack p="lg">
      <Loaded query={query}>
        {({ dataset: found }) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Panel title={m.now} actions={<AssignButton asset={dataset} subject={dataset.name} />}>
              {found?.owners.length === 0 && <Text c="dimmed">{m.nobody}</Text>}
              {found?.owners.map(({ owner, role, origin, rule, givesRights }) => (
                <div key={owner.id + role}>
                  <OwnerLink owner={owner} />
                  <Text size="xs" c="dimmed">
                    {[
                      t.ownerRole[role],
                      w.origin[origin],
                      rule,
                      !owner.hasLeft && (givesRights ? m.rights : m.noRights),
                    ]
                      .filter(Boolean)
                      .join(" · ")}
                  </Text>
                </div>
              ))}
            </Panel>
            <Panel title={m.suggested}>
              {found?.suggestedOwners.length === 0 && <Text c="dimmed">{m.noSuggestion}</Text>}
              {found?.suggestedOwners.map((suggestion) => (
                <div key={suggestion.owner.id}>
                  <Group justify="space-between" wrap="nowrap">
                    <OwnerLink owner={suggestion.owner} />
                    <Group gap="xs" flex="none">
                      <Text c="dimmed">
                        {suggestion.score < 0.01 ? `< ${format.percent(0.01)}` : format.percent(suggestion.score)}
                      </Text>
                      <AssignButton asset={dataset} subject={suggestion.owner.displayName} owner={suggestion.owner} />
                    </Group>
                  </Group>
                  <Reasons suggestion={suggestion} />
                </div>
              ))}
            </Panel>
          </SimpleGrid>
        )}
      </Loaded>
      <History asset={dataset.id} />
    </Stack>
  );
}
