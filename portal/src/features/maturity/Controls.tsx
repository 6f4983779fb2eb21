import { Badge, NativeSelect, Stack, Table, Text } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";

import {
  type MaturityControlRowFragment,
  type MaturityFindingsFragment,
  MaturityPastAttestationsDocument,
  MaturityShortfallDocument,
} from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { useLanguage } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { Attest, AttestationCard } from "./Attestations";
import { stateColors, type Subject } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    controls: "Controls",
    show: "Show",
    gaps: (level: number) => `What stands before level ${level}`,
    waiting: "Those that wait for review",
    all: "All",
    control: "Control",
    state: "State",
    evidence: "Evidence",
    none: "Nothing here is open",
    noneHint: "Choose All to see the controls that are met.",
    reading: (passing: string, required: number) => `${passing} pass, ${required.toLocaleString("en")} must`,
    nothing: "Nothing to measure",
    measure: (among: string, passes: string) => `Measured among: ${among}. Passes if: ${passes}.`,
    restricted: (permission: string) =>
      `Only ${permission} shows this measure. The control is met by evidence that such a reviewer accepts.`,
    short: "These fall short",
  },
  zh: {
    controls: "控制项",
    show: "显示",
    gaps: (level) => `距 ${level} 级的差距`,
    waiting: "待审核的控制项",
    all: "全部",
    control: "控制项",
    state: "状态",
    evidence: "证据",
    none: "没有待处理的控制项",
    noneHint: "选择“全部”可查看已满足的控制项。",
    reading: (passing, required) => `${passing} 通过，需 ${required.toLocaleString("zh")} 个`,
    nothing: "没有可度量的对象",
    measure: (among, passes) => `度量范围：${among}。通过条件：${passes}。`,
    restricted: (permission) => `该度量需要 ${permission} 权限才能查看。控制项须举证，并由具备该权限的人审核通过。`,
    short: "未达标的数据集",
  },
});

interface ControlsProps {
  result: MaturityFindingsFragment;
  subject?: Subject;
}

/** The address's `show` chooses among them. By default they are those that stand before the next level. */
export function Controls({ result, subject }: ControlsProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const language = useLanguage();
  const [address, setAddress] = useAddress();
  const all = result.domains.flatMap(({ controls }) => controls);
  const views = [
    ...result.framework.levels.slice(result.level).map(({ number }) => ({
      value: `level:${number}`,
      label: m.gaps(number),
      rows: all
        .filter(({ state, control }) => state !== "MET" && control.level <= number)
        .sort((a, b) => a.control.level - b.control.level),
    })),
    { value: "all", label: m.all, rows: all },
    { value: "waiting", label: m.waiting, rows: all.filter(({ pending }) => pending?.state === "PENDING") },
    ...result.domains.map(({ domain, controls }) => ({
      value: `domain:${domain.key}`,
      label: domain.title[language],
      rows: controls,
    })),
  ];
  const view = views.find(({ value }) => value === address.get("show")) ?? views[0];
  const chooser = (
    <NativeSelect
      aria-label={m.show}
      size="xs"
      data={views.map(({ value, label }) => ({ value, label }))}
      value={view?.value}
      onChange={(event) => setAddress({ show: event.currentTarget.value })}
    />
  );
  return (
    <Panel title={m.controls} actions={chooser} flush>
      {view?.rows.length ? (
        <Rows columns={[[m.control], [w.level, 70], [m.state, 140], [m.evidence, 240]]} opening>
          {view.rows.map((row) => (
            <OpeningRow
              key={row.control.key}
              name={row.control.key}
              openByDefault={view.value === "waiting"}
              details={<Details row={row} subject={subject} />}
            >
              <Table.Td>
                <Text span c="dimmed" mr="xs">
                  {row.control.key}
                </Text>
                {row.control.title[language]}
              </Table.Td>
              <Table.Td>{row.control.level}</Table.Td>
              <Table.Td>
                <Badge color={stateColors[row.state]}>{w.controlStates[row.state]}</Badge>
              </Table.Td>
              <Table.Td>
                {row.reading && (
                  <Text span mr="xs">
                    {row.reading.total > 0
                      ? m.reading(w.outOf(row.reading.passing, row.reading.total), row.reading.required)
                      : m.nothing}
                  </Text>
                )}
                {row.attestable && subject?.mayAct && <Attest control={row.control} subject={subject} />}
              </Table.Td>
            </OpeningRow>
          ))}
        </Rows>
      ) : (
        <Empty icon={CircleCheck} title={m.none} hint={m.noneHint} />
      )}
    </Panel>
  );
}

function Details({ row, subject }: { row: MaturityControlRowFragment; subject?: Subject }): ReactNode {
  const m = useMessages(messages);
  const language = useLanguage();
  const { control, reading } = row;
  const { measure } = control;
  return (
    <Stack gap="xs">
      <Text>{control.guidance[language]}</Text>
      {measure && (
        <Text size="xs" c="dimmed">
          {m.measure(measure.among, measure.passes)} {measure.needs && m.restricted(measure.needs)}
        </Text>
      )}
      {subject && measure && reading && reading.passing < reading.total && (
        <Shortfall team={subject.team} measure={measure.name} />
      )}
      {subject ? (
        <PastAttestations control={control.key} subject={subject} />
      ) : (
        [row.pending, row.accepted].map((each) => each && <AttestationCard key={each.id} attestation={each} />)
      )}
    </Stack>
  );
}

function Shortfall({ team, measure }: { team: string; measure: string }): ReactNode {
  const m = useMessages(messages);
  const pages = usePages(MaturityShortfallDocument, { team, measure }, (data) => data.maturityShortfall);
  return (
    <Stack gap={4}>
      <Text fw={500}>{m.short}</Text>
      <Loaded query={pages}>
        {({ items }) => items.map((dataset) => <DatasetLink key={dataset.id} dataset={dataset} />)}
      </Loaded>
      <More pages={pages} />
    </Stack>
  );
}

/** The open ones and those that have ended, since a rejection's note says what is missing. */
function PastAttestations({ control, subject }: { control: string; subject: Subject }): ReactNode {
  const query = useData(MaturityPastAttestationsDocument, {
    team: subject.team,
    framework: subject.framework,
    control,
  });
  return (
    <Loaded query={query}>
      {({ attestations }) =>
        attestations.nodes.map((each) => <AttestationCard key={each.id} attestation={each} subject={subject} />)
      }
    </Loaded>
  );
}
