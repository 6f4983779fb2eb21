import { Alert, Anchor } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { DatasetBriefFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { paths } from "@/ui/paths";

const messages = defineMessages({
  en: {
    REMOVED: "This dataset is gone from its source. What you see is the last that was known of it.",
    REFERENCED:
      "Only lineage names this dataset, so it may not exist, and may have more columns than are listed. Collect its source to know.",
    DEPRECATED: "This dataset is deprecated. Build nothing new on it, and ask its owners what replaces it.",
    QUARANTINED: "A clean-up has set this dataset aside. Its data can still be restored.",
    PURGED: "A clean-up has deleted this dataset's data.",
    impact: "See what depends on it",
    plan: "See its plan",
  },
  zh: {
    REMOVED: "该数据集已从数据源中删除，这里显示的是它最后的已知状态。",
    REFERENCED: "该数据集仅在血缘中被提及，可能并不存在，所列字段也可能不全。采集它的数据源即可确认。",
    DEPRECATED: "该数据集已弃用。请勿再基于它开发，替代方案请咨询负责人。",
    QUARANTINED: "该数据集已被清理任务隔离，数据仍可恢复。",
    PURGED: "该数据集的数据已被清理任务删除。",
    impact: "查看哪些内容依赖它",
    plan: "查看清理计划",
  },
});

/** Explains whatever makes a dataset other than present and in use. */
export function Notices({ dataset: { id, presence, lifecycle } }: { dataset: DatasetBriefFragment }): ReactNode {
  const m = useMessages(messages);
  const cleared = lifecycle.stage === "QUARANTINED" || lifecycle.stage === "PURGED";
  return (cleared ? [lifecycle.stage] : [presence, lifecycle.stage])
    .filter((state) => state !== "PRESENT" && state !== "ACTIVE")
    .map((state) => (
      <Alert
        key={state}
        role="note"
        py="sm"
        color={state === "REFERENCED" ? "gray" : "orange"}
        icon={state === "REFERENCED" ? <Info /> : <TriangleAlert />}
      >
        {m[state]}{" "}
        <Anchor
          component={Link}
          to={cleared ? paths.cleanUps(id) : paths.impact(id)}
          inherit
          c="inherit"
          underline="always"
        >
          {cleared ? m.plan : m.impact}
        </Anchor>
      </Alert>
    ));
}
