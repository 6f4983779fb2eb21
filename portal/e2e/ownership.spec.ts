import type { Page } from "@playwright/test";

import { line, press } from "./support/controls";
import { audit, expect, signIn, test } from "./support/test";

const open = (page: Page, name: string): Promise<void> => page.getByRole("tab", { name }).click();

test("the demo shows its teams, what lacks an owner, and the preview of a split", async ({ page, demo }) => {
  await page.goto("/owners");
  await press(page, "Members of Analytics");
  await expect(line(page, "Data scientist")).toContainText("Left");
  await audit(page, "owners");

  await open(page, "Needs an owner");
  await expect(line(page, "lake.loyal_visitors")).toContainText("Owner has left");
  await audit(page, "owners-queue");

  await open(page, "Reorganisations");
  await page.getByRole("link", { name: "Split data-platform → ingestion" }).click();
  await expect(line(page, "ods.orders")).toContainText("ingestion");
  await audit(page, "reorganisation");

  await page.goto(`${await demo.datasetUrl("lake.channel_daily")}/ownership`);
  await expect(page.getByRole("region", { name: "Suggested owners" })).toContainText("reads by marketing_analyst");
  await expect(line(page, "Web analyst")).not.toContainText("Still");
  await audit(page, "ownership-tab");
  await page.getByLabel("At the end of the day").fill("2020-01-01");
  await expect(page.getByText("No ownership is on record")).toBeVisible();
});

test("a steward imports a tree, adds a rule, splits a team and undoes that", async ({ page, startServer }) => {
  const server = await startServer();
  await server.query(`mutation { upsertDatasets(input: [{source: "db", platform: "mysql", name: "shop.orders"},
    {source: "db", name: "shop.payments"}, {source: "db", name: "lab.trial"}]) { __typename } }`);
  await page.goto(`${server.url}/owners/import`);
  await signIn(page, server.token);
  const choose = (text: string): Promise<void> =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name: "people.csv", mimeType: "text/csv", buffer: Buffer.from(`\ufeff${text}`, "utf16le") });
  await choose("Name;Kind;Parent\r\nshop;team;\r\nzoë;person;shoq\r\n");
  await expect(page.getByRole("alert")).toContainText('line 3: the parent of "zoë" is "shoq"');
  await choose("Name;Kind;Parent\r\nshop;team;\r\nzoë;person;shop\r\n");
  await expect(line(page, "zoë")).toContainText("parent: shop");
  await press(page, "Import");

  const dialog = page.getByRole("dialog");
  const pick = async (name: string): Promise<void> => {
    await dialog.getByRole("combobox", { name: "Owner" }).fill(name.slice(0, 2));
    await page.getByRole("option", { name, exact: true }).click();
  };
  await open(page, "Rules");
  await press(page, "Add a rule");
  await dialog.getByRole("textbox", { name: "Name", exact: true }).fill("The shop");
  await dialog.getByRole("textbox", { name: "Database" }).fill("shop");
  await pick("shop");
  await press(dialog, "Check");
  await expect(dialog).toContainText("the owners of 2 datasets");
  await audit(page, "owners-rule");
  await press(dialog, "Save");
  await expect(dialog).toHaveCount(0);

  await open(page, "Needs an owner");
  await press(page, "Assign: lab.trial");
  await pick("zoë");
  await press(dialog, "Assign");
  await expect(page.getByText("Nothing waits here")).toBeVisible();

  await open(page, "People and teams");
  await page.getByRole("link", { name: "shop", exact: true }).click();
  await page.getByRole("link", { name: "Split" }).click();
  await expect(page.getByRole("combobox", { name: "Team to split" })).toHaveValue("shop");
  await page.getByLabel("New or existing team").fill("till");
  await page.getByLabel("Name pattern").fill("pay*");
  await audit(page, "reorganisation-plan");
  await press(page, "Preview");
  await expect(line(page, "shop.payments")).toContainText("till");
  await press(page, "Apply");
  await expect(page.getByText("Applied by admin")).toBeVisible();

  const { owner } = await server.query<{ owner: { id: string } }>(`{ owner(name: "till") { id } }`);
  await server.query(
    `mutation ($id: ID) { upsertOwner(input: {name: "late", kind: PERSON, parent: $id}) { __typename } }`,
    owner,
  );
  await press(page, "Undo");
  await expect(page.getByRole("alert")).toContainText('the new team "till" has 1 member');
  await press(page, "Undo all but these");
  await expect(page.getByText("Undone by admin")).toBeVisible();
  expect(await server.query(`{ owner(name: "shop") { datasets { totalCount } } }`)).toEqual({
    owner: { datasets: { totalCount: 2 } },
  });
});
