import { expect, type Locator, type Page } from "@playwright/test";

export const panel = (page: Page, name: string): Locator => page.getByRole("region", { name, exact: true });

export const line = (within: Page | Locator, text: string): Locator =>
  within.getByRole("row").filter({ hasText: text });

export const press = (within: Page | Locator, name: string | RegExp): Promise<void> =>
  within.getByRole("button", { name, exact: true }).click();

/** Presses a button of the open dialog, and waits for that to close. */
export async function submit(page: Page, action: string): Promise<void> {
  await press(page.getByRole("dialog"), action);
  await expect(page.getByRole("dialog")).toHaveCount(0);
}
