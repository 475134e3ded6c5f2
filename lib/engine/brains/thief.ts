import type { BrainFactory, View } from "../brain.ts";
import { byRoom, CELL_WORTH, type Option, rank, type Ranking } from "../search/mod.ts";
import { bestOf, chanceNear } from "./judgement.ts";
import { survivalChances } from "./resistance.ts";

/** Moves this close to the best all get played, so that no two sub-games are alike. */
const VARIETY = 2 * CELL_WORTH;

/** What a sure survival is worth: one per cent of it outweighs a few cells of room. */
const SURVIVAL_WORTH = 2000 * CELL_WORTH;

/** Below this score the thief is being pressed to the rim or among barriers, and thinks longer. */
const CRAMPED = 55 * CELL_WORTH;
/** Cramped, it begins another round until this share of its budget has gone. */
const CRAMPED_SHARE = 1 / 200;

/** The proof's first answer takes about a tenth of a second. */
const LEAST_BUDGET_FOR_PROOF_MS = 200;

/** Searches for room against any police, and against a wall-builder also plays for a slip. */
export const solverThief: BrainFactory = ({ random, budgetMs }) => ({
  choose(view) {
    const chances = budgetMs >= LEAST_BUDGET_FOR_PROOF_MS ? survivalChances(view) : null;
    const { options } = rank(view, {
      budgetMs: budgetMs / 2,
      evaluate: byRoom,
      barrierWorth: CELL_WORTH,
      // The chances may favour any move, so the search must then vouch for every one.
      margin: chances === null ? VARIETY : Infinity,
    }, (ranking) => isSettled(view, ranking, chances === null ? budgetMs * CRAMPED_SHARE : 0));

    const safe = options.filter((option) => option.capture < 1);
    // Once every move loses, the chance of a slip matters more than a move or two of delay.
    const weight = safe.length > 0 ? 1 : 1 / 100;
    const worth = ({ action: { cell }, score }: Option): number =>
      weight * (score + VARIETY * random()) +
      SURVIVAL_WORTH * ((chances?.get(cell) ?? 1) - chanceNear(view, cell));
    return bestOf(random, safe.length > 0 ? safe : options, worth).action;
  },
});

function isSettled(
  { belief }: View,
  { rounds, spentMs, options }: Ranking,
  patienceMs: number,
): boolean {
  if (options[0].capture === 1) return true;
  if (rounds < (belief.certain ? 3 : 2)) return false;
  return options[0].score >= CRAMPED || spentMs >= patienceMs;
}
