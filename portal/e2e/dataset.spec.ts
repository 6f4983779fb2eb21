import { line, panel } from "./support/controls";
import type { Api } from "./support/server";
import { audit, expect, test } from "./support/test";

const added: string[] = [];

// So that other tests do not find them by the owners, labels and stages that they were given.
test.afterAll(async ({ demo }) => {
  if (added.length === 0) return;
  await demo.query("mutation ($datasets: [ID!]!) { removeDatasets(input: { datasets: $datasets }) { __typename } }", {
    datasets: added,
  });
});

/** Adds a table under a name that no other test or run has, and returns its address. */
async function addTable(demo: Api, fields: object, prefix = "tests.t"): Promise<string> {
  const name = `${prefix}${crypto.randomUUID().slice(0, 8)}`;
  await demo.query("mutation ($input: [DatasetInput!]!) { upsertDatasets(input: $input) { __typename } }", {
    input: [{ source: "dataset-tests", platform: "hive", name, ...fields }],
  });
  const url = await demo.datasetUrl(name);
  added.push(url.slice(url.lastIndexOf("/") + 1));
  return url;
}

test("the overview says whether to trust a table, and leads on from a column", async ({ page, demo }) => {
  const url = await demo.datasetUrl("mart.daily_revenue");
  await page.goto(url);
  await expect(page.getByRole("definition").filter({ hasText: "5.5K rows" })).toBeVisible();
  await expect(page.getByText(/Query logs cover \d+% of the time/)).toBeVisible();
  await expect(page.getByRole("link", { name: "2 datasets" }).first()).toBeVisible();
  await expect(panel(page, "Owners")).toContainText("Finance");
  await expect(line(page, "region")).toContainText("Primary key (part)");
  await audit(page, "dataset");
  await page.getByRole("link", { name: "Lineage of revenue" }).click();
  await expect(page).toHaveURL(`${url}/lineage?column=revenue`);
  await page.goBack();
  await page.getByRole("link", { name: "Impact of changing margin" }).click();
  await expect(page).toHaveURL(`${url}/impact?column=margin`);

  // Tabs are links, and the arrow keys only go from one to the next.
  await page.getByRole("tab", { name: "Labels" }).press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Usage" })).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(":focus")).toHaveAttribute("href", /\/partitions$/);
  await page.keyboard.press("Space");
  await expect(page).toHaveURL(`${url}/partitions`);
  await page.goBack();
  await expect(page).toHaveURL(`${url}/impact?column=margin`);

  await page.goto(await demo.datasetUrl("shop.orders"));
  await page.getByRole("link", { name: "shop.customers.id" }).click();
  await expect(page.getByRole("heading", { name: "shop.customers" })).toBeVisible();
  await expect(line(page, "Primary key")).toHaveAttribute("aria-current", "true");
});

test("a dataset that is gone, deprecated or only referenced explains itself", async ({ page, demo }) => {
  await page.goto(await demo.datasetUrl("mart.store_ranking"));
  await expect(page.getByRole("note")).toContainText("gone from its source");
  await page.goto(await demo.datasetUrl("partner.quotes"));
  await expect(page.getByRole("note")).toContainText("Only lineage names this dataset");
  await page.goto(await demo.datasetUrl("mart.revenue_legacy"));
  await expect(page.getByRole("note")).toContainText("deprecated");
  await expect(page.getByRole("link", { name: "None seen" })).toBeVisible();
});

test("nested columns fold, and a filter finds them", async ({ page, demo }) => {
  await page.goto(await demo.datasetUrl("shop.page_views"));
  await expect(line(page, "phone, tablet")).toBeVisible();
  await page.getByRole("button", { name: "Fields of context", exact: true }).click();
  await expect(line(page, "phone, tablet")).toBeHidden();
  await page.getByLabel("Filter columns").fill("TABLET");
  await expect(panel(page, "Columns").getByRole("row")).toHaveText([/Name/, /^context/, /^device/, /^kind/]);
  await page.reload();
  await expect(page.getByLabel("Filter columns")).toHaveValue("TABLET");

  // No log watches Kafka, which is not the same as no reads.
  await page.getByRole("link", { name: "Unknown" }).click();
  await expect(page.getByText("So nothing is known of this dataset's use")).toBeVisible();
});

