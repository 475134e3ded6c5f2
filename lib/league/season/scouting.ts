/** How another team plays, from every saved sub-game that it took part in. */
import { basename } from "node:path";
import { type Cell, rival, type Role, type Rules, type ScentModel } from "../../chase/mod.ts";
import { rulesOf } from "../../chase/terms.ts";
import { KernelFit } from "../../engine/tracker/fit.ts";
import { safeName } from "../artifacts/shared.ts";
import { type Step, stepsOf } from "../audit/mod.ts";
import { mirrored, readFrames } from "../audit/scent.ts";
import { findRuns, type JudgedSubGame, judgeRun } from "../saved/mod.ts";
import { sameGroup } from "../settings/fields.ts";

/** As `season TEAM --json` prints it. A role that was never seen has null. */
export interface Scouting {
  readonly sub_games: number;
  readonly scent: Readonly<Record<Role, ScentHabit | null>>;
  /** The model that its sealed records name. A team's own logs seldom hold the scent itself. */
  readonly declared_scent: string | null;
  readonly claims: "every turn" | "after moves" | "hits only" | "sometimes" | "never" | null;
  /** Hints sent, those that say something that can be checked, and those of them that were true. */
  readonly hints: { readonly sent: number; readonly checkable: number; readonly truthful: number };
  readonly dialect: {
    /** The keys of its sealed turns, and how they spell a move. */
    readonly sealed_keys: readonly string[];
    readonly moves: readonly string[];
  };
  /** Why audits faulted it. */
  readonly faults: readonly string[];
  readonly repeats: Readonly<Record<Role, Repetition | null>>;
  /** Turns on each cell, row by row, on the board that it played on most. */
  readonly heatmaps: Readonly<Record<Role | "barriers", number[][]>>;
}

export interface Repetition {
  readonly sub_games: number;
  readonly different: number;
  /** How many first moves all of them share. */
  readonly same_opening: number;
}

/** The team's side of one sub-game. */
interface Sighting {
  readonly role: Role;
  readonly rules: Rules;
  readonly steps: readonly Step[];
  readonly rivalSteps: readonly Step[];
  /** Whether the log would show a claim. A team that seals none leaves them out of its own. */
  readonly showsClaims: boolean;
  readonly declaredScent: string | null;
  readonly fault: string | null;
}

interface ScoutingSources {
  /** Our logs folder, and the results in it that are known to be against the team. */
  readonly logs: string;
  readonly results?: readonly string[];
  /** The team's own logs. One of them that names no team is taken as its own. */
  readonly theirLogs?: readonly string[];
}

/** Null if no log shows the team. */
export function scout(
  team: string,
  { logs, results = [], theirLogs = [] }: ScoutingSources,
): Scouting | null {
  const names = new Set(results.map((path) => basename(path))), id = safeName(team).toLowerCase();
  const theirRuns = new Set(findRuns(theirLogs).runs);
  const runs = findRuns([logs]).runs.filter((run) =>
    run.some(({ folder, stem, result }) =>
      `${folder} ${stem}`.toLowerCase().includes(id) || names.has(basename(result ?? ""))
    )
  );
  // Both teams' logs of a sub-game hold the same commits. The fuller account is kept.
  const byCommit = new Map<unknown, Sighting>();
  const detail = ({ steps, rivalSteps }: Sighting): number =>
    steps.filter(({ scent }) => scent).length + rivalSteps.length;
  for (const run of [...runs, ...theirRuns]) {
    for (const game of judgeRun(run).flatMap(({ subGames }) => subGames)) {
      const seen = sightingOf(team, game, theirRuns.has(run));
      if (seen === null) continue;
      const key = seen.steps[0].commit ?? seen, known = byCommit.get(key);
      if (known === undefined || detail(seen) > detail(known)) byCommit.set(key, seen);
    }
  }
  return byCommit.size === 0 ? null : summarise([...byCommit.values()]);
}

