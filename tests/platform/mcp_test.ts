import assert from "node:assert/strict";
import { Server } from "@modelcontextprotocol/server";
import * as fc from "fast-check";
import { serveMcp } from "../../lib/platform/mcp/serve.ts";

Deno.test("a call that skips the SDK gets the answer that the SDK would give", async () => {
  let skipped = 0;
  const echo = ({ name, arguments: given }) => ({
    content: [{ type: "text", text: JSON.stringify([name, given]) }],
  });
  function createServer() {
    const server = new Server({ name: "echo", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/call", ({ params }) => echo(params));
    return server;
  }
  const servers = [undefined, (params) => (skipped++, echo(params))].map((callTool) =>
    serveMcp({
      host: "127.0.0.1",
      port: 0,
      sessions: false,
      openSession: () => ({ createServer, callTool }),
    })
  );
  async function answer({ port }, body) {
    const response = await fetch(`http://127.0.0.1:${port}/mcp`, {
      method: "POST",
      headers: {
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": "2025-11-25",
      },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    return [response.status, text && JSON.parse(text)];
  }
  const mostly = (usual, ...odd) =>
    fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...usual) }, fc.constantFrom(...odd));
  const calls = fc.record({
    jsonrpc: mostly(["2.0"], "1.0", undefined),
    id: mostly([0, 7, "same"], 1.5, null, undefined, {}),
    method: mostly(["tools/call"], "ping", "call"),
    params: fc.record({
      name: mostly(["one", ""], 1, undefined),
      arguments: mostly([{}, { message: { step: 1 } }], [], "text", 0, null, undefined),
      task: mostly([undefined], {}),
      _meta: mostly([undefined, { progressToken: 1 }], {}),
    }),
  });
  try {
    await fc.assert(
      fc.asyncProperty(calls, async (call) => {
        assert.deepEqual(await answer(servers[1], call), await answer(servers[0], call));
      }),
      { seed: 1, numRuns: 300 },
    );
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
  assert.ok(skipped > 50 && skipped < 250, `${skipped} of 300 calls skipped the SDK`);
});
