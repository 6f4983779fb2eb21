import { signIn } from "./session";

const rememberKey = "headwater-remember";

export interface Provider {
  /** Missing if the server has no identity provider. */
  signInUrl?: string;
  /** Why the sign-in that the browser is back from failed. */
  failure?: "EXPIRED" | "REFUSED" | "UNAVAILABLE";
  /** Whether it succeeded instead. */
  signedIn: boolean;
}

/** Asks how to sign in, and takes up the token of a sign-in that has just ended. The server hands that out once. */
export async function askProvider(): Promise<Provider> {
  const response = await fetch("/auth/session", { method: "POST" });
  const { token, ...provider } = (await response.json()) as Omit<Provider, "signedIn"> & { token?: string };
  if (token) signIn(token, sessionStorage.getItem(rememberKey) === "true");
  return { ...provider, signedIn: token !== undefined };
}

/** Leaves for the provider, which sends the browser back to this page. */
export function leaveForProvider(signInUrl: string, remember: boolean): void {
  sessionStorage.setItem(rememberKey, String(remember));
  location.assign(`${signInUrl}?${new URLSearchParams({ next: location.pathname + location.search }).toString()}`);
}
