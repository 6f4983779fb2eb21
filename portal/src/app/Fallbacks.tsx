import { Button } from "@mantine/core";
import { Unplug } from "lucide-react";
import { type ReactNode, useEffect } from "react";

import { ServerVersionDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Empty, NotFound } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

const messages = defineMessages({
  en: {
    missing: "There is no such page",
    broken: "This page could not be shown",
    brokenHint: "The server may have been upgraded since you opened the portal.",
    reload: "Load it again",
  },
  zh: {
    missing: "页面不存在",
    broken: "无法显示此页面",
    brokenHint: "打开门户之后，服务器可能进行了升级。",
    reload: "重新加载",
  },
});

export function MissingPage(): ReactNode {
  return <NotFound title={useMessages(messages).missing} />;
}

/**
 * Stands in for a page that failed, most often because its script could not be fetched. While the server is down,
 * loading it again would leave the browser's own error page, so it waits for the server, and then does so by itself.
 */
export function BrokenPage(): ReactNode {
  const m = useMessages(messages);
  const server = useData(ServerVersionDocument, {}, { gcTime: 0 });
  const back = server.isSuccess && server.errorUpdateCount > 0;
  useEffect(() => {
    if (back) location.reload();
  }, [back]);
  return (
    <Page title={m.broken}>
      <Loaded query={server}>
        {() => (
          <Empty icon={Unplug} title={m.brokenHint}>
            <Button onClick={() => location.reload()}>{m.reload}</Button>
          </Empty>
        )}
      </Loaded>
    </Page>
  );
}
