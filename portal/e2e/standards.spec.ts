import { line, panel, press, submit } from "./support/controls";
import { audit, expect, signIn, test } from "./support/test";

test("the demo has terms on its columns, layers, and violations for each owner", async ({ page }) => {
  await page.goto("/glossary");
  await expect(line(page, "Lifetime value").first()).toBeVisible();
  await audit(page, "glossary");
  await page.getByLabel("Find a term").fill("takings");
  await page.getByRole("link", { name: "Turnover" }).click();
  await expect(line(page, "dw.sales")).toContainText("amount_eur");
  await audit(page, "term");
  await page.getByRole("link", { name: "amount_eur" }).click();
  await expect(line(page, "amount_eur").getByRole("link", { name: "Turnover" })).toBeVisible();
  await expect(line(page, "customer_id").getByRole("link", { name: "Customer", exact: true })).toBeVisible();
  await audit(page, "column-terms");

  await page.goto("/standards");
  await expect(line(panel(page, "Layers"), "4. marts")).toContainText("core");
  await expect(line(page, "ISO 4217")).toContainText("EUR");
  await audit(page, "standards");

  await page.getByRole("link", { name: "Violations in marts" }).click();
  await expect(line(page, "reads shop.stock_levels")).toContainText("Analytics");
  await audit(page, "violations");
  await page.getByLabel("State").selectOption("waived");
  await expect(line(page, "reads ods.cash_movements")).toContainText("It is deprecated");
});

test("a steward sets standards, and mends or waives what violates them", async ({ page, startServer }) => {
  const server = await startServer();
  await server.query(`mutation { submitSql(input: {source: "dw", dialect: MYSQL, task: "load", sql: """
    CREATE TABLE ods.orders (buyer int, amount decimal(12, 2));
    CREATE TABLE mart.Board AS SELECT buyer FROM ods.orders"""}) { changed } }`);
  await page.goto(`${server.url}/glossary`);
  await signIn(page, server.token);
  const dialog = page.getByRole("dialog");

  await press(page, "Import");
  const choose = (text: string): Promise<void> =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name: "terms.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await choose("Term;Definition;Parent\r\nCustomer;Has an account;Party\r\n");
  await expect(dialog).toContainText('line 2: the parent of "Customer" is "Party"');
  await choose("Term;Definition\r\nCustomer;Has an account\r\n");
  await expect(dialog).toContainText("1 new, 0 changed");
  await submit(page, "Import");
  await press(page, "Add a term");
  await dialog.getByLabel("Name").fill("customer");
  await press(dialog, "Save");
  await expect(dialog).toContainText("That name is taken.");
  await dialog.getByLabel("Name").fill("Revenue");
  await submit(page, "Save");

  await page.goto(await server.datasetUrl("ods.orders"));
  await press(page, "Link amount to a term");
  await page.getByRole("combobox", { name: "Term" }).fill("rev");
  await page.getByRole("option", { name: "Revenue" }).click();
  await press(page, "Save");
  await expect(line(page, "amount").getByRole("link", { name: "Revenue" })).toBeVisible();
  await press(page, "Remove Revenue");
  await expect(page.getByRole("link", { name: "Revenue" })).toHaveCount(0);

  await page.goto(`${server.url}/standards`);
  await press(page, "Edit as YAML");
  await dialog.getByRole("textbox", { name: "YAML" }).fill("layers:\n  - name: ods\n    datasets: {databse: ods}");
  await press(dialog, "Check");
  await expect(dialog).toContainText('line 3: "databse" is no key');
  await dialog.getByRole("textbox", { name: "YAML" }).fill("layers:\n  - name: ods\n    datasets: {database: ods}");
  await press(dialog, "Check");
  await expect(dialog).toContainText("Adds: ods");
  await submit(page, "Save");

  await press(page, "Add a layer");
  await dialog.getByRole("textbox", { name: "Name", exact: true }).fill("mart");
  await dialog.getByLabel("Database").fill("mart");
  await dialog.getByLabel("Table names").fill("[a-z_]+");
  await dialog.getByLabel("Restrict which layers").check();
  await audit(page, "layer-dialog");
  await submit(page, "Save");
  await press(page, "Add a field");
  await dialog.getByRole("textbox", { name: "Name", exact: true }).fill("customer_id");
  await dialog.getByRole("combobox", { name: "Types" }).fill("decimal(20, 0)");
  await page.keyboard.press("Enter");
  await submit(page, "Save");
  await expect(line(page, "customer_id")).toContainText("decimal(20, 0)");

  await page.goto(`${await server.datasetUrl("mart.Board")}/standards`);
  await press(page, "Link a column");
  await dialog.getByLabel("Standard field").selectOption("customer_id");
  await submit(page, "Save");
  // The page follows the server's own check.
  await expect(line(page, "the column buyer is int")).toContainText("No owner", { timeout: 30_000 });
  await expect(line(page, "reads ods.orders").getByRole("link", { name: "load" })).toBeVisible();
  await press(line(page, "the name Board"), "Waive");
  await dialog.getByLabel("Reason").fill("Renamed in spring");
  await submit(page, "Waive");
  await expect(line(page, "the name Board")).toContainText("Renamed in spring");
  await audit(page, "standards-tab");

  await page.goto(`${server.url}/violations`);
  await page.getByRole("link", { name: "No owner" }).click();
  await expect(panel(page, "2 violations")).toBeVisible();
});
