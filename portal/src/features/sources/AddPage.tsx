import type { ReactNode } from "react";
import { useSearchParams } from "react-router";

import { SourcesOptionsDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useMessages } from "@/i18n/messages";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Trail } from "@/ui/Trail";

import { ScheduleForm } from "./ScheduleForm";
import { newSettings } from "./settings";
import { isOpen, waysOf } from "./ways";
import { wording } from "./wording";

/** The address may give a `source` and a `kind` to start with. */
export default function AddPage(): ReactNode {
  const w = useMessages(wording);
  const [parameters] = useSearchParams();
  return (
    <Page title={w.add} above={<Trail links={[[w.sources, "/sources"]]} />}>
      <Loaded query={useData(SourcesOptionsDocument, {})}>
        {({ scheduleOptions: options }) => {
          const kind = options.kinds.find(({ name }) => name === parameters.get("kind"))?.name ?? "postgres";
          const ways = options.kinds.flatMap((each) => (each.name === kind ? waysOf(each, options) : []));
          const initial = newSettings(parameters.get("source") ?? "", kind, ways.find(isOpen)?.via ?? "VARIABLE");
          return <ScheduleForm options={options} initial={initial} />;
        }}
      </Loaded>
    </Page>
  );
}
