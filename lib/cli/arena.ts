import { meanPoints, type Tally, type Wanted } from "../arena/batch.ts";
import {
  CLAIMS,
  type Conditions,
  conditionsOf,
  HINTS,
  MAX_SERIES,
  startPairs,
  STARTS,
} from "../arena/conditions.ts";
import { arenaPool, playPairing } from "../arena/pool.ts";
import { SCENT_MODES } from "../arena/scent.ts";
import { rival, type Role } from "../chase/mod.ts";
import { rulesOf } from "../chase/terms.ts";
import { brainFor, BRAINS } from "../engine/brains/mod.ts";
import { isPluginPath } from "../engine/plugin.ts";
import { loadSettings } from "../league/settings/load.ts";
import { UserError } from "../platform/errors.ts";
import { count, textTable } from "../platform/text.ts";
import { faultNotice, jsonLine, type PairingResult, textReport, title } from "./arena/report.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./command.ts";
import { progressBar } from "./progress.ts";

export const spec = {
  options: {
    police: {
      type: "list",
      value: "NAME",
      help: "Brains or modules, separated by commas, or all (default: the four main brains)",
    },
    thief: { type: "list", value: "NAME", help: "Likewise. Every police plays every thief" },
    games: {
      type: "integer",
      value: "N",
      min: 1,
      max: 100_000_000,
      help:
        "Games for each pairing (default: 100; 20 with no brain named; with --starts all, one a pair)",
    },
    seed: {
      type: "integer",
      value: "N",
      min: 0,
      max: Number.MAX_SAFE_INTEGER,
      help: "The same seed gives the same games (default: 1)",
    },
    config: { type: "text", value: "DIR", help: "The settings folder that holds the terms" },
    scent: {
      type: "choice",
      choices: SCENT_MODES,
      help: "What the thief sends (default: current)",
    },
    "police-scent": { type: "choice", choices: SCENT_MODES, help: "What the police sends" },
    claims: {
      type: "choice",
      choices: CLAIMS,
      help:
        "When the police claims: every turn (default), only a hit, or whenever it builds nothing",
    },
    series: {
      type: "integer",
      value: "N",
      min: 1,
      max: MAX_SERIES,
      help: "Games over which both sides remember (default: 1; 6 with hints)",
    },
    starts: {
      type: "choice",
      choices: STARTS,
      help: "The start cells: those of the terms (default), drawn, or every pair in turn",
    },
    hints: {
      type: "choice",
      choices: HINTS,
      help: "How the thief talks (default: off)",
    },
    "belief-lock": { type: "flag", help: "Both sides treat scent as a noisy reading" },
    budget: {
      type: "integer",
      value: "MS",
      min: 1,
      max: 60_000,
      help: "Thinking time for a move (default: that of the settings)",
    },
    jobs: {
      type: "integer",
      value: "N",
      min: 1,
      max: 256,
      help: "Games played at once (default: one for each core)",
    },
    save: {
      type: "list",
      value: "GAMES",
      help: "Write logs: game numbers separated by commas, or the first five escapes or captures",
    },
    logs: { type: "text", value: "DIR", help: "Saved games go under DIR/arena (default: logs)" },
    list: { type: "flag", help: "List the built-in brains" },
    json: { type: "flag", help: "Print one JSON object for each pairing" },
  },
  examples: [
    "arena",
    "arena --police solver --thief openspace,greedy --scent late1 --games 1000",
    "arena --police wall3,trapper --thief solver --claims hits --police-scent saturating --series 3",
    "arena --police solver --thief greedy --starts all",
    "arena --police architect --thief ./mine.ts --save captures",
  ],
} as const satisfies CommandSpec;

type Options = Arguments<typeof spec>["options"];

const MAIN_BRAINS: Record<Role, string> = {
  police: "solver,architect,greedy,random",
  thief: "solver,openspace,greedy,random",
};

