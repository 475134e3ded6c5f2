/** The police's search for a thief that sends no scent. */
import {
  type Action,
  captureOf,
  type Cell,
  cellAfter,
  distancesFrom,
  emptyBoard,
  type Rules,
} from "../../chase/mod.ts";
import { pick } from "../../platform/random.ts";
import type { BrainContext, PastGame, Signal, View } from "../brain.ts";
import { boardAfter, gameKey, reachOf, sameAction, sameStart, stepTowards } from "../position.ts";
import { blindPlansFor } from "../solver/book.ts";
import { longestWallProof } from "../solver/families.ts";
import { LARGEST_LIVE_BOARD } from "../solver/proof.ts";
import { planSweep, Sweeper, usefulActions } from "../solver/sweep.ts";

/** Scent can be two steps late, so only a third turn without any shows that none is coming. */
const SILENT_TURNS = 3;
/** A beam takes this long for each line that it keeps, on a slow machine that is starting cold. */
const MS_PER_LINE = 300, MAX_LINES = 6;
const MAX_REMEMBERED = 1000;
/** A thief that ended on one cell for this many steps is taken to have meant to sit there. */
const SITTING_STEPS = 4;

/** Where the thief is expected after each of its steps, from the first; null where that is open. */
type Path = readonly (Cell | null)[];
type Plan = readonly Action[];

export function scentless({ scent }: Signal): boolean {
  return scent === null || scent.every((value) => value <= 0);
}

/** Whether the thief's scent has been missing for too long to be merely late. */
export function isSilent(heard: readonly Signal[]): boolean {
  return heard.length >= SILENT_TURNS && heard.slice(-SILENT_TURNS).every(scentless);
}

function wasBlind({ heard, forgedScent }: PastGame): boolean {
  return forgedScent || isSilent(heard) && heard.every(scentless);
}

function agree(one: Plan, other: Plan): boolean {
  return one.every((action, at) => at >= other.length || sameAction(action, other[at]));
}

/** Whether a plan catches a thief that keeps to `path`, before a barrier could turn it aside. */
function catches({ size }: Rules, plan: Plan, path: Plan): boolean {
  let board = emptyBoard(size);
  for (const [at, action] of plan.slice(0, path.length).entries()) {
    if (board.barriers.includes(path[at].cell)) return false;
    board = boardAfter(board, action);
    if (captureOf(board, path[at].cell, action.cell) !== null) return true;
  }
  return false;
}

/** Where a thief that always steps away from the police is now; null if it would have been caught. */
export function fleeingThief({ rules: { size, start }, played }: View): Cell | null {
  let board = emptyBoard(size), { police, thief } = start;
  const flee = (): Cell => {
    const distances = distancesFrom(board, police);
    return reachOf(board, thief).reduce((a, b) => distances[b] > distances[a] ? b : a);
  };
  for (const action of played) {
    thief = flee();
    police = cellAfter(police, action);
    board = boardAfter(board, action);
    if (captureOf(board, thief, action.cell) !== null) return null;
  }
  return flee();
}

/** Where the last sub-game's thief may be again: on the same path, or sitting on the same cell. */
function expectedPaths(games: readonly PastGame[], { maxSteps }: Rules): Path[] {
  const cells = games.at(-1)?.revealed.map(({ cell }) => cell) ?? [];
  const varies = games.slice(1).some((game, at) =>
    games[at].result === "survival" && !agree(games[at].revealed, game.revealed)
  );
  const seat = games.map(({ revealed }) => revealed.map(({ cell }) => cell)).findLast((path) =>
    path.length > SITTING_STEPS && new Set(path.slice(-SITTING_STEPS)).size === 1
  );
  const arrival = seat?.findLastIndex((cell) => cell !== seat.at(-1)) ?? 0;
  const sitting = Array.from({ length: maxSteps }, (_, at) => at > arrival ? seat?.at(-1) : null);
  return [...varies ? [] : [cells], ...seat ? [sitting as Path] : []];
}

/** The next move towards the earliest meeting with a thief on `path`; null if it is not on it. */
function interception({ rules, step, board, cell, played }: View, path: Path): Action | null {
  if (played.some((action, at) => action.cell === path[at])) return null;
  const distances = distancesFrom(board, cell);
  const meeting = path.slice(step - 1, rules.maxSteps - 1)
    .find((at, wait) => at !== null && distances[at] <= wait + 1) ?? null;
  return meeting === null ? null : stepTowards(board, cell, meeting);
}

