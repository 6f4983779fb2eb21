import { defineMessages } from "@/i18n/messages";

/** What several of these pages say. */
export const wording = defineMessages({
  en: {
    column: "Column",
    classification: "Classification",
    actions: "Actions",
    detectors: {
      EMAIL: "E-mail address",
      PHONE: "Phone number",
      CN_RESIDENT_ID: "Chinese resident id",
      BANK_CARD: "Bank card",
      IBAN: "IBAN",
      IP_ADDRESS: "IP address",
      SECRET: "Password, key or token",
      PERSON_NAME: "Person's name",
      POSTAL_ADDRESS: "Postal address",
      BIRTH_DATE: "Date of birth",
    },
  },
  zh: {
    column: "字段",
    classification: "分类",
    actions: "操作",
    detectors: {
      EMAIL: "电子邮箱",
      PHONE: "电话号码",
      CN_RESIDENT_ID: "居民身份证号",
      BANK_CARD: "银行卡号",
      IBAN: "IBAN",
      IP_ADDRESS: "IP 地址",
      SECRET: "密码、密钥或令牌",
      PERSON_NAME: "姓名",
      POSTAL_ADDRESS: "通信地址",
      BIRTH_DATE: "出生日期",
    },
  },
});
