import { panel, press, submit } from "./support/controls";
import { audit, expect, signIn, test } from "./support/test";

test("a report links to its tool, warns of what it reads, and gets a badge", async ({ page, startServer, request }) => {
  const server = await startServer();
  await server.query(`mutation {
    submitSql(input: { source: "shop", dialect: MYSQL, task: "ddl", sql: "CREATE TABLE dw.orders (region TEXT, amount INT)" }) { changed }
    registerReport(input: { source: "metabase", platform: "metabase", name: "Revenue by region", url: "https://bi.example.com/question/7",
      queries: [{ connection: "shop", dialect: MYSQL, sql: "SELECT region, SUM(amount) AS total FROM dw.orders GROUP BY 1" }] }) { warnings }
  }`);
  const table = await server.datasetUrl("dw.orders");
  await server.query(
    "mutation ($id: ID!) { setLifecycle(input: { dataset: $id, stage: DEPRECATED }) { __typename } }",
    { id: table.slice(table.lastIndexOf("/") + 1) },
  );
  await page.goto(await server.datasetUrl("Revenue by region"));
  await signIn(page, server.token);

  await expect(page.getByRole("link", { name: "Open at bi.example.com" })).toHaveAttribute(
    "href",
    "https://bi.example.com/question/7",
  );
  await expect(page.getByRole("note")).toHaveText("It reads deprecated data: dw.orders");
  await audit(page, "report");

  await press(page, "Make a badge");
  await page.getByLabel("Where it will be shown").fill("Team wiki");
  await press(page.getByRole("dialog"), "Create");
  const address = await page.getByRole("dialog").getByText("/badges/").innerText();
  expect(await (await request.get(address)).text()).toContain("Revenue by region: reads deprecated data");
  await audit(page, "badge");
  await submit(page, "Done");

  await press(panel(page, "Status badges"), "Remove Team wiki");
  await submit(page, "Revoke");
  expect((await request.get(address)).status()).toBe(404);

  await page.goto(new URL("/sources/new?kind=superset", table).href);
  await expect(page.getByLabel("Kind")).toHaveValue("superset");
  await expect(page.getByText("https://USER:PASSWORD@HOST headwater collect superset")).toBeVisible();
  await audit(page, "add-superset");
});
