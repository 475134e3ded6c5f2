import {
  type CallToolRequestParams,
  Client,
  ProtocolError,
  StreamableHTTPClientTransport,
  type VersionNegotiationMode,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { atMost, within } from "../../platform/deadline.ts";
import { NO_SCHEMA_VALIDATOR } from "../../platform/mcp/validator.ts";
import { messageOf } from "../../platform/text.ts";
import { VERSION } from "../../platform/version.ts";
import { parseExact } from "../protocol/json.ts";
import { type LeagueTool, RUN_HEADER, TOOL_ARGUMENTS } from "../protocol/wire.ts";
import type { Tracer } from "./trace.ts";

const MAX_REPLY_BYTES = 1024 * 1024;
const CLOSE_MS = 1000;
const MODERN_REVISION = "2026-07-28";

/** All that we read of a call's result. The SDK's full check of it is a fifth of a call's time. */
const RESULT = z.object({
  isError: z.unknown().optional(),
  content: z.unknown().optional(),
  structuredContent: z.unknown().optional(),
});

/** What a peer answered to a call. Most say only `{"ok": true}`. */
export type CallReply = Readonly<Record<string, unknown>>;

export interface ClientOptions {
  readonly runId?: string | null;
  readonly trace?: Tracer;
}

export interface ListedTool {
  readonly name: string;
  readonly inputSchema: { readonly properties?: object; readonly required?: readonly string[] };
}

/** One MCP session with a peer. After any failure, close it and connect again. */
export interface Session {
  /** Gridlock keeps nothing in a session, so one with it survives restarts and failed calls. */
  readonly lasting: boolean;
  /** Resolves once the peer has taken the message. */
  call(tool: LeagueTool, body: unknown): Promise<CallReply>;
  /** Whether the server still knows this session, and so is the process that opened it. */
  isAlive(): Promise<boolean>;
  tools(): Promise<readonly ListedTool[]>;
  /** Never rejects, and takes a second at most. */
  close(): Promise<void>;
}

/** The peer's server answered with an HTTP error. */
export class HttpError extends Error {
  /** `said` is the reply's body, where a tunnel, a proxy or an SDK gives its reason. */
  constructor(readonly status: number, readonly headers: Headers, readonly said: string) {
    super(`HTTP ${status}`);
  }
}

/** No session could be opened, so the message was not sent. */
export class Unreachable extends Error {}

/** The peer read the message, and said that it does not take it. */
export class RefusedCall extends Error {}

/** Opens a session. `timeoutMs` bounds the opening, and then each call. */
export async function connect(
  url: string,
  timeoutMs: number,
  options: ClientOptions = {},
): Promise<Session> {
  // Nearly every peer speaks the earlier revisions, and asking first would cost each a round trip.
  try {
    return await open(url, timeoutMs, "legacy", options);
  } catch (error) {
    const refused = error instanceof ProtocolError ||
      error instanceof HttpError && (error.status === 400 || error.said.includes('"jsonrpc"'));
    if (!refused) throw error;
    return await open(url, timeoutMs, { pin: MODERN_REVISION }, options).catch(() =>
      Promise.reject(error)
    );
  }
}

async function open(
  url: string,
  timeoutMs: number,
  mode: VersionNegotiationMode,
  { runId, trace }: ClientOptions,
): Promise<Session> {
  const client = new Client({ name: "gridlock", version: VERSION }, {
    jsonSchemaValidator: NO_SCHEMA_VALIDATOR,
    versionNegotiation: { mode },
  });
  // HTTP/2 would send every later attempt down a connection that has died without a word.
  const connections = Deno.createHttpClient({ http2: false });
  let streamBroke = (): void => {}, lastPost!: Post;
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: runId ? { headers: { [RUN_HEADER]: runId } } : undefined,
    fetch(input, given): Promise<Response> {
      const init = { ...given, client: connections };
      if (init.method === "POST") lastPost = { input, init };
      return boundedFetch(input, init, trace, streamBroke);
    },
  });

  try {
    await within(timeoutMs, client.connect(transport));
  } catch (error) {
    await transport.close();
    connections.close();
    throw error;
  }
  const lasting = client.getServerVersion()?.name === "gridlock";
  function viaSdk(params: CallToolRequestParams): ReturnType<ToolCaller> {
    // A peer often exits in the middle of answering the last audit. Its server had accepted the
    // call by then, and a second copy could be taken for the next sub-game's.
    const accepted = new Promise<object>((resolve) => streamBroke = () => resolve({}));
    return Promise.race([client.request({ method: "tools/call", params }, RESULT), accepted]);
  }
  const callTool = lasting && mode === "legacy" ? plainCaller(lastPost, viaSdk, trace) : viaSdk;
  return {
    lasting,
    async call(tool, body): Promise<CallReply> {
      const call = callTool({ name: tool, arguments: { [TOOL_ARGUMENTS[tool]]: body } });
      const result = await within(timeoutMs, call);
      const texts = Array.isArray(result.content) ? result.content : [];
      const said = Object(texts[0]).text, text = typeof said === "string" ? said : "";
      const reply = replyIn(text) ?? replyIn(result.structuredContent) ?? {};
      const refusal = result.isError ? text || "no reason given" : refusalIn(reply);
      if (refusal !== null) throw new RefusedCall(`it refused ${tool}: ${refusal}`);
      return reply;
    },
    isAlive: async () =>
      transport.sessionId !== undefined &&
      await within(timeoutMs, client.ping()).then(() => true, () => false),
    tools: async () => (await within(timeoutMs, client.listTools())).tools,
    async close(): Promise<void> {
      await atMost(CLOSE_MS, transport.terminateSession());
      await client.close();
      // The side that hangs up first cannot bind its port for a minute, as sharNamr must.
      connections.close();
    },
  };
}

