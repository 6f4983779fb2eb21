import { Anchor, Badge, Button, FileButton, Stack, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";

import { request } from "@/api/client";
import {
  MaturityFileDocument,
  MaturityFrameworksDocument,
  MaturityLoadDocument,
  type MaturityScaleFragment,
  MaturityTeamsDocument,
  MaturityWaitingDocument,
} from "@/api/generated";
import { useChange, useData, usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { useLanguage } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";
import { download } from "@/ui/download";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded, More } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { AttestationCard } from "./Attestations";
import {
  assessmentPath,
  FrameworkTabs,
  overviewPath,
  ScoreBar,
  teamPath,
  useFrameworkName,
  useLevelName,
} from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    about:
      "Where each team stands. A control is measured from the catalog, or attested and then reviewed by someone else.",
    export: "Export as YAML",
    load: "Load a framework",
    teams: "Teams",
    team: "Team",
    assessed: "Last assessed",
    applied: (level: number) => `Applied for level ${level}`,
    none: "No teams yet",
    noneHint: "Add teams under People and teams, and give them datasets.",
    waiting: "Evidence that waits for review",
  },
  zh: {
    about: "各团队的现状。控制项或由数据目录度量，或由团队举证并经他人审核。",
    export: "导出 YAML",
    load: "导入框架",
    teams: "团队",
    team: "团队",
    assessed: "最近评估",
    applied: (level) => `已申请 ${level} 级`,
    none: "还没有团队",
    noneHint: "请先添加团队，并为其分配数据集。",
    waiting: "待审核的证据",
  },
});

export default function OverviewPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const language = useLanguage();
  const navigate = useNavigate();
  const name = useFrameworkName();
  const framework = useData(MaturityFrameworksDocument, {}).data?.maturityFrameworks.find((each) => each.name === name);
  const mayLoad = useMay("GOVERN");
  const loading = useChange(MaturityLoadDocument);
  const exporting = useMutation({
    mutationFn: () => request(MaturityFileDocument, { name }),
    onSuccess: (data) => download(`${name}.yaml`, new Blob([data.maturityFramework?.file ?? ""])),
  });
  const load = async (file: File): Promise<void> =>
    loading.mutate(
      { file: await file.text() },
      { onSuccess: (data) => void navigate(overviewPath(data.loadMaturityFramework.framework.name)) },
    );
  const actions = (
    <>
      <Button variant="default" disabled={!framework} loading={exporting.isPending} onClick={() => exporting.mutate()}>
        {m.export}
      </Button>
      {mayLoad && (
        // A new input for each try, so that the same file can be chosen again once it is mended.
        <FileButton key={loading.submittedAt} accept=".yaml,.yml" onChange={(file) => void (file && load(file))}>
          {(props) => (
            <Button {...props} variant="default" loading={loading.isPending}>
              {m.load}
            </Button>
          )}
        </FileButton>
      )}
    </>
  );
  return (
    <Page title={w.maturity} description={m.about} actions={actions}>
      <Failure error={loading.error ?? exporting.error} />
      <FrameworkTabs path={overviewPath}>
        <Stack>
          <Text>{framework?.description[language]}</Text>
          <Teams name={name} framework={framework} />
          <Waiting framework={name} />
        </Stack>
      </FrameworkTabs>
    </Page>
  );
}

function Teams({ name, framework }: { name: string; framework?: MaturityScaleFragment }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const levelName = useLevelName(framework);
  const pages = usePages(MaturityTeamsDocument, { framework: name }, (data) => data.maturityStandings);
  return (
    <Panel title={m.teams} flush>
      <Loaded query={pages}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={Users} title={m.none} hint={m.noneHint} />
          ) : (
            <Rows columns={[[m.team], [w.level], [w.score], [w.met, 130], [w.datasets, 150], [m.assessed]]}>
              {items.map(({ team, current, application, lastAssessment }) => (
                <Table.Tr key={team.id}>
                  <Table.Td>
                    <Anchor component={Link} to={teamPath(team.id, name)} fw={500} lineClamp={2}>
                      {team.displayName}
                    </Anchor>
                  </Table.Td>
                  <Table.Td>{levelName(current.level)}</Table.Td>
                  <Table.Td>
                    <ScoreBar score={current.score} />
                  </Table.Td>
                  <Table.Td>{w.outOf(current.metCount, current.controlCount)}</Table.Td>
                  <Table.Td>{current.datasetCount}</Table.Td>
                  <Table.Td>
                    {lastAssessment?.closedAt && (
                      <Anchor component={Link} to={assessmentPath(lastAssessment.id)} display="block">
                        {w.levelNumber(lastAssessment.level ?? 0)} · <Ago time={lastAssessment.closedAt} />
                      </Anchor>
                    )}
                    {application && <Badge color="yellow">{m.applied(application.targetLevel)}</Badge>}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Rows>
          )
        }
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}

/** Shows only while something waits. A review starts from the team's page, beside the control's terms and its reading. */
function Waiting({ framework }: { framework: string }): ReactNode {
  const m = useMessages(messages);
  const language = useLanguage();
  const pages = usePages(MaturityWaitingDocument, { framework }, (data) => data.attestations);
  if (pages.data?.items.length === 0) return null;
  return (
    <Panel title={m.waiting}>
      <Loaded query={pages}>
        {({ items }) =>
          items.map(({ team, title, ...attestation }) => (
            <Stack key={attestation.id} gap={4}>
              <Anchor component={Link} to={`${teamPath(team?.id ?? "", framework)}&show=waiting`} fw={500}>
                {team?.displayName} · {attestation.control} {title[language]}
              </Anchor>
              <AttestationCard attestation={attestation} />
            </Stack>
          ))
        }
      </Loaded>
      <More pages={pages} />
    </Panel>
  );
}
