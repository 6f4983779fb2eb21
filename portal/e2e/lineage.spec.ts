import { readFile } from "node:fs/promises";

import type { Locator, Page } from "@playwright/test";

import type { Server } from "./support/server";
import { audit, expect, signIn, test } from "./support/test";

function box(page: Page, name: string): Locator {
  return page.getByRole("group", { name, exact: true });
}

function edge(page: Page, label: string): Locator {
  return page.getByRole("button", { name: label, exact: true });
}

async function settled(page: Page): Promise<void> {
  await expect(page.getByRole("region", { name: /^Lineage of/ })).toHaveAttribute("aria-busy", "false");
}

/** The names of all edges that are drawn, or of those that match a selector. */
function edges(page: Page, selector = "[data-mark]"): Promise<string[]> {
  return page.locator(selector).evaluateAll((all) => all.map((line) => line.textContent).sort());
}

async function submit(server: Server, task: string, sql: string, at = "2024-01-01T00:00:00Z"): Promise<void> {
  await server.query("mutation ($input: SubmitSqlInput!) { submitSql(input: $input) { changed } }", {
    input: { source: "db", dialect: "MYSQL", database: "s", task, sql, at },
  });
}

async function open(page: Page, server: Server, name: string, query = ""): Promise<void> {
  await page.goto(`${await server.datasetUrl(name)}/lineage${query}`);
  await signIn(page, server.token);
  await settled(page);
}

test("a column is traced to its source, and an edge shows its SQL", async ({ page, demo }) => {
  await page.goto(await demo.datasetUrl("mart.daily_revenue"));
  await page.getByRole("tab", { name: "Lineage" }).click();
  await settled(page);
  await audit(page, "lineage");

  await page.getByRole("button", { name: "Columns of mart.daily_revenue" }).click();
  await box(page, "mart.daily_revenue")
    .getByRole("button", { name: /^revenue / })
    .click();
  await expect(page.getByText("Path of mart.daily_revenue.revenue")).toBeVisible();
  await expect(box(page, "shop.order_items").getByRole("button", { name: "quantity" })).toHaveAttribute("data-lit");
  await settled(page);
  await page.getByRole("button", { name: "Fit to the window" }).click();
  await audit(page, "lineage-path");

  await page
    .getByRole("button", { name: /→ mart\.daily_revenue\.revenue / })
    .first()
    .press("Enter");
  const panel = page.getByRole("complementary", { name: "Edge" });
  await expect(panel.locator("pre")).toContainText("revenue");
  await expect(panel.getByRole("row", { name: /revenue/ }).first()).toBeVisible();
  await audit(page, "lineage-edge");
});