type ToolCaller = (params: CallToolRequestParams) => Promise<z.infer<typeof RESULT>>;

interface Post {
  readonly input: string | URL;
  readonly init: RequestInit;
}

/**
 * Gridlock answers every call with plain JSON, so a call to it can repeat the handshake's last
 * request with another body, in half the SDK's time. A proxy may answer otherwise, with a redirect
 * or a stream. Then the SDK makes that call again, which Gridlock does not mind, and all later ones.
 */
function plainCaller({ input, init }: Post, viaSdk: ToolCaller, trace?: Tracer): ToolCaller {
  const headers = [...new Headers(init.headers)];
  let plain = true;
  return async (params) => {
    if (!plain) return viaSdk(params);
    const id = crypto.randomUUID();
    const body = JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params });
    const response = await boundedFetch(input, { ...init, headers, body }, trace);
    const answer = await response.json().catch(() => null);
    plain = answer?.id === id && Boolean(answer.result);
    return plain ? answer.result : viaSdk(params);
  };
}

/** The text comes first, as only there is `7.0` still apart from `7`. */
function replyIn(value: unknown): CallReply | null {
  try {
    const reply = parseExact(typeof value === "string" ? value : JSON.stringify(value ?? null));
    return typeof reply === "object" ? reply as CallReply | null : null;
  } catch {
    return null;
  }
}

/** Some peers refuse in a normal result. Anything short of a plain no is an acknowledgement. */
function refusalIn({ ok, accepted, status, error, reason, message }: CallReply): string | null {
  const failed = /^(error|failed|refused|rejected)$/i.test(
    `${typeof status === "string" && status}`,
  );
  const said = [error, reason, message].find((text) => typeof text === "string" && text !== "");
  const refused = ok === false || accepted === false || failed || (ok !== true && Boolean(error));
  return refused ? String(said ?? (error ? JSON.stringify(error) : "no reason given")) : null;
}

async function boundedFetch(
  input: string | URL,
  init: RequestInit,
  trace: Tracer | undefined,
  onBrokenStream = (): void => {},
): Promise<Response> {
  // League servers never push, and an idle stream would only use up a tunnel's connections.
  if (init.method === "GET") return new Response(null, { status: 405 });
  const send = async (): Promise<Response> => bounded(await fetch(input, init), onBrokenStream);
  const response = await (trace?.("out", new Request(input, init), send) ?? send());
  if (response.status < 400) return response;
  const said = await response.text().catch(() => "");
  throw new HttpError(response.status, response.headers, said);
}

function bounded(response: Response, onBrokenStream: () => void): Response {
  const declared = Number(response.headers.get("content-length") ?? Infinity);
  if (response.body === null || declared <= MAX_REPLY_BYTES) return response;
  let bytes = 0;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      if ((bytes += chunk.length) > MAX_REPLY_BYTES) throw new RangeError("the reply is too long");
      controller.enqueue(chunk);
    },
  });
  response.body.pipeTo(writable).catch((error) =>
    error instanceof TypeError && response.ok && onBrokenStream()
  );
  return new Response(readable, response);
}

/** Delivers messages to the opponent, one at a time, over one session for each sub-game. */
export class OpponentClient {
  #session: Session | null = null;
  #url = "";
  /** The session that acknowledged our last greeting. */
  #greeted: Session | null = null;

  constructor(private readonly timeoutMs: number, private readonly options?: ClientOptions) {}

  /** Whether the process that took our last greeting may still run. After our restart it may. */
  async mayHoldGreeting(): Promise<boolean> {
    const session = this.#greeted;
    return session === null ||
      session === this.#session && !session.lasting && await session.isAlive();
  }

  /** Tries once. A greeting opens a new session, since the opponent may have restarted. */
  async deliver(url: string, tool: LeagueTool, body: unknown): Promise<CallReply> {
    if (url !== this.#url || (tool === "negotiate" && !this.#session?.lasting)) void this.close();
    this.#url = url;
    try {
      this.#session ??= await connect(url, this.timeoutMs, this.options);
      const reply = await this.#session.call(tool, body);
      if (tool === "negotiate") this.#greeted = this.#session;
      return reply;
    } catch (error) {
      const sound = this.#session?.lasting
        ? !(error instanceof HttpError && error.status < 500)
        : error instanceof RefusedCall;
      if (this.#session === null) {
        throw new Unreachable(messageOf(error), { cause: Object(error).cause });
      }
      if (!sound) void this.close();
      throw error;
    }
  }

  /** No delivery waits for this, so a close that hangs cannot delay the next message. */
  async close(): Promise<void> {
    const session = this.#session;
    this.#session = null;
    await session?.close();
  }
}
