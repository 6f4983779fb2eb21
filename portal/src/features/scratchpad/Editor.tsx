import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from "react";

import type { DiagnosticFullFragment, SqlDialect } from "@/api/generated";
import { styleNonce } from "@/app/nonce";
import { dialects, highlighter } from "@/ui/sqlSyntax";

import { type Place, rangeAt } from "./places";
import classes from "./Scratchpad.module.css";

export interface EditorHandle {
  /** Puts the cursor there. */
  show: (place: Place) => void;
}

interface EditorProps {
  ref: Ref<EditorHandle>;
  label: string;
  sql: string;
  dialect: SqlDialect;
  /** Those of `sql`. While they are not known, the earlier marks move along with the text. */
  diagnostics?: DiagnosticFullFragment[];
  onChange: (sql: string) => void;
}

const settings = new Compartment();

const underline = (color: string): Record<string, string> => ({
  backgroundImage: "none",
  textDecoration: `underline wavy ${color}`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const theme = EditorView.theme({
  "&": { position: "absolute !important", inset: "0", fontSize: "0.8rem" },
  "&.cm-focused": { outline: "1px solid var(--mantine-primary-color-filled)", outlineOffset: "-1px" },
  ".cm-scroller": { fontFamily: "var(--mantine-font-family-monospace)", fontVariantLigatures: "none", lineHeight: 1.6 },
  ".cm-content": { caretColor: "var(--mantine-color-text)", padding: "8px 0" },
  ".cm-gutters": { background: "none", color: "var(--mantine-color-dimmed)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 16px" },
  ".cm-tooltip": { background: "var(--mantine-color-default)", border: "1px solid var(--line)", maxWidth: "420px" },
  ".cm-lintRange-error": underline("var(--mantine-color-error)"),
  ".cm-lintRange-warning": underline("var(--mantine-color-orange-6)"),
});

export function Editor({ ref, label, sql, dialect, diagnostics, onChange }: EditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const typed = useRef(sql);
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: typed.current,
      extensions: [
        EditorView.cspNonce.of(styleNonce),
        EditorView.lineWrapping,
        theme,
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        syntaxHighlighting(highlighter),
        settings.of([]),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          typed.current = state.doc.toString();
          changed(typed.current);
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    view.current?.dispatch({ effects: settings.reconfigure([dialects[dialect].grammar.language, attributes]) });
  }, [dialect, label]);

  // Not a passive effect, before which a key may come that the earlier text would then undo.
  useLayoutEffect(() => {
    const editor = view.current;
    if (sql !== typed.current) editor?.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: sql } });
  }, [sql]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !diagnostics) return;
    const marks = diagnostics.map((diagnostic) => ({
      ...rangeAt(editor.state.doc, diagnostic),
      severity: diagnostic.severity === "ERROR" ? ("error" as const) : ("warning" as const),
      message: [diagnostic.message, diagnostic.hint].filter(Boolean).join("\n"),
    }));
    editor.dispatch(setDiagnostics(editor.state, marks));
  }, [diagnostics]);

  useImperativeHandle(ref, () => ({
    show: (place) => {
      const editor = view.current;
      editor?.dispatch({ selection: { anchor: rangeAt(editor.state.doc, place).from }, scrollIntoView: true });
      editor?.focus();
    },
  }));

  return <div ref={parent} className={classes.editor} />;
}
