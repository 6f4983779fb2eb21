import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";

import { defineMessages, useMessages } from "@/i18n/messages";
import { Page } from "@/ui/Page";

import { TokenList } from "./TokenList";

const messages = defineMessages({
  en: {
    title: "Tokens",
    description: "Everything that can call this catalog's API. A token is made from its user's row under Users.",
    all: "Of all users",
    one: "Of one user",
    showAll: "Show everybody's",
  },
  zh: {
    title: "令牌",
    description: "所有可以调用此目录 API 的凭据。请在“用户”页面中为相应用户创建令牌。",
    all: "所有用户",
    one: "单个用户",
    showAll: "显示所有用户的",
  },
});

export default function TokensPage(): ReactNode {
  const m = useMessages(messages);
  const user = useSearchParams()[0].get("user") ?? undefined;
  const showAll = (
    <Anchor component={Link} to="/tokens" size="xs">
      {m.showAll}
    </Anchor>
  );
  return (
    <Page title={m.title} description={m.description}>
      <TokenList title={user ? m.one : m.all} user={user} actions={user !== undefined && showAll} />
    </Page>
  );
}
