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

export interface Answer<Data> {
  data?: Data;
  errors?: { message: string; extensions?: { code?: string } }[];
  extensions?: { notices?: { code: string }[] };
}

interface Options {
  signal?: AbortSignal;
  /** By default, that of the session. */
  token?: string | null;
}

/** Returns the server's answer, whatever errors it lists. Throws an ApiError if there is none or the token is refused. */
export async function post<Data>(
  body: object,
  { signal, token = session.get().token }: Options = {},
): Promise<Answer<Data>> {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  let response: Response, answer: Answer<Data>;
  try {
    response = await fetch("/graphql", { method: "POST", headers, body: JSON.stringify(body), signal });
    answer = (await response.json()) as Answer<Data>; // A proxy in front of a stopped server answers with a page.
  } catch (cause) {
    throw signal?.aborted ? cause : new ApiError("UNREACHABLE", String(cause));
  }
  if (response.status === 401) {
    noteRefusal(token);
    throw new ApiError("UNAUTHENTICATED", answer.errors?.[0]?.message ?? response.statusText);
  }
  return answer;
}

/** Runs an operation. Any error fails it whole, as half an answer could pass for all of it. */
export async function request<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  options?: Options,
): Promise<Data> {
  const { data, errors, extensions } = await post<Data>({ query: operation.toString(), variables }, options);
  const failure = errors?.[0];
  if (failure || !data) throw new ApiError(failure?.extensions?.code ?? "INTERNAL", failure?.message ?? "");
  if (extensions?.notices?.some(({ code }) => code === "CHANGES_PENDING")) lagging.set(true);
  return data;
}
