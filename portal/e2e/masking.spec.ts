import { readFile } from "node:fs/promises";

import { line, panel, press, submit } from "./support/controls";
import { audit, expect, test } from "./support/test";

test("a preview is masked, and can be downloaded and decrypted", async ({ page, demo }) => {
  await page.goto(`${await demo.datasetUrl("crm.public.contacts")}/preview`);
  const cells = panel(page, "Rows").getByRole("row").nth(1).getByRole("cell");
  await expect(cells).toContainText(["1", /^enc\.\d+\./, /^[0-9a-f]{32}$/, "+1 ****0101", /^1960$/]);
  await expect(line(panel(page, "Masks"), "email")).toContainText("Keyed hash");
  await expect(line(page, "contacts_for_tests")).toContainText("200 rows");
  await audit(page, "preview");

  const saved = page.waitForEvent("download");
  await press(page, "Download CSV");
  const lines = (await readFile(await (await saved).path(), "utf8")).trimEnd().split("\n");
  expect(lines).toHaveLength(201);
  expect(lines[0]).toMatch(/^\ufeffid,/);
  const [, name = "", hash] = lines[1]?.split(",") ?? [];
  expect(hash).toBe(await cells.nth(2).textContent());

  await press(page, "Decrypt values");
  await page.getByLabel("Encrypted values").fill(name);
  await page.getByRole("textbox", { name: "Reason" }).fill("A complaint");
  await press(page, "Decrypt");
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText("Customer 1");

  await page.goto(`${await demo.datasetUrl("shop.customers")}/preview`);
  await expect(page.getByText("The server reads no rows from this source")).toBeVisible();
  await expect(line(panel(page, "Masks"), "email")).toContainText("Keyed hash");
});

test("a steward makes a view, and refreshes it once a policy has changed", async ({ page, demo }) => {
  const view = `tickets_${crypto.randomUUID().slice(0, 8)}`;
  await page.goto(`${await demo.datasetUrl("crm.public.tickets")}/preview`);
  await expect(page.getByRole("switch", { name: "Open the masked rows to everyone" })).toBeChecked();
  await press(page, "New masked view");
  await page.getByRole("textbox", { name: "Name" }).fill("contacts");
  await press(page, "Create");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("that Headwater did not make");
  await page.getByRole("textbox", { name: "Name" }).fill(view);
  await submit(page, "Create");
  await expect(line(page, view)).toContainText("Ready");

  await page.getByRole("link", { name: "Policies" }).click();
  await press(page, "Remove: ip_address");
  await submit(page, "Remove");
  await expect(line(page, view)).toContainText(/Out of date.*client_ip/);
  await audit(page, "masking");
  await press(page, `Refresh: crm.public.${view}`);
  await expect(line(page, view)).toContainText("Ready");

  await press(page, "New policy");
  await page.getByRole("combobox", { name: "For", exact: true }).selectOption("ip_address");
  await page.getByLabel("Method").selectOption("Generalise");
  await page.getByLabel("Keep", { exact: true }).selectOption("The network");
  await submit(page, "Save");
  await expect(line(panel(page, "Policies"), "ip_address")).toContainText("The network");
  await press(page, `Remove: crm.public.${view}`);
  await submit(page, "Remove");
  await expect(line(page, view)).toHaveCount(0);

  const versions = line(panel(page, "Keys"), "Encryption");
  const before = await versions.count();
  await press(page, "Rotate the encryption key");
  await submit(page, "Rotate");
  await expect(versions).toHaveCount(before + 1);
});
