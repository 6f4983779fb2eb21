import type { Locator, Page } from "@playwright/test";

import { audit, expect, test } from "./support/test";

const editorOf = (page: Page): Locator => page.getByRole("textbox", { name: "SQL script" });

function column(page: Page, box: string, name: string): Locator {
  return page.getByRole("group", { name: box, exact: true }).getByRole("button", { name, exact: true });
}

async function paste(page: Page, sql: string): Promise<void> {
  await editorOf(page).press("ControlOrMeta+a");
  await editorOf(page).evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, sql);
}

test("the example is drawn, and a column of its result lights its path", async ({ page }) => {
  await page.goto("/scratchpad");
  await expect(page.getByText("4 statements, understood in full")).toBeVisible();
  await column(page, "Result of line 10", "average_spend").click();
  await expect(column(page, "shop.orders", "price")).toHaveAttribute("data-lit", "path");
  await expect(column(page, "shop.orders", "quantity")).toHaveAttribute("data-lit", "path");
  await expect(column(page, "dw.customer_spend", "customer_id")).not.toHaveAttribute("data-lit");
  await audit(page, "scratchpad");
});

test("a script is read with the catalog's schemas, and shared by a link that the server never sees", async ({
  page,
}) => {
  const addresses: string[] = [];
  page.on("request", (request) => addresses.push(request.url(), request.headers().referer ?? ""));
  await page.goto("/scratchpad");
  await page.getByLabel("Dialect").selectOption("MySQL");
  await page.getByLabel("Variables").fill("table=store");
  await page.getByLabel("Default database").fill("dim");
  await paste(page, "SELECT *, 1 AS `<img src=x onerror=alert(1)>` FROM ${table} -- secret");
  await expect(page.getByText("This may lack something")).toBeVisible();
  await page.getByLabel("Schemas from").selectOption("warehouse");
  await column(page, "dim.store", "region").click();
  await expect(page).toHaveURL(/#.*column=region/);

  const link = page.url();
  await page.goto("/nowhere");
  await page.goto(link);
  await expect(column(page, "Result of line 1", "region")).toHaveAttribute("data-lit", "path");
  await expect(column(page, "Result of line 1", "<img src=x onerror=alert(1)>")).toBeVisible();
  await page.getByRole("button", { name: /^dim\.store\s*In the catalog/ }).click();
  await expect(page.getByRole("heading", { name: "dim.store" })).toBeVisible();
  await page.goBack();
  await expect(editorOf(page)).toContainText("secret");
  expect(addresses.join()).not.toContain("secret");
});

test("a diagnostic is marked at its place, after characters of any width", async ({ page }) => {
  await page.goto("/scratchpad#dialect=MYSQL&source=warehouse&sql=");
  await expect(page.getByText("No lineage to draw")).toBeVisible();
  await paste(page, "SELECT region FROM dim.store;\nSELECT '😀😀门店', regoin FROM dim.store;\nSELECT FROM;");
  await expect(page.locator(".cm-lintRange").first()).toHaveText("regoin");
  await audit(page, "scratchpad-diagnostics");
  await page.getByRole("region", { name: "Diagnostics" }).getByRole("button", { name: "regoin" }).click();
  await page.keyboard.type("1 AS ");
  await expect(editorOf(page)).toContainText("门店', 1 AS regoin");
  await expect(page.getByText("3 statements, 1 diagnostic")).toBeVisible();

  await page.goto("/scratchpad#source=nowhere&sql=SELECT+2"); // In the same document.
  await expect(editorOf(page)).toHaveText("SELECT 2");
  await expect(page.getByRole("alert")).toContainText("nowhere");
});

test("a script too long for a link outlasts a reload, and its link says that it is missing", async ({ page }) => {
  await page.goto("/scratchpad");
  const names = Array.from({ length: 5000 }, (_, index) => `column_${index}`);
  await paste(page, `SELECT ${names.join(",\n")} FROM wide`);
  await expect(page.getByRole("note")).toContainText("too long for a link");
  await expect(page).not.toHaveURL(/sql=/);
  await page.reload();
  await expect(page.getByText("Too many lines to draw")).toBeVisible();
  await column(page, "dw.wide", "column_3").click();
  await expect(column(page, "Result of line 1", "column_3")).toHaveAttribute("data-lit", "path");

  const link = page.url();
  await page.goto("/nowhere");
  await page.goto(link);
  await expect(page.getByRole("note")).toContainText("Ask for its file");
});
