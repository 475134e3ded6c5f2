import type { Wanted } from "../arena/batch.ts";
import { type Conditions, startPairs } from "../arena/conditions.ts";
import { rival, type Role } from "../chase/mod.ts";
import { brainFor, BRAINS } from "../engine/brains/mod.ts";
import { isPluginPath } from "../engine/plugin.ts";
import { UserError } from "../errors.ts";
import { rulesOf } from "../protocol/terms.ts";
import { loadSettings } from "../settings/load.ts";
import type { Settings } from "../settings/settings.ts";
import { count, printable } from "../text.ts";
import { Pool } from "./arena/pool.ts";
import { prepare } from "../records/playbook/for_arena.ts";
import { faultNotice, jsonLine, type Outcome, textReport, title } from "./arena/report.ts";
import { textTable } from "./columns.ts";
import type { Arguments, ExitStatus } from "./command.ts";
import { progressBar } from "./progress.ts";
import type { spec } from "./specs/arena.ts";

type Options = Arguments<typeof spec>["options"];

const MAIN_BRAINS: Record<Role, string> = {
  police: "solver,architect,greedy,random",
  thief: "solver,openspace,greedy,random",
};

export async function run({ options }: Arguments<typeof spec>): Promise<ExitStatus> {
  if (options.list) return list(options);
  const settings = loadSettings({ config: options.config });
  const conditions = conditionsOf(settings, options);
  const games = options.games ?? usualGames(conditions, options);
  const wanted = wantedOf(options.save, games);
  const polices = await brainsOf("police", options), thieves = await brainsOf("thief", options);
  const pairings = polices.flatMap((police) => thieves.map((thief) => ({ police, thief })));
  const saving = options.save === undefined ? null : await import("./arena/save.ts");
  const folder = saving?.logFolder(options.logs ?? settings.paths.logs);

  for (const police of polices) await prepareAloud(conditions, police);

  using pool = new Pool(conditions, Math.min(games, options.jobs ?? navigator.hardwareConcurrency));
  const bar = progressBar("Playing"), outcomes: Outcome[] = [];
  const say = (line: string): void => (bar.clear(), console.error(line));
  for (const pairing of pairings) {
    const began = performance.now();
    const { tally, kept } = await pool.play(pairing, games, wanted, {
      printed: say,
      progress({ games: played, captures, faults }): void {
        const faulted = faults > 0 ? `, ${count(faults, "fault")}` : "";
        const detail = `${title(pairing)}: ${captures} of ${played} caught${faulted}`;
        bar.update(outcomes.length * games + played, pairings.length * games, detail);
      },
    });
    const seconds = (performance.now() - began) / 1000;
    const saved = kept.map((bout) =>
      saving!.saveBout(folder!, settings, conditions, pairing, bout)
    );
    const outcome = { pairing, tally, seconds, saved };
    outcomes.push(outcome);
    const notice = faultNotice(outcome);
    if (notice !== null) say(notice);
    bar.clear();
    if (options.json) console.log(jsonLine(conditions, outcome));
  }
  if (!options.json) console.log(textReport(conditions, outcomes));
  if (saving !== null && outcomes.every(({ saved }) => saved.length === 0)) {
    console.error(`There were no ${wanted}, so nothing was saved.`);
  }
  return outcomes.some(({ tally }) => tally.faults > 0) ? 1 : 0;
}

async function prepareAloud(conditions: Conditions, police: string): Promise<void> {
  const bar = progressBar("Preparing the solver,"), began = performance.now();
  const fault = await prepare(conditions, police, (doing) => {
    bar.update(Math.round((performance.now() - began) / 1000), null, `s: ${doing}`);
  });
  bar.clear();
  if (fault !== null) console.error(`Preparing ${police} went wrong: ${printable(fault)}`);
}

function list({ json }: Options): ExitStatus {
  const rows = BRAINS.map(({ name, roles, summary }) => [name, roles.join(", "), summary]);
  const lines = BRAINS.map(({ name, roles, summary }) => JSON.stringify({ name, roles, summary }));
  console.log(json ? lines.join("\n") : textTable([["Brain", "Plays", "How"], ...rows]));
  return 0;
}

function conditionsOf({ terms, play, league }: Settings, options: Options): Conditions {
  return {
    rules: rulesOf(terms),
    setting: terms.setting,
    seed: options.seed ?? 1,
    budgetMs: options.budget ?? play.moveBudgetMs,
    starts: options.starts ?? "agreed",
    scent: { police: options["police-scent"] ?? "current", thief: options.scent ?? "current" },
    hints: options.hints ?? "off",
    beliefLock: options["belief-lock"] ?? league.beliefLock,
  };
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
      const { loadPlugin } = await import("../services/plugin/mod.ts");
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
