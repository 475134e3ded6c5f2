import type { Action, Board, Cell } from "../../chase/mod.ts";
import { symmetriesOf, turnedBack } from "./symmetry.ts";
import type { Line } from "./tables.ts";

/** Names a position, whatever the order in which its barriers were placed. */
export function positionKey(barriers: readonly Cell[], police: Cell, thief: Cell): string {
  return String.fromCharCode(police, thief, ...Uint16Array.from(barriers).sort());
}

/** What the police does in one position, and the moves that it then needs at most. */
export interface Step {
  readonly barriers: readonly Cell[];
  readonly police: Cell;
  readonly thief: Cell;
  readonly action: Action;
  readonly moves: number;
}

/** A step for every position that can arise from the start, small enough to keep. */
export class Strategy {
  readonly #steps: Map<string, Step>;

  constructor(steps: readonly Step[]) {
    this.#steps = new Map(steps.map((at) => [positionKey(at.barriers, at.police, at.thief), at]));
  }

  /** The quickest steps for this position or a mirror image of it. */
  line(board: Board, police: Cell, thief: Cell): Line | null {
    const found = symmetriesOf(board.size).flatMap((symmetry) => {
      const { to } = symmetry;
      const key = positionKey(board.barriers.map((cell) => to[cell]), to[police], to[thief]);
      const step = this.#steps.get(key);
      return step ? [{ moves: step.moves, action: turnedBack(symmetry, step.action) }] : [];
    });
    if (found.length === 0) return null;
    const moves = Math.min(...found.map((step) => step.moves));
    return { moves, actions: found.filter((at) => at.moves === moves).map((at) => at.action) };
  }
}
