import { Badge, Tabs } from "@mantine/core";
import type { ComponentType, ReactNode } from "react";
import { useParams } from "react-router";

import { GrantsWaitingDocument, type Permission } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useViewer } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { NotFound } from "@/ui/Empty";
import { LinkTab } from "@/ui/LinkTab";
import { Page } from "@/ui/Page";

import { Accounts } from "./Accounts";
import { AllGrants } from "./Listings";
import { Policies } from "./Policies";
import { AllRequests, Inbox, MyRequests } from "./Requests";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    description: "Who may read which data in the databases themselves, and until when.",
    tabs: {
      mine: "My requests",
      inbox: "Inbox",
      requests: "All requests",
      grants: "Grants",
      accounts: "Accounts",
      policy: "Policy",
    },
  },
  zh: {
    description: "谁可以在数据库中读取哪些数据，有效期到何时。",
    tabs: {
      mine: "我的申请",
      inbox: "待我处理",
      requests: "全部申请",
      grants: "现有授权",
      accounts: "账号",
      policy: "审批策略",
    },
  },
});

const tabs: { name: keyof typeof messages.en.tabs; Content: ComponentType; needs?: Permission }[] = [
  { name: "mine", Content: MyRequests },
  { name: "inbox", Content: Inbox },
  { name: "requests", Content: AllRequests, needs: "REVIEW_ACCESS" },
  { name: "grants", Content: AllGrants, needs: "REVIEW_ACCESS" },
  { name: "accounts", Content: Accounts, needs: "REVIEW_ACCESS" },
  { name: "policy", Content: Policies },
];

export default function AccessPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const { tab = "mine" } = useParams();
  const permissions = useViewer()?.permissions ?? [];
  const waiting = useData(GrantsWaitingDocument, {}).data?.accessInbox.totalCount ?? 0;
  const Content = tabs.find(({ name }) => name === tab)?.Content;
  if (!Content) return <NotFound title={w.access} />;
  return (
    <Page title={w.access} description={m.description}>
      <Tabs value={tab}>
        <Tabs.List>
          {tabs
            .filter(({ name, needs }) => name === tab || !needs || permissions.includes(needs))
            .map(({ name }) => (
              <LinkTab
                key={name}
                value={name}
                to={name === "mine" ? "/access" : `/access/${name}`}
                rightSection={name === "inbox" && waiting > 0 && <Badge>{waiting}</Badge>}
              >
                {m.tabs[name]}
              </LinkTab>
            ))}
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          <Content />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
