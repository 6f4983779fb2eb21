import type { TypedDocumentString } from "./generated";
import { noteRefusal, session } from "./session";
import { createStore } from "./store";

export type Operation<Data, Variables> = TypedDocumentString<Data, Variables>;

/** `code` is one of the API's, or UNREACHABLE if the server did not answer, or UNAUTHENTICATED for status 401. */
export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof ApiError ? error.code : undefined;
}

/** Whether an answer has said that it may lack the latest changes. */
export const lagging = createStore(false);

interface Answer<Data> {
  data?: Data;
  errors?: { message: string; extensions?: { code?: string } }[];
  extensions?: { notices?: { code: string }[] };
}

export const endpoint = "/graphql";

/** Sends a request to the API with a token, by default the session's, and notes if that is refused. */
export async function send(
  init: RequestInit | undefined,
  token = session.get().token,
  route = endpoint,
): Promise<Response> {
  const headers = new Headers(init?.headers);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(route, { ...init, headers });
  if (response.status === 401) noteRefusal(token);
  return response;
}

/** Runs an operation. Any error fails it whole, as half an answer could pass for all of it. */
export async function request<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  { signal, token }: { signal?: AbortSignal; token?: string } = {},
): Promise<Data> {
  const body = JSON.stringify({ query: operation.toString(), variables });
  let response: Response, answer: Answer<Data>;
  try {
    response = await send({ method: "POST", headers: { "Content-Type": "application/json" }, body, signal }, token);
    answer = (await response.json()) as Answer<Data>; // A proxy in front of a stopped server answers with a page.
  } catch (cause) {
    throw signal?.aborted ? cause : new ApiError("UNREACHABLE", String(cause));
  }
  const { data, errors: [failure] = [], extensions } = answer;
  if (failure || !data) {
    const code = response.status === 401 ? "UNAUTHENTICATED" : failure?.extensions?.code;
    throw new ApiError(code ?? "INTERNAL", failure?.message ?? response.statusText);
  }
  if (extensions?.notices?.some(({ code }) => code === "CHANGES_PENDING")) lagging.set(true);
  return data;
}
