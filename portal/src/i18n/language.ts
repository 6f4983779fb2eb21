import { useLocalStorage } from "@mantine/hooks";
import { createContext, use } from "react";

export type Language = "en" | "zh";

/** Each language in its own words, and its BCP 47 tag. */
export const languages: Record<Language, { name: string; tag: string }> = {
  en: { name: "English", tag: "en" },
  zh: { name: "中文", tag: "zh-CN" },
};

export const LanguageContext = createContext<Language>("en");

export function useLanguage(): Language {
  return use(LanguageContext);
}

/** The language that was chosen in this browser, or else the browser's own. */
export function useLanguageSetting(): [Language, (language: Language) => void] {
  const [setting, choose] = useLocalStorage<Language | null>({
    key: "headwater-language",
    getInitialValueInEffect: false,
  });
  return [(setting ?? navigator.language).startsWith("zh") ? "zh" : "en", choose];
}