export async function run({ options }: Arguments<typeof spec>): Promise<ExitStatus> {
  if (options.list) return list(options);
  const settings = loadSettings({ config: options.config });
  const conditions = conditionsOf({
    ...options,
    rules: rulesOf(settings.terms),
    setting: settings.terms.setting,
    budgetMs: options.budget ?? settings.play.moveBudgetMs,
    scent: { police: options["police-scent"], thief: options.scent },
    beliefLock: options["belief-lock"] ?? settings.league.beliefLock,
  });
  const games = options.games ?? usualGames(conditions, options);
  const wanted = wantedOf(options.save, games);
  const polices = await brainsOf("police", options), thieves = await brainsOf("thief", options);
  const pairings = polices.flatMap((police) => thieves.map((thief) => ({ police, thief })));
  const saving = options.save === undefined ? null : await import("../arena/save.ts");
  const folder = saving?.logFolder(options.logs ?? settings.paths.logs);

  const bar = progressBar("Playing"), results: PairingResult[] = [];
  const say = (line: string): void => (bar.clear(), console.error(line));
  using pool = arenaPool(Math.min(games, options.jobs ?? navigator.hardwareConcurrency), say);
  for (const pairing of pairings) {
    const began = performance.now();
    const progress = ({ games: played, captures, faults }: Tally): void => {
      const faulted = faults > 0 ? `, ${count(faults, "fault")}` : "";
      const detail = `${title(pairing)}: ${captures} of ${played} caught${faulted}`;
      bar.update(results.length * games + played, pairings.length * games, detail);
    };
    const { tally, kept } = await playPairing(pool, conditions, pairing, {
      games,
      wanted,
      progress,
    });
    const seconds = (performance.now() - began) / 1000;
    const saved = kept.map((game) =>
      saving!.saveGame(folder!, settings, conditions, pairing, game)
    );
    const result = { pairing, tally, points: meanPoints(tally, settings.scoring), seconds, saved };
    results.push(result);
    const notice = faultNotice(result);
    if (notice !== null) say(notice);
    bar.clear();
    if (options.json) console.log(jsonLine(conditions, result));
  }
  if (!options.json) console.log(textReport(conditions, results));
  if (saving !== null && results.every(({ saved }) => saved.length === 0)) {
    console.error(`There were no ${wanted}, so nothing was saved.`);
  }
  return results.some(({ tally }) => tally.faults > 0) ? 1 : 0;
}

function list({ json }: Options): ExitStatus {
  const rows = BRAINS.map(({ name, roles, summary }) => [name, roles.join(", "), summary]);
  const lines = BRAINS.map(({ name, roles, summary }) => JSON.stringify({ name, roles, summary }));
  console.log(json ? lines.join("\n") : textTable([["Brain", "Plays", "How"], ...rows]));
  return 0;
}

function usualGames({ starts, rules }: Conditions, { police, thief }: Options): number {
  if (starts === "all") return startPairs(rules);
  // A bare `arena` is a first look at 16 pairings, and should not take minutes.
  return (police ?? thief) === undefined ? 20 : 100;
}

function items(list: string): string[] {
  return list.split(",").map((item) => item.trim()).filter((item) => item !== "");
}

/** The brains named for a role. Each is checked now, so that none fails in the middle of a run. */
async function brainsOf(role: Role, options: Options): Promise<string[]> {
  const playing = BRAINS.filter(({ roles }) => roles.includes(role)).map(({ name }) => name);
  const names = items(options[role] ?? MAIN_BRAINS[role])
    .map((name) => isPluginPath(name) ? name : name.toLowerCase())
    .flatMap((name) => name === "all" ? playing : name);
  if (names.length === 0) throw new UserError(`--${role} names no brain. See arena --list.`);
  for (const name of names) {
    if (isPluginPath(name)) {
      const { loadPlugin } = await import("../engine/sandbox/mod.ts");
      (await loadPlugin(name)).close();
    } else if (!playing.includes(name)) {
      brainFor(name, role);
      throw new UserError(
        `${name} plays only the ${rival(role)}. For --${role} choose from: ${playing.join(", ")}.`,
      );
    }
  }
  return [...new Set(names)];
}

function wantedOf(save: string | undefined, games: number): Wanted {
  const word = save?.trim().toLowerCase();
  if (word === undefined) return [];
  if (word === "escapes" || word === "captures") return word;
  const numbers = items(word).map(Number);
  const played = (game: number): boolean => Number.isInteger(game) && game >= 1 && game <= games;
  if (numbers.length > 0 && numbers.every(played)) return numbers;
  throw new UserError(
    `--save must be escapes, captures or game numbers from 1 to ${games}, but got "${save}".`,
  );
}