/**
 * One sub-game's search. It repeats a plan that worked, and meets the thief on a path that got
 * away. Otherwise it follows a plan from the book that has not failed, or makes a quick one.
 */
export class BlindSearch {
  /** Whether the last sub-game went without scent, so that this one need not wait to see. */
  readonly expected: boolean;
  readonly #context: BrainContext;
  /** Our earlier sub-games as police, on these starts and without scent. */
  readonly #games: readonly PastGame[];
  readonly #scentIsForged: boolean;
  /** Every action of the sub-game, from the first. */
  #plan: Plan | null = null;
  #improvised = false;

  constructor(context: BrainContext) {
    const asPolice = context.memory.filter(({ role }) => role === "police");
    this.#context = context;
    this.#scentIsForged = context.memory.some((game) => game.forgedScent && !game.earlierSeries);
    this.#games = asPolice.filter((game) => wasBlind(game) && sameStart(game.rules, context.rules));
    const last = asPolice.findLast(({ earlierSeries }) => !earlierSeries);
    this.expected = this.#scentIsForged || last !== undefined && wasBlind(last);
  }

  /** The next action; null while there is scent, and once the plans have run out. */
  next(view: View): Action | null {
    const { heard, played } = view, neverScented = this.#scentIsForged || heard.every(scentless);
    const silent = isSilent(heard);
    if (!neverScented && !silent) return this.#plan = null;
    if (this.#plan !== null && agree(this.#plan, played)) {
      if (this.#improvised || played.length < this.#plan.length) {
        return this.#plan[played.length] ?? null;
      }
    }
    this.#improvised = false;
    if (neverScented) {
      const known = this.#knownAction(view);
      if (known !== null) return known;
    }
    if (!silent && !this.expected) return null;
    this.#improvised = true;
    this.#plan = this.#improvise(view, neverScented);
    return this.#plan?.[played.length] ?? null;
  }

  #knownAction(view: View): Action | null {
    const { rules, played } = view, games = this.#games, last = games.at(-1);
    const fits = (plan: Plan): boolean => plan.length > played.length && agree(plan, played);
    const follow = (plans: readonly Plan[]): Action | null =>
      plans.length === 0 ? null : (this.#plan = pick(this.#context.random, plans))[played.length];
    const failed = games.filter(({ result }) => result === "survival");
    const untried = blindPlansFor(rules).filter((plan) =>
      fits(plan) && !failed.some((game) => agree(plan, game.played))
    );
    if (last === undefined) return follow(untried);
    const proven = last.result === "capture"
      ? [last.played].filter(fits)
      : untried.filter((plan) => catches(rules, plan, last.revealed));
    return follow(proven) ??
      expectedPaths(games, rules).map((path) => interception(view, path)).find(Boolean) ??
      follow(untried);
  }

  #improvise(view: View, neverScented: boolean): Plan | null {
    const { rules, step, board, cell, belief, played } = view, { size, start } = rules;
    const { engine, budgetMs } = this.#context, proof = engine.proof(rules);
    const width = Math.min(MAX_LINES, Math.floor(budgetMs / MS_PER_LINE));
    if (width === 0 || size > LARGEST_LIVE_BOARD) return null;
    const moves = Math.min(rules.maxSteps - step, longestWallProof(size));
    if (!neverScented) {
      const sweeper = new Sweeper(proof, moves), now = sweeper.begin(board, cell, belief.likeliest);
      return [...played, ...usefulActions(sweeper, now, planSweep(sweeper, now, width))];
    }
    if (engine.blindPlans.size >= MAX_REMEMBERED) engine.blindPlans.clear();
    const key = JSON.stringify([gameKey(rules), start, width, played]);
    return engine.blindPlans.getOrInsertComputed(key, () => {
      const sweeper = new Sweeper(proof, played.length + moves);
      const opening = sweeper.begin(emptyBoard(size), start.police, start.thief);
      const now = played.reduce((sweep, action) => sweeper.extend(sweep, action), opening);
      return usefulActions(sweeper, now, planSweep(sweeper, now, width));
    });
  }
}
