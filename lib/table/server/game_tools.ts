import { z } from "zod";
import { UserError } from "../../platform/errors.ts";
import { count } from "../../platform/text.ts";
import type { TableGame } from "../games/game.ts";
import { choicesOf, GAME_NAMES, gameNamed, GAMES } from "../games/mod.ts";
import { Match, type Matches, type MatchSetup, MatchState } from "../match.ts";
import { type Budget, SharedProgress } from "../search/search.ts";
import type { SearchPool } from "../search_pool.ts";
import { CHANGES, defineTool, type Progress, READS, type Tool } from "./tool.ts";

/** What the server's operator has decided for every game. */
export interface GamePolicy {
  /** Takes the place of every time limit, and is the most that an analysis may ask for. */
  readonly iterations?: number;
  /** One game at a time, from its start, and the same analysis whatever the arguments. */
  readonly strict?: boolean;
  /** The only opponent, whose strength and seed are then not the player's to set. */
  readonly opponent?: string;
  /** Overrides what `new_game` sets up. */
  readonly match?: Partial<MatchSetup>;
}

export interface GameSession {
  readonly matches: Matches;
  readonly searches: SearchPool;
  readonly policy: GamePolicy;
  /** Whether a `new_game` is waiting for the opponent's first move. */
  starting?: boolean;
  /** For a game that is started without a seed. */
  nextSeeds(): readonly number[];
}

const MAX_ITERATIONS = 10_000_000;
const MAX_OPENING = 200;

const GameName = z.enum(GAME_NAMES).describe("A name from list_games.");
const GameId = z.string().trim().toLowerCase().describe("The id that new_game returned.");
const Depth = z.int().min(1).max(9).default(4).describe("Moves ahead, for minimax.");
const Iterations = z.int().min(1).max(MAX_ITERATIONS).optional()
  .describe("Iterations for each search, in place of a time. With a seed, they repeat exactly.");

const GameList = z.object({
  result: z.array(z.object({
    name: z.string().describe("What new_game and get_rules take as game."),
    title: z.string(),
    summary: z.string(),
    perfect_information: z.boolean(),
    move_format: z.string(),
    opponents: z.array(z.string()),
    analysis_algorithms: z.array(z.string()),
  })),
});

const NewGame = z.object({
  game: GameName,
  play_as: z.int().min(1).max(2).default(1).describe("Player 1 moves first."),
  opponent: algorithmArgument("opponents"),
  opponent_seconds: z.number().min(0.05).max(10).default(1).describe("Its time for a move."),
  opponent_iterations: Iterations,
  minimax_depth: Depth,
  opening: z.array(z.string()).max(MAX_OPENING).optional()
    .describe("Moves for both players from the start, to set up a position."),
  seed: z.int().optional().describe("Fixes the opponent's choices."),
});

const State = z.object({ game_id: z.string(), ...MatchState.shape });

const MoveResult = z.object({
  your_move: z.string(),
  outcome: z.string().describe("What your move and the reply brought about."),
  state: State,
});

const AnalysisRequest = z.object({
  game_id: GameId,
  algorithm: algorithmArgument("analysts"),
  seconds: z.number().min(0.1).max(10).default(2).describe("The most time to search for."),
  iterations: Iterations,
  minimax_depth: Depth,
  top_k: z.int().min(1).max(81).default(5).describe("How many moves to list."),
  seed: z.int().optional().describe("Fixes the search's random choices."),
});

const Analysis = z.object({
  game_id: z.string(),
  algorithm: z.string(),
  metric: z.enum(["win_rate", "minimax_score"]),
  best_move: z.string(),
  moves: z.array(z.object({
    move: z.string(),
    visits: z.int().describe("Simulated games through this move; 0 outside Monte Carlo search."),
    value: z.number().optional()
      .describe(
        "By metric: a win rate from 0 to 1, or a score. Absent if the search learned too little.",
      ),
    proven: z.enum(["win", "draw", "loss"]).optional()
      .describe("The result of best play, if known."),
  })).describe("The best first."),
  iterations: z.int().describe("Simulated games, or positions weighed."),
  seconds: z.number(),
  note: z.string(),
});

