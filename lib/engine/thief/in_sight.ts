/** The thief against a police whose cell it knows. */
import type { Cell } from "../../chase/mod.ts";
import type { BrainContext, View } from "../brain.ts";
import { reachOf } from "../position.ts";
import { bestOf, byRoom, CELL_WORTH, type Option, rank, type Ranking } from "../search/mod.ts";
import { resistanceOf } from "./resistance.ts";

/** Moves this close to the best all get played, so that no two sub-games are alike. */
const VARIETY = 2 * CELL_WORTH;

/** What the thief gives up to prepare for a wall that the police has not begun. */
const PRECAUTION = 6 * CELL_WORTH;

/** What a sure survival is worth: one per cent of it outweighs a few cells of room. */
const SURVIVAL_WORTH = 2000 * CELL_WORTH;

/** Below this score the thief is being pressed to the rim or among barriers, and thinks longer. */
const CRAMPED = 60 * CELL_WORTH;
/** Cramped, it begins another round until this share of its budget has gone. */
const CRAMPED_SHARE = 1 / 400;

/** The proof's first answer takes about a tenth of a second. */
const LEAST_BUDGET_FOR_PROOF_MS = 200;

/** What the thief knows of this police beyond the position. */
export interface Advice {
  /** The only moves to choose from, if lines offer more than this chance of outlasting the proof. */
  readonly linesAbove: (chance: number) => readonly Cell[] | null;
  /** Whether a move leads to a position of a sub-game that was lost. */
  readonly failed: (cell: Cell) => boolean;
}

/** Searches for room against any police, and against a wall-builder also plays for a slip. */
export function roomiestMove(
  { random, budgetMs, engine }: BrainContext,
  view: View,
  { linesAbove, failed }: Advice,
): Cell {
  const resistance = budgetMs >= LEAST_BUDGET_FOR_PROOF_MS ? resistanceOf(engine, view) : null;
  // The proof knows only its own traps, so it leads only once the police is seen to follow it.
  const slack = resistance === null ? VARIETY : resistance.underWay ? Infinity : PRECAUTION;
  const cells = reachOf(view.board, view.cell);
  const survivals = cells.map((cell) => resistance?.chanceOn(cell) ?? 0);
  const lines = linesAbove(Math.max(...survivals)), margin = lines === null ? slack : Infinity;
  const bonuses = new Map(cells.map((cell, at) => {
    const variety = VARIETY * (random() - 2 * Number(failed(cell)));
    return [cell, SURVIVAL_WORTH * survivals[at] + variety];
  }));

  const preferred = (ranking: Ranking): Option => {
    const options = ranking.options.filter(({ action }) => lines?.includes(action.cell) ?? true);
    const [best] = options, lost = best.capture >= 1;
    const sound = options.filter(({ score, capture }) =>
      score >= best.score - margin && (lost || capture < 1)
    );
    // Once every move loses, the chance of a slip matters more than a move or two of delay.
    const weight = lost ? 1 / 100 : 1;
    return bestOf(
      random,
      sound,
      ({ action, score }) => weight * score + bonuses.get(action.cell)!,
    );
  };

  const isSettled = (ranking: Ranking): boolean =>
    ranking.options[0].capture >= 1 ||
    ranking.rounds >= 3 &&
      (preferred(ranking).score >= CRAMPED || ranking.spentMs >= budgetMs * CRAMPED_SHARE);

  const limits = { budgetMs: budgetMs / 2, evaluate: byRoom, barrierWorth: CELL_WORTH, margin };
  return preferred(rank(view, limits, isSettled)).action.cell;
}
