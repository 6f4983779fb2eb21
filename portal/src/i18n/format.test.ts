import { afterEach, expect, test, vi } from "vitest";

import { formats } from "./format";

const { en, zh } = formats;

afterEach(() => vi.useRealTimers());

test("bytes take the largest unit that leaves a whole one", () => {
  expect([0, 1023, 1024, 1536 * 1024, 2 ** 62].map(en.bytes)).toEqual([
    "0 B",
    "1,023 B",
    "1 KiB",
    "1.5 MiB",
    "4,096 PiB",
  ]);
});

test("a share is 100% only if it is whole", () => {
  expect([0.999, 1].map(en.percent)).toEqual(["99%", "100%"]);
});

test("times are told from now, either way", () => {
  vi.setSystemTime("2026-03-10T12:00:00Z");
  expect(en.ago("2026-03-07T11:00:00Z")).toBe("3 days ago");
  expect(en.ago("2026-03-08T13:00:00Z")).toBe("1 day ago"); // It was not yesterday.
  expect(en.ago("2026-03-10T14:30:00Z")).toBe("in 2 hours");
  expect(zh.ago("2026-03-10T11:55:00Z")).toBe("5分钟前");
});
