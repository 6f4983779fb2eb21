import { Lock } from "lucide-react";
import type { ReactNode } from "react";

import type { Permission } from "@/api/generated";
import { useViewer } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Page } from "@/ui/Page";

const messages = defineMessages({
  en: {
    title: "You cannot open this page",
    noRole: "You are signed in, but have no role yet",
    lacking: "Your roles, or your token's scopes, do not reach it",
    hint: (name: string) => `Ask an admin to give the user ${name} a role that does.`,
    noRoleHint: (name: string) => `Ask an admin to give the user ${name} one.`,
  },
  zh: {
    title: "无权打开此页面",
    noRole: "您已登录，但还没有角色",
    lacking: "您的角色或令牌的权限范围不包含此页面",
    hint: (name) => `请联系管理员为用户 ${name} 分配相应的角色。`,
    noRoleHint: (name) => `请联系管理员为用户 ${name} 分配角色。`,
  },
});

/** Stands in for a page whose requests would be refused. The page does not wait to learn that, so it loads as fast. */
export function Guarded({ needs, children }: { needs: Permission; children: ReactNode }): ReactNode {
  const m = useMessages(messages);
  const viewer = useViewer();
  if (!viewer || viewer.permissions.includes(needs)) return children;
  const [title, hint] = viewer.roles.length === 0 ? [m.noRole, m.noRoleHint] : [m.lacking, m.hint];
  return (
    <Page title={m.title}>
      <Empty icon={Lock} title={title} hint={hint(viewer.name)} />
    </Page>
  );
}
