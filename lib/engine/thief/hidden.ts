/** The thief against a police that it cannot place. */
import type { Cell } from "../../chase/mod.ts";
import type { Random } from "../../platform/random.ts";
import { sum } from "../../platform/statistics.ts";
import type { View } from "../brain.ts";
import { reachOf } from "../position.ts";
import { MAX_LAG, peakOf } from "../tracker/scent.ts";
import { BeliefSearch, type Sight } from "./belief_search.ts";
import { CHASER, type HabitFilter, type Particle } from "./habits.ts";
import type { Mazes } from "./police_models.ts";

const DEPTHS = [1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 35];
/** A chaser drives the thief into guesses that only a long search can see coming. */
const NODES_PER_MS = 5, NODES_PER_MS_OF_CHASE = 45;
/** The share of a move's time that the search may spend on predicting the police. */
const PREDICTION_SHARE = 0.05;
/** Moves whose chances differ by less than this share all get played. */
const VARIETY = 0.002;

/** The steps by which we learn the police's cell, from its claims or its scent. */
export function lagOf({ heard, belief }: View): number {
  if (heard.length === 0 || heard.slice(-2).some(({ claim }) => claim !== null)) return 0;
  if (belief.scent !== null) return belief.scent.lag;
  const scented = heard.map(({ scent }) => scent !== null && peakOf(scent) > 0);
  return scented.at(-1) ? Math.min(MAX_LAG, scented.indexOf(true)) : Infinity;
}

export interface HiddenPolice {
  readonly habits: HabitFilter;
  readonly particles: readonly Particle[];
  readonly sight: Sight;
}

/** The move with the best chance of survival, by the deepest search that the budget allows. */
export function safestMove(
  mazes: Mazes,
  view: View,
  { habits, particles, sight }: HiddenPolice,
  budgetMs: number,
  random: Random,
): Cell {
  mazes.allow(budgetMs * PREDICTION_SHARE);
  const chase = sum(particles.map(({ kind, chance }) => kind === CHASER ? chance : 0));
  const maxNodes = budgetMs * (NODES_PER_MS + NODES_PER_MS_OF_CHASE * chase ** 2);
  const search = new BeliefSearch({ ...sight, habits, maxNodes }, particles),
    maze = mazes.of(view.board);
  const movesLeft = view.rules.maxSteps - view.step;
  let moves = reachOf(view.board, view.cell)
    .map((cell) => ({ cell, value: 0, bonus: 1 + VARIETY * random() }));
  for (const depth of DEPTHS) {
    let best = 0;
    const deeper = moves.map(({ cell, bonus }) => {
      const value = bonus * search.survival(maze, cell, depth, movesLeft, best / bonus);
      best = Math.max(best, value);
      return { cell, value, bonus };
    });
    if (search.exhausted) break;
    moves = deeper.sort((a, b) => b.value - a.value);
    if (depth >= movesLeft) break;
  }
  return moves[0].cell;
}
