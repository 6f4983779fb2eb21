import { Anchor, Table } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { MaturityFindingsFragment } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { useLanguage } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Figure, Figures } from "@/ui/Figures";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { ScoreBar, useLevelName, useScore } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    measured: (score: string) => `${score} on measured controls alone`,
    scope: "What it owns, and what no team owns in the same databases",
    own: "Headwater's own framework: no standard or certification",
    domains: "Domains",
    domain: "Domain",
  },
  zh: {
    measured: (score) => `仅计自动度量的控制项为 ${score}`,
    scope: "团队负责的，以及同库中没有团队负责的",
    own: "Headwater 自有框架，并非标准或认证",
    domains: "能力域",
    domain: "能力域",
  },
});

export function Summary({ result }: { result: MaturityFindingsFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const language = useLanguage();
  const score = useScore();
  const { framework, level } = result;
  return (
    <Figures>
      <Figure label={w.level} note={framework.levels[level - 1]?.description[language]}>
        {useLevelName(framework)(level)}
      </Figure>
      <Figure label={w.score} note={m.measured(score(result.measuredScore))}>
        {score(result.score)}
      </Figure>
      <Figure label={w.met} note={framework.builtIn && m.own}>
        {w.outOf(result.metCount, result.controlCount)}
      </Figure>
      <Figure label={w.datasets} note={m.scope}>
        {format.number(result.datasetCount)}
      </Figure>
    </Figures>
  );
}

export function Domains({ result }: { result: MaturityFindingsFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const language = useLanguage();
  const [address] = useAddress();
  const showing = (key: string): string =>
    new URLSearchParams({ ...Object.fromEntries(address), show: `domain:${key}` }).toString();
  return (
    <Panel title={m.domains} flush>
      <Rows columns={[[m.domain], [w.level, 70], [w.score]]}>
        {result.domains.map(({ domain, level, score }) => (
          <Table.Tr key={domain.key}>
            <Table.Td>
              <Anchor component={Link} to={{ search: showing(domain.key) }}>
                {domain.title[language]}
              </Anchor>
            </Table.Td>
            <Table.Td>{level}</Table.Td>
            <Table.Td>
              <ScoreBar score={score} />
            </Table.Td>
          </Table.Tr>
        ))}
      </Rows>
    </Panel>
  );
}
