import process from "node:process";
import { setImmediate as nextTick } from "node:timers/promises";
import { StdioServerTransport } from "../net/sdk/table_server.ts";
import { lockRulesOf } from "../table/lock/rules.ts";
import { Table, type TableOptions } from "../table/server/table.ts";
import { messageOf, printable } from "../text.ts";
import type { Arguments, ExitStatus } from "./command.ts";
import type { spec } from "./specs/mcp.ts";

type Options = Arguments<typeof spec>["options"];

const LOOPBACK = "127.0.0.1";

export async function run({ options }: Arguments<typeof spec>): Promise<ExitStatus> {
  const { tools, seed, iterations, http, withhold = "" } = options;
  const withheld = withhold.toLowerCase().split(/[\s,]+/).filter((name) => name !== "");
  const lock = lockRulesOf(options), listen = await recording(options);
  using table = new Table({ tools, withheld, seed, iterations, lock, listen });
  return await (http === undefined ? serveStdio(table) : serveHttp(table, http));
}

async function serveStdio(table: Table): Promise<ExitStatus> {
  const { promise: ended, resolve: end } = Promise.withResolvers<ExitStatus>();
  const server = table.newServer();
  server.onerror = (error) => console.error(`Ignored input: ${printable(messageOf(error), 200)}`);
  // The transport closes itself only when a message is too long to hold.
  server.onclose = () => end(1);
  process.stdout.on("error", () => end(0));
  // A script may send its requests and close our input at once, and still expects the answers.
  process.stdin.on("end", async () => {
    await nextTick();
    await table.settled();
    await nextTick();
    process.stdout.write("", () => end(0));
  });
  await server.connect(new StdioServerTransport());
  if (Deno.stdin.isTerminal()) {
    console.error("Waiting for an MCP client on stdin; Ctrl+C quits. See gridlock mcp --help.");
  }
  return ended;
}

async function serveHttp(table: Table, port: number): Promise<ExitStatus> {
  const { serveMcp } = await import("../net/serve.ts");
  const serving = serveMcp({ host: LOOPBACK, port, createServer: () => table.newServer() });
  const interrupted = new Promise<void>((resolve) => Deno.addSignalListener("SIGINT", resolve));
  console.error(`Serving MCP at http://${LOOPBACK}:${serving.port}/mcp`);
  await interrupted;
  await serving.close();
  return 0;
}

/** Each session that calls a tool gets a transcript of its own. */
async function recording(options: Options): Promise<TableOptions["listen"]> {
  const { record, seed = null } = options;
  if (record === undefined) return undefined;
  const { startRecording } = await import("../table/duel/recorder.ts");
  const { alphabet, length } = lockRulesOf(options);
  const start = (): ReturnType<typeof startRecording> => {
    const recorder = startRecording(record, { seed, lock: { alphabet, length } });
    console.error(`Recording to ${printable(recorder.path)}`);
    return recorder;
  };
  // The first is made now, so that a path that cannot be written stops us before any play.
  const unused = [start()];
  return () => {
    let recorder: ReturnType<typeof start> | undefined;
    return (tool, input, result) => {
      try {
        (recorder ??= unused.pop() ?? start()).record(tool, input, result);
      } catch (error) {
        // The call has had its effect, so the player must still get its result.
        console.error(`This call was not recorded: ${printable(messageOf(error))}`);
      }
    };
  };
}
