import type { Page } from "@playwright/test";

import { press, submit } from "./support/controls";
import { audit, expect, signIn, test } from "./support/test";

async function takeSecret(page: Page): Promise<string> {
  const dialog = page.getByRole("dialog", { name: "Copy the token now" });
  const secret = await dialog.getByText(/^hw_/).innerText();
  await dialog.getByRole("button", { name: "Done" }).click();
  return secret;
}

async function switchTo(page: Page, token?: string): Promise<void> {
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.waitForURL((url) => url.pathname === "/");
  await signIn(page, token);
  await expect(page.getByRole("link", { name: "Account of" })).toBeVisible();
}

test("an admin adds a user, who is offered only what it may do", async ({ page, startServer }) => {
  const server = await startServer();
  const made = await server.query<{
    upsertDatasets: { datasets: { id: string }[] };
    upsertOwner: { owner: { id: string } };
  }>(`mutation {
    upsertDatasets(input: [{ source: "db", platform: "mysql", name: "shop.ours" }, { source: "db", name: "shop.theirs" }]) { datasets { id } }
    upsertOwner(input: { name: "finance", kind: TEAM }) { owner { id } } }`);
  await server.query("mutation ($input: AssignOwnerInput!) { assignOwner(input: $input) { __typename } }", {
    input: { targets: [made.upsertDatasets.datasets[0]?.id], owner: made.upsertOwner.owner.id },
  });

  await page.goto(`${server.url}/users`);
  await signIn(page, server.token);
  await page.getByRole("button", { name: "Add a user" }).click();
  await page.getByLabel("Name", { exact: true }).fill("<b>analyst</b>");
  await page.getByRole("combobox", { name: "Acts for" }).fill("fin");
  await page.getByRole("option", { name: "finance" }).click();
  await page.getByLabel("Display name").click();
  await audit(page, "user-dialog");
  await page.getByRole("button", { name: "Save" }).click();
  const row = page.getByRole("row", { name: "<b>analyst</b>" });
  await expect(row).toContainText("finance");
  await row.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("What it is for").fill("laptop");
  await page.getByRole("button", { name: "Create", exact: true }).click();
  const token = await takeSecret(page);

  await switchTo(page, token);
  await page.goto(await server.datasetUrl("shop.ours"));
  await page.getByRole("button", { name: "Add a tag" }).click();
  await page.getByLabel("Tag", { exact: true }).fill("checked");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Remove checked" })).toBeVisible();
  await expect(page.getByRole("button", { name: /Add an owner|Remove finance/ })).toHaveCount(0);
  await page.goto(await server.datasetUrl("shop.theirs"), { waitUntil: "networkidle" });
  await expect(page.getByRole("heading", { name: "Tags" })).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Add|Edit) / })).toHaveCount(0);
  await page.goto(`${server.url}/sources`, { waitUntil: "networkidle" });
  await expect(page.getByRole("link", { name: "db", exact: true })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Add |Users|Tenants/ }).or(page.getByRole("alert"))).toHaveCount(0);
  await page.goto(`${server.url}/users`);
  await expect(page.getByRole("heading", { name: "You cannot open this page" })).toBeVisible();

  await switchTo(page, server.token);
  await page.getByRole("link", { name: "Users" }).click();
  await row.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("checkbox", { name: "Auditor" }).check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText(/Viewer\s*Auditor\s*finance/);
  await row.getByRole("link", { name: "Tokens" }).click();
  await page.getByRole("button", { name: "Revoke laptop" }).click();
  await submit(page, "Revoke");
  await expect(page.getByText("No tokens")).toBeVisible();
  await page.getByRole("switch", { name: "Show ended ones" }).click();
  await expect(page.getByRole("row", { name: "laptop" })).toContainText("Revoked");

  await page.getByRole("link", { name: "Tenants" }).click();
  await page.getByRole("button", { name: "Create a tenant" }).click();
  await page.getByLabel("Name", { exact: true }).fill("retail");
  await page.keyboard.press("Enter");
  await takeSecret(page);
  await audit(page, "tenants");
  await page.getByRole("button", { name: "Replace the admin token of retail" }).click();
  await press(page.getByRole("dialog"), "Replace");
  await switchTo(page, await takeSecret(page));
  await page.getByRole("link", { name: "Account of admin" }).click();
  await expect(page.getByText("retail", { exact: true })).toBeVisible();
  await expect(page.getByRole("link", { name: "Tenants" })).toHaveCount(0);
});

test("the demo has an account for each role, and one makes tokens of one's own", async ({ page }) => {
  await page.goto("/users");
  await expect(page.getByRole("row", { name: "data-steward" })).toContainText("Steward");
  await audit(page, "users");
  await page.getByLabel("Find by name").fill("nobody");
  await expect(page.getByText("No user has such a name")).toBeVisible();

  await page.getByRole("link", { name: "Account of admin" }).click();
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("What it is for").fill("notebook");
  await page.getByRole("switch", { name: "Choose what it may do" }).click();
  await page.getByRole("checkbox", { name: "Describe and tag" }).check();
  await page.getByRole("button", { name: "Create", exact: true }).click();
  await takeSecret(page);
  await expect(page.getByRole("row", { name: "notebook" })).toContainText("Read the catalog · Describe and tag");
  await audit(page, "account");
});