function algorithmArgument(list: "opponents" | "analysts"): z.ZodType<string> {
  return z.enum(choicesOf(list)).default("auto")
    .describe("list_games says which suit each game. auto is the strongest of them.");
}

function algorithmFor(game: TableGame, list: "opponents" | "analysts", wanted: string): string {
  if (wanted === "auto") return game[list][0];
  if (game[list].includes(wanted)) return wanted;
  const peeks = !game.perfectInformation &&
    GAMES.some((other) => other.perfectInformation && other[list].includes(wanted));
  throw new UserError(
    `${wanted} ${peeks ? "would see what is hidden from the player in" : "does not play"} ` +
      `${game.name}. Choose one of: auto, ${game[list].join(", ")}.`,
  );
}

function budgetOf(seconds: number, iterations: number | undefined): Budget {
  return iterations === undefined ? { seconds } : { iterations };
}

function checkFixedOpponent(fixed: string, game: TableGame, wanted: string): void {
  const rule = `The opponent here is always ${fixed}`;
  const games = GAMES.filter((other) => choicesOf("opponents", [other]).includes(fixed));
  if (!games.includes(game)) {
    throw new UserError(`${rule}, which plays only ${games.map(({ name }) => name).join(", ")}.`);
  }
  if (![fixed, "auto"].includes(wanted)) throw new UserError(`${rule}. Leave out opponent.`);
}

/** A second game or an opening would show what the engine plays in the first game's position. */
function checkStrict(session: GameSession, opening: readonly string[]): void {
  if (opening.length > 0) throw new UserError("Games here begin at the start. Leave out opening.");
  const unfinished = session.matches.unfinished(session);
  if (unfinished === undefined && !session.starting) return;
  throw new UserError(`Play one game at a time here. Finish ${unfinished ?? "the other"} first.`);
}

/** Reports only the time, as the opponent's iterations would give away its search. */
function waiting(elapsed: number): Progress {
  return { progress: elapsed, message: "The opponent is thinking" };
}

