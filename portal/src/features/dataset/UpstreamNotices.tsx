import { Alert, Anchor } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";

import { DatasetWarningsDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";
import { paths } from "@/ui/paths";

const messages = defineMessages({
  en: { GONE: "It reads data that is gone: ", DEPRECATED: "It reads deprecated data: ", comma: ", " },
  zh: { GONE: "它读取的数据已不存在：", DEPRECATED: "它读取了已弃用的数据：", comma: "、" },
});

const shown = 5;

/** Says what is amiss with the data that a view or a report reads when it is opened. */
export function UpstreamNotices({ id }: { id: string }): ReactNode {
  const m = useMessages(messages);
  const { data, error } = useData(DatasetWarningsDocument, { id });
  if (error) return <Failure error={error} />;
  return (["GONE", "DEPRECATED"] as const).map((kind) => {
    const about = data?.dataset?.warnings.filter((each) => each.kind === kind && each.dataset.id !== id) ?? [];
    return (
      about.length > 0 && (
        <Alert key={kind} role="note" py="sm" color="orange" icon={<TriangleAlert />}>
          {m[kind]}
          {about.slice(0, shown).map(({ dataset }, index) => (
            <Fragment key={dataset.id}>
              {index > 0 && m.comma}
              <Anchor component={Link} to={paths.dataset(dataset.id)} inherit c="inherit" underline="always">
                {dataset.name}
              </Anchor>
            </Fragment>
          ))}
          {about.length > shown && `${m.comma}…`}
        </Alert>
      )
    );
  });
}
