import type { SecurityTopic } from "@/api/generated";
import { defineMessages } from "@/i18n/messages";

export const headings = defineMessages({
  en: {
    last: "Last",
    made: "Made",
    ended: "Ended",
    account: "Account",
    user: "User",
    requester: "Requester",
    grantee: "Grantee",
    kind: "Kind",
    classification: "Classification",
    state: "State",
    action: "Action",
    how: "How",
    acknowledgedBy: "Acknowledged by",
    copiedFrom: "Copied from",
    on: "On",
    reason: "Reason",
    reads: "Reads",
    times: "Times",
  },
  zh: {
    last: "最近",
    made: "申请时间",
    ended: "结束时间",
    account: "账号",
    user: "用户",
    requester: "申请人",
    grantee: "被授权方",
    kind: "类型",
    classification: "分类",
    state: "状态",
    action: "动作",
    how: "方式",
    acknowledgedBy: "确认人",
    copiedFrom: "复制自",
    on: "对象",
    reason: "原因",
    reads: "读取次数",
    times: "次数",
  },
});

export const fields = ["at", "who", "dataset", "what", "note", "count"] as const;
export type Field = (typeof fields)[number];

const labelled = { what: "classification" } as const;
const requests = { who: "requester", what: "state", note: "account" } as const;
const activity = { at: "last", who: "user", what: "action", count: "times" } as const;

/** The heading of each field that a topic uses. All show the dataset. */
export const layouts: Record<SecurityTopic, Partial<Record<Field, keyof typeof headings.en>>> = {
  ALERTS: { at: "last", who: "account", what: "kind", note: "acknowledgedBy", count: "reads" },
  SENSITIVE_DATA: labelled,
  COPIES: { ...labelled, note: "copiedFrom" },
  REQUESTS: { ...requests, at: "made" },
  APPROVALS: { ...activity, note: "account" },
  EXPIRIES: { ...requests, at: "ended" },
  UNAPPROVED_GRANTS: { who: "grantee", what: "kind", note: "on" },
  READS: { at: "last", who: "account", what: "how", count: "reads" },
  PREVIEWS: activity,
  DOWNLOADS: activity,
  DENIALS: { ...activity, note: "reason" },
};

export const topics = defineMessages<Record<SecurityTopic, string>>({
  en: {
    ALERTS: "Alerts",
    SENSITIVE_DATA: "Sensitive data",
    COPIES: "Copies",
    REQUESTS: "Access requests",
    APPROVALS: "Decisions on requests",
    EXPIRIES: "Access that ended",
    UNAPPROVED_GRANTS: "Unapproved grants",
    READS: "Sensitive reads",
    PREVIEWS: "Previews",
    DOWNLOADS: "Downloads",
    DENIALS: "Denials",
  },
  zh: {
    ALERTS: "告警",
    SENSITIVE_DATA: "敏感数据",
    COPIES: "下游副本",
    REQUESTS: "权限申请",
    APPROVALS: "审批决定",
    EXPIRIES: "到期或回收的权限",
    UNAPPROVED_GRANTS: "未经审批的授权",
    READS: "敏感数据读取",
    PREVIEWS: "预览",
    DOWNLOADS: "下载",
    DENIALS: "拒绝访问",
  },
});

/** The constants that an entry's `what` may be. Any other text shows as it is. */
export const constants = defineMessages({
  en: {
    DIRECT: "Directly",
    THROUGH_VIEW: "Through a view",
    GRANT: "Grant",
    OWNERSHIP: "Ownership",
    SUPERUSER: "Superuser",
    PENDING: "Pending",
    APPROVED: "Approved",
    GRANTED: "Granted",
    GRANT_FAILED: "Grant failed",
    SUSPENDING: "Being suspended",
    SUSPENDED: "Suspended",
    REVOKING: "Being revoked",
    REVOCATION_FAILED: "Revocation failed",
    REJECTED: "Rejected",
    WITHDRAWN: "Withdrawn",
    EXPIRED: "Expired",
    REVOKED: "Revoked",
  },
  zh: {
    DIRECT: "直接读取",
    THROUGH_VIEW: "经由视图",
    GRANT: "授权",
    OWNERSHIP: "所有者",
    SUPERUSER: "超级用户",
    PENDING: "待审批",
    APPROVED: "已批准",
    GRANTED: "已授权",
    GRANT_FAILED: "授权失败",
    SUSPENDING: "暂停中",
    SUSPENDED: "已暂停",
    REVOKING: "回收中",
    REVOCATION_FAILED: "回收失败",
    REJECTED: "已驳回",
    WITHDRAWN: "已撤回",
    EXPIRED: "已到期",
    REVOKED: "已回收",
  },
});
