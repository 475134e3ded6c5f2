import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import process from "node:process";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { setImmediate as nextTick } from "node:timers/promises";
import type { McpSession } from "../platform/mcp/sessions.ts";
import { messageOf, printable } from "../platform/text.ts";
import { LOCK_OPTIONS, lockRulesOf } from "../table/lock/lock.ts";
import { SearchPool } from "../table/search_pool.ts";
import { createServer } from "../table/server/mcp_server.ts";
import { Table } from "../table/server/table.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./command.ts";

export const spec = {
  options: {
    http: {
      type: "integer",
      value: "PORT",
      min: 0,
      max: 65535,
      help: "Serve streamable HTTP on 127.0.0.1 instead of stdio; 0 picks a free port",
    },
    tools: { type: "choice", choices: ["games", "lock"], help: "Serve one set of tools only" },
    withhold: {
      type: "list",
      value: "TOOLS",
      help: "Tools not to offer, separated by commas, such as analyze_position,new_lock",
    },
    seed: {
      type: "integer",
      value: "N",
      min: 0,
      max: Number.MAX_SAFE_INTEGER,
      help: "Fix the lock's code, the opponents and the analyses; the player is never shown it",
    },
    iterations: {
      type: "integer",
      value: "N",
      min: 1,
      max: 10_000_000,
      help: "Give searches this many iterations instead of a time, so that a seed repeats exactly",
    },
    opponent: {
      type: "text",
      value: "NAME",
      help: "Fix the opponent of every board game, with its strength and its seed",
    },
    strict: {
      type: "flag",
      help: "Allow one game at a time, no opening, and no analysis but the default",
    },
    ...LOCK_OPTIONS,
    record: {
      type: "text",
      value: "FILE",
      help: "Write a transcript of the tool calls, which replay shows",
    },
  },
  examples: [
    "mcp",
    "mcp --http 8000",
    "mcp --tools lock --seed 42 --record logs/claude-42.json",
    "mcp --tools games --seed 7 --iterations 20000 --withhold analyze_position",
  ],
} as const satisfies CommandSpec;

const LOOPBACK = "127.0.0.1";

export async function run({ options }: Arguments<typeof spec>): Promise<ExitStatus> {
  const { tools, seed, iterations, strict, http, record, withhold = "" } = options;
  const withheld = withhold.toLowerCase().split(/[\s,]+/).filter((name) => name !== "");
  const lock = lockRulesOf(options);
  using searches = new SearchPool();
  const opponent = options.opponent?.trim().toLowerCase();
  const numbered = seed !== undefined && http === undefined;
  const table = new Table(
    { tools, withheld, seed, numbered, iterations, strict, opponent, lock },
    searches,
  );
  const newRecorder = record === undefined
    ? undefined
    : (await import("../table/duel/recorder.ts")).sessionRecorders(record, {
      seed: seed ?? null,
      lock: tools === "games" ? undefined : { alphabet: lock.alphabet, length: lock.length },
    });
  const openSession = (): McpSession => {
    const session = table.openSession(), recorder = newRecorder?.();
    return {
      createServer: () => createServer(session, recorder?.record),
      close: recorder?.[Symbol.dispose],
    };
  };
  return await (http === undefined ? overStdio(table, openSession()) : overHttp(http, openSession));
}

function overStdio(table: Table, session: McpSession): Promise<ExitStatus> {
  const { promise: ended, resolve: end } = Promise.withResolvers<ExitStatus>();
  process.stdout.on("error", () => end(0));
  // A script may send its requests and close our input at once, and still expects the answers.
  process.stdin.on("end", async () => {
    await nextTick();
    await table.settled();
    await nextTick();
    process.stdout.write("", () => end(0));
  });
  // The SDK drops unanswered calls when its input ends, so it is not told of that.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input);
  const onerror = (error: unknown): void =>
    console.error(`Unreadable input: ${printable(messageOf(error), 200)}`);
  serveStdio(session.createServer, { transport, onerror });
  // The SDK skips a line that is not JSON without a word.
  createInterface(input).on("line", (line) => Promise.try(JSON.parse, line).catch(onerror));
  // The transport closes itself only when a message is too long to hold.
  transport.onclose = () => end(1);
  if (Deno.stdin.isTerminal()) {
    console.error("Waiting for an MCP client on stdin; Ctrl+C quits. See gridlock mcp --help.");
  }
  return ended;
}

async function overHttp(port: number, openSession: () => McpSession): Promise<ExitStatus> {
  const { serveMcp } = await import("../platform/mcp/serve.ts");
  const serving = serveMcp({ host: LOOPBACK, port, openSession });
  const interrupted = new Promise<void>((resolve) => Deno.addSignalListener("SIGINT", resolve));
  console.error(`Serving MCP at http://${LOOPBACK}:${serving.port}/mcp`);
  await interrupted;
  await serving.close();
  return 0;
}