test("the graph is drawn truthfully, grows in place, and goes back in time", async ({ page, startServer }) => {
  const server = await startServer();
  await submit(server, "both", "INSERT INTO b (x) SELECT x FROM a WHERE f > 0; INSERT INTO d (x) SELECT x FROM c");
  await submit(server, "join", "INSERT INTO m (x, y) SELECT b.x, d.x FROM b, d");
  await submit(server, "again", "INSERT INTO m (z) SELECT z FROM b; INSERT INTO m (z) SELECT z + 1 FROM m");
  await submit(server, "cycle", "INSERT INTO n (x) SELECT x FROM m; INSERT INTO m (w) SELECT w FROM n");
  await submit(server, "star", "INSERT INTO late SELECT * FROM n", "2024-06-01T12:00:00Z");
  await open(page, server, "s.m", "?depth=1&asOf=2024-02-30&open=up.nothing&pick=x&show=%00");
  const near = ["s.b → s.m", "s.b → s.m", "s.d → s.m", "s.m → s.m", "s.m → s.n", "s.n → s.m"];
  expect(await edges(page)).toEqual(near);

  await test.step("expand, collapse and Back", async () => {
    const place = await box(page, "s.b").boundingBox();
    await page.getByRole("button", { name: "Show 1 more upstream of s.b" }).click();
    await expect(box(page, "s.a")).toBeAttached();
    expect(await box(page, "s.b").boundingBox()).toEqual(place);
    await page.getByRole("button", { name: "Hide what is upstream of s.b" }).click();
    await expect(box(page, "s.a")).toHaveCount(0);
    await page.goBack();
    await expect(box(page, "s.a")).toBeAttached();
    await page.goBack();
    await expect.poll(() => edges(page)).toEqual(near);
  });

  await test.step("each of two statements between one pair has its own edge", async () => {
    const panel = page.getByRole("complementary", { name: "Edge" });
    await edge(page, "s.d → s.m").click();
    await expect(panel.getByRole("link", { name: "join" })).toHaveAttribute("href", /^\/tasks\/task_/);
    await expect(panel).toContainText("Since Jan 1, 2024");
    await edge(page, "s.b → s.m").first().press("Enter");
    const sql = panel.locator("pre");
    const choice = panel.getByLabel("2 statements join these two datasets");
    await expect(choice).toBeVisible();
    const first = await sql.innerText();
    await choice.selectOption("Statement 2");
    await expect(sql).not.toHaveText(first);
    expect([first, await sql.innerText()].sort()).toEqual([
      "INSERT INTO m (x, y) SELECT b.x, d.x FROM b, d",
      "INSERT INTO m (z) SELECT z FROM b",
    ]);
    await choice.press("Escape");
    await expect(panel).toHaveCount(0);
  });

  await test.step("a path brings its tables in, and says where it may go on", async () => {
    await page.goto(`${await server.datasetUrl("s.m")}/lineage?depth=1&column=X`);
    await expect(page.getByText("It may go on along edges whose columns are not fully known")).toBeVisible();
    await settled(page);
    expect(await edges(page, "[data-mark][data-lit]")).toEqual([
      "s.a.f → s.b (Filter)",
      "s.a.x → s.b.x (Copied)",
      "s.b.x → s.m.x (Copied)",
      "s.m.x → s.n.x (Copied)",
      "s.n → s.late (columns not fully known)",
    ]);
    await expect(page.getByRole("group", { name: "Traced back to" }).getByRole("link")).toHaveText(["s.a.x"]);
    expect(await edges(page, "[data-mark=rows]")).toEqual(["s.a.f → s.b (Filter)"]);
    await page.getByRole("button", { name: "Clear the path" }).click();
    await expect.poll(() => edges(page)).toEqual(near);
  });

  await test.step("a task has a box for each statement", async () => {
    await page.getByRole("radiogroup", { name: "Depth" }).getByText("3").click();
    await page.getByRole("switch", { name: "Statements and tasks" }).click();
    await expect(box(page, "both")).toHaveCount(2);
    await expect(box(page, "join")).toHaveCount(1);
    await settled(page);
    await audit(page, "lineage-steps");
    await box(page, "both")
      .getByRole("button", { name: /INSERT INTO d/ })
      .click();
    await expect.poll(() => edges(page, "[data-selected]")).toEqual(["both → s.d", "s.c → s.d"]);
    await page.getByRole("button", { name: "Close" }).click();
  });

  await test.step("a day hides what came after it", async () => {
    await page.getByLabel("As of", { exact: true }).fill("2024-05-31");
    await expect(box(page, "s.late")).toHaveCount(0);
    await page.getByLabel("As of", { exact: true }).fill("2024-06-01");
    await expect(box(page, "s.late")).toBeAttached();
    await page.getByLabel("As of", { exact: true }).fill("2023-12-31");
    await expect(page.getByText("No lineage is known for this day")).toBeVisible();
    await page.getByRole("button", { name: "Back to now" }).click();
    await expect(box(page, "s.late")).toBeAttached();
  });

  await test.step("the image has the whole graph", async () => {
    await settled(page);
    await page.getByRole("button", { name: "Zoom in" }).click({ clickCount: 4 });
    const saved = page.waitForEvent("download");
    await page.getByRole("button", { name: "Export as an image" }).click();
    const download = await saved;
    expect(download.suggestedFilename()).toBe("s.m-lineage.png");
    const png = await readFile(await download.path());
    const folder = process.env.HEADWATER_TEST_SCREENSHOTS;
    if (folder) await download.saveAs(`${folder}/lineage-export.png`);
    expect(png.toString("latin1", 1, 4)).toBe("PNG");
    expect(await widePatchesOfWhite(page, png)).toBe(7);
  });

  await test.step("a dataset out of view is found by name", async () => {
    await expect(box(page, "s.late")).not.toBeInViewport();
    await page.getByPlaceholder("Find in the graph").fill("late");
    await page.getByRole("option", { name: "s.late" }).click();
    await expect(box(page, "s.late")).toBeInViewport({ ratio: 1 });
    await page.getByRole("link", { name: "Explore from here" }).click();
    await expect(page.getByRole("region", { name: "Lineage of s.late" })).toBeVisible();
  });
});

