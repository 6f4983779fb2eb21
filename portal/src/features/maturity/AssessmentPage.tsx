import type { ReactNode } from "react";
import { useParams } from "react-router";

import { MaturityAssessmentDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useLanguage } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";
import { NotFound } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Trail } from "@/ui/Trail";

import { Application } from "./Assessments";
import { Controls } from "./Controls";
import { teamPath } from "./Parts";
import { Domains, Summary } from "./Result";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: (team: string) => `Assessment of ${team}`,
    frozen: (framework: string) => `${framework}, as it was when the team was assessed. Nothing here changes.`,
    missing: "No such assessment",
  },
  zh: {
    title: (team) => `${team} 的评估`,
    frozen: (framework) => `${framework}：评估当时的结果，此后不再改变。`,
    missing: "评估不存在",
  },
});

export default function AssessmentPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const language = useLanguage();
  const query = useData(MaturityAssessmentDocument, { id: useParams().id ?? "" });
  return (
    <Loaded query={query}>
      {({ assessment }) => {
        if (!assessment) return <NotFound title={m.missing} />;
        const { team, result } = assessment;
        const links: [string, string][] = [[w.maturity, "/maturity"]];
        if (team) links.push([team.displayName, teamPath(team.id, assessment.framework)]);
        return (
          <Page
            title={m.title(team?.displayName ?? assessment.teamName)}
            description={result && m.frozen(result.framework.title[language])}
            above={<Trail links={links} />}
          >
            <Application application={assessment} />
            {result && (
              <>
                <Summary result={result} />
                <Controls result={result} />
                <Domains result={result} />
              </>
            )}
          </Page>
        );
      }}
    </Loaded>
  );
}
