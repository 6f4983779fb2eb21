import { Alert, Button, CopyButton, Paper } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { Check, Download, Link2 } from "lucide-react";
import { type ReactNode, useCallback, useRef } from "react";
import { useLocation } from "react-router";

import { type DiagnosticFullFragment, ScratchpadAnalysisDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { download } from "@/ui/download";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

import { inputOf, toFragment } from "./draft";
import { Drawing } from "./Drawing";
import { Editor, type EditorHandle } from "./Editor";
import { Findings } from "./Findings";
import type { Place } from "./places";
import classes from "./Scratchpad.module.css";
import { Settings } from "./Settings";
import { useDraft } from "./useDraft";

const messages = defineMessages({
  en: {
    title: "SQL scratchpad",
    about: "Paste a script to see where each column comes from. Nothing is run or stored.",
    script: "SQL script",
    copy: "Copy link",
    copied: "Copied",
    download: "Download the script",
    tooLong: "This script is too long for a link, which holds only the settings. To share it, send the file too.",
    leftOut: "The script was too long for this link. Ask for its file, and paste it here.",
  },
  zh: {
    title: "SQL 草稿",
    about: "粘贴脚本，查看每个字段的来源。脚本不会被执行或保存。",
    script: "SQL 脚本",
    copy: "复制链接",
    copied: "已复制",
    download: "下载脚本",
    tooLong: "脚本过长，链接中只包含设置。如需分享，请一并发送脚本文件。",
    leftOut: "脚本过长，未包含在此链接中。请向分享者索取脚本文件并粘贴到这里。",
  },
});

const none: DiagnosticFullFragment[] = [];

export default function ScratchpadPage(): ReactNode {
  const m = useMessages(messages);
  const { draft, settled, change, shareable, leftOut } = useDraft();
  const editor = useRef<EditorHandle>(null);
  const show = useCallback((place: Place) => editor.current?.show(place), []);
  const query = useData(
    ScratchpadAnalysisDocument,
    { input: inputOf(settled) },
    { placeholderData: keepPreviousData, gcTime: 0 },
  );
  const behind = query.isPlaceholderData || draft.sql !== settled.sql;
  const { pathname } = useLocation();

  return (
    <Page
      title={m.title}
      description={m.about}
      actions={
        <>
          {!shareable && (
            <Button
              variant="default"
              leftSection={<Download size={16} />}
              onClick={() => download("script.sql", new Blob([draft.sql], { type: "application/sql" }))}
            >
              {m.download}
            </Button>
          )}
          {/* Browsers give a page on plain HTTP no clipboard. The address bar has the same link. */}
          {isSecureContext && (
            <CopyButton value={location.origin + pathname + toFragment(draft).fragment}>
              {({ copied, copy }) => (
                <Button
                  variant="default"
                  leftSection={copied ? <Check size={16} /> : <Link2 size={16} />}
                  onClick={copy}
                >
                  {copied ? m.copied : m.copy}
                </Button>
              )}
            </CopyButton>
          )}
        </>
      }
    >
      {(!shareable || leftOut) && (
        <Alert color="gray" py="xs" role="note">
          {leftOut ? m.leftOut : m.tooLong}
        </Alert>
      )}
      <div className={classes.halves}>
        <Paper className={classes.half}>
          <Settings draft={draft} onChange={change} />
          <Editor
            ref={editor}
            label={m.script}
            sql={draft.sql}
            dialect={draft.dialect}
            diagnostics={behind ? undefined : (query.data?.analyzeSql.diagnostics ?? none)}
            onChange={(sql) => change({ sql })}
          />
          {query.data && <Findings analysis={query.data.analyzeSql} onShow={show} />}
        </Paper>
        <Paper className={classes.half}>
          <Loaded query={query}>
            {({ analyzeSql }) => (
              <Drawing
                analysis={analyzeSql}
                box={draft.box}
                column={draft.column}
                busy={behind}
                onChoose={change}
                onShow={show}
              />
            )}
          </Loaded>
        </Paper>
      </div>
    </Page>
  );
}
