import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";

import { queryClient } from "@/api/hooks";
import { LanguageContext, languages, useLanguageSetting } from "@/i18n/language";
import { Loading } from "@/ui/Loaded";

import { BrokenPage, MissingPage } from "./Fallbacks";
import { Guarded } from "./Guarded";
import { styleNonce } from "./nonce";
import { pages } from "./registry";
import { Shell } from "./Shell";
import { cssVariables, theme } from "./theme";

const router = createBrowserRouter([
  {
    Component: Shell,
    children: [
      {
        ErrorBoundary: BrokenPage,
        HydrateFallback: Loading,
        children: [
          ...pages.map(({ path, load, needs = "READ" }) => ({
            path,
            lazy: async () => {
              const { default: Content } = await load();
              return {
                element: (
                  <Guarded needs={needs}>
                    <Content />
                  </Guarded>
                ),
              };
            },
          })),
          { path: "*", Component: MissingPage },
        ],
      },
    ],
  },
]);

export function App(): ReactNode {
  const [language] = useLanguageSetting();
  useEffect(() => {
    document.documentElement.lang = languages[language].tag;
  }, [language]);

  return (
    <MantineProvider
      theme={theme}
      cssVariablesResolver={cssVariables}
      defaultColorScheme="auto"
      getStyleNonce={() => styleNonce}
    >
      <LanguageContext value={language}>
        <QueryClientProvider client={queryClient}>
          <RouterProvider router={router} />
          <Notifications />
        </QueryClientProvider>
      </LanguageContext>
    </MantineProvider>
  );
}
