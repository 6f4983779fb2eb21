import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtemp, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Locator, Page } from "@playwright/test";

import { submit } from "./support/controls";
import { audit, test as base, expect, signIn } from "./support/test";

function psql(url: string, sql: string): void {
  execFileSync(join(process.env.HEADWATER_POSTGRES_BIN ?? "", "psql"), [
    "-qX",
    "-v",
    "ON_ERROR_STOP=1",
    "-c",
    sql,
    url,
  ]);
}

/** The URL of a database on the tests' own PostgreSQL. */
function databaseUrl(name: string): string {
  const admin = process.env.HEADWATER_TEST_POSTGRES_URL;
  if (!admin) throw new Error("HEADWATER_TEST_POSTGRES_URL is not set: run this with make test-portal");
  return Object.assign(new URL(admin), { pathname: name }).href;
}

const test = base.extend<{ database: string; folder: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  database: async ({}, use) => {
    const name = `portal_${randomUUID().slice(0, 8)}`;
    psql(databaseUrl("postgres"), `CREATE DATABASE ${name}`);
    await use(name);
    psql(databaseUrl("postgres"), `DROP DATABASE ${name} WITH (FORCE)`);
  },
  // eslint-disable-next-line no-empty-pattern -- As above.
  folder: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), "headwater-source"));
    await use(folder);
    await rm(folder, { recursive: true });
  },
});

function run(page: Page, number: number): Locator {
  return page.getByRole("row", { name: `Details of Run ${number}` });
}

