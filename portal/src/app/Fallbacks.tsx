import { Button } from "@mantine/core";
import { Unplug } from "lucide-react";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty, NotFound } from "@/ui/Empty";
import { Page } from "@/ui/Page";

const messages = defineMessages({
  en: {
    missing: "There is no such page",
    broken: "This page could not be shown",
    brokenHint: "The server may be down, or may have been upgraded since you opened the portal.",
    reload: "Load it again",
  },
  zh: {
    missing: "页面不存在",
    broken: "无法显示此页面",
    brokenHint: "服务器可能已停止，或在您打开门户之后进行了升级。",
    reload: "重新加载",
  },
});

export function MissingPage(): ReactNode {
  return <NotFound title={useMessages(messages).missing} />;
}

/** Stands in for a page that failed, most often because its script could not be fetched. */
export function BrokenPage(): ReactNode {
  const m = useMessages(messages);
  return (
    <Page title={m.broken}>
      <Empty icon={Unplug} title={m.brokenHint}>
        <Button onClick={() => location.reload()}>{m.reload}</Button>
      </Empty>
    </Page>
  );
}
