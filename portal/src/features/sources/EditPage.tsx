import type { ReactNode } from "react";
import { useParams } from "react-router";

import { SourcesEditDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { NotFound } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Trail } from "@/ui/Trail";

import { ScheduleForm } from "./ScheduleForm";
import { settingsOf } from "./settings";
import { wording } from "./wording";

const messages = defineMessages({
  en: { title: (source: string) => `Edit the schedule of ${source}` },
  zh: { title: (source) => `编辑 ${source} 的采集计划` },
});

export default function EditPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { id = "" } = useParams();
  // Never from the cache: saving writes back every setting that the form started with.
  const query = useData(SourcesEditDocument, { id }, { gcTime: 0 });
  return (
    <Loaded query={query}>
      {({ schedule, scheduleOptions }) =>
        schedule ? (
          <Page title={m.title(schedule.sourceName)} above={<Trail links={[[w.sources, "/sources"]]} />}>
            <ScheduleForm key={id} id={id} options={scheduleOptions} initial={settingsOf(schedule)} />
          </Page>
        ) : (
          <NotFound title={w.missing} />
        )
      }
    </Loaded>
  );
}