function sightingOf(
  team: string,
  { log, subGame, audit: { verdict } }: JudgedSubGame,
  isTheirs: boolean,
): Sighting | null {
  const isOwnLog = sameGroup(team, log.groupId ?? (isTheirs ? team : null));
  if (!isOwnLog && !sameGroup(team, log.opponentId)) return null;
  const role = isOwnLog ? subGame.holder : rival(subGame.holder);
  const steps = stepsOf(subGame);
  if (steps[role].length === 0) return null;
  const isFaulted = (verdict.kind === "illegal" || verdict.kind === "tampered") &&
    verdict.by === role;
  return {
    role,
    rules: rulesOf(subGame.terms),
    steps: steps[role],
    rivalSteps: steps[rival(role)],
    showsClaims: subGame.sides[role].turns !== null ||
      steps[role].some(({ claim }) => claim !== null),
    declaredScent: declaredScent(subGame.sides[role].records ?? []),
    fault: isFaulted ? verdict.reason : null,
  };
}

function summarise(all: readonly Sighting[]): Scouting {
  const { police = [], thief = [] } = Object.groupBy(all, ({ role }) => role);
  const byBoard = [...Map.groupBy(all, ({ rules }) => rules.size).values()];
  const [commonest] = byBoard.sort((a, b) => b.length - a.length);
  const heatmap = (role: Role, cellOf: (step: Step) => Cell | null): number[][] => {
    const { size } = commonest[0].rules;
    const rows = Array.from({ length: size }, () => new Array<number>(size).fill(0));
    const cells = commonest.flatMap((seen) => seen.role === role ? seen.steps.map(cellOf) : []);
    for (const cell of cells) {
      if (cell !== null) rows[Math.floor(cell / size)][cell % size]++;
    }
    return rows;
  };
  return {
    sub_games: all.length,
    scent: { police: scentHabit(police), thief: scentHabit(thief) },
    declared_scent: all.findLast(({ declaredScent }) => declaredScent)?.declaredScent ?? null,
    claims: claimHabit(police),
    hints: hintCounts(all),
    dialect: dialectOf(all),
    faults: all.flatMap(({ fault }) => fault ?? []),
    repeats: { police: repetition(police), thief: repetition(thief) },
    heatmaps: {
      police: heatmap("police", ({ cell }) => cell),
      thief: heatmap("thief", ({ cell }) => cell),
      barriers: heatmap("police", ({ action }) => action?.kind === "barrier" ? action.cell : null),
    },
  };
}

function claimHabit(police: readonly Sighting[]): Scouting["claims"] {
  const turns = police.filter(({ showsClaims }) => showsClaims).flatMap(({ steps, rivalSteps }) =>
    steps.map(({ step, claim, action }) => ({
      claimed: claim !== null,
      walled: action?.kind === "barrier",
      hit: claim === rivalSteps[step - 1]?.cell,
    }))
  );
  if (turns.length === 0) return null;
  if (turns.every(({ claimed }) => claimed)) return "every turn";
  if (turns.every(({ claimed }) => !claimed)) return "never";
  if (turns.every(({ claimed, hit }) => hit || !claimed)) return "hits only";
  return turns.every(({ claimed, walled }) => claimed !== walled) ? "after moves" : "sometimes";
}

function hintCounts(all: readonly Sighting[]): Scouting["hints"] {
  const truths = all.flatMap(({ steps }) =>
    steps.flatMap(({ hint, truthful }) => hint ? truthful : [])
  );
  return {
    sent: truths.length,
    checkable: truths.filter((truth) => truth !== null).length,
    truthful: truths.filter(Boolean).length,
  };
}

function dialectOf(all: readonly Sighting[]): Scouting["dialect"] {
  const payloads = all.flatMap(({ steps }) =>
    steps.flatMap(({ sealed }) => sealed ? [JSON.parse(sealed)] : [])
  );
  const distinct = (words: string[]): string[] => [...new Set(words)].sort().slice(0, 30);
  return {
    sealed_keys: distinct(payloads.flatMap(Object.keys)),
    moves: distinct(
      payloads.flatMap(({ move }) => typeof move === "string" ? move.replace(/\d+/g, "n") : []),
    ),
  };
}

