import { expect, test } from "vitest";

import { filterOf, toggled } from "./filter";

test("a mangled address gives a filter that the API takes", () => {
  const filter = filterOf(new URLSearchParams("kinds=VIEW&kinds=nonsense&kinds=toString&tags=&tags=a&tags=a&other=1"));
  expect(filter).toMatchObject({ kinds: ["VIEW"], tags: ["a"], sources: [] });
  expect(filter).not.toHaveProperty("other");
});

test("toggling a value leaves the field's others", () => {
  const params = new URLSearchParams("q=x&tags=a&tags=b");
  expect(toggled(params, "tags", "a").toString()).toBe("q=x&tags=b");
  expect(toggled(params, "tags", "c").toString()).toBe("q=x&tags=a&tags=b&tags=c");
});