export const GAME_TOOLS: readonly Tool<GameSession>[] = [
  defineTool({
    name: "list_games",
    title: "List the games",
    description: "The games on offer, with each one's move format, opponents and analyses.",
    annotations: READS,
    input: z.object({}),
    output: GameList,
    run: () => ({
      result: GAMES.map((game) => ({
        name: game.name,
        title: game.title,
        summary: game.summary,
        perfect_information: game.perfectInformation,
        move_format: game.moveFormat,
        opponents: choicesOf("opponents", [game]),
        analysis_algorithms: choicesOf("analysts", [game]),
      })),
    }),
  }),
  defineTool({
    name: "get_rules",
    title: "Read a game's rules",
    description: "A game's rules and notation in Markdown, as in the resource rules://{game}.",
    annotations: READS,
    input: z.object({ game: GameName }),
    output: z.object({ result: z.string() }),
    run: (_, { game }) => ({ result: gameNamed(game)!.rules }),
    text: ({ result }) => result,
  }),
  defineTool({
    name: "new_game",
    title: "Start a game",
    description: "Start a game against a built-in opponent. If it moves first, the state that " +
      "comes back already has its move.",
    annotations: CHANGES,
    input: NewGame,
    output: State,
    async run(session: GameSession, input, call) {
      const { policy } = session, game = gameNamed(input.game)!, { opening = [] } = input;
      if (policy.opponent !== undefined) checkFixedOpponent(policy.opponent, game, input.opponent);
      if (policy.strict) checkStrict(session, opening);
      const asked = policy.opponent === undefined ? input : NewGame.parse({ game: game.name });
      const match = new Match({
        game,
        seat: input.play_as === 1 ? 0 : 1,
        opponent: algorithmFor(game, "opponents", policy.opponent ?? input.opponent),
        limits: {
          budget: budgetOf(asked.opponent_seconds, asked.opponent_iterations ?? policy.iterations),
          depth: asked.minimax_depth,
          seeds: asked.seed === undefined ? session.nextSeeds() : [asked.seed],
        },
        opening,
        ...policy.match,
      }, session.searches);
      // A server with an iteration budget is a script's, which waits for each answer in turn.
      if (policy.iterations === undefined) session.searches.warm();
      call.watch(waiting);
      session.starting = true;
      const report = await match.look(call.signal).finally(() => session.starting = false);
      return { game_id: session.matches.add(match, session), ...report };
    },
  }),
  defineTool({
    name: "get_state",
    title: "Look at a game",
    description: "The board as you may see it, your legal moves and the history.",
    annotations: READS,
    input: z.object({ game_id: GameId }),
    output: State,
    async run({ matches }: GameSession, { game_id }, call) {
      call.watch(waiting);
      return { game_id, ...await matches.get(game_id).look(call.signal) };
    },
  }),
  defineTool({
    name: "play_move",
    title: "Play a move",
    description: "Play one of your legal moves. The opponent replies within this call, so the " +
      "state that comes back is your next turn or the end of the game.",
    annotations: CHANGES,
    input: z.object({ game_id: GameId, move: z.string().describe("One of legal_moves.") }),
    output: MoveResult,
    async run({ matches }: GameSession, { game_id, move: typed }, call) {
      call.watch(waiting);
      const { move, events, report } = await matches.get(game_id).move(typed, call.signal);
      return { your_move: move, outcome: events, state: { game_id, ...report } };
    },
  }),
  defineTool({
    name: "analyze_position",
    title: "Analyse the position",
    description: "Rank your legal moves by search. It knows only what you know, and plays nothing.",
    annotations: READS,
    input: AnalysisRequest,
    output: Analysis,
    async run({ matches, policy }: GameSession, input, call) {
      const { game_id, top_k } = input, match = matches.get(game_id);
      const asked = policy.strict ? AnalysisRequest.parse({ game_id }) : input;
      const algorithm = algorithmFor(match.setup.game, "analysts", asked.algorithm);
      const allowed = [asked.iterations ?? [], policy.iterations ?? []].flat();
      const budget = budgetOf(asked.seconds, allowed.length > 0 ? Math.min(...allowed) : undefined);
      const progress = new SharedProgress();
      call.watch((elapsed) => ({
        message: count(progress.iterations, "iteration"),
        ...algorithm === "minimax"
          ? { progress: progress.iterations }
          : "seconds" in budget
          ? { progress: Math.min(elapsed, budget.seconds), total: budget.seconds }
          : { progress: progress.iterations, total: budget.iterations },
      }));
      const limits = { budget, depth: asked.minimax_depth, seed: asked.seed };
      const ranking = await match.analyse(algorithm, limits, call.signal, progress);
      return {
        game_id,
        algorithm,
        metric: ranking.metric,
        best_move: ranking.moves[0].move,
        moves: ranking.moves.slice(0, top_k).map(({ move, visits, value, proven, unsure }) => ({
          move,
          visits,
          ...!unsure && { value: Number(value.toFixed(4)) },
          ...proven && { proven },
        })),
        iterations: ranking.iterations,
        seconds: Number(ranking.seconds.toFixed(3)),
        note: ranking.note,
      };
    },
  }),
  defineTool({
    name: "end_game",
    title: "Forget a game",
    description: "Forget a game, finished or not.",
    annotations: { ...CHANGES, destructiveHint: true, idempotentHint: true },
    input: z.object({ game_id: GameId }),
    output: z.object({ game_id: z.string(), removed: z.boolean() }),
    run: ({ matches }: GameSession, { game_id }) => ({ game_id, removed: matches.remove(game_id) }),
  }),
];
