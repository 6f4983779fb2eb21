// Times the portal against a server that bench/portal.go has loaded. docs/performance.md explains the method.
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { Api } from "../e2e/support/server.ts";
import config from "../playwright.config.ts";
import { type Readiness, type Target, type Visit, visit } from "./visit.ts";

const text = { type: "string", default: "" } as const;
const { values: flags } = parseArgs({ options: { url: text, hub: text, ordinary: text, large: text, visits: text } });
const token = process.env.HEADWATER_TOKEN ?? "";
const api = Object.assign(new Api(), { url: flags.url, token });
const browser = await chromium.launch(config.use?.launchOptions);

/** Visits the pages in turn, so that all meet the same load. The first round warms the server, and does not count. */
async function measure(...pages: Target[]): Promise<Visit[][]> {
  const visits = pages.map((): Visit[] => []);
  for (let round = 0; round <= Number(flags.visits); round++) {
    for (const [index, target] of pages.entries()) {
      const result = await visit(browser, token, target);
      if (round > 0) visits[index]?.push(result);
    }
  }
  return visits;
}

function median(visits: Visit[], figure: keyof Visit): number {
  return visits.map((one) => one[figure]).sort((a, b) => a - b)[visits.length >> 1] ?? NaN;
}

function times(visits: Visit[], figure: keyof Visit): string {
  const worst = Math.max(...visits.map((one) => one[figure]));
  return `${median(visits, figure).toFixed(0)} ms (worst ${worst.toFixed(0)})`;
}

function row(figure: string, value: string, aim?: string, met?: boolean): void {
  console.log(`| ${figure} | ${value} | ${aim ? `${aim}, ${met ? "met" : "MISSED"}` : ""} |`);
}

function boxes(count: number): Readiness {
  return { selector: ".react-flow [role=group]", count };
}

async function firstPage(): Promise<void> {
  const { scriptBytes } = await visit(browser, token, { url: flags.url, selector: "main a", count: 1 });
  row("First page: compressed script", `${(scriptBytes / 1000).toFixed(0)} KB`, "300 KB", scriptBytes < 300_000);
}

async function largeGraph(): Promise<void> {
  const overview = await api.datasetUrl(flags.large);
  const graph = { url: `${overview}/lineage?depth=5`, ...boxes(500) };
  const [followed = [], started = []] = await measure({ ...graph, from: overview }, graph);
  for (const [way, visits] of Object.entries({ "from the Overview tab": followed, "in a new browser": started })) {
    row(`500 datasets, ${way}`, times(visits, "ready"), "2 s", median(visits, "ready") <= 2000);
  }
  row("500 datasets: longest task while drawing", times(followed, "longestDrawingTask"));
  row("500 datasets: longest task, with the portal's start", times(started, "longestTask"));
  row("500 datasets: processor time of the main thread, with the portal's start", times(started, "mainThread"));
}

async function hubAgainstOrdinary(name: string, tab: string, readiness: Readiness): Promise<void> {
  const [hub = [], ordinary = []] = await measure(
    { url: (await api.datasetUrl(flags.hub)) + tab, ...readiness },
    { url: (await api.datasetUrl(flags.ordinary)) + tab, ...readiness },
  );
  const ratio = median(hub, "ready") / median(ordinary, "ready");
  row(`${name} of an ordinary table`, times(ordinary, "ready"));
  row(`${name} of the hub`, `${times(hub, "ready")}, ${ratio.toFixed(2)} times that`, "2 times", ratio <= 2);
}

try {
  const { dataset } = await api.query<{ dataset: { neighbors: { totalCount: number } } }>(
    "query ($name: String) { dataset(name: $name) { neighbors(direction: DOWNSTREAM, first: 0) { totalCount } } }",
    { name: flags.hub },
  );
  console.log(
    `Chromium ${browser.version()}; medians of ${flags.visits}; the hub has ${dataset.neighbors.totalCount} readers`,
  );
  console.log("\n| Figure | Measured | Aim |\n|---|---|---|");
  await firstPage();
  await largeGraph();
  await hubAgainstOrdinary("Overview", "", { selector: "[role=tabpanel] :is(tr, [role=row])", count: 5 });
  await hubAgainstOrdinary("Lineage", "/lineage", boxes(1));
} finally {
  await browser.close();
}
