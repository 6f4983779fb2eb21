import { createStore } from "./store";

const tokenKey = "headwater-token";

export const session = createStore({
  /** Null on the demo, which asks for none. */
  token: sessionStorage.getItem(tokenKey) ?? localStorage.getItem(tokenKey),
  /** Whether the server has answered 401 to it. */
  refused: false,
});

function forgetToken(): void {
  sessionStorage.removeItem(tokenKey);
  localStorage.removeItem(tokenKey);
}

/** Unless it is to be remembered, the token lasts as long as the browser's tab. */
export function signIn(token: string, remember: boolean): void {
  forgetToken();
  (remember ? localStorage : sessionStorage).setItem(tokenKey, token);
  session.set({ token, refused: false });
}

/** Loads the page anew, so that nothing that the token fetched stays in memory. */
export function signOut(): void {
  forgetToken();
  location.assign("/");
}

/** A late answer to an earlier token says nothing of the present one. */
export function noteRefusal(token: string | null): void {
  if (token === session.get().token) session.set({ token, refused: true });
}
