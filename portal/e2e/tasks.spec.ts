import { randomUUID } from "node:crypto";

import type { Api } from "./support/server";
import { audit, expect, test } from "./support/test";

async function submit(api: Api, namespace: string, task: string, sql: string): Promise<string> {
  const { submitSql } = await api.query<{ submitSql: { task: { id: string } } }>(
    "mutation ($input: SubmitSqlInput!) { submitSql(input: $input) { task { id } } }",
    { input: { source: "tasks", dialect: "MYSQL", database: "tsk", namespace, task, sql } },
  );
  return submitSql.task.id;
}

test("tasks are filtered through the address", async ({ page, demo }) => {
  await submit(demo, "filtered", "tsk_sound", "SELECT 1");
  await submit(demo, "filtered", "tsk_broken", "SELECT FROM FROM");
  const old = await submit(demo, "filtered", "tsk_old", "SELECT 2");
  await demo.query("mutation ($task: ID!) { retireTask(input: {task: $task}) { __typename } }", { task: old });
  const names = page.getByRole("table").getByRole("link");

  await page.goto("/tasks?hasErrors=maybe&retired=7&owner=");
  await expect(names.first()).toBeVisible();
  await audit(page, "tasks");
  await page.getByRole("combobox", { name: "Namespaces" }).fill("filtered");
  await page.keyboard.press("Enter");
  await expect(names).toHaveText(["tsk_broken", "tsk_sound"]);
  await page.getByLabel("SQL", { exact: true }).selectOption("Has errors");
  await expect(names).toHaveText(["tsk_broken"]);
  await page.getByLabel("Name", { exact: true }).pressSequentially("SOUND");
  await expect(page).toHaveURL("/tasks?name=SOUND&namespace=filtered&hasErrors=true");
  await expect(page.getByText("No task fits these filters")).toBeVisible();

  await page.goBack();
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("");
  await expect(names).toHaveText(["tsk_broken", "tsk_sound"]);
  await page.getByRole("switch", { name: "Retired" }).click();
  await page.getByRole("link", { name: "tsk_old" }).click();
  await expect(page.getByText("This task was retired")).toBeVisible();

  await page.goto("/tasks?namespace=filtered&owner=nobody");
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(names.first()).toBeVisible();
  await page.goto("/tasks/none");
  await expect(page.getByRole("heading", { name: "There is no such task" })).toBeVisible();
});

test("a task shows its statements, a page at a time, with what they touch and their diagnostics", async ({
  page,
  demo,
}) => {
  const script = [
    "INSERT INTO target (a) SELECT '<script>alert(1)</script>' FROM origin WHERE b > 0",
    "SELECT FROM FROM",
    ...Array.from({ length: 20 }, (_, index) => `SELECT ${index} FROM origin`),
  ];
  const name = `<img src=x onerror=alert(1)>${"long".repeat(50)}`;
  await page.goto(`/tasks/${await submit(demo, "scripts", name, script.join(";\n"))}`);

  await expect(page.getByRole("heading", { name })).toBeVisible();
  const first = page.getByRole("region", { name: "Statement 1", exact: true });
  await expect(first).toContainText("<script>alert(1)</script>");
  await expect(first.getByRole("group", { name: "Reads" }).getByRole("link")).toHaveText("tsk.origin");
  await expect(first.getByRole("group", { name: "Writes" }).getByRole("link")).toHaveText("tsk.target");
  await expect(page.getByRole("region", { name: "Statement 2", exact: true })).toContainText(/Error.*Nothing known/s);
  await audit(page, "task");
  await expect(page.getByRole("region", { name: /^Statement/ })).toHaveCount(20);
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.getByRole("region", { name: "Statement 22" })).toContainText("SELECT 19");
});

test("a task shows its runs, and leads to the run that started one", async ({ page, demo }) => {
  const parent = { run: { runId: randomUUID() }, job: { namespace: "runs", name: "tsk_nightly" } };
  const facets = {
    ownership: { owners: [{ name: "team:tsk-loaders" }] },
    documentation: { description: "Loads the day's <b>orders</b>." },
  };
  const events = Array.from({ length: 21 }, (_, index) => {
    const [day, last] = [`2026-03-${10 + index}`, index === 20];
    const event = {
      run: {
        runId: randomUUID(),
        facets: { parent, ...(last && { errorMessage: { message: "Disk full\n\tat Writer" } }) },
      },
      job: { namespace: "runs", name: "tsk_load", facets },
      inputs: [
        { namespace: "mysql://tasks:3306", name: "tsk.raw", inputFacets: { inputStatistics: { rowCount: 1500 } } },
        { namespace: "mysql://tasks:3306", name: "tsk.uncounted" },
      ],
      outputs: [
        {
          namespace: "mysql://tasks:3306",
          name: "tsk.loaded",
          outputFacets: { outputStatistics: { rowCount: 1200, size: 2048 } },
        },
      ],
    };
    return [
      { ...event, eventType: "START", eventTime: `${day}T02:00:00Z` },
      { ...event, eventType: last ? "FAIL" : "COMPLETE", eventTime: `${day}T02:05:00Z` },
    ];
  });
  const body = JSON.stringify([{ ...parent, eventType: "START", eventTime: "2026-03-01T00:00:00Z" }, ...events.flat()]);
  const headers = { "Content-Type": "application/json" };
  expect((await fetch(`${demo.url}/api/v1/lineage/batch`, { method: "POST", headers, body })).status).toBe(204);

  await page.goto("/tasks?namespace=runs");
  await page.getByRole("row", { name: "Failed" }).getByRole("link", { name: "tsk_load" }).click();
  await expect(page.getByRole("link", { name: "tsk-loaders" })).toBeVisible();
  await page.getByRole("tab", { name: "Runs" }).click();
  const failed = page.getByRole("row", { name: "Failed" });
  await expect(failed).toContainText(/Mar 30, 2026.*5 min.*≥ 1,500.*1,200/);
  await failed.getByRole("button", { name: "Details" }).click();
  await expect(page.getByRole("group", { name: "Written" })).toContainText("1,200 rows · 2 KiB");
  await expect(page.locator("pre")).toHaveText("Disk full at Writer");
  await audit(page, "task-runs");
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.getByRole("row", { name: "Completed" })).toHaveCount(20);

  await failed.getByRole("link", { name: "tsk_nightly" }).click();
  await expect(page.getByRole("region", { name: "The run that you followed" })).toContainText(parent.run.runId);
});
