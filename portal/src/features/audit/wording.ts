import type { AlertKind, AuditChannel, AuditKind, AuditOutcome } from "@/api/generated";
import { defineMessages } from "@/i18n/messages";

export const wording = defineMessages({
  en: {
    dataset: "Dataset",
    account: "Account",
    columns: "Columns",
    actions: "Actions",
    unknown: "Unknown",
    kind: {
      MUTATION: "Change",
      DENIAL: "Denial",
      SIGN_IN: "Sign-in",
      APPROVAL: "Approval",
      GRANT: "Grant",
      PREVIEW: "Preview",
      DOWNLOAD: "Download",
      READ: "Read",
      ALERT: "Alert",
      RETENTION: "Retention",
    } satisfies Record<AuditKind, string>,
    outcome: { SUCCEEDED: "Succeeded", FAILED: "Failed", DENIED: "Denied" } satisfies Record<AuditOutcome, string>,
    channel: {
      API: "API",
      KAFKA: "Kafka",
      SCHEDULE: "Schedule",
      SOURCE: "Source's log",
      SERVER: "Server",
    } satisfies Record<AuditChannel, string>,
    alertKind: {
      UNAPPROVED_READ: "Read without approval",
      UNUSUAL_VOLUME: "Unusual volume",
    } satisfies Record<AlertKind, string>,
  },
  zh: {
    dataset: "数据集",
    account: "账号",
    columns: "字段",
    actions: "操作",
    unknown: "未知",
    kind: {
      MUTATION: "变更",
      DENIAL: "拒绝访问",
      SIGN_IN: "登录",
      APPROVAL: "审批",
      GRANT: "授权",
      PREVIEW: "预览",
      DOWNLOAD: "下载",
      READ: "读取",
      ALERT: "告警",
      RETENTION: "过期清理",
    },
    outcome: { SUCCEEDED: "成功", FAILED: "失败", DENIED: "被拒绝" },
    channel: { API: "API", KAFKA: "Kafka", SCHEDULE: "定时采集", SOURCE: "数据源日志", SERVER: "服务端" },
    alertKind: { UNAPPROVED_READ: "未经审批的读取", UNUSUAL_VOLUME: "读取量异常" },
  },
});
