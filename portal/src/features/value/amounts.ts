import { ValueCurrencyDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { languages, useLanguage } from "@/i18n/language";

type Amount = (amount: number | null) => string;

/** Sizes and costs, with a dash for one that is not known. */
export function useAmounts(): { bytes: Amount; money: Amount } {
  const format = useFormat();
  const locale = languages[useLanguage()].tag;
  const currency = useData(ValueCurrencyDocument, {}).data?.valueSettings.currency;
  return {
    bytes: (count) => (count === null ? "–" : format.bytes(count)),
    money: (amount) => {
      if (amount === null || !currency) return "–";
      const money = new Intl.NumberFormat(locale, { style: "currency", currency });
      const least = 10 ** -(money.resolvedOptions().maximumFractionDigits ?? 0);
      return amount > 0 && amount < least ? `< ${money.format(least)}` : money.format(amount);
    },
  };
}