/** Counts the boxes of datasets in a light picture at twice the size, by the top edges of their white insides. */
function widePatchesOfWhite(page: Page, png: Buffer): Promise<number> {
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context?.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context?.getImageData(0, 0, image.width, image.height).data.buffer ?? []);
    let [count, run] = [0, 0];
    pixels.forEach((pixel, at) => {
      run = pixel === 0xffffffff && pixels[at - image.width] !== pixel ? run + 1 : 0;
      if (run === 360) count++;
    });
    return count;
  }, png.toString("base64"));
}

test("a hub is a list, 5,000 columns are a window, and markup stays text", async ({ page, startServer }) => {
  const server = await startServer();
  const markup = `<img src=x onerror=alert(1)>${"long".repeat(100)}`;
  const columns = Array.from({ length: 5000 }, (_, i) => `c${i} INT`).join();
  const readers = Array.from({ length: 150 }, (_, i) => `INSERT INTO reader${i} (x) SELECT c4321 FROM hub`);
  await submit(server, "read", [`CREATE TABLE hub (${columns})`, ...readers].join(";"));
  await submit(server, markup, `INSERT INTO hub (c4321) SELECT \`<b>\` FROM \`${markup}\``);
  await open(page, server, "s.hub");
  await expect(page.getByText("2 datasets, 1 edge")).toBeVisible();
  await expect(box(page, `s.${markup}`)).toContainText(markup);

  await page.getByRole("button", { name: "List the 150 datasets downstream of s.hub" }).click();
  const list = page.getByRole("complementary", { name: "150 datasets downstream" });
  await expect(list.getByRole("checkbox")).toHaveCount(100);
  await list.getByRole("button", { name: "Show more" }).click();
  await expect(list.getByRole("checkbox")).toHaveCount(150);
  await list.getByLabel("Search by name").fill("READER14");
  await expect(list.getByRole("checkbox")).toHaveCount(11);
  await list.getByRole("checkbox", { name: "s.reader149" }).click();
  await expect(edge(page, "s.hub → s.reader149")).toBeAttached();
  await expect(box(page, "s.reader149")).toBeInViewport({ ratio: 1 });

  const hub = box(page, "s.hub");
  await hub.getByRole("button", { name: "Columns of s.hub" }).click();
  await hub.getByRole("button", { name: "Next columns" }).press("Enter");
  await expect(hub).toContainText("13–24 of 5,000");
  await hub.getByLabel("Filter columns").pressSequentially("432");
  await expect(hub).toContainText("1–12 of 15");
  await hub.getByRole("button", { name: "c4321" }).click();
  await expect(page.getByText("Part of the path is not drawn")).toBeVisible();
  await expect
    .poll(() => edges(page, "[data-mark=lit]"))
    .toEqual([`s.${markup}.<b> → s.hub.c4321 (Copied)`, "s.hub.c4321 → s.reader149.x (Copied)"]);
  await expect(page.getByText("3 datasets, 2 edges")).toBeVisible();
  await audit(page, "lineage-hub");

  await list.getByRole("checkbox", { name: "s.reader149" }).click();
  await expect(box(page, "s.reader149")).toHaveCount(0);
});
