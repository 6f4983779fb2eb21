import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";
import Papa from "papaparse";

import type { Api } from "./support/server";
import { audit, expect, signIn, test } from "./support/test";

async function submit(api: Api, task: string, sql: string): Promise<void> {
  await api.query("mutation ($input: SubmitSqlInput!) { submitSql(input: $input) { changed } }", {
    input: { source: "impact", dialect: "MYSQL", database: "imp", task, sql },
  });
}

async function exported(page: Page): Promise<Record<string, string>[]> {
  const download = page.waitForEvent("download", { timeout: 120_000 });
  await page.getByRole("button", { name: "Export as CSV" }).click();
  const text = await readFile(await (await download).path(), "utf8");
  expect(text[0]).toBe("\ufeff");
  return Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
}

test("a column's impact shows what is reached, how, by which path, and whom to tell", async ({ page, demo }) => {
  await submit(demo, "imp_tables", "CREATE TABLE sales (id int, amount int, status text, remark text)");
  await submit(demo, "imp_paid", "CREATE TABLE paid AS SELECT id, amount AS net FROM sales WHERE status = 'paid'");
  await submit(demo, "imp_sum", "CREATE TABLE summed AS SELECT sum(net) AS total FROM paid");
  const { upsertOwner } = await demo.query<{ upsertOwner: { owner: { id: string } } }>(
    `mutation { upsertOwner(input: {name: "imp", displayName: "<b>Till</b>", kind: TEAM, email: "till@example.com"}) { owner { id } } }`,
  );
  await demo.query("mutation ($input: AssignOwnerInput!) { assignOwner(input: $input) { __typename } }", {
    input: { owner: upsertOwner.owner.id, targets: [(await demo.datasetUrl("imp.summed")).split("/").at(-1)] },
  });

  await page.goto(`${await demo.datasetUrl("imp.sales")}/impact`);
  const summed = page.getByRole("row", { name: "Details of imp.summed" });
  await expect(summed).toContainText("Rows may change");
  await page.getByRole("combobox", { name: "Columns that change" }).fill("amo");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/\?column=amount$/);
  await expect(summed).toContainText(/Values change.*total.*2 steps.*<b>Till<\/b>/);

  await summed.getByRole("button", { name: "Details" }).click();
  await expect(page.getByRole("link", { name: /^imp_/ })).toHaveText(["imp_paid", "imp_sum"]);
  await page.getByRole("button", { name: "Show SQL" }).last().click();
  await expect(page.getByText("SELECT sum(net) AS total FROM paid")).toBeVisible();
  await audit(page, "impact");

  await page.getByRole("tab", { name: "Tasks reached" }).click();
  await page.getByRole("button", { name: "Details of imp_paid" }).click();
  await expect(page.getByText("WHERE status = 'paid'")).toBeVisible();

  await page.getByRole("tab", { name: "Whom to tell" }).click();
  await expect(page.getByRole("region", { name: "1 dataset without an owner" }).getByRole("link")).toHaveText(
    "imp.paid",
  );
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("till@example.com");
  await audit(page, "impact-owners");
  await page.goBack();
  await expect(page.getByRole("region", { name: "Tasks reached" })).toBeVisible();

  await page.goto(
    `${await demo.datasetUrl("imp.sales")}/impact?column=amount&column=status&column=status&column=&view=x`,
  );
  await expect(summed).toContainText("Rows may change");
  await page.goto(`${await demo.datasetUrl("imp.sales")}/impact?column=gone`);
  await expect(page.getByRole("alert")).toContainText('has no column "gone"');
  await page.getByRole("combobox", { name: "Columns that change" }).press("Backspace");
  await expect(summed).toBeVisible();
});

