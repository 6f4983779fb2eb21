import { audit, expect, signIn, test } from "./support/test";

const addTable = `mutation { upsertDatasets(input: [{ source: "db", platform: "mysql", name: "shop.orders" }]) { __typename } }`;

test("a link asks for a token, and then leads where it points", async ({ page, startServer }) => {
  const server = await startServer();
  await server.query(addTable);
  await page.goto(await server.datasetUrl("shop.orders"));

  for (const wrong of ["guess", "令牌"]) {
    await signIn(page, wrong);
    await expect(page.getByText("The server does not know this token")).toBeVisible();
  }
  await audit(page, "sign-in");
  await signIn(page, ` ${server.token ?? ""} `);
  await expect(page.getByRole("heading", { name: "shop.orders" })).toBeVisible();

  await page.reload();
  await expect(page.getByRole("heading", { name: "shop.orders" })).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(server.token);

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.waitForURL(`${server.url}/`);
  await page.goto(await server.datasetUrl("shop.orders"));
  await expect(page.getByRole("dialog", { name: "Sign in to Headwater" })).toBeVisible();
});

test("a request that is refused only after the sign-in is made again", async ({ page, startServer }) => {
  const server = await startServer();
  const [asked, signedIn] = [Promise.withResolvers<undefined>(), Promise.withResolvers<undefined>()];
  await page.route("**/graphql", async (route) => {
    if (route.request().postData()?.includes("query TaskList")) {
      asked.resolve(undefined);
      await signedIn.promise;
    }
    await route.continue();
  });
  await page.goto(`${server.url}/tasks`);
  await asked.promise;
  await signIn(page, server.token);
  await expect(page.getByRole("link", { name: /^Account of/ })).toBeVisible();
  signedIn.resolve(undefined);
  await expect(page.getByText("There are no tasks yet")).toBeVisible();
});

test("a page that loads behind the sign-in does not take the token being typed", async ({ page, startServer }) => {
  const server = await startServer();
  const typing = Promise.withResolvers<undefined>();
  await page.route("**/HomePage-*.js", async (route) => {
    await typing.promise;
    await route.continue();
  });
  await page.goto(server.url, { waitUntil: "commit" });
  const token = page.getByLabel("Token", { exact: true });
  await token.click();
  typing.resolve(undefined);
  await expect(page.locator("main input")).toBeAttached();
  await page.keyboard.type("typed");
  await expect(token).toHaveValue("typed");
});

test("a page outlives its server and its token", async ({ page, startServer }) => {
  const server = await startServer();
  await server.query(addTable);
  await page.clock.install();
  await page.goto(await server.datasetUrl("shop.orders"));
  await signIn(page, server.token);
  const heading = page.getByRole("heading", { name: "shop.orders" });
  await expect(heading).toBeVisible();
  await page.getByRole("button", { name: "Edit the description" }).click();
  await page.keyboard.type("Half a tho");
  await page.waitForLoadState("networkidle");

  await server.stop();
  await page.clock.fastForward("01:00");
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange"))); // The reader comes back to the tab.
  await expect(page.getByText("The server cannot be reached").first()).toBeVisible();
  await expect(heading).toBeVisible();
  await audit(page, "server-down");

  server.token = "another-token";
  await server.start();
  await expect(page.getByText("Your token is no longer valid")).toBeVisible();
  await signIn(page, server.token);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.getByRole("textbox", { name: "Description" })).toHaveValue("Half a tho");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("paragraph").filter({ hasText: "Half a tho" })).toBeVisible();
});

test("a page whose script could not be fetched waits for the server", async ({ page, context }) => {
  await page.goto("/nowhere");
  await context.setOffline(true);
  await page.getByRole("link", { name: "Tasks" }).click();
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await expect(page.getByRole("button", { name: "Load it again" })).toHaveCount(0);
  await context.setOffline(false);
  await expect(page.getByRole("heading", { name: "Tasks", exact: true })).toBeVisible();
});

test("an address that leads nowhere says so", async ({ page }) => {
  await page.goto("/datasets/none");
  await expect(page.getByRole("heading", { name: "There is no such dataset" })).toBeVisible();
  await page.goto("/nowhere");
  await expect(page.getByRole("heading", { name: "There is no such page" })).toBeVisible();
  await audit(page, "not-found");
});

test("the language and the theme are kept", async ({ page }) => {
  await page.goto("/nowhere");
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.getByRole("button", { name: "中文" }).click();
  await expect(page.getByRole("heading", { name: "页面不存在" })).toBeVisible();
  await page.reload();
  await expect(page).toHaveTitle("页面不存在 · Headwater");
  await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", "dark");
});

test("the policy stops a script or a style that gets into the page", async ({ context }) => {
  const page = await context.newPage(); // Not the fixture's, which fails a test that breaches the policy.
  await page.goto("/nowhere");
  const breaches = await page.evaluate(async () => {
    const directives: string[] = [];
    await new Promise<void>((resolve) => {
      addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (directives.push(effectiveDirective) === 2) resolve();
      });
      for (const tag of ["script", "style"]) {
        document.head.append(Object.assign(document.createElement(tag), { textContent: "/**/" }));
      }
    });
    return directives.sort();
  });
  expect(breaches).toEqual(["script-src-elem", "style-src-elem"]);
});
