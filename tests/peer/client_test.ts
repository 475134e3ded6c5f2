import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { connect, OpponentClient, RefusedCall } from "../../lib/league/peer/session.ts";
import { playMatch } from "../../lib/league/peer/match.ts";
import { serveLeague } from "../../lib/league/peer/server.ts";
import { within } from "../../lib/platform/deadline.ts";
import { serveMcp } from "../../lib/platform/mcp/serve.ts";

/** A streamable-HTTP server that answers in event streams, as FastMCP does. */
function opponent(onCall = () => null) {
  const seen = [], hung = Promise.withResolvers();
  const event = (message) =>
    new Response(`event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`, {
      headers: { "content-type": "text/event-stream", "mcp-session-id": "one" },
    });
  const server = Deno.serve({
    hostname: "127.0.0.1",
    port: 0,
    onListen() {},
    onError: () => new Response(),
  }, async (request) => {
    if (request.method === "DELETE") return hung.promise;
    const { id, method, params } = await request.json();
    if (id === undefined) return new Response(null, { status: 202 });
    seen.push(params.name ?? method);
    if (method !== "initialize") {
      return await onCall(hung.promise, (result) => event({ id, result })) ??
        event({ id, result: { content: [] } });
    }
    const serverInfo = { name: "opponent", version: "1" };
    return event({
      id,
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo },
    });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}/mcp`,
    seen,
    [Symbol.asyncDispose]() {
      hung.resolve(new Response());
      return server.shutdown();
    },
  };
}

Deno.test("one session serves a sub-game, and a close that hangs delays nothing", async () => {
  await using server = opponent();
  const client = new OpponentClient(10_000),
    subGame = ["negotiate", "receive_turn", "submit_audit"];
  for (const tool of [...subGame, ...subGame]) await client.deliver(server.url, tool, {});
  client.close();
  assert.deepEqual(server.seen, ["initialize", ...subGame, "initialize", ...subGame]);
});

Deno.test("after a tunnel's 502 or a lost session the next attempt reconnects", async () => {
  const statuses = [502, 404];
  await using server = opponent(() =>
    statuses.length > 0 ? new Response("", { status: statuses.shift() }) : null
  );
  const client = new OpponentClient(10_000),
    attempt = () => client.deliver(server.url, "receive_turn", {});
  await assert.rejects(attempt(), /HTTP 502/);
  await assert.rejects(attempt(), /HTTP 404/);
  await attempt();
  client.close();
  assert.equal(server.seen.filter((name) => name === "initialize").length, 3);
});

Deno.test("a peer that speaks only revision 2026-07-28 is called in it", async () => {
  const calls = [];
  const { fetch } = createMcpHandler(() => {
    const server = new Server({ name: "modern", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/call", ({ params }) => {
      calls.push([params.name, params.arguments]);
      return { content: [] };
    });
    return server;
  }, { legacy: "reject" });
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request) => fetch(request),
  );
  const client = new OpponentClient(10_000);
  await client.deliver(`http://127.0.0.1:${server.addr.port}/mcp`, "receive_turn", { step: 1 });
  await client.close();
  assert.deepEqual(calls, [["receive_turn", { message: { step: 1 } }]]);
});

Deno.test("a refusal in a normal result is a refusal with its reason, and any other result is taken", async () => {
  const inText = (reply) => ({ content: [{ type: "text", text: JSON.stringify(reply) }] });
  let result;
  await using server = opponent((_, answer) => answer(result));
  const client = new OpponentClient(10_000),
    deliver = () => client.deliver(server.url, "receive_turn", {});
  const refusals = [
    { ok: false, error: "not yet" },
    { accepted: false, reason: "not yet" },
    { status: "rejected", message: "not yet" },
    { error: "not yet" },
  ];
  for (result of [...refusals.map(inText), { content: [], structuredContent: refusals[0] }]) {
    await assert.rejects(
      deliver(),
      (error) => error instanceof RefusedCall && /receive_turn: not yet/.test(error.message),
    );
  }
  for (
    const reply of [{ ok: true, error: "" }, { status: "delivered" }, { error: null }, "ok", null]
  ) {
    result = inText(reply);
    await deliver();
  }
  result = { content: [{ type: "text", text: { toString: 1 } }], structuredContent: { ok: true } };
  assert.deepEqual(await deliver(), { ok: true });
  result = inText({ message: { size: JSON.rawJSON("7.0") } });
  assert.equal(JSON.stringify(await deliver()), '{"message":{"size":7.0}}');
  client.close();
  assert.equal(server.seen.filter((name) => name === "initialize").length, 1);
});

Deno.test("a reply that nests past the limit is only an acknowledgement, in either form", async () => {
  const nested = (depth) => '{"a":'.repeat(depth) + 1 + "}".repeat(depth);
  let result;
  await using server = opponent((_, answer) => answer(result));
  const client = new OpponentClient(10_000);
  for (const [text, reply] of [[nested(64), nested(64)], [nested(65), "{}"]]) {
    for (
      result of [{ content: [{ type: "text", text }] }, { structuredContent: JSON.parse(text) }]
    ) {
      assert.equal(JSON.stringify(await client.deliver(server.url, "negotiate", {})), reply);
    }
  }
  client.close();
});

Deno.test("a call that is never answered fails at its deadline", async () => {
  await using server = opponent((hung) => hung.then(() => null));
  await assert.rejects(
    new OpponentClient(300).deliver(server.url, "receive_turn", {}),
    /no answer in 0.3 s/,
  );
});