function repetition(sightings: readonly Sighting[]): Repetition | null {
  const paths = sightings.filter(({ steps }) => steps[0].cell !== null)
    .map(({ steps }) => steps.map(({ action }) => `${action?.kind} ${action?.cell}`));
  if (paths.length === 0) return null;
  const parting = paths[0].findIndex((action, at) => paths.some((path) => path[at] !== action));
  return {
    sub_games: paths.length,
    different: new Set(paths.map(String)).size,
    same_opening: parting < 0 ? paths[0].length : parting,
  };
}

/** The plainest first, as it wins a tie. */
const READINGS = [0, 1, 2, 3].flatMap((lag) =>
  [false, true].map((isMirrored) => ({ lag, mirrored: isMirrored }))
);
/** A peer may send anything on a sub-game's last turn, so a reading need not fit every frame. */
const FITTING_SHARE = 0.8;

export interface ScentHabit {
  /** `other` is neither of the league's models. */
  readonly model: ScentModel | "other" | "none";
  /** How many turns its scent is behind. Null if it does not follow the path. */
  readonly lag: number | null;
  /** Its rows and columns are exchanged. */
  readonly mirrored: boolean;
}

type Track = Pick<Sighting, "role" | "rules" | "steps">;

/** What a team's scent gives away of the paths that it revealed. Null if no log holds both. */
export function scentHabit(tracks: readonly Track[]): ScentHabit | null {
  const frames = tracks.filter(({ steps }) => steps.every(({ cell }) => cell !== null))
    .flatMap(framesOf);
  if (frames.length === 0) return null;
  const sent = frames.filter(({ isEmpty }) => !isEmpty);
  if (sent.length === 0) return { model: "none", lag: null, mirrored: false };
  const needed = FITTING_SHARE * sent.length;
  const model = [...Map.groupBy(sent, ({ model }) => model)]
    .find(([, fitting]) => fitting.length >= needed)?.[0] ?? "other";
  const fits = READINGS.map((_, at) => sent.filter(({ shows }) => shows[at]).length);
  const most = Math.max(...fits);
  if (most < needed) return { model, lag: null, mirrored: false };
  return { model, ...READINGS[fits.indexOf(most)] };
}

/** For each frame, its league model and which of the readings put its newest deposit on the path. */
function framesOf(
  { role, rules, steps }: Track,
): { model: ScentModel | null; isEmpty: boolean; shows: boolean[] }[] {
  const path = [rules.start[role], ...steps.map(({ cell }) => cell)];
  const swapped = mirrored(rules.size, path), kernel = new KernelFit(rules);
  return readFrames(rules, steps.map(({ scent }) => scent)).map(
    ({ step, frame, model, deposits }) => {
      kernel.add(frame, steps[step - 2]?.scent !== null);
      const newest = model !== null ? deposits : newestCells(kernel, frame);
      const shows = READINGS.map(({ lag, mirrored }) =>
        newest.includes((mirrored ? swapped : path)[Math.max(0, step - lag)]!)
      );
      return { model, isEmpty: frame.every((value) => value === 0), shows };
    },
  );
}

/** Where no kernel fits, all that can be said is that the newest cell smells strongest. */
function newestCells(kernel: KernelFit, frame: readonly number[]): Cell[] {
  const fitting = [...kernel.weights().keys()], peak = Math.max(...frame);
  return fitting.length > 0 ? fitting : [...frame.keys()].filter((cell) => frame[cell] === peak);
}

/** The `scent_model` of a player's records, which teams seal as a name or as a table. */
function declaredScent(records: readonly unknown[]): string | null {
  const declared = records.map((record) => Object(record).payload?.scent_model).find(Boolean);
  const name = declared?.decay_mode ?? declared;
  return typeof name === "string" ? name.slice(0, 80) : null;
}
