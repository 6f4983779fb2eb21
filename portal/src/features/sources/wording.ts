import type { ConnectionUse } from "@/api/generated";
import { defineMessages } from "@/i18n/messages";

/** What several of these pages say. */
export const wording = defineMessages({
  en: {
    sources: "Sources",
    add: "Add a source",
    missing: "There is no such schedule",
    kinds: {
      postgres: "PostgreSQL",
      mysql: "MySQL or MariaDB",
      hive: "Hive metastore",
      dbt: "dbt project",
      superset: "Apache Superset",
      file: "CSV or JSON Lines file",
      "logs:postgres": "PostgreSQL log",
      "logs:postgres-csv": "PostgreSQL csvlog",
      "logs:postgres-json": "PostgreSQL jsonlog",
      "logs:pg_stat_statements": "pg_stat_statements",
      "logs:mysql-general": "MySQL general log",
      "logs:mysql-slow": "MySQL slow query log",
      "logs:hiveserver2": "HiveServer2 log",
      "logs:spark": "Spark event logs",
      "logs:mapreduce": "MapReduce job history",
      "sample:hive": "Hive or Spark sample",
      "sample:postgres": "PostgreSQL sample",
      "sample:mysql": "MySQL or MariaDB sample",
    },
    presets: {
      "": "Only on request",
      "*/15 * * * *": "Every 15 minutes",
      "0 * * * *": "Every hour",
      "0 2 * * *": "Every day at 02:00",
      "0 2 * * 1": "Every Monday at 02:00",
    },
    ways: { VARIABLE: "Environment variable", SECRET_FILE: "Secret file", URL: "URL", PATH: "File or folder" },
    uses: {
      READ: ["Read rows", "Previews, masked exports and quality rules"],
      WRITE: ["Write", "Masked views and copies"],
      GRANT: ["Grant access", "Giving and taking access, and listing who has it"],
      CLEAN_UP: ["Clean up", "Quarantining, restoring and purging"],
    } satisfies Record<ConnectionUse, [name: string, hint: string]>,
    states: {
      QUEUED: "Queued",
      RUNNING: "Running",
      SUCCEEDED: "Succeeded",
      NEEDS_CONFIRMATION: "Needs confirmation",
      FAILED: "Failed",
      CANCELLED: "Cancelled",
    },
  },
  zh: {
    sources: "数据源",
    add: "添加数据源",
    missing: "采集计划不存在",
    kinds: {
      postgres: "PostgreSQL",
      mysql: "MySQL 或 MariaDB",
      hive: "Hive Metastore",
      dbt: "dbt 项目",
      superset: "Apache Superset",
      file: "CSV 或 JSON Lines 文件",
      "logs:postgres": "PostgreSQL 日志",
      "logs:postgres-csv": "PostgreSQL csvlog",
      "logs:postgres-json": "PostgreSQL jsonlog",
      "logs:pg_stat_statements": "pg_stat_statements",
      "logs:mysql-general": "MySQL 通用日志",
      "logs:mysql-slow": "MySQL 慢查询日志",
      "logs:hiveserver2": "HiveServer2 日志",
      "logs:spark": "Spark 事件日志",
      "logs:mapreduce": "MapReduce 作业历史",
      "sample:hive": "Hive 或 Spark 抽样",
      "sample:postgres": "PostgreSQL 抽样",
      "sample:mysql": "MySQL 或 MariaDB 抽样",
    },
    presets: {
      "": "仅手动运行",
      "*/15 * * * *": "每 15 分钟",
      "0 * * * *": "每小时",
      "0 2 * * *": "每天 02:00",
      "0 2 * * 1": "每周一 02:00",
    },
    ways: { VARIABLE: "环境变量", SECRET_FILE: "密钥文件", URL: "URL", PATH: "文件或目录" },
    uses: {
      READ: ["读取数据", "数据预览、脱敏导出和质量规则"],
      WRITE: ["写入", "脱敏视图与脱敏副本"],
      GRANT: ["授权", "授予和收回权限，并列出现有权限"],
      CLEAN_UP: ["清理", "隔离、恢复与彻底删除"],
    },
    states: {
      QUEUED: "排队中",
      RUNNING: "运行中",
      SUCCEEDED: "成功",
      NEEDS_CONFIRMATION: "待确认",
      FAILED: "失败",
      CANCELLED: "已取消",
    },
  },
});

/** The name of a kind or a cron expression. One that has none stands for itself. */
export function nameIn(names: Record<string, string>, key: string): string {
  return names[key] ?? key;
}
