import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { line, panel, press, submit } from "./support/controls";
import { audit, expect, test } from "./support/test";

async function enter(page: Page, label: string, text: string): Promise<void> {
  const box = page.getByRole("dialog").getByLabel(label, { exact: true });
  await box.fill(text);
  await box.press("Enter");
  await box.blur();
}

test("a failing rule leads to its rows, masked", async ({ page }) => {
  await page.goto("/quality-rules?source=crm");
  await expect(line(page, "email_unique")).toContainText("Passed");
  await audit(page, "rules");
  const saved = page.waitForEvent("download");
  await press(page, "Download YAML");
  expect(await readFile(await (await saved).path(), "utf8")).toContain("toleratedPercent: 5");

  await page.getByLabel("Latest result").selectOption("Failed");
  await expect(line(page, "email_unique")).toHaveCount(0);
  await line(page, "phone_not_null").getByRole("link").click();
  await expect(line(panel(page, "Rules"), "phone_not_null")).toContainText("22 of 200 rows have a null");
  await press(page, "Details of phone_not_null");
  await press(page, "Show failing rows");
  const cells = page.getByRole("group", { name: "Failing rows" }).getByRole("row").nth(1).getByRole("cell");
  await expect(cells).toContainText(["9", /^enc\.\d+\./, /^[0-9a-f]{32}$/, "NULL"]);
  await expect(line(panel(page, "Profile"), "email")).toContainText("Masked");
  await audit(page, "quality-tab");
});

test("a steward profiles a view, and adopts, adds, runs, edits and removes rules", async ({ page, demo }) => {
  await page.goto(`${await demo.datasetUrl("crm.public.open_tickets")}/quality`);
  const rules = panel(page, "Rules");
  await expect(rules).toContainText("It has no rules");
  await press(page, "Profile now");
  await press(page, "Adopt: subject_accepted_values");
  await expect(line(rules, "subject_accepted_values")).toContainText("Not run yet");

  await press(page, "Add a rule");
  await page.getByLabel("Kind", { exact: true }).selectOption("Range");
  await enter(page, "Column", "id");
  await page.getByLabel("At most").fill("many");
  await page.getByLabel("A failure opens an incident").uncheck();
  await press(page, "Judge only some rows");
  const condition = page.getByRole("group", { name: "Only rows where" });
  await condition.getByLabel("Column", { exact: true }).fill("subject");
  await condition.getByLabel("Condition", { exact: true }).click();
  await condition.getByLabel("Condition", { exact: true }).selectOption("is one of");
  await enter(page, "Values", "Refund");
  await press(page, "Save");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("min and max must be numbers");
  await audit(page, "rule-dialog");
  await page.getByLabel("At most").fill("480");
  await submit(page, "Save");
  await press(page, "Run now");
  await expect(line(rules, "id_range")).toContainText(/at most 480, where subject is Refund.*Failed.*2 of 42 rows/);

  await press(page, "Edit: id_range");
  await page.getByLabel("Tolerated rows").fill("2");
  await submit(page, "Save");
  await press(page, "Run now");
  await expect(line(rules, "id_range")).toContainText(/Passed.*2 of 42 rows.*tolerated/);

  await press(page, "Set when they run");
  await page.getByRole("textbox", { name: "Schedule" }).fill("0 6 1 1 *");
  await submit(page, "Save");
  await expect(rules).toContainText("on the schedule 0 6 1 1 * (UTC)");

  for (const name of ["id_range", "subject_accepted_values"]) {
    await press(page, `Remove: ${name}`);
    await submit(page, "Remove");
  }
  await expect(rules).toContainText("It has no rules");
});
