/** A mind that a user wrote. It runs in a sandbox, and is given only what a player may know. */
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { readableIn } from "../../engine/sandbox/folder.ts";
import { within } from "../../platform/deadline.ts";
import { UserError } from "../../platform/errors.ts";
import { messageOf, printableLines } from "../../platform/text.ts";
import { connectWorker, type RemoteWorker } from "../../platform/workers.ts";
import { gameNamed } from "../games/mod.ts";
import { MIND_STREAM } from "./builtin_minds.ts";
import type { MindInput } from "./mind_input.ts";
import type { MindSpec } from "./mind_spec.ts";
import { Forfeit, type Mind, Outage } from "./seat.ts";
import { resultText } from "./transcript.ts";

const MOVE_MS = 300_000;

export interface MindWorkerApi {
  load(url: string): Promise<void>;
  move(
    id: number,
    input: Omit<MindInput, "analyze" | "random">,
    analysis: boolean,
    seeds: number[],
  ): Promise<{ move?: string; text?: string }>;
}

export interface MindCallbacks {
  analyze(id: number): Promise<unknown>;
  print(text: string): void;
}

/** Throws a `UserError` if the module does not load. */
export async function moduleMind(
  path: string,
  access: MindSpec["access"],
): Promise<Mind & Disposable> {
  const analyses = new Map<number, () => Promise<unknown>>();
  const worker = await loaded(path, access, {
    analyze: (game) => analyses.get(game)!(),
    print: (text) => console.error(printableLines(text)),
  });
  let games = 0;
  const mind: Mind = async (seat) => {
    const { game, run } = seat, id = games++, rules = gameNamed(game)?.rules ?? "";
    // Too many analyses forfeit the game, whatever the module makes of that.
    const ended = Promise.withResolvers<never>();
    const analyze = (): Promise<unknown> =>
      seat.call("analyze_position", { game_id: seat.state.game_id })
        .then((reply) => reply.structuredContent, ended.reject);
    using cleanUp = new DisposableStack();
    if (run.analysis) analyses.set(id, analyze);
    cleanUp.defer(() => analyses.delete(id));
    for (let turn = 0, refused: string | undefined; !seat.over; turn++) {
      const started = performance.now(), input = { game, rules, state: seat.state, refused };
      const asked = worker.call.move(id, input, analyses.has(id), [run.seed, MIND_STREAM, turn]);
      const answer = within(MOVE_MS, asked)
        .catch((error) => Promise.reject(new Outage(causeOf(error), true)));
      const { move, text } = await Promise.race([answer, ended.promise]);
      seat.turn({ text, seconds: (performance.now() - started) / 1000 });
      if (move === undefined) throw new Forfeit("returned neither a string nor { move, text }");
      const call = seat.callFor(move), result = await seat.call(call.name, call.input);
      refused = result.isError ? resultText(result) : undefined;
    }
  };
  return Object.assign(mind, { [Symbol.dispose]: worker[Symbol.dispose] });
}

/** The module may read its own folder, as a brain may, and reach only what `access` names. */
async function loaded(
  path: string,
  { allow_net: net = [], allow_env: env = [] }: MindSpec["access"],
  callbacks: MindCallbacks,
): Promise<RemoteWorker<MindWorkerApi>> {
  let worker: RemoteWorker<MindWorkerApi> | undefined;
  try {
    const file = Deno.realPathSync(path);
    const permissions = { read: readableIn(dirname(file)), net, env };
    worker = connectWorker<MindWorkerApi>("lib/table/duel/mind.worker.ts", permissions, callbacks);
    await within(MOVE_MS, worker.call.load(pathToFileURL(file).href));
    return worker;
  } catch (error) {
    worker?.[Symbol.dispose]();
    throw new UserError(`Cannot load the mind ${path}: ${causeOf(error)}`);
  }
}

/** Deno's advice to pass a flag would not help: the limit is ours. */
function causeOf(error: unknown): string {
  return messageOf(error)
    .replace(", run again with the --allow-net flag", ", but no +allow_net names that host")
    .replace(
      /, run again with the --allow-\w+ flag/,
      ", but a mind may only read its own folder, and no link out of it",
    );
}
