import { Alert, Button } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { errorCode } from "@/api/client";
import { isOutage } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({
  en: {
    titles: {
      UNREACHABLE: "The server cannot be reached",
      UNAVAILABLE: "The server cannot answer just now",
      UNAUTHENTICATED: "You had to sign in first",
      FORBIDDEN: "That is not allowed",
      LIMIT_EXCEEDED: "That is more than the server takes",
      INTERNAL: "The server failed",
    },
    refused: "That did not work",
    outage: "Check your connection and try again. If it lasts, tell whoever runs this server.",
    retry: "Try again",
  },
  zh: {
    titles: {
      UNREACHABLE: "无法连接服务器",
      UNAVAILABLE: "服务器暂时无法响应",
      UNAUTHENTICATED: "需要先登录",
      FORBIDDEN: "不允许此操作",
      LIMIT_EXCEEDED: "超出了服务器的限制",
      INTERNAL: "服务器出错",
    },
    refused: "操作未成功",
    outage: "请检查网络后重试。如果问题持续，请联系服务器管理员。",
    retry: "重试",
  },
});

/** Says why a request failed, if it did. */
export function Failure({ error, onRetry }: { error: Error | null; onRetry?: () => unknown }): ReactNode {
  const m = useMessages(messages);
  const titles: Record<string, string> = m.titles;
  return (
    error && (
      <Alert color="red" icon={<CircleAlert />} title={titles[errorCode(error) ?? ""] ?? m.refused}>
        <div style={{ whiteSpace: "pre-line" }}>{isOutage(error) ? m.outage : error.message}</div>
        {onRetry && (
          <Button variant="default" size="xs" mt="xs" onClick={() => onRetry()}>
            {m.retry}
          </Button>
        )}
      </Alert>
    )
  );
}
