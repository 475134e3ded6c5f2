/** How a thief makes the most of a lost position: a police with a proof may still slip. */
import { type Action, type Board, type Cell, withBarrier } from "../../chase/mod.ts";
import { sum } from "../../platform/statistics.ts";
import type { View } from "../brain.ts";
import { reachOf } from "../position.ts";
import type { Engine } from "../solver/mod.ts";
import { LARGEST_LIVE_BOARD } from "../solver/proof.ts";
import { middleWall } from "./walled_in.ts";

/** The share of its moves that the police is assumed to make at random. */
const SLIP_RATE = 0.2;

/** Deeper expectimax survives no more often, and costs several times as much. */
const ROUNDS = 2;

export interface Resistance {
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
