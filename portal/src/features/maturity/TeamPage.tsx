import { SimpleGrid, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useParams } from "react-router";

import { MaturityTeamDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useMessages } from "@/i18n/messages";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Trail } from "@/ui/Trail";

import { Assessments } from "./Assessments";
import { Controls } from "./Controls";
import { FrameworkTabs, overviewPath, teamPath, useFrameworkName } from "./Parts";
import { Domains, Summary } from "./Result";
import { Trend } from "./Trend";
import { wording } from "./wording";

export default function TeamPage(): ReactNode {
  const w = useMessages(wording);
  const team = useParams().id ?? "";
  const framework = useFrameworkName();
  const query = useData(MaturityTeamDocument, { team, framework });
  return (
    <Page
      title={query.data?.maturity.team.displayName ?? w.maturity}
      above={<Trail links={[[w.maturity, overviewPath(framework)]]} />}
    >
      <FrameworkTabs path={(name) => teamPath(team, name)}>
        <Loaded query={query}>
          {({ maturity }) => {
            const subject = { team, framework, mayAct: maturity.mayAct && !maturity.team.hasLeft };
            return (
              <Stack>
                <Summary result={maturity.current} />
                <SimpleGrid cols={{ base: 1, lg: 2 }}>
                  <Trend days={maturity.history} />
                  <Assessments subject={subject} result={maturity.current} applied={maturity.application !== null} />
                </SimpleGrid>
                <Controls result={maturity.current} subject={subject} />
                <Domains result={maturity.current} />
              </Stack>
            );
          }}
        </Loaded>
      </FrameworkTabs>
    </Page>
  );
}
