import { Anchor, Highlight, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { SearchMatchFullFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { paths } from "@/ui/paths";

import classes from "./search.module.css";

const messages = defineMessages({
  en: {
    NAME: "Name",
    ALIAS: "Alias",
    COLUMN: "Column",
    TAG: "Tag",
    DESCRIPTION: "Description",
    COLUMN_DESCRIPTION: "Column",
    TERM: "Column",
  },
  zh: {
    NAME: "名称",
    ALIAS: "别名",
    COLUMN: "字段",
    TAG: "标签",
    DESCRIPTION: "描述",
    COLUMN_DESCRIPTION: "字段",
    TERM: "字段",
  },
});

/** A text with the query's words marked. A word that matched only with a typo is not. */
export function Marked({ query, children }: { query: string; children: string }): ReactNode {
  return (
    <Highlight span inherit highlight={query.match(/[\p{L}\p{N}]+/gu) ?? []} className={classes.marked}>
      {children}
    </Highlight>
  );
}

interface MatchProps {
  query: string;
  match: SearchMatchFullFragment;
  /** With the dataset's id, a column that matched is a link. */
  datasetId?: string;
}

/** Says where a dataset has the query's words. */
export function Match({ query, match: { field, text, column }, datasetId }: MatchProps): ReactNode {
  const m = useMessages(messages);
  const subject = <Marked query={query}>{column ?? text}</Marked>;
  return (
    <Text size="xs" truncate maw="100%">
      <Text span inherit c="dimmed">
        {m[field]}{" "}
      </Text>
      {column && datasetId ? (
        <Anchor component={Link} to={paths.column(datasetId, column)} inherit underline="always">
          {subject}
        </Anchor>
      ) : (
        subject
      )}
      {(field === "COLUMN_DESCRIPTION" || field === "TERM") && <Marked query={query}>{` · ${text}`}</Marked>}
    </Text>
  );
}
