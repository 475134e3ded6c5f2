import { UserError } from "../platform/errors.ts";
import { unknownWord } from "../platform/spelling.ts";
import { sum } from "../platform/statistics.ts";
import { count, grouped, messageOf, printable } from "../platform/text.ts";
import { Duel, type Entrant, type FinishedRun } from "../table/duel/duel.ts";
import { type MindSpec, parseMinds } from "../table/duel/mind_spec.ts";
import { type DuelPlan, entrantName, gamesOf, labelOf, MAX_GAMES } from "../table/duel/plan.ts";
import { csvOf, jsonLines, report } from "../table/duel/standings.ts";
import { claimFolders } from "../table/duel/store.ts";
import type { TableGame } from "../table/games/game.ts";
import { GAME_NAMES, gameNamed } from "../table/games/mod.ts";
import { checkDeducible, isDeducible, MAX_EXACT_CODES } from "../table/lock/deduction.ts";
import { codeCount, LOCK_OPTIONS, lockRulesOf } from "../table/lock/lock.ts";
import { SearchPool } from "../table/search_pool.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./command.ts";
import { estimateOf, loadEntrants } from "./duel/entrants.ts";
import { writeOutput } from "./output.ts";
import { progressBar } from "./progress.ts";

const BOARD_OPTIONS = {
  analysis: {
    type: "choice",
    choices: ["on", "off", "both"],
    help: "Whether minds may call analyze_position in a board game (default on)",
  },
  opponent: {
    type: "text",
    value: "NAME",
    help: "Whom every mind faces in a board game (default: the strongest that it can beat or hold)",
  },
  iterations: {
    type: "integer",
    value: "N",
    min: 1,
    max: 10_000_000,
    help: "Iterations for each search of the opponent and the analysis (default 2000)",
  },
  "play-as": {
    type: "integer",
    value: "N",
    min: 1,
    max: 2,
    help: "The minds' player number (default 1 on even seeds, 2 on odd ones)",
  },
  "round-robin": { type: "flag", help: "Have every two minds play each seed twice, seats swapped" },
  opening: {
    type: "integer",
    value: "N",
    min: 0,
    max: 40,
    help: "Begin each game with N random moves, which its seed fixes (default 0)",
  },
  grading: {
    type: "integer",
    value: "N",
    min: 0,
    max: 10_000_000,
    help: "Iterations for each search that grades a move; 0 grades none (default 10000)",
  },
} as const satisfies CommandSpec["options"];

export const spec = {
  options: {
    game: {
      type: "list",
      value: "NAME",
      help: `lock (the default), ${GAME_NAMES.join(", ")}; several with commas, or all`,
    },
    minds: {
      type: "list",
      value: "A,B",
      help:
        "solver, random, anthropic:MODEL, ollama:MODEL, openai:MODEL or a module, each with any " +
        "+setting=value; or a TOML file of minds (default solver,random)",
    },
    seed: {
      type: "integer",
      value: "N",
      min: 0,
      max: 2 ** 52,
      help: "The first game's seed; each later game adds one (default 42)",
    },
    games: {
      type: "integer",
      value: "N",
      min: 1,
      max: MAX_GAMES,
      help: "Seeds to play, each a game for each mind (default 1)",
    },
    ...BOARD_OPTIONS,
    ...LOCK_OPTIONS,
    concurrency: {
      type: "integer",
      value: "N",
      min: 1,
      max: 256,
      help: "Games at once for each service (default: its rate limit's; 1 for Ollama)",
    },
    "token-cap": {
      type: "integer",
      value: "N",
      min: 1,
      max: Number.MAX_SAFE_INTEGER,
      help: "Stop calling models once this command has used N tokens",
    },
    estimate: { type: "flag", help: "Print what the models would use, and play nothing" },
    logs: { type: "text", value: "DIR", help: "Keep the duel under DIR/duels (default logs)" },
    config: {
      type: "text",
      value: "DIR",
      help: "Settings to take the rate limits and Ollama's address from (default config/police)",
    },
    fresh: { type: "flag", help: "Start again instead of resuming an unfinished duel" },
    csv: { type: "text", value: "FILE", help: "Write a row for each run to FILE" },
    json: { type: "flag", help: "Print each run's summary as a line of JSON" },
  },
  examples: [
    "duel",
    "duel --minds anthropic:claude-haiku-4-5,ollama:qwen3:8b,solver --games 20",
    "duel --game ultimate --games 50 --analysis both",
    "duel --round-robin --game ultimate,phantom --minds solver,solver+random=0.1,random --games 10",
    "duel --minds openai:local+base_url=http://localhost:8080/v1+mode=text --csv runs.csv",
  ],
} as const satisfies CommandSpec;

