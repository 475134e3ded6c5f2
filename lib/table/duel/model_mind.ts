/** A language model at a game: what it is told, and how its replies become tool calls. */
import type { CallToolResult } from "@modelcontextprotocol/server";
import { isTransient, Refusal } from "../../models/gatekeeper/mod.ts";
import type { Model } from "../../models/providers/mod.ts";
import {
  MalformedCall,
  type ModelTool,
  type Prompt,
  type Reply,
  type ToolAnswer,
  type ToolCall,
} from "../../models/providers/model.ts";
import { count, grouped, messageOf } from "../../platform/text.ts";
import { gameNamed } from "../games/mod.ts";
import type { PlaySettings } from "./mind_spec.ts";
import { isAction } from "./scorecard.ts";
import { type DuelSeat, Forfeit, type Mind, Outage } from "./seat.ts";
import { resultText } from "./transcript.ts";

const REPLY_TOKENS = 8192;
/** No prompt is longer, unless the rules and the state alone are. */
const PROMPT_TOKENS = 8192;

/**
 * Every turn sends the whole conversation again, so one that has grown by this many tokens is begun
 * afresh from the state: after a move if it can wait, and otherwise at once.
 */
const RESTART_AFTER_MOVE = 1800, RESTART_AT_ONCE = 4000;
/** Low on purpose: boards and JSON take more tokens than prose. */
const CHARACTERS_PER_TOKEN = 2.5;
const HISTORY_LINES = 6, NOTE_CHARACTERS = 600;

/** The tool arguments that a model is offered. The duel itself fixes the others. */
const OWN_ARGUMENTS = ["game", "game_id", "move", "top_k", "approach", "answer"];

const UNREADABLE = "Your last tool call could not be parsed. Make it again.";

/** How a model makes its moves. */
interface Channel {
  readonly system: string;
  readonly reminder: string;
  readonly tools: readonly ModelTool[];
  callsIn(reply: Reply): readonly ToolCall[];
  promptOf(answers: readonly ToolAnswer[]): Prompt;
}

/** Shared by all of a duel's models, which are called no more once `used` reaches `cap`. */
export interface TokenMeter {
  used: number;
  readonly cap: number;
}

export function modelMind(model: Model, settings: PlaySettings, meter: TokenMeter): Mind {
  const { temperature, thinking, extra, max_tokens: maxTokens = REPLY_TOKENS } = settings;
  return async (seat) => {
    const channel = settings.mode === "text" ? textChannel(seat) : toolChannel(seat);
    const setup = {
      temperature,
      thinking,
      extra,
      maxTokens,
      tools: channel.tools,
      system: [channel.system, settings.prompt ?? []].flat().join("\n\n"),
      // One seed for every game would make the same choice wherever two games look alike.
      seed: settings.seed === undefined ? undefined : (settings.seed + seat.run.seed) % 2 ** 31,
      contextTokens: PROMPT_TOKENS + maxTokens,
    };
    let chat = model(setup), prompt: Prompt = task(seat, []), grown = 0, reminded = false;
    while (!seat.over) {
      if (meter.used >= meter.cap) {
        const used = count(meter.used, "token");
        throw new Error(`${used} are used, and --token-cap is ${grouped(meter.cap)}.`);
      }
      const reply: Reply | MalformedCall = await chat(prompt).catch(ownFault);
      // The cap must also hold for a server that counts no tokens.
      const sent = tokensOf([setup, task(seat, [])]) + grown;
      if (reply instanceof MalformedCall) {
        meter.used += Math.ceil(sent);
        seat.turn();
        seat.malformedCall(reply.message);
        // The service kept the reply from us, so the conversation cannot go on from it.
        [chat, prompt, grown] = [model(setup), task(seat, [UNREADABLE]), 0];
        continue;
      }
      // Thinking that is not shown is still sent back, and only the count tells its size.
      const written = Math.max(reply.tokensOut, tokensOf([reply.text, reply.thinking]));
      meter.used += reply.tokensIn + reply.tokensOut || Math.ceil(sent + written);
      seat.turn(reply);
      const calls = channel.callsIn(reply);
      if (calls.length === 0 && reminded) throw new Forfeit(silenceOf(reply, maxTokens, settings));
      reminded = calls.length === 0;
      const answers = await answer(seat, calls);
      const moved = answers.some(({ call, isError }) => isAction(call.name) && !isError);
      grown += written + tokensOf(answers);
      if (grown < (moved ? RESTART_AFTER_MOVE : RESTART_AT_ONCE)) {
        prompt = reminded ? channel.reminder : channel.promptOf(answers);
        continue;
      }
      const last = answers.at(-1), words = reply.text.trim().slice(-NOTE_CHARACTERS);
      prompt = task(seat, [
        ...words ? [`You last said: ${JSON.stringify(words)}`] : [],
        ...last && (!moved || last.isError) ? [`Your last call gave: ${last.text}`] : [],
        ...reminded ? [channel.reminder] : [],
      ]);
      [chat, grown] = [model(setup), 0];
    }
  };
}

