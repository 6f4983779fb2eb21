import { audit, expect, signIn, test } from "./support/test";

test("a suggestion is reached by keyboard alone", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByRole("heading", { name: /Or browse \d+ datasets/ })).toBeVisible();
  await audit(page, "home");

  await page.keyboard.type("daily revnue");
  await expect(page.getByRole("option").first()).toContainText("mart.daily_revenue");
  await page.keyboard.press("ArrowDown");
  await audit(page, "suggestions");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("mart.daily_revenue");
  await expect(page.getByRole("main")).toBeFocused();

  // Suggestions arrive after a line was chosen, and push it down.
  const chosen = Promise.withResolvers<undefined>();
  await page.route("**/graphql", (route) => chosen.promise.then(() => route.continue()));
  await page.keyboard.press("/");
  await page.keyboard.type("门店");
  await page.keyboard.press("ArrowDown");
  chosen.resolve(undefined);
  await expect(page.getByRole("option", { name: "mart.门店月报" })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Results for “门店”");
  await expect(page.getByRole("link", { name: "mart.门店月报" })).toBeVisible();
});

test("results say what matched, and facets narrow them", async ({ page }) => {
  await page.goto("/search?q=email");
  const names = page.getByRole("list", { name: "Datasets" }).getByRole("link", { name: /\./ });
  const customers = page.getByRole("listitem").filter({ hasText: "shop.customers" });
  await expect(customers).toContainText("Column email");
  await audit(page, "search");

  await names.first().focus();
  await page.keyboard.press("ArrowDown");
  await expect(names.nth(1)).toBeFocused();

  await page.getByRole("group", { name: "Database" }).getByLabel("shop").click();
  await expect(names).toHaveText(["shop.customers"]);
  await expect(page.getByText("1 dataset", { exact: true })).toBeVisible();

  const box = page.getByRole("combobox", { name: "Search the catalog" });
  await box.fill("zebra");
  await box.press("Enter");
  await expect(page.getByText("No dataset matches")).toBeVisible();
  await expect(page.getByRole("group", { name: "Database" }).getByLabel("shop")).toBeChecked();

  await page.goBack();
  await expect(box).toHaveValue("email");
  await expect(names).toHaveText(["shop.customers"]);
  await page.goBack();
  await expect(page.getByRole("link", { name: "dim.customer" })).toBeVisible();

  // The results come, and their counts do not.
  await page.route("**/graphql", (route) =>
    route.request().postData()?.includes("SearchCounts") ? route.abort() : route.continue(),
  );
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
});

test("the data map leads from a source to a table", async ({ page }) => {
  await page.goto("/map");
  await page
    .getByRole("region", { name: "Sources" })
    .getByRole("link", { name: /^warehouse/ })
    .click();
  await page.getByRole("region", { name: "Databases" }).getByRole("link", { name: /^dim/ }).click();
  const dim = page.getByRole("region", { name: "dim", exact: true });
  await expect(dim.getByRole("listitem")).toHaveText([/dim.customer/, /dim.product/, /dim.store/]);
  await audit(page, "map");
  await dim.getByRole("link", { name: "dim.store" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("dim.store");

  await page.setViewportSize({ width: 420, height: 800 });
  await expect(page.getByRole("link", { name: "Data map" })).toBeHidden();
  await page.getByRole("button", { name: "Menu" }).click();
  await expect(page.getByRole("link", { name: "Data map" })).toBeInViewport();
});

test("an empty catalog says how to fill it, and odd or many names stay usable", async ({ page, startServer }) => {
  const server = await startServer();
  await page.goto(server.url);
  await signIn(page, server.token);
  await expect(page.getByRole("link", { name: "Add a source" })).toBeVisible();

  const markup = `<img src=x onerror=alert(1)><script>alert(2)</script>`;
  const table = { source: "db", platform: "postgres" };
  await server.query("mutation ($input: [DatasetInput!]!) { upsertDatasets(input: $input) { __typename } }", {
    input: [
      { ...table, name: `odd.${markup}${"w".repeat(900)}`, description: markup, tags: [markup + "t".repeat(500)] },
      ...Array.from({ length: 120 }, (_, n) => ({ ...table, name: `db_${n + 100}.t` })),
    ],
  });
  await expect.poll(() => server.query("{ status { pendingChanges } }")).toEqual({ status: { pendingChanges: 0 } });

  await page.goto(`${server.url}/search?q=onerror&kinds=nonsense`);
  await expect(page.getByRole("listitem").getByText(markup, { exact: true })).toBeVisible();
  await audit(page, "search-odd");

  await page.goto(`${server.url}/search`);
  await page.getByRole("button", { name: "95 more" }).click();
  await expect(page.getByRole("group", { name: "Database" })).toContainText("Only the most frequent are listed");

  await page.goto(`${server.url}/map`);
  const databases = page.getByRole("region", { name: "Databases" });
  await databases.getByRole("button", { name: "Show more" }).click();
  await expect(databases.getByRole("link")).toHaveCount(122);
  await databases.getByLabel("Find a database").fill("B_219");
  await expect(databases.getByRole("link")).toHaveText([/All datasets/, /db_219/]);
});
