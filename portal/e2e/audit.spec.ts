import { readFile } from "node:fs/promises";

import { line, press } from "./support/controls";
import { audit, expect, test } from "./support/test";

test("an alert leads to its reads, and can be settled for good", async ({ page }) => {
  await page.goto("/alerts");
  const alert = line(page, "Read without approval").filter({ hasText: "support_desk" });
  await expect(line(page, "Unusual volume").first()).toContainText("700 reads");
  await audit(page, "alerts");

  await alert.getByRole("link", { name: /reads$/ }).click();
  await expect(page.getByRole("button", { name: "Only shop.customers" })).toBeVisible();
  await page
    .getByRole("button", { name: /^Details of record/ })
    .first()
    .click();
  await expect(line(page, "query-log")).toContainText("email");
  await audit(page, "audit-log");

  await page.goBack();
  await press(alert, "Acknowledge");
  await page.getByLabel("What you found").fill("Looks customers up by address");
  await page.getByLabel("Are expected in this dataset").check();
  await press(page.getByRole("dialog"), "Acknowledge");
  await expect(alert).toHaveCount(0);
  await press(line(page, "Looks customers up by address"), "Remove");
  await press(page.getByRole("dialog"), "Remove");
  await expect(line(page, "Looks customers up by address")).toHaveCount(0);
  await page.getByText("Acknowledged", { exact: true }).click();
  await expect(alert).toContainText("Looks customers up by address");
});

test("the log is searched by its address, and verified", async ({ page }) => {
  await page.goto("/audit?q=HAND_OVER");
  await expect(line(page, "applyReorganisation")).toContainText("web_analyst → marketing");
  await expect(line(page, "applyReorganisation")).toContainText("lake.channel_daily");

  await page.goto("/audit?kind=DENIAL&q=built-in");
  await expect(line(page, "updateUser").first()).toContainText("admin");
  await page.getByLabel("Who").fill("nobody at all");
  await expect(page.getByText("No record matches")).toBeVisible();

  await press(page, "Verify the chain");
  const dialog = page.getByRole("dialog");
  await press(dialog, "Verify");
  await expect(dialog).toContainText(/The log is intact: [\d,]+ records/);
  await dialog.getByLabel("A head that you kept").fill(`3:${"0".repeat(64)}`);
  await press(dialog, "Verify");
  await expect(dialog).toContainText("Records 1 to 3: not what the kept head stands for");
});

test("the report shows copies, and is saved as a file", async ({ page }) => {
  await page.goto("/security-report");
  await press(page, /^\d+ Decisions on requests$/);
  await expect(line(page, "shop.payments").filter({ hasText: "Rejected" })).toBeVisible();
  await press(page, /^\d+ Copies$/);
  await expect(line(page, "dim.customer").filter({ hasText: "shop.customers.email" })).toBeVisible();
  await audit(page, "security-report");

  const saving = page.waitForEvent("download");
  await press(page, "HTML");
  const saved = await saving;
  expect(saved.suggestedFilename()).toMatch(/^security-report-[\d-]+\.html$/);
  expect(await readFile(await saved.path(), "utf8")).toContain("shop.customers.email");

  await page.getByLabel("First day (UTC)").fill("2001-01-01");
  await expect(page.getByText("the limit of 366 days")).toBeVisible();
});
