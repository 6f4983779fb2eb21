import type { Generalization, MaskingMaskFragment, MaskingMethod, MaskingReason } from "@/api/generated";
import { defineMessages } from "@/i18n/messages";

export const wording = defineMessages({
  en: {
    methods: {
      REDACT: "Redact",
      PARTIAL: "Partial",
      HASH: "Keyed hash",
      GENERALIZE: "Generalise",
      NULLIFY: "Null",
      ENCRYPT: "Encrypt",
      CLEAR: "In the clear",
    } satisfies Record<MaskingMethod, string>,
    generalizations: {
      MULTIPLE: "A rounded number",
      YEAR: "The year",
      MONTH: "The month",
      NETWORK: "The network",
      MAIL_DOMAIN: "The mail domain",
      REGION: "The region",
    } satisfies Record<Generalization, string>,
    reasons: {
      NOT_SENSITIVE: "It is not labelled as sensitive.",
      APPROVED: "Your approved access covers it.",
      POLICY: "By the policy of its labels.",
      NO_POLICY: "One of its labels has no policy.",
      UNFIT_POLICY: "Its policy cannot keep a part of this kind of value.",
      UNKNOWN_COLUMN: "The catalog does not know it. Collect the source again.",
      UNREVIEWED_LINEAGE: "An edge upstream waits under Review, so it may hold anything.",
      NOT_APPROVED: "Your approved access is for other columns.",
      NEEDS_KEY: "Its policy needs a key, which a view never has. A copy can apply it.",
    } satisfies Record<MaskingReason, string>,
    keeps: (first: number, last: number) => `First ${first}, last ${last}`,
    multiple: (step: number) => `Multiples of ${step.toLocaleString("en")}`,
    mask: "Mask",
    actions: "Actions",
    remove: "Remove",
  },
  zh: {
    methods: {
      REDACT: "遮蔽",
      PARTIAL: "部分遮蔽",
      HASH: "密钥哈希",
      GENERALIZE: "泛化",
      NULLIFY: "置空",
      ENCRYPT: "加密",
      CLEAR: "明文",
    },
    generalizations: {
      MULTIPLE: "取整后的数值",
      YEAR: "年份",
      MONTH: "月份",
      NETWORK: "网段",
      MAIL_DOMAIN: "邮箱域名",
      REGION: "地区",
    },
    reasons: {
      NOT_SENSITIVE: "未被标记为敏感。",
      APPROVED: "你已获批访问此字段。",
      POLICY: "依据其分类的脱敏策略。",
      NO_POLICY: "其中一个分类没有脱敏策略。",
      UNFIT_POLICY: "其策略无法保留此类取值的一部分。",
      UNKNOWN_COLUMN: "数据目录中没有此字段，请重新采集数据源。",
      UNREVIEWED_LINEAGE: "上游有血缘关系待审核，因此其内容未知。",
      NOT_APPROVED: "你获批访问的是其他字段。",
      NEEDS_KEY: "其策略需要密钥，而视图不持有密钥。可改用脱敏副本。",
    },
    keeps: (first, last) => `保留前 ${first} 后 ${last} 位`,
    multiple: (step) => `按 ${step.toLocaleString("zh")} 取整`,
    mask: "脱敏方式",
    actions: "操作",
    remove: "删除",
  },
});

/** A mask in a few words. */
export function describe(mask: MaskingMaskFragment, w: typeof wording.en): string {
  if (mask.method === "PARTIAL") return w.keeps(mask.keepFirst ?? 0, mask.keepLast ?? 0);
  if (mask.step) return w.multiple(mask.step);
  return mask.generalizeTo ? w.generalizations[mask.generalizeTo] : w.methods[mask.method];
}

export const choices = (names: Record<string, string>): { value: string; label: string }[] =>
  Object.entries(names).map(([value, label]) => ({ value, label }));
