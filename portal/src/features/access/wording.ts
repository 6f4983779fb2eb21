import type { Permission, Role } from "@/api/generated";
import { defineMessages } from "@/i18n/messages";

export const wording = defineMessages({
  en: {
    name: "Name",
    actions: "Actions",
    newToken: "New token",
    rolesTitle: "Roles",
    roles: {
      VIEWER: "Viewer",
      EDITOR: "Editor",
      INGESTER: "Ingester",
      STEWARD: "Steward",
      AUDITOR: "Auditor",
      ADMIN: "Admin",
    } satisfies Record<Role, string>,
    permissions: {
      IDENTIFY: "Sign in",
      READ: "Read the catalog",
      READ_DATA: "Read rows",
      MANAGE_TOKENS: "Make own tokens",
      OWN: "Act as an owner",
      EDIT: "Describe and tag",
      INGEST: "Report metadata",
      GOVERN: "Govern",
      AUDIT: "Audit",
      ADMINISTER: "Administer",
      OPERATE: "Create tenants",
    } satisfies Record<Permission, string>,
  },
  zh: {
    name: "名称",
    actions: "操作",
    newToken: "新建令牌",
    rolesTitle: "角色",
    roles: {
      VIEWER: "查看者",
      EDITOR: "编辑者",
      INGESTER: "采集者",
      STEWARD: "数据管家",
      AUDITOR: "审计员",
      ADMIN: "管理员",
    },
    permissions: {
      IDENTIFY: "登录",
      READ: "查看目录",
      READ_DATA: "查看数据",
      MANAGE_TOKENS: "管理自己的令牌",
      OWN: "行使负责人权限",
      EDIT: "编辑描述和标签",
      INGEST: "上报元数据",
      GOVERN: "治理",
      AUDIT: "审计",
      ADMINISTER: "管理",
      OPERATE: "创建租户",
    },
  },
});
