import { z } from "zod";
import { UserError } from "../../platform/errors.ts";
import { causeOf, connectionAdvice } from "../../platform/network.ts";
import { printable } from "../../platform/text.ts";

/** A tool as MCP describes it. */
export interface ModelTool {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema: { readonly type: "object"; readonly [keyword: string]: unknown };
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
}

export interface ToolAnswer {
  readonly call: ToolCall;
  readonly text: string;
  readonly isError: boolean;
}

export interface Reply {
  readonly text: string;
  /** What the service shows of the model's reasoning. */
  readonly thinking?: string;
  /** Why the model or its service declined to answer. */
  readonly refusal?: string;
  readonly calls: readonly ToolCall[];
  /** The model ran out of tokens before it had finished. */
  readonly cutShort: boolean;
  readonly tokensIn: number;
  readonly tokensOut: number;
}

export interface ChatSetup {
  readonly system: string;
  readonly tools: readonly ModelTool[];
  /** The longest reply. */
  readonly maxTokens: number;
  /**
   * The service's own default if absent. `false` is as little as the model allows, whereas an
   * effort such as `none` or `high`, or Anthropic's budget of tokens, is refused by a model that
   * lacks it.
   */
  readonly thinking?: boolean | string | number;
  readonly temperature?: number;
  readonly seed?: number;
  /** The room that the conversation needs, for a server that must be told. */
  readonly contextTokens?: number;
  /** More fields for each request to an OpenAI-compatible server. */
  readonly extra?: Readonly<Record<string, unknown>>;
}

/** What a model is told next: words, or the answers to all the tool calls of its last reply. */
export type Prompt = string | readonly ToolAnswer[];

/** One conversation. A failed turn leaves it as it was, so that the turn can be tried again. */
export type Chat = (prompt: Prompt, signal: AbortSignal) => Promise<Reply>;

export type Provider = (setup: ChatSetup) => Chat;

/** Services leave out a count of zero, or give null for it. */
export const Tokens = z.int().min(0).catch(0);

/** A failure worded for users and free of secrets. The gatekeeper reads its status and headers. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  constructor(message: string, readonly status?: number, readonly headers?: Headers) {
    super(message);
  }
}

/** The model answered, with a tool call that its own service could not parse. */
export class MalformedCall extends ModelError {
  constructor(message: string) {
    // Whatever status the service gave, the fault is not one to wait out.
    super(message, 422);
  }
}

/** How Ollama, llama.cpp, Groq and Gemini say so. */
export const MALFORMED_CALL = new RegExp(
  [
    "error parsing tool call|tool call parsing failed|XML syntax error on line",
    "Failed to parse (input at pos|tool call)|model produced output that does not match",
    "tool_use_failed",
    "malformed_function_call",
  ].join("|"),
  "i",
);

/** A shorter key is a placeholder for a local server, and may well be a word of the reply. */
const SECRET_KEY_LENGTH = 16;

/** The longest reply that any model writes is under a tenth of this. */
const MAX_REPLY_MB = 16;

/** The key in an environment variable. Throws a `UserError` if there is none. */
export function apiKeyIn(variable: string, source: string = "from the service"): string {
  const key = Deno.env.get(variable)?.trim() ?? "";
  // Windows' `set` keeps the quotes that other shells remove.
  if (/^[!#-&(-~]+$/.test(key)) return key;
  const fault = key ? "holds a space, a quote or a character that no key has" : "is not set";
  throw new UserError(`${variable} ${fault}. Set it to a key ${source}.`);
}

/** `written` as a service's address. Throws a `UserError` that calls it `name` if it is none. */
export function addressIn(written: string, name: string, example: string): URL {
  const url = URL.parse(written);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new UserError(`${name} must be a URL such as ${example}.`);
}

export interface Endpoint {
  /** What errors call the service. */
  readonly service: string;
  readonly base: URL;
  readonly path: string;
  readonly apiKey?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** HTTP/2 would send every later call down a connection that has died without a word. */
let http1: Deno.HttpClient | undefined;

/**
 * Posts `request` once, as retrying is the gatekeeper's job. Gives the reply's JSON, and throws a
 * `ModelError` for any failure. A proxy may quote the request in its reply, so the key is cut out.
 */
export async function post(
  { service, base, path, apiKey, headers }: Endpoint,
  request: object,
  signal: AbortSignal,
): Promise<unknown> {
  const url = new URL(base);
  url.pathname = base.pathname.replace(/\/*$/, path);
  const unanswered = (error: unknown): never => {
    const cause = connectionAdvice(url.href, error) ?? causeOf(error);
    throw new ModelError(`${service} did not answer: ${cause.replace(/\/\/[^/\s]*@/g, "//")}`);
  };
  const response = await fetch(url, {
    client: http1 ??= Deno.createHttpClient({ http2: false }),
    method: "POST",
    headers: {
      "accept": "application/json",
      "content-type": "application/json",
      ...apiKey && { authorization: `Bearer ${apiKey}` },
      ...headers,
    },
    body: JSON.stringify(request),
    signal,
  }).catch(unanswered);
  const sent = await textOf(response).catch(unanswered), { ok, status, statusText } = response;
  if (sent === null) {
    throw new ModelError(`The answer from ${service} is over ${MAX_REPLY_MB} MB.`, status);
  }
  const isSecret = apiKey && (!ok || apiKey.length >= SECRET_KEY_LENGTH);
  const hidden = (text: string): string => isSecret ? text.replaceAll(apiKey, "[key]") : text;
  const text = hidden(sent), body = jsonOrText(text);
  if (ok && body !== text) return body;
  const advice = hidden(addressAdvice(response, body !== text));
  if (ok) throw new ModelError(`The answer from ${service} is not JSON${advice}`);
  // A web page's markup would fill the message.
  const said = !/^\s*</.test(text) && printable(wordsIn(body).trim()) || statusText;
  const words = `${service} answered ${status}: ${said}${advice}`;
  throw MALFORMED_CALL.test(text)
    ? new MalformedCall(words)
    : new ModelError(words, status, response.headers);
}

/** Null if the body is too long. */
async function textOf({ body }: Response): Promise<string | null> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_MB * 2 ** 20) return null;
    chunks.push(chunk);
  }
  return new Blob(chunks).text();
}

/** What to add to a failure that may come of a wrong address. A query may hold a secret. */
function addressAdvice({ ok, status, redirected, url }: Response, isJson: boolean): string {
  const { origin, pathname } = new URL(url), place = origin + pathname;
  // `fetch` drops the key on the way to another host, which then asks for one.
  if (redirected) return `. The call was redirected to ${place}. Check the address.`;
  const isAstray = !isJson && (ok || status === 404 || status === 405);
  return isAstray ? `. Check the address: the call went to ${place}.` : "";
}

export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A tool as Ollama and OpenAI take it. */
export function asFunction({ name, description, inputSchema }: ModelTool): object {
  return { type: "function", function: { name, description, parameters: inputSchema } };
}

/** The message in an error's body, however deep it is, and even if quoted as JSON on the way. */
function wordsIn(body: unknown): string {
  if (typeof body === "string") {
    const quoted = jsonOrText(body);
    return typeof quoted === "object" ? wordsIn(quoted) : body;
  }
  if (typeof body !== "object" || body === null) return "";
  const { error, message, detail, 0: first } = body as Record<string, unknown>;
  return wordsIn(message) || wordsIn(error ?? detail ?? first) || JSON.stringify(body);
}
