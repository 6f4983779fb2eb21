import { LevelNamesDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";

/** The shared terms, with the levels as this tenant calls them. Whatever shows a level takes its name from here. */
export function useTerms(): typeof terms.en {
  const usual = useMessages(terms);
  const levels = useData(LevelNamesDocument, {}, { staleTime: 300_000 }).data?.securityLevels ?? [];
  const securityLevel = { ...usual.securityLevel };
  for (const { level, name } of levels) if (name) securityLevel[level] = name;
  return { ...usual, securityLevel };
}
