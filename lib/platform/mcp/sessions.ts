/** Which server answers a request, under each revision of the protocol. */
import {
  type CallToolRequestParams,
  type CallToolResult,
  createMcpHandler,
  isInitializeRequest,
  isJSONRPCRequest,
  isLegacyRequest,
  type JSONRPCRequest,
  type Server,
  SUPPORTED_PROTOCOL_VERSIONS as LEGACY_REVISIONS,
  WebStandardStreamableHTTPServerTransport as Transport,
} from "@modelcontextprotocol/server";

export const MAX_SESSIONS = 256;
export const SESSION_HEADER = "mcp-session-id";

/** What is remembered of one client. The SDK wants a new server for each of its connections. */
export interface McpSession {
  createServer(): Server;
  /** The server's own handler, which without sessions gets plain calls in half the SDK's time. */
  callTool?(params: CallToolRequestParams, request: Request): CallToolResult;
  close?(): void;
}

export interface Sessions {
  /** Whether calls are answered as streams, as long ones must be. By default they get plain JSON. */
  readonly streams?: boolean;
  handle(request: Request, parsedBody: unknown): Promise<Response>;
  close(): Promise<void>;
}

export function errorResponse(status: number, message: string, code: number = -32000): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status });
}

/** Deno prints a warning once anything watches a served request's signal, as `clone` does. */
export function withoutSignal(request: Request): Request {
  const { url, method, headers, bodyUsed } = request;
  return new Request(url, { method, headers, body: bodyUsed ? null : request.body });
}

/**
 * Revision 2026-07-28 has no sessions, so all its clients share one of ours. The earlier revisions
 * go to `legacy`.
 */
export function everyRevision(shared: McpSession, legacy: Sessions): Sessions {
  // Without a signal, a client that hangs up is noticed only if the answer is a stream.
  const responseMode = legacy.streams ? "sse" : "auto";
  const modern = createMcpHandler(() => shared.createServer(), { legacy: "reject", responseMode });
  return {
    async handle(request, parsedBody): Promise<Response> {
      // The header settles most requests, far more cheaply than the SDK's look at the body.
      const revision = request.headers.get("mcp-protocol-version") ?? "";
      return LEGACY_REVISIONS.includes(revision) || await isLegacyRequest(request, parsedBody)
        ? legacy.handle(request, parsedBody)
        : modern.fetch(withoutSignal(request), { parsedBody });
    },
    async close(): Promise<void> {
      await legacy.close();
      await modern.close();
      shared.close?.();
    },
  };
}

/** One server for each session. Past the limit the least recently used session is closed. */
export function keptSessions(openSession: () => McpSession): Sessions {
  const transports = new Map<string, Transport>();
  return {
    streams: true,
    async handle(request, parsedBody): Promise<Response> {
      const id = request.headers.get(SESSION_HEADER);
      if (id !== null) {
        const known = transports.get(id);
        if (known === undefined) return errorResponse(404, "Session not found", -32001);
        transports.delete(id);
        transports.set(id, known);
        const response = await known.handleRequest(request, { parsedBody });
        return isJSONRPCRequest(parsedBody)
          ? cancelledOnHangUp(response, known, parsedBody.id)
          : response;
      }
      const transport: Transport = new Transport({
        sessionIdGenerator: () => crypto.randomUUID(),
        async onsessioninitialized(id: string): Promise<void> {
          transports.set(id, transport);
          if (transports.size > MAX_SESSIONS) await transports.values().next().value!.close();
        },
      });
      const session = openSession();
      transport.onclose = (): void => {
        transports.delete(transport.sessionId ?? "");
        session.close?.();
      };
      await session.createServer().connect(transport);
      return transport.handleRequest(request, { parsedBody });
    },
    async close(): Promise<void> {
      await Promise.all([...transports.values()].map((transport) => transport.close()));
    },
  };
}

/** A dropped stream cannot be resumed here, so nobody could ever read the rest of its answer. */
function cancelledOnHangUp(
  response: Response,
  to: Transport,
  requestId: string | number,
): Response {
  if (response.body === null) return response;
  // A `TransformStream` would be shorter, but adds a quarter to the cost of a call.
  const reader = response.body.getReader();
  const watched = new ReadableStream({
    async pull(stream): Promise<void> {
      const { done, value } = await reader.read();
      if (done) stream.close();
      else stream.enqueue(value);
    },
    cancel(): Promise<void> {
      to.onmessage?.({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
      return reader.cancel();
    },
  });
  return new Response(watched, response);
}

/**
 * Remembers nothing between requests, so any number of sessions cost no memory and one that was
 * opened before we restarted still works. Clients that insist on a session id are given one.
 */
export function noSessions(shared: McpSession): Sessions {
  /** The session that called last. */
  let latest: { readonly id: string; readonly left: PromiseWithResolvers<void> } | undefined;
  return {
    async handle(request, parsedBody): Promise<Response> {
      const id = request.headers.get(SESSION_HEADER);
      if (request.method === "DELETE" && id === latest?.id) latest.left.resolve();
      else if (request.method === "POST" && id !== null && id !== latest?.id) {
        latest = { id, left: Promise.withResolvers() };
      }
      if (request.method === "GET" && request.headers.get("accept")?.includes("event-stream")) {
        return new Response(null, { status: 405, headers: { allow: "POST, DELETE" } });
      }
      if (shared.callTool && isPlainToolCall(request, parsedBody)) {
        const result = shared.callTool(parsedBody.params, request);
        return Response.json({ jsonrpc: "2.0", id: parsedBody.id, result });
      }
      const transport = new Transport({ enableJsonResponse: true });
      await shared.createServer().connect(transport);
      const response = await transport.handleRequest(request, { parsedBody });
      if (id === null && isInitializeRequest(parsedBody)) {
        response.headers.set(SESSION_HEADER, crypto.randomUUID());
      }
      return response;
    },
    // Some peers report a failed sub-game if we are gone before they have closed their session.
    close: () => latest?.left.promise ?? Promise.resolve(),
  };
}

interface ToolCall extends JSONRPCRequest {
  readonly params: CallToolRequestParams;
}

/** A call that the SDK would certainly pass on. It words the refusal of any other. */
function isPlainToolCall({ headers }: Request, body: unknown): body is ToolCall {
  const { jsonrpc, id, method, params } = Object(body);
  return headers.get("accept") === "application/json, text/event-stream" &&
    headers.get("content-type") === "application/json" &&
    LEGACY_REVISIONS.includes(headers.get("mcp-protocol-version") ?? "") &&
    jsonrpc === "2.0" && (typeof id === "string" || Number.isSafeInteger(id)) &&
    method === "tools/call" && typeof params?.name === "string" && params.task === undefined &&
    Object.getPrototypeOf(params.arguments ?? "") === Object.prototype;
}
