import { expect, test } from "vitest";

import type { SourcesSettingsFragment } from "@/api/generated";

import { inputOf, newSettings, settingsOf } from "./settings";
import { collectCommand } from "./ways";

const stored: SourcesSettingsFragment = {
  sourceName: "shop ",
  name: "replica",
  kind: "logs:postgres",
  address: { via: "PATH", value: "/var/log/postgresql" },
  logs: {
    feed: "b",
    database: "shop",
    searchPath: ["$user", "a,b"],
    prefix: "%m [%p] ",
    timeZone: "Asia/Shanghai",
    complete: false,
    maxGapMinutes: 5,
  },
  include: [],
  exclude: [],
  fold: null,
  maxRemovedPercent: 7,
  cron: null,
  timeZone: "Europe/Berlin",
  fullEveryHours: 0,
  timeoutSeconds: 61,
  retries: 0,
  retryDelaySeconds: 9,
};

test("a form gives back every setting that it was given", () => {
  const { sourceName, ...rest } = stored;
  expect(inputOf(settingsOf(stored), true, false)).toEqual({ ...rest, source: sourceName, replace: true });
});

test("what was typed for another kind is not sent, and a new schedule replaces none", () => {
  const typed = { ...newSettings("shop", "postgres", "VARIABLE"), prefix: "%m ", exclude: ["tmp"] };
  expect(inputOf(typed, false, true)).toMatchObject({ logs: null, exclude: ["tmp"], name: null, replace: false });
  expect(inputOf(typed, true, true)).toMatchObject({ logs: { prefix: "%m " }, exclude: [] });
});

test("a source's name is one word of a command", () => {
  const kind = { name: "dbt", schemes: [], readsFiles: true, readsLogs: false };
  expect(collectCommand(kind, "it's $(x)", "http://h")).toContain(`collect dbt --source 'it'\\''s $(x)'`);
});
