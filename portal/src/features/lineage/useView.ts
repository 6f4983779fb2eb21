import { useCallback, useMemo } from "react";
import { useLocation, useNavigate } from "react-router";

import { readView, type View, writeView } from "./view";

export type ChangeView = (change: (view: View) => Partial<View>) => void;

/** Each change is an entry in the browser's history. */
export function useView(): [View, ChangeView] {
  const { search } = useLocation();
  const navigate = useNavigate();
  const change = useCallback<ChangeView>(
    (changeOf) => {
      const view = readView(location.search); // The last change may not have been drawn yet.
      void navigate({ search: writeView({ ...view, ...changeOf(view) }) }, { preventScrollReset: true });
    },
    [navigate],
  );
  return [useMemo(() => readView(search), [search]), change];
}
