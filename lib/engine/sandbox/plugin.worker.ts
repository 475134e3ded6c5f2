/** Hosts one plug-in brain, so that whatever it does the game goes on. */
import { setImmediate } from "node:timers/promises";
import { inspect } from "node:util";
import type { Action } from "../../chase/mod.ts";
import { seededRandom } from "../../platform/random.ts";
import { messageOf } from "../../platform/text.ts";
import { serveParent } from "../../platform/workers.ts";
import type { Brain, Memory, View } from "../brain.ts";
import { adaptPlugin, isAction, moveLimitMs, type Plugin } from "../plugin.ts";
import { Engine } from "../solver/mod.ts";
import { Channel, type ChannelMemory, PLUGIN } from "./channel.ts";
import { importConfined, inTime, OVERRAN, placeOf } from "./host.ts";

/** A fault is worded to follow "The brain". */
export type PluginAnswer = Action | { readonly kind: "overran" } | {
  readonly kind: "fault";
  readonly fault: string;
};

export interface PluginGame {
  readonly seed: number;
  readonly budgetMs: number;
  readonly memory: Memory;
}

/** What goes through a channel when there is more to say than an action. */
export interface LongAnswer {
  readonly answer: PluginAnswer;
  readonly lines: readonly string[];
}

const LINES_PER_MOVE = 50;
/** Moves that begin within this long share one timeout, since setting one starts a thread. */
const SLICE_MS = 20;

/** For a plug-in that hands its context to a built-in brain, which then solves only once. */
const engine = new Engine();

let plugin: Plugin, folder: string, game: PluginGame, brain: Brain<unknown> | null = null;
let linesLeft = LINES_PER_MOVE, print = (line: string): unknown => parent.print.asEvent(line);
/** An error from outside any call of ours, which counts against the next move. */
let strayFault: PluginAnswer | null = null;

const api = {
  /** Null, or why the module cannot be used. */
  load(url: string): Promise<PluginAnswer | null> {
    folder = new URL(".", url).href;
    return importConfined(
      url,
      (line) => linesLeft-- > 0 && print(line),
      (error) => strayFault = threw(error),
    ).then((module) => {
      plugin = module.default as Plugin;
      return typeof plugin === "function" ? null : fault("has no function as its default export");
    }, threw);
  },

  /** `begun` comes with a sub-game's first view. */
  choose: (view: View, begun: PluginGame | null): Promise<PluginAnswer> =>
    answerInTime((begun ?? game).budgetMs, () => think(view, begun)),

  /** Answers the moves that come through a channel, from now on. */
  async serve(memory: ChannelMemory, budgetMs: number): Promise<never> {
    const channel = new Channel(PLUGIN, memory), lines: string[] = [];
    print = (line) => lines.push(line);
    const send = (answer: PluginAnswer): void =>
      "cell" in answer && lines.length === 0
        ? channel.sendAnswer(answer, null)
        : channel.sendAnswer(undefined, { answer, lines: lines.splice(0) });
    for (let games = 0;; await setImmediate()) {
      const end = performance.now() + SLICE_MS;
      let isThinking = false;
      const answer = await answerInTime(budgetMs + SLICE_MS, () => {
        for (let left = SLICE_MS; left > 0 && channel.wait(left); left = end - performance.now()) {
          isThinking = true;
          const { view, game: begun } = channel.takeView<PluginGame>();
          const chosen = think(view, begun);
          if (begun !== null) games++;
          // Stray errors surface between slices, so in the first game each move ends one.
          if (!isAction(chosen) || strayFault !== null || games === 1) return chosen;
          isThinking = false;
          send(chosen);
        }
      });
      if (isThinking) send(answer);
      else await channel.idle();
    }
  },
};
export type PluginWorker = typeof api;

const parent = serveParent<{ print(line: string): void }>(api);

function think(view: View, begun: PluginGame | null): unknown {
  if (begun !== null) game = begun, brain = null;
  linesLeft = LINES_PER_MOVE;
  const { seed, budgetMs, memory } = game, { rules, role } = view;
  brain ??= adaptPlugin(plugin, role)({
    rules,
    random: seededRandom(seed),
    budgetMs,
    memory,
    engine,
  });
  return brain.choose(view);
}

function answerInTime(budgetMs: number, thought: () => unknown): Promise<PluginAnswer> {
  return inTime(moveLimitMs(budgetMs), thought).then(answerOf).catch(threw);
}

function answerOf(chosen: unknown): PluginAnswer {
  if (chosen === OVERRAN) {
    // Cut off in the middle of a thought, it may have left its memory in any state.
    brain = null;
    return { kind: "overran" };
  }
  const stray = strayFault;
  strayFault = null;
  if (stray !== null) return stray;
  return isAction(chosen)
    ? { kind: chosen.kind, cell: chosen.cell }
    : fault(`returned ${inspect(chosen, { breakLength: Infinity })}, which is not an action`);
}

function threw(error: unknown): PluginAnswer {
  if (/(module|exports|require) is not defined/.test(messageOf(error))) {
    return fault("must be an ES module, as must all that it imports", placeOf(error, folder));
  }
  // Deno's advice to pass a flag would not help: the limit is ours.
  const advice = /, run again with the --allow-\w+ flag/;
  const limit = ", but a brain may only read its own folder, and no link out of it";
  const message = messageOf(error).replace(advice, limit);
  return fault(`threw "${message}"`, placeOf(error, folder));
}

function fault(words: string, place: string = ""): PluginAnswer {
  return { kind: "fault", fault: words.slice(0, 300) + place };
}
