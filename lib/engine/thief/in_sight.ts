/** The thief against a police whose cell it knows. */
import { type Action, type Board, type Cell, withBarrier } from "../../chase/mod.ts";
import { sum } from "../../platform/statistics.ts";
import type { BrainContext, View } from "../brain.ts";
import { reachOf } from "../position.ts";
import { bestOf, byRoom, CELL_WORTH, type Option, rank, type Ranking } from "../search/mod.ts";
import type { Engine } from "../solver/mod.ts";
import { LARGEST_LIVE_BOARD } from "../solver/proof.ts";
import { middleWall } from "./walled_in.ts";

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
interface Advice {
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
    const merit = ({ action, score }: Option): number => weight * score + bonuses.get(action.cell)!;
    return bestOf(random, sound, merit);
  };

  const isSettled = (ranking: Ranking): boolean =>
    ranking.options[0].capture >= 1 ||
    ranking.rounds >= 3 &&
      (preferred(ranking).score >= CRAMPED || ranking.spentMs >= budgetMs * CRAMPED_SHARE);

  const limits = { budgetMs: budgetMs / 2, evaluate: byRoom, barrierWorth: CELL_WORTH, margin };
  return preferred(rank(view, limits, isSettled)).action.cell;
}

/** The share of its moves that the police is assumed to make at random. */
const SLIP_RATE = 0.2;

/** Deeper expectimax survives no more often, and costs several times as much. */
const ROUNDS = 2;

/** How a thief makes the most of a lost position: a police with a proof may still slip. */
interface Resistance {
  /** Whether the police has begun the proof's wall. */
  readonly underWay: boolean;
  /** The thief's chance, from a cell, to outlast a police that follows the proof but may slip. */
  chanceOn(cell: Cell): number;
}

/**
 * Null unless the police has the time and the barriers for a wall: each new set of
 * barriers takes the proof some milliseconds, which a mere chaser is not worth.
 */
export function resistanceOf(engine: Engine, view: View): Resistance | null {
  const { rules, board } = view;
  if (rules.size > LARGEST_LIVE_BOARD) return null;
  const built = rules.size - middleWall(board).gaps.length, strays = board.barriers.length - built;
  const inTime = rules.maxSteps - view.step > 2 * (rules.size - built);
  if (built < rules.size && (strays > built + 1 || !inTime)) return null;
  const underWay = built > Math.min(1, strays);
  return { underWay, chanceOn: expectimax(engine, view, underWay ? ROUNDS : 0) };
}

function expectimax(engine: Engine, view: View, rounds: number): (cell: Cell) => number {
  const proof = engine.proof(view.rules);
  const cells = view.board.exits.length;
  const known = new Map<Board, Map<number, number>>();
  const boards = new Map<string, Board>();

  const boardAfter = (board: Board, barrier: Cell): Board =>
    boards.getOrInsertComputed(`${board.barriers} ${barrier}`, () => withBarrier(board, barrier));

  const thiefOnTurn = (board: Board, police: Cell, thief: Cell, round: number): number =>
    Math.max(...reachOf(board, thief).map((cell) => policeOnTurn(board, police, cell, round)));

  const policeOnTurn = (board: Board, police: Cell, thief: Cell, round: number): number =>
    known.getOrInsertComputed(board, () => new Map())
      .getOrInsertComputed((round * cells + police) * cells + thief, () => {
        const left = view.rules.maxSteps - view.step - round;
        const line = proof.line(board, police, thief, left);
        if (line === null) return 1;
        if (round === rounds || line.moves === 1) return oddsOfDelay(line.moves, left);
        const afterStep = (cell: Cell): number => thiefOnTurn(board, cell, thief, round + 1);
        const after = ({ kind, cell }: Action): number =>
          kind === "move"
            ? afterStep(cell)
            : thiefOnTurn(boardAfter(board, cell), police, thief, round + 1);
        // A stray barrier counts as a lost turn, which spares solving the board it would make.
        const slips = [...reachOf(board, police), ...board.exits[police].map(() => police)];
        return (1 - SLIP_RATE) * mean(line.actions.map(after)) +
          SLIP_RATE * mean(slips.map(afterStep));
      });

  return (cell) => policeOnTurn(view.board, view.belief.likeliest, cell, 0);
}

/** A rough chance that slips, which add about 30%, stretch a capture in `moves` past `left`. */
function oddsOfDelay(moves: number, left: number): number {
  const surplus = (1.3 * moves - left - 0.5) / (0.6 * Math.sqrt(moves));
  return 0.95 / (1 + Math.exp(-surplus));
}

function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}