Deno.test("a tunnel is not offered HTTP/2, whose one dead connection would take every retry", async () => {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const url = `https://127.0.0.1:${listener.addr.port}/mcp`;
  const failed = assert.rejects(new OpponentClient(10_000).deliver(url, "negotiate", {}));
  const connection = await listener.accept(), hello = new Uint8Array(4096);
  await connection.read(hello);
  connection.close();
  await failed;
  // TLS lists the protocols in the clear, each after its length.
  const offered = (list) => new TextDecoder().decode(hello).includes(list);
  assert.deepEqual(["\x08http/1.1", "\x02h2\x08http/1.1"].map(offered), [true, false]);
});

Deno.test("closing a session hangs up, so that the peer's port is free when it exits", async () => {
  const gridlock = serveLeague({ host: "127.0.0.1", port: 0 }, () => null), hangUps = [];
  const relay = net.createServer((socket) => {
    hangUps.push(once(socket, "close"));
    socket.pipe(net.connect(gridlock.port, "127.0.0.1")).pipe(socket);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const session = await connect(`http://127.0.0.1:${relay.address().port}/mcp`, 10_000);
  await session.call("receive_turn", {});
  await session.close();
  await within(10_000, Promise.all(hangUps));
  relay.close();
  await gridlock.close();
});

Deno.test("another Gridlock is still reached when a proxy begins to answer otherwise", async () => {
  const gridlock = serveLeague({ host: "127.0.0.1", port: 0 }, (_, body) => body);
  const asStream = async (answer) =>
    new Response(`data: ${await answer.text()}\n\n`, {
      headers: { "content-type": "text/event-stream" },
    });
  const ways = [
    [({ url }, pass) => url.endsWith("/") ? pass() : Response.redirect(`${url}/`, 307), /"step":2/],
    [async (_, pass) => asStream(await pass()), /"step":2/],
    [() => new Response("Log in", { headers: { "content-type": "text/html" } }), /text\/html/],
    [({ url }) => Response.redirect(new URL("/login", url), 302), /Redirect to .+\/login/],
  ];
  for (const [otherwise, expected] of ways) {
    let answer = (_, pass) => pass();
    await using proxy = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      async (request) => {
        const { method, headers } = request, body = await request.text();
        const pass = () =>
          fetch(`http://127.0.0.1:${gridlock.port}/mcp`, { method, headers, body });
        return answer(request, pass);
      },
    );
    const client = new OpponentClient(10_000), url = `http://127.0.0.1:${proxy.addr.port}/mcp`;
    const deliver = (step) => client.deliver(url, "receive_turn", { step });
    await deliver(1);
    const sound = answer;
    answer = otherwise;
    assert.match(await deliver(2).then(JSON.stringify, ({ message }) => message), expected);
    answer = sound;
    assert.deepEqual(await deliver(3), { ok: true, step: 3 });
    await client.close();
  }
  await gridlock.close();
});

Deno.test("a peer that exits while answering has taken the call", async () => {
  await using server = opponent(() => {
    const body = new ReadableStream({
      start(controller) {
        controller.enqueue(new TextEncoder().encode(": accepted\n\n"));
        setTimeout(() => controller.error(new Error("exit")), 50);
      },
    });
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  });
  const client = new OpponentClient(10_000);
  await client.deliver(server.url, "submit_audit", {});
  client.close();
  assert.deepEqual(server.seen, ["initialize", "submit_audit"]);
});

Deno.test("an earlier answer's stream that breaks does not acknowledge the call in hand", async () => {
  let earlier;
  await using server = opponent(async (hung, answer) => {
    if (earlier) return (earlier.error(new Error("exit")), hung.then(() => null));
    const whole = answer({ content: [] }), bytes = await whole.bytes();
    const start = (stream) => (earlier = stream).enqueue(bytes);
    return new Response(new ReadableStream({ start }), whole);
  });
  const session = await connect(server.url, 1000);
  await session.call("receive_turn", { step: 1 });
  await assert.rejects(session.call("receive_turn", { step: 2 }), /no answer/);
  session.close();
});

Deno.test("a greeting counts as held only while the session that took it lives", async () => {
  const openSession = () => ({
    createServer() {
      const server = new Server({ name: "theirs", version: "1" }, { capabilities: { tools: {} } });
      server.setRequestHandler("tools/call", () => ({ content: [] }));
      return server;
    },
  });
  const first = serveMcp({ host: "127.0.0.1", port: 0, openSession }), { port } = first;
  const client = new OpponentClient(10_000), held = [await client.mayHoldGreeting()];
  await client.deliver(`http://127.0.0.1:${port}/mcp`, "negotiate", { nonce: "a" });
  held.push(await client.mayHoldGreeting());
  await first.close();
  const restarted = serveMcp({ host: "127.0.0.1", port, openSession });
  held.push(await client.mayHoldGreeting());
  await client.close();
  await restarted.close();
  assert.deepEqual(held, [true, true, false]);
});

Deno.test("a call that fails on a certificate is shown with what to do about it", async () => {
  const url = "https://127.0.0.1/mcp", shown = [];
  const trouble = (cause) => ({ kind: "trouble", text: cause, failure: { url, cause } });
  await playMatch({ watchdogTimeoutMs: 60_000 }, {
    player: Promise.resolve({}),
    show: ({ text }) => shown.push(text),
    start: (listener) => ({
      play() {
        listener([trouble("invalid peer certificate: UnknownIssuer"), trouble("HTTP 502")]);
        return Promise.resolve({ outcome: { kind: "absent" }, result: null });
      },
    }),
  });
  assert.match(shown[0], /^Still trying https:.+DENO_TLS_CA_STORE=system/);
  assert.equal(shown[1], "HTTP 502");
});
