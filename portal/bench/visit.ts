import type { Browser, Page, Response } from "@playwright/test";

/** What one visit to a page cost, from a new profile with nothing in its cache. Times are in milliseconds. */
export interface Visit {
  /** From the start of the last navigation until the frame after the page was ready. */
  ready: number;
  /** The longest that the main thread took no input. Chromium reports no task under 50 ms, which gives 0. */
  longestTask: number;
  /** The same, once the graph's data had come. */
  longestDrawingTask: number;
  /** The processor time of the main thread, which other work on the machine hardly changes. */
  mainThread: number;
  /** As they came over the connection. */
  scriptBytes: number;
}

/** A page is ready when it has this many such elements, and nothing on it is busy. */
export interface Readiness {
  selector: string;
  count: number;
}

export interface Target extends Readiness {
  url: string;
  /** The page of the portal that is open before it. Without one, the portal starts at `url`. */
  from?: string;
}

interface Watch {
  ready: Promise<number>;
  tasks: PerformanceEntry[];
}

/** Runs in the page, before its own scripts. */
function watch({ selector, count, token }: Readiness & { token: string }): void {
  sessionStorage.setItem("headwater-token", token);
  const tasks: PerformanceEntry[] = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const ready = new Promise<number>((resolve) => {
    const check = (): void => {
      const done = !document.querySelector("[aria-busy=true]") && document.querySelectorAll(selector).length >= count;
      if (done)
        setTimeout(() => resolve(performance.now())); // That is after this frame has been painted.
      else requestAnimationFrame(check);
    };
    check();
  });
  Object.assign(window, { watched: { ready, tasks } satisfies Watch });
}

async function bytesOf(responses: Response[]): Promise<number> {
  const scripts = responses.filter((response) => new URL(response.url()).pathname.endsWith(".js"));
  const sizes = await Promise.all(scripts.map((response) => response.request().sizes()));
  return sizes.reduce((sum, { responseBodySize }) => sum + responseBodySize, 0);
}

async function timesOf(page: Page): Promise<Pick<Visit, "ready" | "longestTask" | "longestDrawingTask">> {
  const ready = await page.evaluate(() => {
    const never = new Promise<never>((_, reject) =>
      setTimeout(() => reject(new Error("the page never got ready")), 60_000),
    );
    return Promise.race([(window as unknown as { watched: Watch }).watched.ready, never]);
  });
  await page.waitForLoadState("networkidle"); // Whatever comes late counts too.
  return page.evaluate((ready) => {
    const { tasks } = (window as unknown as { watched: Watch }).watched;
    const longest = (since: number): number =>
      Math.max(0, ...tasks.filter((task) => task.startTime + task.duration >= since).map((task) => task.duration));
    const answers = performance.getEntriesByName(`${location.origin}/graphql`);
    const answered = Math.max(...answers.map(({ startTime, duration }) => startTime + duration));
    return { ready, longestTask: longest(0), longestDrawingTask: longest(answered) };
  }, ready);
}

/** Goes to an address as a link inside the portal does, and returns when, by the page's clock. */
function follow(url: string): number {
  const start = performance.now();
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
  return start;
}

export async function visit(browser: Browser, token: string, { url, from, ...readiness }: Target): Promise<Visit> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, locale: "en-US" });
  try {
    const page = await context.newPage();
    const responses: Response[] = [];
    page.on("response", (response) => responses.push(response));
    await page.addInitScript(watch, { ...readiness, token });
    const session = await context.newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });

    await page.waitForTimeout(1500); // A new window of Chromium starts pages of its own, which would compete.
    await page.goto(from ?? url, { waitUntil: from ? "networkidle" : "commit" });
    const start = from ? await page.evaluate(follow, url) : 0;
    const times = await timesOf(page);
    const failures = await page.getByRole("alert").allInnerTexts();
    if (failures.length > 0) throw new Error(`${url} shows a failure: ${failures.join("; ")}`);
    const { metrics } = await session.send("Performance.getMetrics");
    const seconds = metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
    return { ...times, ready: times.ready - start, mainThread: seconds * 1000, scriptBytes: await bytesOf(responses) };
  } finally {
    await context.close();
  }
}
