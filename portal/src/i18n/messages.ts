import { type Language, useLanguage } from "./language";

export type Translated<T> = Record<Language, T>;

/** Texts, and functions that make texts. One that the translation lacks is a type error. */
export function defineMessages<T>(messages: { en: T; zh: NoInfer<T> }): Translated<T> {
  return messages;
}

export function useMessages<T>(messages: Translated<T>): T {
  return messages[useLanguage()];
}

/** An English count with its noun: "1 column", "5,000 columns". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