test("owners are picked or created, and taken off", async ({ page, demo }) => {
  await page.goto(await addTable(demo, {}));
  const owners = panel(page, "Owners");
  const add = owners.getByRole("button", { name: "Add an owner" });
  await add.click();
  await page.keyboard.type("OFFICE");
  await expect(owners.getByRole("button", { name: "Create and add" })).toBeDisabled();
  await page.getByRole("option", { name: "Privacy Office" }).click();
  await owners.getByLabel("Role").selectOption("Steward");
  await owners.getByRole("button", { name: "Save" }).click();
  await expect(add).toBeFocused();
  await expect(owners).toContainText(/Privacy Office\s*Steward/);

  const name = `rota-${crypto.randomUUID().slice(0, 8)}`;
  await add.click();
  await page.keyboard.type(name);
  await owners.getByRole("radio", { name: "Team" }).check();
  await page.getByRole("button", { name: "Edit the description" }).click();
  await audit(page, "dataset-editing");
  await owners.getByRole("button", { name: "Create and add" }).click();
  await expect(owners.getByRole("link")).toHaveText(["Privacy Office", name]);
  await owners.getByRole("button", { name: "Remove Privacy Office (Steward)" }).click();
  await expect(owners.getByRole("link")).toHaveText([name]);
});

test("descriptions, tags, labels and the lifecycle are edited in place", async ({ page, demo }) => {
  await page.goto(await addTable(demo, { description: "From the source", tags: ["raw"], columns: [{ name: "iban" }] }));
  const write = async (button: string, text: string): Promise<void> => {
    await page.getByRole("button", { name: button, exact: true }).click();
    await page.locator(":focus").fill(text);
  };
  const save = async (name = "Save"): Promise<void> => {
    await page.getByRole("button", { name, exact: true }).click();
    await expect(page.getByRole("form")).toHaveCount(0);
  };

  await write("Edit the description", "In our words");
  await save();
  await expect(panel(page, "Description")).toContainText("In our words");
  await write("Edit the description", "");
  await save();
  await expect(panel(page, "Description")).toContainText("From the source");
  await write("Describe iban", "Where refunds go");
  await save();
  await expect(line(page, "iban")).toContainText("Where refunds go");

  const classification = `bank-${crypto.randomUUID().slice(0, 8)}`;
  await write("Label iban", classification);
  await page.getByLabel("Level of the new classification").selectOption("Secret");
  await save("Create and add");
  await expect(page.getByText("Secret", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: `Remove ${classification}` }).click();
  await expect(page.getByText("Secret")).toHaveCount(0);
  await write("Add a label", "finan");
  await page.getByRole("option", { name: "financial" }).click();
  await save();
  await expect(panel(page, "Labels")).toContainText("financial · Internal");

  await write("Add a tag", "checked");
  await save();
  await page.getByRole("button", { name: "Remove checked" }).click();
  await expect(panel(page, "Tags")).not.toContainText("checked");
  await page.getByRole("button", { name: "Remove raw" }).click();
  await expect(panel(page, "Tags").getByRole("alert")).toContainText("source");

  await write("Add a label", "e");
  await expect(page.getByRole("option", { name: "email" })).toBeVisible();
  await page.keyboard.press("Escape"); // Closes only the list.
  await page.getByRole("combobox", { name: "Classification", exact: true }).fill("unfinished");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("form")).toHaveCount(0);

  await page.getByRole("button", { name: "Edit the lifecycle" }).click();
  await page.getByLabel("Stage").selectOption("Deprecated");
  await page.getByLabel("Retention in days").fill("0");
  await page.keyboard.press("Enter");
  await expect(panel(page, "Lifecycle").getByRole("alert")).toContainText("retention");
  await expect(page.getByLabel("Stage")).toHaveValue("DEPRECATED");
  await page.getByLabel("Retention in days").fill("30");
  await save();
  await expect(panel(page, "Lifecycle")).toContainText(/Deprecated\s*Data is kept for 30 days/);
});