function tokensOf(value: unknown): number {
  return JSON.stringify(value).length / CHARACTERS_PER_TOKEN;
}

function toolChannel({ tools }: DuelSeat): Channel {
  return {
    system: "You are playing a game by calling tools, and nobody will answer questions. Say in a " +
      "sentence or two what you are doing, call a tool, and go on until the game is over.",
    reminder: "The game is not over, and only tool calls count. Make your next call now.",
    tools: tools.map(({ name, description, inputSchema }) => {
      const own = Object.entries(inputSchema.properties ?? {})
        .filter(([argument]) => OWN_ARGUMENTS.includes(argument));
      const properties = Object.fromEntries(own);
      return { name, description, inputSchema: { ...inputSchema, properties } };
    }),
    callsIn: ({ calls }) => calls,
    promptOf: (answers) => answers,
  };
}

/** For a model without tools: the last command in its reply counts, in any Markdown dress. */
function textChannel(seat: DuelSeat): Channel {
  const atLock = seat.game === "lock";
  const format = atLock
    ? "End each reply with one line: PROBE: or SUBMIT: and then a code."
    : "End each reply with one line: MOVE: and then one of legal_moves." +
      (seat.run.analysis ? " To see an engine's analysis first, end with ANALYZE instead." : "");
  const command = atLock
    ? /\b(probe|submit)[*_`]*:[\s*_`"'<[]*([a-z0-9](?: [a-z0-9]\b)+|[a-z0-9]+)/gi
    : /\b(move)[*_`]*:[\s*_`"'<[]*([a-z0-9]+(?:: ?[a-z0-9]+)?)|^[\s*_`]*analy[sz]e[\s*_`.]*$/gim;
  return {
    system: `You are playing a game, and nobody will answer questions. ${format}`,
    reminder: `The game is not over. ${format}`,
    tools: [],
    callsIn({ text }): ToolCall[] {
      const last = [...text.matchAll(command)].at(-1);
      if (last === undefined) return [];
      const [, verb, move] = last;
      const call = verb === undefined
        ? { name: "analyze_position", input: { game_id: seat.state.game_id } }
        : seat.callFor(atLock ? `${verb} ${move}` : move);
      return [{ id: "text", ...call }];
    },
    promptOf: ([{ text }]) => text,
  };
}

async function answer(seat: DuelSeat, calls: readonly ToolCall[]): Promise<ToolAnswer[]> {
  const answers: ToolAnswer[] = [];
  for (const call of calls) {
    if (seat.over) break;
    const result = await seat.call(call.name, call.input ?? {});
    answers.push({ call, text: briefly(call.name, result), isError: result.isError === true });
  }
  return answers;
}

/** A result without what the model has already been told. */
function briefly(tool: string, result: CallToolResult): string {
  const content = Object(result.structuredContent);
  if (result.isError) return resultText(result);
  if (tool === "get_state") return stateText(content);
  if (tool !== "play_move") return resultText(result);
  const { history: _, game: _game, you_are: _seat, opponent: _opponent, ...state } = content.state;
  return JSON.stringify({ ...content, state });
}

/** A board shows where the game stands, so only its latest moves are told. A lock has no board. */
function stateText(state: Record<string, unknown>): string {
  const history = state.history as unknown[];
  const told = state.board ? history.slice(-HISTORY_LINES) : history;
  return JSON.stringify({ ...state, history: told });
}

function task({ game, state }: DuelSeat, notes: readonly string[]): string {
  const aim = game === "lock"
    ? ["Open this cipher lock in as few attempts as you can."]
    : [gameNamed(game)!.rules, "Play to win. This is how your game stands."];
  return [...aim, ...notes, stateText(state)].join("\n\n");
}

function silenceOf(reply: Reply, maxTokens: number, { mode }: PlaySettings): string {
  if (reply.refusal) return "refused to play";
  if (reply.cutShort) return `ran past ${maxTokens} tokens without a move`;
  return mode === "text" ? "stopped naming moves" : "stopped calling tools";
}

/** Throws any failure but the model's own. One of our limits is no outcome at all, and stops the mind. */
function ownFault(error: unknown): MalformedCall {
  if (error instanceof MalformedCall) return error;
  throw error instanceof Refusal ? error : new Outage(messageOf(error), !isTransient(error));
}
