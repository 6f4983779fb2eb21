import { Alert, Anchor } from "@mantine/core";
import { Siren, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";

import { DatasetRisksDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";
import { paths } from "@/ui/paths";

const messages = defineMessages({
  en: {
    failing: "It fails a quality rule. ",
    see: "See the incident",
    atRisk: "It is at risk, as data upstream fails quality rules: ",
    comma: ", ",
  },
  zh: {
    failing: "它未通过质量规则。",
    see: "查看事件",
    atRisk: "上游数据未通过质量规则，它存在风险：",
    comma: "、",
  },
});

const shown = 5;

/** Says which open incidents reach a dataset. */
export function RiskNotices({ id }: { id: string }): ReactNode {
  const m = useMessages(messages);
  const { data, error } = useData(DatasetRisksDocument, { id });
  if (error) return <Failure error={error} />;
  const risks = data?.dataset?.risks ?? [];
  const own = risks.find(({ depth }) => depth === 0);
  const upstream = risks.filter(({ depth }) => depth > 0);
  const link = (incident: string, text: string): ReactNode => (
    <Anchor component={Link} to={paths.incident(incident)} inherit c="inherit" underline="always">
      {text}
    </Anchor>
  );
  return (
    <>
      {own && (
        <Alert role="note" py="sm" color="red" icon={<Siren />}>
          {m.failing}
          {link(own.incident.id, m.see)}
        </Alert>
      )}
      {upstream.length > 0 && (
        <Alert role="note" py="sm" color="orange" icon={<TriangleAlert />}>
          {m.atRisk}
          {upstream.slice(0, shown).map(({ incident }, index) => (
            <Fragment key={incident.id}>
              {index > 0 && m.comma}
              {link(incident.id, incident.dataset.name)}
            </Fragment>
          ))}
          {upstream.length > shown && `${m.comma}…`}
        </Alert>
      )}
    </>
  );
}
