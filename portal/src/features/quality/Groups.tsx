import { Anchor, Paper, SimpleGrid, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { QualityReportGroupFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Panel } from "@/ui/Page";
import { useAddress } from "@/ui/useAddress";

import { Trend, useScore } from "./Trend";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    by: { team: "By team", source: "By source" },
    name: "Name",
    score: "Score",
    trend: "Trend",
    failing: "Failing",
    errors: "Errors",
    unowned: "No owner",
  },
  zh: {
    by: { team: "按团队", source: "按数据源" },
    name: "名称",
    score: "得分",
    trend: "趋势",
    failing: "未通过",
    errors: "出错",
    unowned: "无负责人",
  },
});

interface GroupsProps {
  groups: QualityReportGroupFragment[];
  steps: string[];
}

export function Dimensions({ groups, steps }: GroupsProps): ReactNode {
  const names = useMessages(terms).qualityDimension;
  const percent = useScore();
  return (
    <SimpleGrid cols={{ base: 2, md: 5 }}>
      {groups.map(
        ({ dimension, score, trend }) =>
          dimension && (
            <Paper key={dimension} p="sm">
              <Text size="xs" c="dimmed">
                {names[dimension]}
              </Text>
              <Text fz={18} fw={600}>
                {percent(score)}
              </Text>
              <Trend label={names[dimension]} steps={steps} scores={trend} height={32} />
            </Paper>
          ),
      )}
    </SimpleGrid>
  );
}

interface BreakdownProps extends GroupsProps {
  by: "team" | "source";
  dimensions: QualityReportGroupFragment[];
}

/** A group's name narrows the report to it. */
export function Breakdown({ by, groups, dimensions, steps }: BreakdownProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const names = useMessages(terms).qualityDimension;
  const format = useFormat();
  const percent = useScore();
  const [, setAddress] = useAddress();
  const figures = [
    ...dimensions.map(({ dimension, name }) => (dimension ? names[dimension] : name)),
    w.rules,
    m.failing,
    m.errors,
  ];
  return (
    <Panel title={m.by[by]} flush>
      <Table.ScrollContainer minWidth={900} type="native">
        <Table>
          <Table.Thead>
            <Table.Tr>
              <Table.Th w="18%">{m.name}</Table.Th>
              <Table.Th ta="end">{m.score}</Table.Th>
              <Table.Th w="16%">{m.trend}</Table.Th>
              {figures.map((heading) => (
                <Table.Th key={heading} ta="end">
                  {heading}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {groups.map(({ name, team, score, trend, dimensionScores, rules, failing, erroring }) => (
              <Table.Tr key={team?.id ?? name}>
                <Table.Td>
                  {name ? (
                    <Anchor
                      component="button"
                      ta="start"
                      onClick={() => setAddress(team ? { owner: team.id } : { source: name })}
                    >
                      {name}
                    </Anchor>
                  ) : (
                    <Text c="dimmed">{m.unowned}</Text>
                  )}
                </Table.Td>
                <Table.Td ta="end" fw={600}>
                  {percent(score)}
                </Table.Td>
                <Table.Td>
                  <Trend label={name || m.unowned} steps={steps} scores={trend} height={22} />
                </Table.Td>
                {[...dimensionScores.map(percent), ...[rules, failing, erroring].map(format.number)].map(
                  (text, index) => (
                    <Table.Td key={index} ta="end">
                      {text}
                    </Table.Td>
                  ),
                )}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Panel>
  );
}
