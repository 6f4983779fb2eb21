import "graphiql/setup-workers/vite";
import "graphiql/style.css";

import { createTransport } from "@graphiql/toolkit";
import { useComputedColorScheme, VisuallyHidden } from "@mantine/core";
import { GraphiQL } from "graphiql";
import { createClient } from "graphql-ws";
import type { ReactNode } from "react";

import { endpoint, send } from "@/api/client";
import { ServerVersionDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { session } from "@/api/session";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Loaded } from "@/ui/Loaded";
import { usePageTitle } from "@/ui/Page";

import classes from "./playground.module.css";

const messages = defineMessages({ en: { title: "Playground" }, zh: { title: "API 调试台" } });

const examples = import.meta.glob<string>("../../../../examples/queries/*.graphql", {
  query: "?raw",
  import: "default",
  eager: true,
});
const defaultTabs = Object.values(examples).map((query) => ({ query }));

const transport = createTransport({
  url: endpoint,
  enableIncrementalDelivery: false,
  fetch: (_, init) => send(init),
  subscriptionClient: createClient({
    url: location.origin.replace(/^http/, "ws") + endpoint,
    connectionParams: () => {
      const { token } = session.get();
      return token ? { Authorization: `Bearer ${token}` } : {};
    },
    retryAttempts: 0, // It would subscribe again from the first cursor, and hide the break.
  }),
});

export default function PlaygroundPage(): ReactNode {
  const m = useMessages(messages);
  const theme = useComputedColorScheme();
  usePageTitle(m.title);
  // GraphiQL reads the schema once, so it waits until the server takes the token.
  return (
    <Loaded query={useData(ServerVersionDocument, {})}>
      {() => (
        <div className={classes.frame}>
          <VisuallyHidden component="h1">{m.title}</VisuallyHidden>
          <GraphiQL
            transport={transport}
            defaultTabs={defaultTabs}
            forcedTheme={theme}
            isHeadersEditorEnabled={false}
            showPersistHeadersSettings={false}
          />
        </div>
      )}
    </Loaded>
  );
}
