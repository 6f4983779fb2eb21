import { Group, Progress, Tabs, Text } from "@mantine/core";
import type { ReactNode } from "react";

import {
  type AssessmentState,
  type AttestationState,
  type ControlState,
  MaturityFrameworksDocument,
  type MaturityScaleFragment,
} from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { useLanguage } from "@/i18n/language";
import { useMessages } from "@/i18n/messages";
import { LinkTab } from "@/ui/LinkTab";
import { useAddress } from "@/ui/useAddress";

import { wording } from "./wording";

export const overviewPath = (framework: string): string => `/maturity?framework=${encodeURIComponent(framework)}`;
export const teamPath = (team: string, framework: string): string =>
  `/maturity/teams/${encodeURIComponent(team)}?framework=${encodeURIComponent(framework)}`;
export const assessmentPath = (id: string): string => `/maturity/assessments/${encodeURIComponent(id)}`;

/** The team and framework that a page's controls act on. A frozen result has none. */
export interface Subject {
  team: string;
  framework: string;
  mayAct: boolean;
}

export const stateColors: Record<ControlState | AttestationState | AssessmentState, string> = {
  MET: "green",
  ACCEPTED: "green",
  PASSED: "green",
  IN_REVIEW: "yellow",
  PENDING: "yellow",
  APPLIED: "yellow",
  SHORT: "orange",
  EXPIRED: "orange",
  OUTDATED: "orange",
  REJECTED: "red",
  FAILED: "red",
  NO_EVIDENCE: "gray",
  WITHDRAWN: "gray",
  REPLACED: "gray",
};

export function useFrameworkName(): string {
  const [address] = useAddress();
  return address.get("framework") ?? "metadata";
}

/** Names a level by its number and, if the framework has it, its title. */
export function useLevelName(framework?: MaturityScaleFragment): (level: number) => string {
  const w = useMessages(wording);
  const language = useLanguage();
  return (level) => [w.levelNumber(level), framework?.levels[level - 1]?.title[language]].filter(Boolean).join(" · ");
}

export function FrameworkTabs({
  path,
  children,
}: {
  path: (framework: string) => string;
  children: ReactNode;
}): ReactNode {
  const language = useLanguage();
  const chosen = useFrameworkName();
  const frameworks = useData(MaturityFrameworksDocument, {}).data?.maturityFrameworks ?? [];
  return (
    <Tabs value={chosen}>
      <Tabs.List>
        {frameworks.map(({ name, title }) => (
          <LinkTab key={name} value={name} to={path(name)}>
            {title[language]}
          </LinkTab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={chosen} pt="md">
        {children}
      </Tabs.Panel>
    </Tabs>
  );
}

/** Rounded down, so that 100 is never said of less. */
export function useScore(): (score: number) => string {
  const format = useFormat();
  return (score) => format.number(Math.floor(score * 10) / 10);
}

export function ScoreBar({ score }: { score: number }): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap">
      <Text w={36} ta="end">
        {useScore()(score)}
      </Text>
      <Progress value={score} flex={1} aria-hidden />
    </Group>
  );
}
