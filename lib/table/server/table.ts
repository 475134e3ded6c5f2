import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/server";
import { UserError } from "../../platform/errors.ts";
import { seededRandom } from "../../platform/random.ts";
import { printable } from "../../platform/text.ts";
import { choicesOf } from "../games/mod.ts";
import { type Lock, type LockRules, newLock } from "../lock/lock.ts";
import { Matches } from "../match.ts";
import type { SearchPool } from "../search_pool.ts";
import { GAME_TOOLS, type GamePolicy, type GameSession } from "./game_tools.ts";
import { LOCK_TOOLS, type LockSession } from "./lock_tools.ts";
import { type Call, refusal, type Tool } from "./tool.ts";

export interface TableOptions extends GamePolicy {
  /** Both sets by default. */
  readonly tools?: "games" | "lock";
  readonly withheld?: readonly string[];
  /** Every session starts from it. Without one, nothing repeats. */
  readonly seed?: number;
  /** Numbers the games instead of giving ids that cannot be guessed: only for a lone client. */
  readonly numbered?: boolean;
  readonly lock: LockRules;
}

export interface TableSession {
  readonly tools: readonly ListedTool[];
  readonly servesGames: boolean;
  /** The lock with its secret code, which must not reach the player. */
  lock(): Lock;
  call(tool: string, args: Record<string, unknown>, call?: Call): Promise<CallToolResult>;
}

type Session = GameSession & LockSession;

const TOOL_SETS = { games: GAME_TOOLS, lock: LOCK_TOOLS };
const ALL_TOOLS: readonly Tool<Session>[] = [...GAME_TOOLS, ...LOCK_TOOLS];
const UNWATCHED: Call = { signal: new AbortController().signal, watch(): void {} };
const LOCK_STREAM = 0, GAME_STREAM = 1;

/** What the sessions of one process share: the open games and the Workers that search them. */
export class Table {
  readonly #options: TableOptions;
  readonly #tools: readonly Tool<Session>[];
  readonly #matches: Matches;
  readonly #searches: SearchPool;
  readonly #calls = new Set<Promise<unknown>>();

  /** Throws a `UserError` if a withheld tool does not exist. */
  constructor(options: TableOptions, searches: SearchPool) {
    const { tools, withheld = [], numbered, opponent = "auto" } = options;
    const unknown = withheld.find((name) => !namesOf(ALL_TOOLS).includes(name));
    if (unknown !== undefined) {
      throw new UserError(`--withhold: ${noSuchTool(unknown, ALL_TOOLS)}`);
    }
    const opponents = choicesOf("opponents");
    if (!opponents.includes(opponent)) {
      throw new UserError(
        `--opponent must be one of ${opponents.join(", ")}, but got "${printable(opponent, 60)}".`,
      );
    }
    const set: readonly Tool<Session>[] = tools ? TOOL_SETS[tools] : ALL_TOOLS;
    // Without the analysis, a player must have no other way to the engine's moves.
    this.#options = { ...options, strict: options.strict || withheld.includes("analyze_position") };
    this.#searches = searches;
    this.#tools = set.filter(({ listing }) => !withheld.includes(listing.name));
    let games = 0;
    const randomId = (): string => crypto.getRandomValues(new Uint8Array(8)).toHex();
    this.#matches = new Matches(() => `game-${numbered ? ++games : randomId()}`);
  }

  /** One client's place at the table, with a lock of its own. */
  openSession(): TableSession {
    const { seed, lock, tools } = this.#options;
    const seeds = (...stream: number[]): number[] =>
      seed === undefined ? [...crypto.getRandomValues(new Uint32Array(4))] : [seed, ...stream];
    const secrets = seededRandom(...seeds(LOCK_STREAM));
    let games = 0;
    const session: Session = {
      matches: this.#matches,
      searches: this.#searches,
      policy: this.#options,
      nextSeeds: () => seeds(GAME_STREAM, games++),
      lock: newLock(lock, secrets),
      secrets,
    };
    return {
      tools: this.#tools.map(({ listing }) => listing),
      servesGames: tools !== "lock",
      lock: () => session.lock,
      call: (name, args, call = UNWATCHED) => {
        const tool = this.#tools.find(({ listing }) => listing.name === name);
        if (tool === undefined) return Promise.resolve(refusal(noSuchTool(name, this.#tools)));
        const running = tool.call(session, args, call).finally(() => this.#calls.delete(running));
        this.#calls.add(running);
        return running;
      },
    };
  }

  /** Resolves once the tool calls now in flight have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#calls);
  }
}

function namesOf(tools: readonly Tool<Session>[]): string[] {
  return tools.map(({ listing }) => listing.name);
}

function noSuchTool(name: string, tools: readonly Tool<Session>[]): string {
  return `There is no tool "${printable(name, 60)}". The tools are: ${namesOf(tools).join(", ")}.`;
}
