import { useSearchParams } from "react-router";

type Values = Record<string, string | string[] | null>;

/** What to base a change on. A hook's copy lags until the page is drawn again, so a quick second change would undo the first. */
export const currentQuery = (): URLSearchParams => new URLSearchParams(location.search);

/** The address's query, and a way to set some of its values. An empty value is taken out, and the page does not scroll. */
export function useAddress(): [URLSearchParams, (values: Values, options?: { replace: boolean }) => void] {
  const [params, setParams] = useSearchParams();
  return [
    params,
    (values, options) => {
      const next = currentQuery();
      for (const [name, value] of Object.entries(values)) {
        next.delete(name);
        for (const each of [value].flat()) if (each) next.append(name, each);
      }
      setParams(next, { ...options, preventScrollReset: true });
    },
  ];
}
