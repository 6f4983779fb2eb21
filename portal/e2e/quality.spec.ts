import { readFile } from "node:fs/promises";

import { line, panel, press, submit } from "./support/controls";
import { audit, expect, signIn, test } from "./support/test";

test("the demo's report leads to the incident that explains the others", async ({ page }) => {
  await page.goto("/quality-report");
  await expect(page.getByRole("img", { name: /^Score: / })).toBeVisible();
  await expect(line(panel(page, "By team"), "Data Platform")).toContainText("%");
  await audit(page, "quality-report");

  const saved = page.waitForEvent("download");
  await press(page, "CSV");
  expect(await readFile(await (await saved).path(), "utf8")).toContain("MEND_DATA,ods.order_items");

  await press(panel(page, "By team"), "Analytics");
  await expect(line(panel(page, "By team"), "Data Platform")).toHaveCount(0);
  await line(page, "ods.order_items").getByRole("link", { name: "Mend the data" }).click();
  await expect(page.getByRole("heading", { name: "Incident of ods.order_items" })).toBeVisible();
  await expect(line(page, "amount_range")).toContainText("214 rows are below 0");
  await audit(page, "incident");

  await page.getByRole("link", { name: "mart.daily_revenue" }).click();
  await page.getByRole("link", { name: "See the incident" }).click();
  await expect(page.getByRole("link", { name: "ods.order_items" })).toBeVisible();

  await page.goto("/incidents");
  await expect(line(page, "amount_eur_range")).toContainText("ods.order_items");
  await audit(page, "incidents");
});

test("an incident is acknowledged, and closes with a pass", async ({ page, startServer }) => {
  const server = await startServer();
  const report = (verdict: string, minutesAgo: number): Promise<unknown> =>
    server.query(`mutation { reportQualityResults(input: {results: {dataset: "raw", rule: "<b>ids</b>", verdict: ${verdict},
      at: "${new Date(Date.now() - minutesAgo * 60_000).toISOString()}"}}) { stored } }`);
  await server.query(
    `mutation { upsertDatasets(input: {source: "s", platform: "mysql", name: "raw"}) { __typename } }`,
  );
  await page.goto(`${server.url}/quality-report`);
  await signIn(page, server.token);
  await expect(page.getByText("No rule here yet")).toBeVisible();

  await report("FAIL", 10);
  await page.getByRole("link", { name: "Incidents", exact: true }).click();
  await line(page, "<b>ids</b>").getByRole("link", { name: "raw" }).click();
  await press(page, "Acknowledge");
  await page.getByLabel("What its readers should know").fill("Reloading");
  await submit(page, "Acknowledge");
  await expect(page.getByRole("note")).toContainText(/is seeing to it.*Reloading/);

  await report("PASS", 0);
  await page.reload();
  await expect(line(page, "<b>ids</b>")).toContainText("Passed again");
  await expect(page.getByRole("button", { name: "Acknowledge" })).toHaveCount(0);
});
