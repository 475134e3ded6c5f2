/** Looks ahead from a player's view, for the thief and for a police without a proof. */
import {
  type Action,
  actionsOf,
  barriersLeft,
  type Cell,
  distancesFrom,
  emptyFrame,
} from "../../chase/mod.ts";
import type { Random } from "../../platform/random.ts";
import type { View } from "../brain.ts";
import { AlphaBeta, MAX_ROUNDS, type Safety } from "./alphabeta.ts";
import { byTerritory, CELL_WORTH, type Evaluation } from "./field.ts";

export * from "./field.ts";

/** About half of what a laptop does in a millisecond, so that a budget holds on a slow machine. */
export const EFFORT_PER_MS = 60_000;

/** The opponent's likeliest cells are searched until they hold this share of the belief. */
const COVERAGE = 0.98;
const MAX_GUESSES = 12;

export interface Limits {
  /** Rounds of one police move and one thief move. */
  readonly rounds?: number;
  /** Becomes a fixed amount of work: no clock is read, so a seed repeats. */
  readonly budgetMs?: number;
  /** Actions this close to the best get their exact score; the rest are only known to be worse. */
  readonly margin?: number;
  /** `byTerritory` unless given. */
  readonly evaluate?: Evaluation;
  /** What the thief gains for each barrier that the police spends. */
  readonly barrierWorth?: number;
}

export interface Option {
  readonly action: Action;
  /** Higher is better for the player to move. The police's score is minus the thief's. */
  readonly score: number;
  /** The chance that the police can force a capture within the rounds searched. */
  readonly capture: number;
}

export interface Ranking {
  readonly rounds: number;
  /** The share of the budget used so far, in milliseconds. */
  readonly spentMs: number;
  /** Every action on offer, the best first. */
  readonly options: readonly Option[];
}

interface Guess {
  readonly cell: Cell;
  readonly chance: number;
}

/**
 * Ranks the player's actions one round deep, then two, and so on until a limit or the end of the
 * game, or until a ranking is `enough`. An uncertain opponent is searched on each likely cell.
 */
export function rank(view: View, limits: Limits, enough?: (ranking: Ranking) => boolean): Ranking {
  const { rules, board, role, cell } = view;
  const { budgetMs = Infinity, margin = 0, evaluate = byTerritory, barrierWorth = 0 } = limits;
  const policeMoves = rules.maxSteps - view.step;
  const guesses = guessesFrom(view);
  const search = new AlphaBeta({
    board,
    barriersLeft: barriersLeft(rules, board),
    policeMoves,
    evaluate,
    barrierWorth,
    effortLimit: budgetMs * EFFORT_PER_MS,
  });
  const captureWorth = 20 * CELL_WORTH * board.exits.length;
  const sign = role === "thief" ? 1 : -1;
  // No budget stops the first round, so there is always a ranking.
  let actions = actionsOf(rules, board, role, cell), ranking!: Ranking;

  const deepest = Math.max(1, Math.min(limits.rounds ?? MAX_ROUNDS, MAX_ROUNDS, policeMoves));
  for (let rounds = 1; rounds <= deepest; rounds++) {
    const options: Option[] = [];
    let best = -Infinity;
    for (const action of actions) {
      // A mean over several guesses needs each one's exact value.
      const bar = guesses.length === 1 ? best - margin - 1 : -Infinity;
      let score = 0, capture = 0;
      for (const guess of guesses) {
        const safety: Safety = role === "thief"
          ? search.afterThief(guess.cell, action.cell, rounds, bar)
          : search.afterPolice(cell, action, guess.cell, rounds, -bar);
        score += sign * guess.chance * (safety < 0 ? safety * captureWorth : safety);
        if (safety < 0) capture += guess.chance;
      }
      if (search.exhausted) return ranking;
      options.push({ action, score, capture });
      best = Math.max(best, score);
    }
    options.sort((a, b) => b.score - a.score);
    actions = options.map((option) => option.action);
    ranking = { rounds, spentMs: search.effort / EFFORT_PER_MS, options };
    if (enough?.(ranking)) break;
  }
  return ranking;
}

/** The view as if the opponent were known to stand on `cell`. */
export function assuming(view: View, cell: Cell): View {
  const chances = emptyFrame(view.rules.size).with(cell, 1);
  return { ...view, belief: { chances, likeliest: cell, certain: true, scent: null } };
}

/** The opponent's cells that matter most: the likely ones, and of those the near ones. */
function guessesFrom({ belief, board, cell: own }: View): Guess[] {
  if (belief.certain) return [{ cell: belief.likeliest, chance: 1 }];
  const distances = distancesFrom(board, own);
  const weightOf = ({ cell, chance }: Guess): number => chance / (2 + distances[cell]);
  const possible = belief.chances.map((chance, cell) => ({ cell, chance }))
    .filter(({ chance }) => chance > 0).sort((a, b) => weightOf(b) - weightOf(a));
  const guesses: Guess[] = [];
  let covered = 0;
  for (const guess of possible) {
    if (covered >= COVERAGE || guesses.length === MAX_GUESSES) break;
    guesses.push(guess);
    covered += guess.chance;
  }
  return guesses.map(({ cell, chance }) => ({ cell, chance: chance / covered }));
}

/** The item with the highest score. Equals have equal chances. */
export function bestOf<T>(random: Random, items: readonly T[], score: (item: T) => number): T {
  let best = items[0], highest = -Infinity, ties = 0;
  for (const item of items) {
    const value = score(item);
    if (value < highest) continue;
    ties = value > highest ? 1 : ties + 1;
    highest = value;
    if (ties === 1 || random() * ties < 1) best = item;
  }
  return best;
}

export function topAction(random: Random, { options }: Ranking): Action {
  return bestOf(random, options, (option) => option.score).action;
}

export function forcesCapture({ options }: Ranking): boolean {
  return options[0].capture > 0.999;
}