test("5,000 columns, long names and markup leave a usable page", async ({ page, demo }) => {
  const markup = `<img src=x onerror=alert(1)><script>alert(2)</script>`;
  const columns = Array.from({ length: 5000 }, (_, index) => ({ name: `c${index}`, type: "int", description: "" }));
  columns[4321] = { name: markup, type: `struct<${"f".repeat(300)}:int>`, description: markup };
  const url = await addTable(demo, { description: markup, tags: [markup], columns }, `tests.${"long".repeat(100)}`);
  await page.setViewportSize({ width: 420, height: 800 });
  await page.goto(`${url}?column=${encodeURIComponent(markup)}&page=none`);
  await expect(line(page, markup)).toBeInViewport();
  await expect(panel(page, "Description")).toContainText(markup);
  await audit(page, "dataset-hostile");

  // An unsaved edit stays in view when its row would go.
  await page.getByRole("button", { name: "Describe c4300", exact: true }).click();
  await page.keyboard.type("Unsaved");
  await page.getByRole("button", { name: "Page 1", exact: true }).click();
  await expect(page.getByText("1–50 of 5,001")).toBeVisible();
  await page.getByLabel("Filter columns").fill("c4999");
  await expect(panel(page, "Columns").getByRole("row")).toHaveText([/Name/, /^c4300/, /^c4999/]);
  await expect(line(page, "c4300").getByRole("textbox")).toHaveValue("Unsaved");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(panel(page, "Columns").getByRole("row")).toHaveCount(2);
  await page.getByLabel("Filter columns").focus();
  await page.goBack();
  await expect(page.getByLabel("Filter columns")).toHaveValue("");
  await page.goto(`${url}?column=gone`);
  await expect(page.getByText("There is no column “gone” now")).toBeVisible();
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("button", { name: "4,980 more" })).toBeVisible();
});

test("usage tells a day without a log from a day without reads", async ({ page, demo }) => {
  await page.goto(`${await demo.datasetUrl("mart.daily_revenue")}/usage?days=junk`);
  await expect(panel(page, "Top users").getByRole("row").nth(1)).toContainText("superset");
  await expect(panel(page, "Frequent statements")).toContainText("WHERE day >= ?");
  await audit(page, "dataset-usage");
  const chart = page.getByRole("slider", { name: "Reads and writes by day" });
  await chart.press("Home");
  await expect(chart).toHaveAttribute("aria-valuetext", /Reads \d+ · Writes 1 · Covered by logs 100%/);

  await page.getByText("Table", { exact: true }).click();
  await expect(line(page, "Unknown").nth(2)).toContainText("UnknownUnknown0%");
  await page.getByText("7 days").click();
  await expect(panel(page, "By day").getByRole("row")).toHaveCount(8);
  await page.goBack();
  await expect(panel(page, "By day").getByRole("row")).toHaveCount(31);
});

test("partitions come latest first, and usage says how old those are that are read", async ({ page, demo }) => {
  await page.goto(`${await demo.datasetUrl("lake.channel_daily")}/usage`);
  await expect(line(page, "31 to 90 days")).toContainText(/days[1-9]/);
  await page.getByRole("tab", { name: "Partitions" }).click();
  const names = panel(page, "120 partitions").getByRole("cell", { name: /^dt=/ });
  await expect(names).toHaveCount(50);
  await audit(page, "dataset-partitions");
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(names).toHaveCount(100);
  const listed = await names.allTextContents();
  expect(listed).toEqual([...new Set(listed)].sort().reverse());
});

test("history shows each version as its differences", async ({ page, demo }) => {
  await page.goto(`${await demo.datasetUrl("mart.daily_revenue")}/history`);
  await expect(panel(page, "Version 3")).toContainText(/Added\s*margin/);
  const retyped = panel(page, "Version 2").getByRole("row").filter({ hasText: "New type" });
  await expect(retyped.getByRole("deletion")).toHaveText(/float/i);
  await expect(retyped.getByRole("insertion")).toHaveText(/decimal/i);
  await audit(page, "dataset-history");
});
