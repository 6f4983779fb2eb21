import { generateKeyPairSync, type KeyObject } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

import Provider from "oidc-provider";

const audience = "https://catalog.test/api";
const secret = "a-secret-of-this-test";

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function close(server: Server): Promise<void> {
  server.close().closeAllConnections();
  await once(server, "close");
}

export function newKey(): KeyObject {
  return generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
}

/** A real OpenID Connect provider on loopback, with a client for the portal and one for a service. */
export class IdentityProvider {
  readonly key = newKey();
  /** The claims of each account, by its subject. */
  readonly accounts: Record<string, { preferred_username: string; groups?: string[] }> = {};
  readonly #server = createServer();
  #issuer = "";

  /** Returns the variables with which a Headwater server trusts it. */
  async start(): Promise<Record<string, string>> {
    this.#issuer = await listen(this.#server);
    const placeholder = createServer();
    const portal = await listen(placeholder);
    await close(placeholder);

    const provider = new Provider(this.#issuer, {
      clients: [
        { client_id: "portal", client_secret: secret, redirect_uris: [`${portal}/auth/callback`] },
        { client_id: "loader", client_secret: secret, grant_types: ["client_credentials"], response_types: [] },
      ],
      jwks: { keys: [{ ...this.key.export({ format: "jwk" }), kid: "only" }] },
      cookies: { keys: [secret] },
      pkce: { required: () => true },
      claims: { openid: ["sub"], profile: ["preferred_username", "groups"], email: ["email"] },
      conformIdTokenClaims: false, // Otherwise they are only at the userinfo endpoint.
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...this.accounts[sub] }) }),
      extraTokenClaims: () => ({ groups: ["pipelines"] }),
      ttl: { AccessToken: 600, ClientCredentials: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      features: {
        devInteractions: { enabled: false }, // Its pages load fonts from the internet.
        clientCredentials: { enabled: true },
        resourceIndicators: { getResourceServerInfo: () => ({ scope: "", accessTokenFormat: "jwt" }) },
      },
    });
    const serve = provider.callback();
    this.#server.on("request", (request, response) => {
      void (request.url?.startsWith("/interaction/")
        ? interact(provider, request, response)
        : serve(request, response));
    });
    return {
      HEADWATER_PUBLIC_URL: portal,
      HEADWATER_OIDC_ISSUER: this.#issuer,
      HEADWATER_OIDC_CLIENT_ID: "portal",
      HEADWATER_OIDC_CLIENT_SECRET: secret,
      HEADWATER_OIDC_AUDIENCE: audience,
      HEADWATER_OIDC_ROLES: "governance=steward,pipelines=ingester",
    };
  }

  /** A JWT for the service, by the client credentials grant. */
  async accessToken(resource = audience): Promise<string> {
    const response = await fetch(`${this.#issuer}/token`, {
      method: "POST",
      headers: { Authorization: `Basic ${btoa(`loader:${secret}`)}` },
      body: new URLSearchParams({ grant_type: "client_credentials", resource }),
    });
    return ((await response.json()) as { access_token: string }).access_token;
  }

  async stop(): Promise<void> {
    if (this.#server.listening) await close(this.#server);
  }
}

/** The page that the provider leaves to its host. It asks for an account, and takes none for a refusal. */
async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const accountId = new URLSearchParams(request.url?.split("?")[1]).get("account");
  if (accountId === null) {
    response.setHeader("Content-Type", "text/html").end(`<form><input name="account" aria-label="Account"></form>`);
  } else if (accountId === "") {
    await provider.interactionFinished(request, response, { error: "access_denied" });
  } else {
    const grant = new provider.Grant({ accountId, clientId: "portal" });
    grant.addOIDCScope("openid profile email");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }
}
