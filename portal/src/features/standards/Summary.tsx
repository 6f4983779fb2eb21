import { Anchor, Group, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { StandardsSummaryDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { DayBars } from "@/ui/DayBars";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";

import classes from "./Summary.module.css";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    trend: "By day",
    owners: "Who has the most",
    nobody: "Nobody has an open one.",
    errors: "Errors",
    warnings: "Warnings",
    waived: "Waived",
  },
  zh: {
    trend: "每日趋势",
    owners: "违规最多的负责人",
    nobody: "没有未处理的违规项。",
    errors: "错误",
    warnings: "警告",
    waived: "已豁免",
  },
});

const tones = ["errors", "warnings", "waived"] as const;

/** All of the tenant's violations, whatever the list below is narrowed to. */
export function Summary(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  return (
    <Loaded query={useData(StandardsSummaryDocument, {})}>
      {({ violationHistory: days, violationGroups: groups }) =>
        days.length > 0 && (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Panel title={m.trend}>
              <DayBars
                label={m.trend}
                toneClass={classes.tone}
                scale={format.number}
                days={days.map((day) => ({
                  day: day.day,
                  title: w.counts(day.errors, day.warnings),
                  parts: tones.toReversed().map((tone) => ({ tone, amount: day[tone] })),
                }))}
              />
              <Group>
                {tones.map((tone) => (
                  <Group key={tone} gap={6}>
                    <span className={`${classes.tone} ${classes.swatch}`} data-tone={tone} />
                    <Text size="xs">
                      {m[tone]}: {format.number(days.at(-1)?.[tone] ?? 0)}
                    </Text>
                  </Group>
                ))}
              </Group>
            </Panel>
            <Panel title={m.owners}>
              {groups.length === 0 && <Text c="dimmed">{m.nobody}</Text>}
              {groups.map(({ owner, errors, warnings }) => (
                <Group key={owner?.id ?? ""} justify="space-between" wrap="nowrap">
                  <Anchor component={Link} to={owner ? `?owner=${owner.id}` : "?whose=unowned"} truncate>
                    {owner?.displayName ?? w.noOwner}
                  </Anchor>
                  <Text flex="none">{w.counts(errors, warnings)}</Text>
                </Group>
              ))}
            </Panel>
          </SimpleGrid>
        )
      }
    </Loaded>
  );
}
