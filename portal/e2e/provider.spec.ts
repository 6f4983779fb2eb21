import { type KeyObject, sign } from "node:crypto";

import type { Page } from "@playwright/test";

import { IdentityProvider, newKey } from "./support/provider";
import type { Server } from "./support/server";
import { audit, test as base, expect } from "./support/test";

const test = base.extend<{ provider: IdentityProvider; server: Server }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = new IdentityProvider();
    await use(provider);
    await provider.stop();
  },
  server: async ({ provider, startServer }, use) => use(await startServer(await provider.start())),
});

async function signInAs(page: Page, account: string): Promise<void> {
  await page.context().clearCookies(); // The provider would remember the last account.
  await page.getByRole("button", { name: "Continue with single sign-on" }).click();
  await page.getByLabel("Account", { exact: true }).fill(account);
  await page.keyboard.press("Enter");
}

function ask({ url }: Server, token: string | null): Promise<Response> {
  const body = JSON.stringify({ query: "{ viewer { name roles } }" });
  return fetch(`${url}/graphql`, { method: "POST", headers: { Authorization: `Bearer ${token ?? ""}` }, body });
}

test("people sign in with the provider, and get their roles from it or from an admin", async ({
  page,
  provider,
  server,
}) => {
  provider.accounts.s1 = { preferred_username: "steward", groups: ["governance"] };
  provider.accounts.s2 = { preferred_username: "admin", groups: ["admin"] };
  const addresses: string[] = [];
  page.on("request", (request) => addresses.push(request.url()));

  await page.goto(`${server.url}/account?ended=true`);
  await signInAs(page, "");
  await expect(page.getByText("You were not signed in")).toBeVisible();
  await audit(page, "sign-in-provider");
  await signInAs(page, "s1");
  await expect(page.getByText("Steward", { exact: true })).toBeVisible();
  await expect(page.getByRole("row", { name: "Portal sign-in" })).toBeVisible();
  await expect(page).toHaveURL(`${server.url}/account?ended=true`);
  const token = await page.evaluate(() => sessionStorage.getItem("headwater-token"));
  expect((await ask(server, token)).status).toBe(200);
  expect(addresses.join() + JSON.stringify(await page.context().cookies())).not.toContain(token);

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.waitForURL(`${server.url}/`);
  expect((await ask(server, token)).status).toBe(401);

  await test.step("a name or a group that reads admin gives nothing", async () => {
    await signInAs(page, "s2");
    await expect(page.getByText("You are signed in, but have no role yet")).toBeVisible();
    await expect(page.getByRole("link", { name: /^Account of admin-\w{8}$/ })).toBeVisible();
  });
  const { users } = await server.query<{ users: { nodes: { id: string }[] } }>(
    `{ users(matching: "admin-") { nodes { id } } }`,
  );
  const update = (change: object): Promise<unknown> =>
    server.query("mutation ($input: UpdateUserInput!) { updateUser(input: $input) { __typename } }", {
      input: { user: users.nodes[0]?.id, ...change },
    });
  await update({ roles: ["AUDITOR"] });
  await page.goto(`${server.url}/users`);
  await expect(page.getByRole("row", { name: "steward" })).toContainText("Steward (provider)");

  await update({ disabled: true });
  await page.reload();
  await signInAs(page, "s2");
  await expect(page.getByText("You were not signed in")).toBeVisible();

  await test.step("a role that the provider takes away is gone", async () => {
    provider.accounts.s1 = { preferred_username: "renamed" };
    await signInAs(page, "s1");
    await expect(page.getByText("Ask an admin to give the user steward one")).toBeVisible();
  });
});

test("a sign-in ends only in the browser that began it, and on this server", async ({ page, provider, server }) => {
  provider.accounts.s1 = { preferred_username: "steward", groups: ["governance"] };
  await page.goto(`${server.url}/auth/sign-in`);
  await page.goto(`${server.url}/auth/callback?state=another&code=any`);
  await expect(page.getByText("was begun in another window")).toBeVisible();

  for (const next of ["//127.0.0.1:1/", "@127.0.0.1:1", "http://127.0.0.1:1/"]) {
    const begun = await page.request.get(`${server.url}/auth/sign-in`, { params: { next }, maxRedirects: 0 });
    const state = new URL(begun.headers().location ?? "").searchParams.get("state") ?? "";
    const ended = await page.request.get(`${server.url}/auth/callback`, {
      params: { state, code: "made-up" },
      maxRedirects: 0,
    });
    expect(new URL(ended.headers().location ?? "", server.url).origin).toBe(server.url);
  }
  const collect = `${server.url}/auth/session`;
  expect((await page.request.post(collect, { headers: { "Sec-Fetch-Site": "cross-site" } })).status()).toBe(403);
  expect(await (await page.request.post(collect)).json()).toEqual({
    signInUrl: `${server.url}/auth/sign-in`,
    failure: "REFUSED",
  });
});

test("the API takes the provider's JWTs, and no others", async ({ provider, server }) => {
  const genuine = await provider.accessToken();
  expect(await (await ask(server, genuine)).json()).toEqual({
    data: { viewer: { name: "loader", roles: ["INGESTER"] } },
  });

  const [header = "", claims = "", signature = ""] = genuine.split(".");
  const encode = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");
  const changed = (change: object): string =>
    encode({ ...(JSON.parse(Buffer.from(claims, "base64url").toString()) as object), ...change });
  const signed = (change: object, key: KeyObject = provider.key): string => {
    const text = `${header}.${changed(change)}`;
    return `${text}.${sign("sha256", Buffer.from(text), key).toString("base64url")}`;
  };
  const older = await ask(server, signed({ iat: 1, groups: ["governance"] }));
  expect(await older.json(), "an older token brings no role back").toEqual({
    data: { viewer: { name: "loader", roles: [] } },
  });

  const refused = {
    "for another audience": await provider.accessToken("https://other.test/api"),
    "for the portal's client": signed({ aud: "portal" }),
    "of another issuer": signed({ iss: "https://other.test" }),
    expired: signed({ exp: Math.floor(Date.now() / 1000) - 60 }),
    "without a subject": signed({ sub: "" }),
    "signed by another key": signed({}, newKey()),
    "changed after signing": `${header}.${changed({ groups: ["governance"] })}.${signature}`,
    unsigned: `${encode({ alg: "none" })}.${claims}.`,
  };
  for (const [name, token] of Object.entries(refused)) expect((await ask(server, token)).status, name).toBe(401);

  await provider.stop();
  expect((await ask(server, signed({ jti: "while the provider is down" }))).status).toBe(200);
});