test("an empty impact looks safe only if it is complete", async ({ page, demo }) => {
  const input = ["imp.unused", "imp.murky"].map((name) => ({ source: "impact", platform: "mysql", name }));
  await demo.query("mutation ($input: [DatasetInput!]!) { upsertDatasets(input: $input) { __typename } }", { input });
  await submit(demo, "imp_broken", "INSERT INTO elsewhere SELECT a FROM murky WHERE WHERE");

  await page.goto(`${await demo.datasetUrl("imp.unused")}/impact`);
  await expect(page.getByText("Nothing known is affected")).toBeVisible();
  expect(await exported(page)).toMatchObject([{ Type: "Change", Note: expect.stringMatching(/^Complete/) }]);

  // A reader arrives after the export has read the datasets.
  await page.route("**/graphql", async (route) => {
    if (route.request().postData()?.includes("query ImpactTasks")) {
      await submit(demo, "imp_late", "CREATE VIEW late AS SELECT a FROM unused");
    }
    await route.continue();
  });
  expect(await exported(page)).toContainEqual(
    expect.objectContaining({ Type: "Unknown", Note: expect.stringContaining("changed during the export") }),
  );
  await page.unrouteAll({ behavior: "wait" });

  await page.goto(`${await demo.datasetUrl("imp.murky")}/impact`);
  await expect(page.getByRole("alert")).toContainText("that does not make the change safe");
  await expect(page.getByRole("region", { name: "Unknown" })).toContainText(
    /could not be read.*imp_broken.*WHERE WHERE/s,
  );
  await audit(page, "impact-gaps");
  expect((await exported(page)).slice(0, 2)).toMatchObject([
    { Type: "Change", Name: "imp.murky", Note: expect.stringMatching(/^INCOMPLETE/) },
    { Type: "Unknown", Name: "imp_broken", Note: expect.stringContaining("WHERE WHERE") },
  ]);
});

test("a wide table with many readers is paged, and exported whole", async ({ page, startServer }) => {
  const server = await startServer();
  const columns = Array.from({ length: 5000 }, (_, index) => `c${index} int`);
  const readers = Array.from({ length: 1100 }, (_, index) => `r${index}`);
  await submit(server, "tables", `CREATE TABLE wide (${columns.join(", ")})`);
  await submit(server, "readers", readers.map((name) => `CREATE VIEW ${name} AS SELECT c4999 FROM wide;`).join("\n"));
  await submit(server, "=SUM(1,2)", "CREATE TABLE `@库`.`订单` AS SELECT c4999 AS `-金额` FROM r0");

  await page.goto(`${await server.datasetUrl("imp.wide")}/impact`);
  await signIn(page, server.token);
  await page.getByRole("combobox", { name: "Columns that change" }).fill("c4999");
  await page.getByRole("option", { name: "c4999" }).click();
  await page.keyboard.press("Escape");
  const rows = page.getByRole("row", { name: "Values change" });
  await expect(rows).toHaveCount(50);
  await expect(page.getByRole("tab", { name: "Datasets reached" })).toContainText("1,101");
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(rows).toHaveCount(100);

  // While its second page is held up, an export shows how far it is, and can be cancelled.
  await page.route("**/graphql", async (route) => {
    if (!/ImpactExportDatasets.*"after":"/s.test(route.request().postData() ?? "")) await route.continue();
  });
  await page.getByRole("button", { name: "Export as CSV" }).click();
  await expect(page.getByRole("progressbar", { name: "Exporting" })).toHaveAttribute("aria-valuenow", /^90/);
  const aborted = page.waitForEvent("requestfailed");
  await page.getByRole("button", { name: "Cancel the export" }).click();
  await aborted;
  await page.unrouteAll();

  // An answer too large for the server is slow to make, so full pages are made to break another of its limits.
  await page.route("**/graphql", (route) =>
    route.continue({ postData: route.request().postData()?.replace('"first":1000', '"first":1001') }),
  );
  const refusal = page.waitForResponse(async (response) => (await response.text()).includes("LIMIT_EXCEEDED"));
  const file = await exported(page);
  await refusal;
  const datasets = file.filter(({ Type }) => Type === "Dataset");
  expect(datasets.map(({ Name }) => Name).sort()).toEqual(
    ["'@库.订单", ...readers.map((name) => `imp.${name}`)].sort(),
  );
  expect(datasets.at(-1)).toMatchObject({ Columns: "'-金额", Distance: "2", Path: "imp.wide → imp.r0 → @库.订单" });
  expect(file).toContainEqual(expect.objectContaining({ Type: "Task", Name: "'=SUM(1,2)", Owners: "No owner" }));
});