type DuelArguments = Arguments<typeof spec>["options"];

const DEFAULT_ITERATIONS = 2000;
const MAX_RUNS = 200_000;

/** A plan for each game that the options name. Throws a `UserError` before anything is written. */
function duelOf(options: DuelArguments): { minds: MindSpec[]; plans: DuelPlan[] } {
  const { seed = 42, games = 1 } = options, names = gamesNamed(options);
  const specs = parseMinds(options.minds ?? "solver,random"), minds = specs.map(({ mind }) => mind);
  if (!names.includes("lock")) {
    refuseAny(options, Object.keys(LOCK_OPTIONS), "is only for --game lock");
  }
  if (names.every((name) => name === "lock")) {
    // The lock has no analysis to turn on or off, so scripts may pass --analysis for every game.
    const others = Object.keys(BOARD_OPTIONS).filter((name) => name !== "analysis");
    refuseAny(options, others, "is only for board games");
  }
  if (options["round-robin"]) checkRoundRobin(options, names, minds.length);
  const plans = names.map((game): DuelPlan => {
    const common = { game, minds, seed, games };
    if (game !== "lock") return { ...common, board: boardOf(gameNamed(game)!, options) };
    const lock = lockRulesOf(options);
    if (minds.some(({ backend }) => backend === "solver")) checkDeducible(lock);
    return { ...common, lock };
  });
  return { minds: specs, plans };
}

function gamesNamed({ game, "round-robin": roundRobin }: DuelArguments): string[] {
  const known = ["lock", ...GAME_NAMES], all = roundRobin ? GAME_NAMES : known;
  const typed = game?.toLowerCase() ?? (roundRobin ? "all" : "lock");
  const names = typed.split(",").flatMap((name) => name.trim() === "all" ? all : name.trim() || []);
  const unknown = names.length === 0 ? game : names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownWord("There is no game", unknown, known, "duel --help");
  return [...new Set(names)];
}

function checkRoundRobin(options: DuelArguments, games: readonly string[], minds: number): void {
  const clash = "cannot go with --round-robin, where the minds face each other in both seats";
  refuseAny(options, ["opponent", "play-as"], clash);
  if (games.includes("lock")) throw new UserError("--round-robin is only for board games.");
  const entrants = minds * (options.analysis === "both" ? 2 : 1);
  if (entrants < 2) throw new UserError("--round-robin needs two minds or more.");
  const runs = 2 * entrants * (entrants - 1) * (options.games ?? 1);
  if (runs <= MAX_RUNS) return;
  const [has, limit] = [count(runs, "run"), count(MAX_RUNS, "run")];
  throw new UserError(`This round robin has ${has}, and the limit is ${limit}. Lower --games.`);
}

function boardOf(game: TableGame, options: DuelArguments): DuelPlan["board"] {
  const wanted = options.opponent?.trim().toLowerCase() ?? "auto";
  const opponent = wanted === "auto" ? game.opponents[0] : wanted;
  if (!game.opponents.includes(opponent)) {
    throw new UserError(
      `--opponent must be one of ${game.opponents.join(", ")} for ${game.name}, ` +
        `but got "${printable(opponent, 60)}".`,
    );
  }
  const { analysis = "on", iterations = DEFAULT_ITERATIONS, "play-as": play_as = null } = options;
  const { opening, grading } = options, round_robin = options["round-robin"] || undefined;
  const second_player = wanted === "auto" && !round_robin ? game.beatableSecondPlayer : undefined;
  return { analysis, opponent, second_player, iterations, play_as, round_robin, opening, grading };
}

function refuseAny(options: DuelArguments, names: readonly string[], complaint: string): void {
  const given = names.find((name) => name in options);
  if (given) throw new UserError(`--${given} ${complaint}.`);
}

