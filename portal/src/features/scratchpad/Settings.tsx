import { NativeSelect, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";

import { ScratchpadSourcesDocument, type SqlDialect } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { dialects } from "@/ui/sqlSyntax";

import { type Draft, parseVariables } from "./draft";
import classes from "./Scratchpad.module.css";

const messages = defineMessages({
  en: {
    dialect: "Dialect",
    source: "Schemas from",
    noSource: "The script alone",
    database: "Default database",
    variables: "Variables",
    malformed: "Write name=value, one on each line",
    form: "name=value",
  },
  zh: {
    dialect: "方言",
    source: "表结构来源",
    noSource: "仅脚本本身",
    database: "默认数据库",
    variables: "变量",
    malformed: "请按“名称=值”填写，每行一个",
    form: "名称=值",
  },
});

export function Settings({ draft, onChange }: { draft: Draft; onChange: (part: Partial<Draft>) => void }): ReactNode {
  const m = useMessages(messages);
  const known = useData(ScratchpadSourcesDocument, {}).data?.sources.map(({ name }) => name) ?? [];
  const sources = new Set(["", ...known, draft.source]); // A link may name an alias, or a source that is gone.
  return (
    <div className={classes.settings}>
      <NativeSelect
        size="xs"
        label={m.dialect}
        data={Object.entries(dialects).map(([value, { name }]) => ({ value, label: name }))}
        value={draft.dialect}
        onChange={(event) => onChange({ dialect: event.currentTarget.value as SqlDialect })}
      />
      <NativeSelect
        size="xs"
        label={m.source}
        data={[...sources].map((value) => ({ value, label: value || m.noSource }))}
        value={draft.source}
        onChange={(event) => onChange({ source: event.currentTarget.value })}
      />
      <TextInput
        size="xs"
        label={m.database}
        spellCheck={false}
        value={draft.database}
        onChange={(event) => onChange({ database: event.currentTarget.value })}
      />
      <Textarea
        size="xs"
        label={m.variables}
        placeholder={m.form}
        spellCheck={false}
        rows={Math.min(draft.variables.split("\n").length, 5)}
        error={parseVariables(draft.variables).malformed && m.malformed}
        value={draft.variables}
        onChange={(event) => onChange({ variables: event.currentTarget.value })}
      />
    </div>
  );
}
