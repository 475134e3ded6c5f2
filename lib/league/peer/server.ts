import {
  type CallToolRequestParams,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import { parseExact } from "../protocol/json.ts";
import { type Identity, type LeagueTool, RUN_HEADER, TOOL_ARGUMENTS } from "../protocol/wire.ts";
import { VERSION } from "../../platform/version.ts";
import { NO_SCHEMA_VALIDATOR } from "../../platform/mcp/validator.ts";
import { type McpSession, SESSION_HEADER, withoutSignal } from "../../platform/mcp/sessions.ts";
import {
  type RequestHandler,
  serveMcp,
  type ServeOptions,
  type Serving,
} from "../../platform/mcp/serve.ts";
import { sourceDigest } from "./sources.ts";
import type { MessageSource } from "./state.ts";
import type { Tracer } from "./trace.ts";

const DESCRIPTIONS: Record<LeagueTool, string> = {
  negotiate: "Deliver the signed greeting that opens a sub-game.",
  receive_turn: "Deliver one sealed turn.",
  submit_audit: "Reveal a finished sub-game's records, or the series consensus.",
  receive_control: "Deliver an advisory signal. It changes no game state.",
};

// Some peers read these schemas and refuse anything but one required object.
const TOOLS = Object.entries(TOOL_ARGUMENTS).map(([name, argument]) => ({
  name,
  description: DESCRIPTIONS[name as LeagueTool],
  inputSchema: {
    type: "object" as const,
    properties: { [argument]: { type: "object", additionalProperties: true } },
    required: [argument],
  },
}));

/**
 * Takes a tool's argument, with its numbers exact. Returns why it was refused, or else any fields
 * to add to the acknowledgement.
 */
export type Receiver = (
  tool: LeagueTool,
  body: unknown,
  source: MessageSource,
) => string | object | null;

export interface LeagueServerOptions extends Omit<ServeOptions, "openSession" | "around"> {
  readonly opponentUrls?: Readonly<Record<string, string>> | null;
  readonly trace?: Tracer;
  /** Hears a sentence for each request that was turned away before it reached the receiver. */
  readonly onRefusal?: (text: string) => void;
  /** Hears that a client has closed its session. */
  readonly onClosed?: (session: string) => void;
}

/** The paths of the addresses that we declare, which are served besides `/mcp`. */
export function declaredPaths({ mcp_servers }: Pick<Identity, "mcp_servers">): string[] {
  return Object.values(mcp_servers).flatMap((url) => URL.parse(url)?.pathname ?? []);
}

/** Serves the four league tools. */
export function serveLeague(options: LeagueServerOptions, receive: Receiver): Serving {
  const { trace, onRefusal, onClosed } = options;
  const opponents = Object.values(options.opponentUrls ?? {}).map(hostOf);

  /** The requests that reached a tool, whose answers need no second look. */
  const called = new WeakSet<Request>();

  function refused(reason: string): string {
    onRefusal?.(`A call was turned away. ${reason}`);
    return reason;
  }

  function call(
    name: string,
    given: Record<string, unknown>,
    request: Request,
  ): ReturnType<Receiver> {
    if (!Object.hasOwn(TOOL_ARGUMENTS, name)) {
      const tools = Object.keys(TOOL_ARGUMENTS).join(", ");
      return refused(`There is no tool "${name}". The tools are ${tools}.`);
    }
    const tool = name as LeagueTool, body = argumentIn(given, tool), source = sourceOf(request);
    if (body === undefined) {
      const names = Object.keys(given).map((key) => `"${key}"`).join(", ") || "none";
      return refused(`${tool} takes the argument "${TOOL_ARGUMENTS[tool]}", and got ${names}.`);
    }
    if (tool !== "negotiate") return receive(tool, body, source);
    const namesOpponentUrl = Object.values(Object(Object(body).identity?.mcp_servers))
      .some((url) => hostOf(url) !== undefined && opponents.includes(hostOf(url)));
    return receive(tool, body, { ...source, namesOpponentUrl });
  }

  function callTool(params: CallToolRequestParams, request: Request): CallToolResult {
    called.add(request);
    const answer = call(params.name, params.arguments ?? {}, request);
    if (typeof answer === "string") {
      return { content: [{ type: "text", text: answer }], isError: true };
    }
    const structuredContent = { ok: true, ...answer };
    const text = JSON.stringify(structuredContent);
    return { content: [{ type: "text", text }], structuredContent };
  }

  function createServer(): Server {
    const server = new Server({ name: "gridlock", version: VERSION }, {
      capabilities: { tools: {} },
      jsonSchemaValidator: NO_SCHEMA_VALIDATOR,
    });
    server.setRequestHandler("tools/list", () => ({ tools: TOOLS }));
    server.setRequestHandler("tools/call", ({ params }, { http }) => callTool(params, http!.req!));
    server.fallbackRequestHandler = ({ method }) => {
      const reason = `There is no method "${method}". A tool is called with "tools/call"`;
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, reason);
    };
    return server;
  }

  async function around(served: Request, answer: RequestHandler): Promise<Response> {
    const request = trace ? withoutSignal(served) : served;
    const response = await (trace?.("in", request, () => answer(request)) ?? answer(request));
    const { method } = request, { status } = response;
    // A bare GET is how peers ask whether we are up, and 405 declines an event stream.
    const routine = method === "GET" && (status === 405 || status === 406);
    // MCP answers a wrong method or wrong parameters with status 200.
    const mayRefuse = status >= 400 ||
      !called.has(request) && response.headers.get("content-type") === "application/json";
    const refusal = mayRefuse && !routine ? await refusalOf(request, response.clone()) : null;
    if (refusal !== null) onRefusal?.(refusal);
    const session = method === "DELETE" && sourceOf(request).session;
    if (session) onClosed?.(session);
    return response;
  }

  const openSession = (): McpSession => ({ createServer, callTool });
  return serveMcp({ ...options, openSession, around, sessions: false, parse: parseExact });
}

/** Peers mix up the two argument names, and some send the object as JSON text. */
function argumentIn(given: Record<string, unknown>, tool: LeagueTool): unknown {
  const body = given[TOOL_ARGUMENTS[tool]] ?? given.message ?? given.payload;
  try {
    return typeof body === "string" ? parseExact(body) : body;
  } catch {
    return body;
  }
}

function sourceOf({ url, headers }: Request): MessageSource {
  const run = headers.get(RUN_HEADER), session = run ?? headers.get(SESSION_HEADER);
  const client = [headers.get("user-agent"), headers.get("x-forwarded-for"), new URL(url).pathname];
  return {
    session: session === null ? null : sourceDigest(session),
    client: sourceDigest(client.join(" ")),
    gridlock: run !== null,
  };
}

function hostOf(url: unknown): string | undefined {
  return typeof url === "string" ? URL.parse(url)?.host : undefined;
}

async function refusalOf({ method, url }: Request, response: Response): Promise<string | null> {
  const { hostname, pathname } = new URL(url);
  if (response.status === 421) {
    return `A request for the host ${hostname} was turned away: list it in network.public_hosts.`;
  }
  const said = await response.json().catch(() => null);
  if (response.ok && !said?.error) return null;
  const reason = response.status === 406
    ? "its Accept header must list application/json and text/event-stream"
    : said?.error?.message?.replace(/\s+/g, " ") ?? `HTTP ${response.status}`;
  return `A ${method} to ${pathname} was turned away: ${reason}.`;
}
