import { audit, expect, signIn, test } from "./support/test";

test("the playground runs its first example", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Playground" }).click();
  await expect(page.getByRole("button", { name: "Impact", exact: true })).toBeVisible();
  await expect(page.getByRole("region", { name: /Operation Editor/i })).toContainText("mart.daily_revenue");
  await page.getByRole("button", { name: "Run operation" }).click();
  await expect(page.getByRole("region", { name: /Result/i })).toContainText("dw.store_daily");
  await audit(page, "playground");
});

test("the playground reads the schema with the portal's token", async ({ page, startServer }) => {
  const server = await startServer();
  await page.goto(`${server.url}/playground`);
  await signIn(page, server.token);
  const editor = page.getByRole("region", { name: "Operation Editor" });
  await editor.getByText("ColumnLineage").click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("{ nonsense } # a/b");
  await expect(editor).toContainText("# a/b"); // The slash did not go to the search box.
  await expect(editor.locator(".squiggly-error").first()).toBeVisible();

  await page.getByRole("button", { name: /Documentation Explorer/ }).click();
  await expect(page.getByText("AddLineageEdgeInput")).toBeVisible();
});
