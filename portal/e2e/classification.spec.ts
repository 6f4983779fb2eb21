import { line, press, submit } from "./support/controls";
import { audit, expect, signIn, test } from "./support/test";

test("the demo shows where a label came from, and what waits for a steward", async ({ page, demo }) => {
  await page.goto(await demo.datasetUrl("dim.customer"));
  await page.getByRole("link", { name: "email · Confidential" }).click();
  await expect(line(page, "Inherited from shop.customers.email")).toBeVisible();
  await press(page, "Details of email · email");
  await expect(line(page, "One shortest path")).toContainText(
    /shop.customers.email.*ods.customers.email.*dim.customer.email/,
  );
  await expect(line(page, "Inheritance stopped")).toContainText("A country alone locates nobody");
  await audit(page, "labels");

  await page.getByRole("link", { name: "Review" }).click();
  await expect(line(page, "shop.customers").first()).toContainText("phone");
  await audit(page, "review");

  await page.getByRole("link", { name: "Classifications" }).click();
  await expect(line(page, "bank_card")).toContainText("Need to know");
  await audit(page, "classifications");
});

test("a steward sets up detection, and rules on what it finds", async ({ page, startServer }) => {
  const server = await startServer();
  await server.query(`mutation { submitSql(input: {source: "db", dialect: MYSQL, database: "d", task: "load", sql: """
    CREATE TABLE users (email TEXT, staff_no TEXT); CREATE TABLE copy AS SELECT email AS login FROM users;
    INSERT INTO export SELECT * FROM users"""}) { changed } }`);
  await page.goto(`${server.url}/classifications`);
  await signIn(page, server.token);
  await press(page, "Add the starter set");
  await expect(page.getByText("Added 14 classifications.")).toBeVisible();

  await press(page, "New classification");
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("staff");
  await page.getByLabel("Parent").selectOption("personal");
  await page.getByLabel("Pattern for names").fill("(staff");
  await press(page, "Save");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("missing closing )");
  await page.getByLabel("Pattern for names").fill("^staff_");
  await submit(page, "Save");
  await press(page, "Rename: Levels");
  await page.getByRole("textbox", { name: "Confidential" }).fill("<b>L3</b>");
  await submit(page, "Save");
  await expect(line(page, "^staff_")).toContainText("<b>L3</b>");

  await page.getByRole("link", { name: "Review" }).click();
  await press(page, "Confirm: d.users.email · email");
  await press(page, "Reject: d.users.staff_no · staff");
  await submit(page, "Reject");
  await expect(page.getByText("No detection waits")).toBeVisible();
  await press(page, "Settle: d.users → d.export");
  await page.getByLabel("Note").fill("Nothing leaves");
  await submit(page, "Settle");
  await page.getByRole("switch", { name: "Show the settled ones" }).click();
  await expect(line(page, "d.export")).toContainText("Nothing leaves");

  await page.goto(`${await server.datasetUrl("d.copy")}/labels`);
  await press(page, "Stop here: login · email");
  await expect(page.getByRole("dialog").getByRole("button", { name: "Stop here" })).toBeDisabled();
  await page.getByLabel("Reason").fill("Hashed");
  await submit(page, "Stop here");
  await expect(page.getByText("Nothing here has a label")).toBeVisible();
  await press(page, "Resume: login · email");
  await expect(line(page, "Inherited from d.users.email")).toContainText("email · <b>L3</b>");
});
