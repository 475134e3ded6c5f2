import assert from "node:assert/strict";
import {
  Client,
  InMemoryTransport,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { relaunch } from "../../lib/cli/relaunch.ts";
import { DEFAULT_LOCK } from "../../lib/table/lock/lock.ts";
import { Effort } from "../../lib/table/search/search.ts";
import { SearchPool } from "../../lib/table/search_pool.ts";
import { createServer } from "../../lib/table/server/mcp_server.ts";
import { Table } from "../../lib/table/server/table.ts";

const TIMEOUT = { timeout: 600_000 };

/** A real MCP client, which checks every result against the tool's output schema. */
async function seat(transport, mode = "legacy", cleanUp = () => {}) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport, TIMEOUT);
  const { tools } = await client.listTools();
  const raw = (name, args = {}, options = {}) =>
    client.callTool({ name, arguments: args }, { ...TIMEOUT, ...options });
  return {
    client,
    tools,
    raw,
    async call(name, args = {}, options = {}) {
      const result = await raw(name, args, options);
      assert.ok(!result.isError, result.content[0].text);
      return result.structuredContent;
    },
    async refusal(name, args = {}) {
      const result = await raw(name, args);
      assert.equal(result.isError, true, result.content[0].text);
      return result.content[0].text;
    },
    async [Symbol.asyncDispose]() {
      await client.close();
      cleanUp();
    },
  };
}

export function overStdio(args = [], mode = "legacy") {
  const env = Deno.env.toObject();
  return seat(
    new StdioClientTransport({ ...relaunch(["mcp", ...args]), env, stderr: "ignore" }),
    mode,
  );
}

export function overHttp(url, mode = "legacy") {
  return seat(new StreamableHTTPClientTransport(new URL(url)), mode);
}

export async function inProcess(options = {}) {
  const searches = new SearchPool();
  const table = new Table({
    lock: DEFAULT_LOCK,
    iterations: 200,
    seed: 1,
    numbered: true,
    ...options,
  }, searches);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer(table.openSession()).connect(far);
  return await seat(near, "legacy", () => searches[Symbol.dispose]());
}

/** `gridlock mcp --http` on a free port. */
export async function httpServer(args = []) {
  const launch = relaunch(["mcp", "--http", "0", ...args]);
  const child = new Deno.Command(launch.command, { args: launch.args, stderr: "piped" }).spawn();
  const reader = child.stderr.pipeThrough(new TextDecoderStream()).getReader();
  let said = "";
  while (!/http:\S+\n/.test(said)) {
    const { value } = await reader.read();
    assert.ok(value, said);
    said += value;
  }
  return {
    url: said.match(/http:\S+/)[0],
    async [Symbol.asyncDispose]() {
      // Windows has no signal that asks a process to end.
      const unix = Deno.build.os !== "windows";
      child.kill(unix ? "SIGINT" : "SIGKILL");
      await reader.cancel();
      const { code } = await child.status;
      if (unix) assert.equal(code, 0);
    },
  };
}

export function stateAfter(game, moves) {
  return moves.reduce((state, move) => game.play(state, move), game.start());
}

/** Ranks the moves of the player on turn, in this thread. */
export function ranked(game, state, algorithm, { iterations = 1000, depth = 4, seed = 1 } = {}) {
  const effort = new Effort({ budget: { iterations }, depth, seeds: [seed] });
  return game.rank(game.view(state, game.standing(state).turn), algorithm, effort);
}

export function legalMoves(game, state) {
  return game.scene(game.view(state, game.standing(state).turn)).legalMoves;
}
