/** Plug-in brains, each in a Worker of its own. */
import { realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { type Action, breachOf, pointOf } from "../../chase/mod.ts";
import { within } from "../../platform/deadline.ts";
import { UserError } from "../../platform/errors.ts";
import { messageOf, printable } from "../../platform/text.ts";
import { connectWorker, type RemoteWorker } from "../../platform/workers.ts";
import type { AnyBrainFactory, BrainFactory, View } from "../brain.ts";
import { isAction, moveLimitMs } from "../plugin.ts";
import { ARENA, Channel } from "./channel.ts";
import { readableIn } from "./folder.ts";
import type { LongAnswer, PluginAnswer, PluginGame, PluginWorker } from "./plugin.worker.ts";

export interface PluginOptions {
  /** Time to load the module. Default: 10 s. */
  readonly loadMs?: number;
  /** Gets what the brain writes to `console`, made printable. By default that is dropped. */
  readonly print?: (line: string) => void;
  /**
   * Blocks this thread while the brain thinks, which is much quicker. The brain must then be asked
   * for every move of a sub-game, and always with one budget.
   */
  readonly blocking?: boolean;
}

export interface LoadedPlugin extends Disposable {
  /** The module's file name. */
  readonly name: string;
  /**
   * The plug-in as a brain, with `substitute` to make each move that it fails to. It answers soon
   * after its budget at the latest, unless its Worker has hung. One move at a time.
   */
  backedBy(substitute: BrainFactory): AnyBrainFactory;
  close(): void;
}

/** How much longer a Worker may stay silent before it is given up for lost. */
const SILENCE_MS = 2000;
/** A brain that overran this often sits out the rest of the sub-game. */
const MAX_OVERRUNS = 3;
/** A lost Worker may spin until the process ends, so only so many are started. */
const MAX_WORKERS = 2;

/**
 * Runs a brain in a Worker that may read the module's folder and Gridlock's own code, and nothing
 * else. Throws a `UserError` if the module cannot be loaded.
 */
export async function loadPlugin(path: string, options: PluginOptions = {}): Promise<LoadedPlugin> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new UserError(`Cannot load the brain ${path}: there is no such file.`);
  }
  const file = realpathSync(path);
  let sandbox = new Sandbox(file, options), workers = 1;
  const failure = await sandbox.loaded;
  if (failure?.kind === "fault") {
    throw new UserError(`Cannot load the brain ${path}: it ${oneLine(failure.fault)}.`);
  }

  async function ask(view: View, game: PluginGame): Promise<PluginAnswer> {
    if (sandbox.stopped) {
      if (workers++ >= MAX_WORKERS) return fault("was retired because it kept hanging");
      const failure = await (sandbox = new Sandbox(file, options)).loaded;
      if (failure !== null) return failure;
    }
    return sandbox.ask(view, game);
  }

  const backedBy: LoadedPlugin["backedBy"] = (substitute) => (context, onFault) => {
    const { random, budgetMs, memory } = context, brain = substitute(context);
    // A generator cannot cross threads, so the plug-in's own is seeded from the game's.
    const game = { seed: Math.floor(random() * 2 ** 32), budgetMs, memory };
    let overruns = 0;
    return {
      forecast: brain.forecast,
      async choose(view): Promise<Action> {
        const answer = overruns < MAX_OVERRUNS
          ? await ask(view, game)
          : fault(`sat out after ${MAX_OVERRUNS} overruns`);
        if (answer?.kind === "overran") overruns++;
        const problem = problemWith(answer, view, budgetMs);
        if (problem === null) return answer as Action;
        onFault(oneLine(problem));
        return brain.choose(view);
      },
    };
  };
  const close = (): void => sandbox.stop();
  return { name: basename(file), backedBy, close, [Symbol.dispose]: close };
}

/** A brain can tamper with its own Worker, so the answer may be anything. */
function problemWith(
  answer: PluginAnswer,
  { rules, board, role, cell }: View,
  budgetMs: number,
): string | null {
  if (answer?.kind === "fault") return String(answer.fault);
  if (answer?.kind === "overran") return `overran its ${budgetMs} ms`;
  if (!isAction(answer)) return "gave no action";
  if (!(answer.cell in board.exits)) return `chose cell ${answer.cell}, which is off the board`;
  const breach = breachOf(rules, board, role, cell, answer);
  return breach &&
    `chose an illegal ${answer.kind} at [${pointOf(rules.size, answer.cell)}]: ${breach}`;
}

function fault(words: string): PluginAnswer {
  return { kind: "fault", fault: words };
}

function oneLine(words: string): string {
  return printable(stripVTControlCharacters(words).replace(/\s+/g, " "), 400);
}

/** The fields that plug-ins are promised, and no others. */
function plainView({ rules, role, step, cell, board, belief, heard, played }: View): View {
  return { rules, role, step, cell, board, belief, heard, played } as View;
}

/** One life of the Worker. */
class Sandbox {
  /** Null, or why the module did not load. */
  readonly loaded: Promise<PluginAnswer | null>;
  readonly #worker: RemoteWorker<PluginWorker>;
  readonly #print: (line: string) => void;
  readonly #channel: Channel | null;
  #game: PluginGame | null = null;

  constructor(file: string, { loadMs = 10_000, print, blocking }: PluginOptions) {
    this.#print = (line) => print?.(printable(line, 2000));
    this.#channel = blocking ? new Channel(ARENA) : null;
    const read = readableIn(dirname(file));
    this.#worker = connectWorker("lib/engine/sandbox/plugin.worker.ts", { read }, {
      print: this.#print,
    });
    const loading = this.#worker.call.load(pathToFileURL(file).href);
    this.loaded = this.#guarded(loading, loadMs, `took more than ${loadMs} ms to load`)
      .then((failure) => (failure && this.stop(), failure));
  }

  get stopped(): boolean {
    return this.#worker.call.$closed;
  }

  ask(view: View, game: PluginGame): PluginAnswer | Promise<PluginAnswer> {
    const channel = this.#channel, { call } = this.#worker, isFirst = this.#game === null;
    const begun = game === this.#game ? null : game;
    const limitMs = moveLimitMs(game.budgetMs) + SILENCE_MS;
    this.#game = game;
    if (channel === null) {
      return this.#guarded(call.choose(plainView(view), begun), limitMs, "hung");
    }
    if (isFirst) call.serve.asEvent(channel.memory, game.budgetMs);
    channel.sendView(view, begun);
    if (!channel.wait(limitMs)) return this.stop(), fault("hung");
    try {
      const taken = channel.takeAnswer<LongAnswer>();
      if (!("lines" in taken)) return taken;
      for (const line of taken.lines) this.#print(line);
      return taken.answer;
    } catch {
      return fault("gave no action");
    }
  }

  stop(): void {
    this.#worker[Symbol.dispose]();
  }

  #guarded<T>(call: Promise<T>, limitMs: number, late: string): Promise<T | PluginAnswer> {
    return within(limitMs, call.catch((error) => fault(`threw "${messageOf(error)}"`)))
      .catch(() => (this.stop(), fault(late)));
  }
}
