import { line, press, submit } from "./support/controls";
import { audit, expect, signIn, test } from "./support/test";

test("the demo shows what is waste, and why a staging table matters", async ({ page }) => {
  await page.goto("/overview");
  await expect(page.getByRole("img", { name: "The score of the largest datasets" })).toBeVisible();
  await expect(line(page, "Data Platform")).toContainText("GiB");
  await expect(page.getByRole("img", { name: "Size and cost by day" })).toBeVisible();
  await expect(page.getByRole("img", { name: "Freed by clean-ups" })).toBeVisible();
  await audit(page, "overview");

  await page.getByRole("link", { name: "Unused", exact: true }).click();
  await expect(line(page, "lake.loyal_visitors")).toContainText("Unused");
  await page.goto("/value?q=ods.order");
  await expect(line(page, "ods.orders")).toContainText("Feeds what is read");
  await press(page, "Details of ods.orders");
  await expect(line(page, "from what it feeds")).toContainText(/dw.sales.*mart.daily_revenue/);
  await audit(page, "value");

  await page.getByRole("link", { name: "Retention" }).click();
  await expect(line(page, "lake.channel_daily")).toContainText("Keep 72 days");
  await press(page, "Details of lake.channel_daily");
  await expect(line(page, "The furthest read")).toContainText("60 days back: data_scientist");
  await audit(page, "retention");
});

test("a steward sets importance, decides on advice and places a hold", async ({ page, startServer }) => {
  const server = await startServer();
  const ago = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString();
  const day = (days: number): string => ago(days).slice(0, 10);
  const partitions = [1, 200, 300].map((age) => `{name: "dt=${day(age)}", values: ["${day(age)}"], bytes: 1024}`);
  await server.query(`mutation {
    collect(input: {source: "lake", collector: "c", changes: [{fingerprint: {description: "", partitions: "", volume: ""},
      dataset: {name: "dw.events", platform: "hive", bytes: 1073741824, partitions: [${partitions.join()}],
        columns: [{name: "id"}, {name: "dt", partitionKey: true}]}}]}) { warnings }
    recordUsage(input: {source: "lake", feed: "log", id: "1", dialect: HIVE, covers: [{from: "${ago(100)}", to: "${ago(0)}"}],
      executions: [{at: "${ago(1)}", user: "bi", sql: "SELECT id FROM dw.events WHERE dt >= '${day(11)}'"}]}) { repeated }
  }`);
  await page.goto(`${server.url}/value/settings`);
  await signIn(page, server.token);

  await press(page, "New domain");
  await page.getByLabel("Name").fill("Web");
  await page.getByRole("dialog").getByLabel("Importance").selectOption("HIGH");
  await submit(page, "Save");
  await page.getByRole("textbox", { name: "lake" }).fill("2.5");
  await press(page, "Save lake");
  await page.getByLabel("Least margin").fill("20");
  await press(page, "Save");
  await audit(page, "value-settings");

  // The page follows the valuation that those changes asked for.
  await page.getByRole("link", { name: "Web", exact: true }).click();
  await expect(line(page, "dw.events")).toContainText("$2.50", { timeout: 15_000 });
  await page.getByRole("link", { name: "dw.events" }).click();
  await page.getByRole("tab", { name: "Value" }).click();
  await expect(line(page, "Importance")).toContainText("High (domain Web)");
  await press(page, "Accept dw.events");
  await submit(page, "Accept");
  await expect(page.getByText("Kept now: 30 days")).toBeVisible();

  await press(page, "Place a hold");
  await page.getByLabel("Matter").fill("Case 7");
  await submit(page, "Place a hold");
  await expect(page.getByText("A legal hold keeps all of it")).toBeVisible();
  await audit(page, "value-tab");
  await press(page, "Release Case 7");
  await submit(page, "Release");
  await expect(page.getByText("Keep 30 days")).toBeVisible();
});
