import { useDebouncedValue } from "@mantine/hooks";
import { useCallback, useEffect, useMemo, useState } from "react";
import {
  type Location,
  NavigationType,
  useLocation,
  useNavigate,
  useNavigation,
  useNavigationType,
} from "react-router";

import { type Draft, example, fromFragment, lacksScript, toFragment } from "./draft";

interface DraftState {
  draft: Draft;
  /** The draft as it was at the last pause in typing. */
  settled: Draft;
  change: (part: Partial<Draft>) => void;
  /** Whether the address holds the script. */
  shareable: boolean;
  /** Whether the draft is from a link that lacked its script, and none has been typed since. */
  leftOut: boolean;
}

/** Browsers refuse a much larger state in their history. */
const longestKept = 2_000_000;

function draftAt({ hash, state }: Location): Draft | undefined {
  return fromFragment(hash, typeof state === "string" ? state : "");
}

/** Keeps the draft in the address. A script too long for that is in the tab's history, so it outlasts a reload. */
export function useDraft(): DraftState {
  const location = useLocation();
  const navigate = useNavigate();
  const ownChange = useNavigationType() === NavigationType.Replace;
  const leaving = useNavigation().state !== "idle";
  const [draft, setDraft] = useState(() => draftAt(location) ?? example);
  const [seen, setSeen] = useState(location);
  if (location !== seen) {
    setSeen(location);
    if (!ownChange) setDraft(draftAt(location) ?? draft);
  }

  const [settled] = useDebouncedValue(draft, 350);
  const { fragment, whole } = useMemo(() => toFragment(settled), [settled]);
  const state = whole || settled.sql.length > longestKept ? null : settled.sql;
  const leftOut = draft.sql === "" && lacksScript(location.hash) && location.state === null;
  const outdated =
    settled === draft && !leaving && !leftOut && (location.hash !== fragment || location.state !== state);
  useEffect(() => {
    if (outdated) void navigate({ hash: fragment }, { replace: true, preventScrollReset: true, state });
  }, [outdated, fragment, state, navigate]);

  const change = useCallback((part: Partial<Draft>) => setDraft((before) => ({ ...before, ...part })), []);
  return { draft, settled, change, shareable: whole, leftOut };
}