export async function run({ options }: Arguments<typeof spec>): Promise<ExitStatus> {
  const { minds, plans } = duelOf(options);
  if (options.estimate) {
    const unplayed = plans.map((plan) => ({ plan, unplayed: gamesOf(plan).flat() }));
    console.log(estimateOf(minds, unplayed) ?? "These minds use no tokens.");
    return 0;
  }
  using workers = new DisposableStack();
  const entrants = await loadEntrants(
    minds,
    plans.find(({ lock }) => lock)?.lock,
    options,
    workers,
  );
  using folders = claimFolders(options.logs ?? "logs", plans, !options.fresh);
  const duels = folders.claimed.map(({ plan, path }) => new Duel(plan, path));
  for (const { path } of folders.claimed.filter(({ resumed }) => resumed)) {
    console.error(`Resuming the duel in ${printable(path)}; --fresh starts another.`);
  }
  const notices = new Set([estimateOf(minds, duels) ?? [], ...plans.map(caveats)].flat());
  for (const notice of notices) console.error(notice);

  const writeCsv = (): void => {
    if (options.csv === undefined) return;
    writeOutput(options.csv, csvOf(duels.flatMap((duel) => duel.finished)));
  };
  // A bad path must show before any game is paid for, as a finished duel is not resumed.
  writeCsv();
  const stopped = await playAll(duels, entrants);
  const finished = duels.flatMap((duel) => duel.finished);
  if (finished.length > 0) console.log(options.json ? jsonLines(finished) : report(duels));
  for (const duel of duels.filter(repeatsItself)) {
    console.error(
      `Most games of ${duel.plan.game} repeat an earlier one, so the intervals are too narrow. --opening 2 varies them.`,
    );
  }
  writeCsv();
  for (const [label, cause] of stopped) {
    console.error(`${label} was stopped: ${printable(messageOf(cause))}`);
  }
  const [done, total] = progressOf(duels);
  if (done < total) {
    const games = `${grouped(done)} of ${count(total, "game")}`;
    console.error(`Stopped after ${games}. The same command plays the rest.`);
    return 1;
  }
  const folderList = duels.map(({ folder }) => printable(folder)).join(" ");
  console.error(`\nWatch it with: gridlock replay ${folderList}`);
  return 0;
}

function progressOf(duels: readonly Duel[]): [done: number, total: number] {
  return [sum(duels.map(({ scored }) => scored)), sum(duels.map(({ games }) => games))];
}

/** Gives what stopped each mind that was stopped. */
async function playAll(
  duels: readonly Duel[],
  entrants: ReadonlyMap<string, Entrant>,
): Promise<Map<string, unknown>> {
  using searches = new SearchPool(Math.min(8, Math.max(2, navigator.hardwareConcurrency)));
  const bar = progressBar("Duel"), stopped = new Map<string, unknown>();
  let [done, total] = progressOf(duels);
  const ticker = setInterval(() => bar.update(done, total, "games"), 250);
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => (clearInterval(ticker), bar.clear()));
  const onFinished = (runs: readonly FinishedRun[]): void => {
    bar.update(++done, total, "games");
    for (const { meta, summary: { outcome, reason } } of runs) {
      if (reason === undefined) continue;
      bar.clear();
      console.error(`${labelOf(meta)}, seed ${meta.seed}: ${outcome}: ${reason}`);
    }
  };
  for (const duel of duels) await duel.play({ searches, entrants, stopped, onFinished });
  return stopped;
}

function caveats({ minds, lock, board }: DuelPlan): string[] {
  if (lock && !isDeducible(lock)) {
    return ["This lock has too many codes for attempts to be graded."];
  }
  if (!minds.some(({ backend }) => backend === "solver")) return [];
  if (board && board.analysis !== "on") return ["Without analysis, solver moves at random."];
  if (!lock || codeCount(lock) <= MAX_EXACT_CODES) return [];
  const codes = count(codeCount(lock), "code");
  return [`With ${codes} the solver plays approximately: it weighs a sample of the probes.`];
}

/** Minds that always make the same move have only one game in them, whatever the seed. */
function repeatsItself({ plan, finished }: Duel): boolean {
  const games = finished.flatMap(({ meta, truth }) =>
    truth?.moves
      ? JSON.stringify([entrantName(meta), meta.opponent, meta.play_as, truth.moves])
      : []
  );
  return plan.board?.round_robin === true && new Set(games).size < games.length / 2;
}
