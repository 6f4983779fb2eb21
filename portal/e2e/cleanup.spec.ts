import type { Page } from "@playwright/test";

import { line, press, submit } from "./support/controls";
import { audit, expect, test } from "./support/test";

async function confirm(page: Page, action: string): Promise<void> {
  await press(page, action);
  await submit(page, action);
}

test("a dead chain is proposed, approved, quarantined and restored", async ({ page }) => {
  await page.goto("/clean-up");
  await expect(line(page, "crm.legacy.survey_answers")).toContainText(/survey_daily.*survey_trend.*Dead chain/);
  await expect(line(page, "crm.public.calls")).toContainText("Expired partitions");
  await expect(line(page, "mart.revenue_legacy")).toContainText("Clean-up is off for warehouse");
  await audit(page, "clean-up-candidates");

  await page.getByRole("button", { name: "Propose a plan for crm.legacy.survey_answers" }).click();
  await page.getByLabel("Title").fill("The old survey");
  await submit(page, "Propose");
  const status = page.getByRole("main").getByRole("status");
  await expect(status).toContainText("It needs the owners' approval for 3 items.");
  await expect(page.getByRole("region", { name: "Impact" })).toContainText("survey_rollup.sql");

  await confirm(page, "Approve");
  await expect(status).toContainText("In quarantine");
  await expect(line(page, "survey_daily")).toContainText("headwater_quarantine_");
  await audit(page, "clean-up-plan");

  // Whoever misses a table finds the way back from its page.
  await page.getByRole("link", { name: "crm.legacy.survey_daily" }).click();
  await page.getByRole("link", { name: "See its plan" }).click();
  await expect(page.getByRole("heading", { name: "1 plan with this dataset" })).toBeVisible();
  await page.getByRole("link", { name: "The old survey" }).click();
  await confirm(page, "Restore");
  await expect(status).toContainText("Restored");

  await page.getByRole("link", { name: "Plans" }).click();
  await expect(line(page, "The old survey")).toContainText("Restored");
  await expect(line(page, "Left over from the import")).toContainText("Purged");
  await audit(page, "clean-up-plans");
  await page.getByLabel("State").selectOption("Awaits approval");
  await expect(page.getByRole("heading", { name: "1 plan" })).toBeVisible();
});
