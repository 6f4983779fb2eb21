import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

import { Api, Server } from "./server";

export { expect };

interface Fixtures {
  /** Starts an empty server that asks for a token, with these further variables, and removes it after the test. */
  startServer: (env?: Record<string, string>) => Promise<Server>;
}

interface WorkerFixtures {
  /** The demo, to which relative addresses lead. Tests share it, so one that writes does so under names of its own. */
  demo: Api;
}

export const test = base.extend<Fixtures, WorkerFixtures>({
  demo: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const running = process.env.HEADWATER_TEST_PORTAL_URL;
      if (running) return use(Object.assign(new Api(), { url: running }));
      const server = new Server();
      await server.start();
      await use(server);
      await server.remove();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  baseURL: ({ demo }, use) => use(demo.url),

  // eslint-disable-next-line no-empty-pattern -- As above.
  startServer: async ({}, use) => {
    const servers: Server[] = [];
    await use(async (env) => {
      const server = new Server("portal-token", env);
      servers.push(server);
      await server.start();
      return server;
    });
    await Promise.all(servers.map((server) => server.remove()));
  },

  // Every test fails on an uncaught error, a breach of the page's policy, a script's dialog, or a request to another host.
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Naming startServer makes its servers outlast this check.
  page: async ({ page, startServer }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(`${error.message}\n${error.stack ?? ""}`));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    page.on("dialog", (dialog) => {
      faults.push(`a dialog opened: ${dialog.message()}`);
      void dialog.dismiss();
    });
    page.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      if (protocol.startsWith("http") && hostname !== "127.0.0.1") faults.push(`a request to ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Signs in on a page that asks for it. */
export async function signIn(page: Page, token = ""): Promise<void> {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
}

/**
 * Holds the page as it is now, in both themes and both languages, to having no serious fault of accessibility and no
 * content wider than the window. With HEADWATER_TEST_SCREENSHOTS set, it saves a picture of each in that folder.
 */
export async function audit(page: Page, name: string): Promise<void> {
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  const folder = process.env.HEADWATER_TEST_SCREENSHOTS;
  const looks = [
    ["dark", "en", false],
    ["dark", "zh", true],
    ["light", "zh", false],
    ["light", "en", true],
  ] as const;
  for (const [colorScheme, language, checked] of looks) {
    if (!checked && !folder) continue; // Names depend on the language alone, and contrast on the theme alone.
    await page.emulateMedia({ colorScheme });
    await chooseLanguage(page, language);
    await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", colorScheme);
    if (folder)
      await page.screenshot({ path: `${folder}/${name}-${colorScheme}-${language}.png`, animations: "disabled" });
    if (checked) expect(await faultsOf(page), `${name}, ${colorScheme}, ${language}`).toEqual([]);
  }
}

/** Does what a choice in another tab would, which leaves the focus and any open dialog where they are. */
async function chooseLanguage(page: Page, language: string): Promise<void> {
  await page.evaluate((newValue) => {
    const key = "headwater-language";
    localStorage.setItem(key, newValue);
    dispatchEvent(new StorageEvent("storage", { key, newValue, storageArea: localStorage }));
  }, JSON.stringify(language));
  await expect(page.locator("html")).toHaveAttribute("lang", new RegExp(`^${language}`));
}

async function faultsOf(page: Page): Promise<string[]> {
  const overflow = await page.evaluate(async () => {
    const transitions = document.getAnimations().filter((animation) => animation instanceof CSSTransition);
    await Promise.allSettled(transitions.map((transition) => transition.finished));
    return document.documentElement.scrollWidth - document.documentElement.clientWidth;
  });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}\n${node.failureSummary ?? ""}`))
    .concat(overflow > 0 ? [`the page is ${overflow} pixels too wide`] : []);
}