async function choose(page: Page, action: string): Promise<void> {
  await page.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("a server that allows nothing says which flag to set", async ({ page }) => {
  await page.goto("/sources");
  await expect(page.getByRole("row", { name: "hive://" }).getByRole("link", { name: "Add a schedule" })).toBeVisible();
  await expect(page.getByRole("row", { name: "kafka://" }).getByRole("link")).toHaveText([/^kafka/]); // No collector.
  await page.getByRole("link", { name: "Add a source" }).click();
  await page.getByRole("combobox", { name: "Source", exact: true }).fill("my shop");
  await expect(page.getByText("headwater serve --allow-env 'SOURCE_*'")).toBeVisible();
  await expect(page.getByText("headwater collect postgres --source 'my shop'")).toBeVisible();
  await expect(page.getByRole("button", { name: "Add the source" })).toHaveCount(0);
  await audit(page, "source-not-allowed");

  await page.getByLabel("Kind", { exact: true }).selectOption("Spark event logs");
  await expect(page.getByText("headwater serve --allow-files")).toBeVisible();
  await expect(page.getByText("headwater ingest logs spark")).toBeVisible();
  await page.goto("/sources/none");
  await expect(page.getByRole("heading", { name: "There is no such schedule" })).toBeVisible();
});

test("a PostgreSQL source is added, tried, run, and asked before much is removed", async ({
  page,
  database,
  startServer,
}) => {
  const old = Array.from({ length: 6 }, (_, index) => `CREATE TABLE old.t${index} ();`).join("");
  psql(databaseUrl(database), `CREATE TABLE orders (id int); CREATE TABLE scratch (); CREATE SCHEMA old; ${old}`);
  const server = await startServer({ HEADWATER_ALLOW_ENV: "SOURCE_*", SOURCE_SHOP: databaseUrl(database) });
  const add = async (variable: string): Promise<void> => {
    await page.getByRole("combobox", { name: "Source", exact: true }).fill("shop");
    await page.getByLabel("Variable's name").fill(variable);
    await page.getByRole("button", { name: "Add the source" }).click();
  };

  await page.goto(`${server.url}/sources/new`);
  await signIn(page, server.token);
  await expect(page.getByRole("radio", { name: "Secret file" })).toBeDisabled();
  await add("NOT_ALLOWED");
  await expect(page.getByRole("alert")).toContainText("--allow-env");
  await page.getByLabel("How often").selectOption("By a cron expression");
  await page.getByLabel("Cron expression", { exact: true }).fill("30 2 29 2 *");
  await page.getByRole("combobox", { name: "Time zone" }).fill("Asia/Shanghai");
  await page.getByRole("button", { name: "Advanced settings" }).click();
  await page.getByRole("combobox", { name: "Leave out" }).fill("*.scratch");
  await page.keyboard.press("Enter");
  await audit(page, "source-form");
  await add("SOURCE_SHOP");
  await expect(page.getByText(/Feb 28, \d+, 6:30\sPM/)).toBeVisible();

  await page.getByRole("button", { name: "Dry run" }).click();
  await expect(run(page, 1)).toContainText(/Succeeded.*Dry run.*7 added/);
  await expect(page.getByText("Nothing yet")).toBeVisible();
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(run(page, 2)).toContainText(/Succeeded.*7 added/);
  await expect(page.getByRole("group", { name: "7 added" })).toContainText(`${database}.public.orders`);
  const schedule = page.url();

  psql(databaseUrl(database), "SET client_min_messages = warning; DROP SCHEMA old CASCADE");
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(page.getByRole("group", { name: "6 missing but kept" })).toContainText(`${database}.old.t5`);
  await audit(page, "source-history");
  await page.getByRole("button", { name: "Agree to the removals" }).click();
  await page.getByRole("dialog", { name: "Mark 6 datasets" }).getByRole("button", { name: "Run and remove" }).click();
  await expect(run(page, 4)).toContainText(/Succeeded.*6 removed/);

  await page.goto(`${server.url}/sources/new`);
  await add("SOURCE_OTHER");
  await expect(page.getByRole("alert")).toContainText("already has a schedule");
  await page.goto(schedule);
  await expect(page.getByText("SOURCE_SHOP")).toBeVisible();

  await choose(page, "Remove");
  await submit(page, "Go back");
  await choose(page, "Remove");
  await submit(page, "Remove");
  await expect(page.getByText("Nothing is collected on a schedule")).toBeVisible();
  await expect(page.getByRole("region", { name: "Sources in the catalog" })).toContainText("shop");
  await page.getByRole("combobox", { name: "Search the catalog" }).fill("orders");
  await page.getByRole("option", { name: `${database}.public.orders` }).click();
  await expect(page.getByRole("heading", { name: `${database}.public.orders` })).toBeVisible();
});

test("failures and problems can be read, and an edit loses no setting", async ({ page, folder, startServer }) => {
  const server = await startServer({
    HEADWATER_ALLOW_ENV: "SOURCE_*",
    HEADWATER_ALLOW_FILES: folder,
    SOURCE_GONE: databaseUrl("no_such_database"),
  });
  const fields = `id name address { via value } include exclude fold maxRemovedPercent cron timeZone fullEveryHours
    timeoutSeconds retries retryDelaySeconds paused`;
  const settings = {
    source: "<i>gone</i>",
    name: "second",
    kind: "postgres",
    address: { via: "VARIABLE", value: "SOURCE_GONE" },
    include: ["a,b", "c"],
    exclude: ["d"],
    fold: "\\d{6}$",
    maxRemovedPercent: 7,
    cron: "0 0 29 2 *",
    timeZone: "Europe/Berlin",
    fullEveryHours: 0,
    timeoutSeconds: 61,
    retries: 1,
    retryDelaySeconds: 3600,
  };
  const { setSchedule } = await server.query<{ setSchedule: { schedule: object } }>(
    `mutation ($input: ScheduleInput!) { setSchedule(input: $input) { schedule { ${fields} } } }`,
    { input: settings },
  );

  await page.goto(`${server.url}/sources`);
  await signIn(page, server.token);
  await page.getByRole("link", { name: "<i>gone</i>" }).click();
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(run(page, 1)).toContainText("Waits to retry");
  await expect(page.locator("pre")).toContainText('"no_such_database" does not exist');
  await page.getByRole("button", { name: "Cancel the run" }).click();
  await expect(run(page, 1)).toContainText("Cancelled");
  await choose(page, "Pause");
  await expect(page.getByText("Paused")).toBeVisible();

  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByRole("button", { name: "Advanced settings" }).click();
  await page.getByLabel("Retries").fill("11");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Give a whole number from 0 to 10.")).toBeVisible();
  await page.getByLabel("Retries").fill("0");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(run(page, 2)).toContainText(/Failed.*"no_such_database" does not exist/s);
  expect(await server.query(`{ schedules { nodes { ${fields} } } }`)).toEqual({
    schedules: { nodes: [{ ...setSchedule.schedule, retries: 0, paused: true }] },
  });
  await audit(page, "source-failed");
  await choose(page, "Resume");
  await expect(page.getByText(/Feb 28, \d+, 11:00\sPM/)).toBeVisible();
  await page.getByLabel("Show runs").selectOption("Cancelled");
  await expect(page.getByRole("row", { name: "Details of" })).toHaveText([/Run 1/]);

  await writeFile(join(folder, "tables.jsonl"), '{"name": "erp.invoices", "platform": "oracle"}\nnot a dataset\n');
  await page.goto(`${server.url}/sources/new?source=erp&kind=file`);
  await page.getByRole("textbox", { name: "Path" }).fill(join(folder, "tables.jsonl"));
  await page.getByLabel("How often").selectOption("Only on request");
  await page.getByRole("button", { name: "Add the source" }).click();
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(page.getByRole("group", { name: "1 unreadable" })).toContainText("line 2");
  await page.getByRole("main").getByRole("link", { name: "Sources" }).click();
  await expect(page.getByRole("row", { name: "Only on request" })).toContainText(/erp.*Succeeded.*Has problems/);
  await audit(page, "sources");

  const log = "2026-01-05 10:00:00.000 UTC [7] ann@erp LOG:  statement: SELECT total FROM invoices\n";
  await writeFile(join(folder, "postgresql.log"), log);
  await utimes(join(folder, "postgresql.log"), 1, 1); // The last line of a fresh log waits for what may follow.
  await page.goto(`${server.url}/sources/new?source=ledger&kind=logs:postgres`);
  await page.getByRole("textbox", { name: "Path" }).fill(join(folder, "postgresql.log"));
  await page.getByRole("button", { name: "Advanced settings" }).click();
  await page.getByLabel("Log line prefix").fill("%m [%p] %u@%d ");
  await page.getByLabel("The log holds every read").selectOption("No");
  await page.getByRole("button", { name: "Add the source" }).click();
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(run(page, 1)).toContainText(/Succeeded.*1 statement read/);
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByRole("button", { name: "Advanced settings" }).click();
  await expect(page.getByLabel("Log line prefix")).toHaveValue("%m [%p] %u@%d ");
  await expect(page.getByLabel("The log holds every read")).toHaveValue("false");
});

test("an admin switches a use of a source on and off", async ({ page, startServer }) => {
  const server = await startServer({ HEADWATER_ALLOW_ENV: "SOURCE_*" });
  await server.query(`mutation { submitSql(input: {
    source: "shop", dialect: MYSQL, task: "tables", sql: "CREATE TABLE shop.orders (id INT)"}) { __typename } }`);
  await page.goto(`${server.url}/sources`);
  await signIn(page, server.token);
  await page.getByRole("link", { name: "0 of 4 on" }).click();

  const reading = page.getByRole("row", { name: "Read rows" });
  await reading.getByRole("button", { name: "Switch on" }).click();
  await page.getByLabel("Variable's name").fill("HOME");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toContainText("--allow-env");
  await page.getByLabel("Variable's name").fill("SOURCE_SHOP");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(reading).toContainText("SOURCE_SHOP");
  await audit(page, "connections");

  await reading.getByRole("button", { name: "Switch off" }).click();
  await submit(page, "Switch off");
  await expect(reading.getByRole("button", { name: "Switch on" })).toBeVisible();
});
