/** Positions on the board: moving through them, naming them and turning them. */
import {
  type Action,
  type Board,
  type Cell,
  distancesFrom,
  isBarrier,
  type Rules,
  UNREACHABLE,
  withBarrier,
} from "../chase/mod.ts";

export function moveTo(cell: Cell): Action {
  return { kind: "move", cell };
}

export function sameAction(one: Action, other: Action | undefined): boolean {
  return one.kind === other?.kind && one.cell === other.cell;
}

/** Null if no path leads to `goal`. */
export function stepTowards(board: Board, from: Cell, goal: Cell): Action | null {
  const distances = distancesFrom(board, goal);
  if (isBarrier(board, goal) || distances[from] === UNREACHABLE) return null;
  return moveTo(board.exits[from].find((exit) => distances[exit] < distances[from]) ?? from);
}

/** The cells that one move from `cell` can end on, `cell` included. */
export function reachOf(board: Board, cell: Cell): Cell[] {
  return [cell, ...board.exits[cell]];
}

export function boardAfter(board: Board, { kind, cell }: Action): Board {
  return kind === "barrier" ? withBarrier(board, cell) : board;
}

/** How many cells can be reached from `cell`, itself included. */
export function regionSize(board: Board, cell: Cell): number {
  return distancesFrom(board, cell).filter((steps) => steps !== UNREACHABLE).length;
}

export function middleOf(size: number): number {
  return Math.floor(size / 2);
}

/** Names a position, whatever the order in which its barriers were placed. */
export function positionKey(barriers: readonly Cell[], police: Cell, thief: Cell): string {
  return String.fromCharCode(police, thief, ...barriers.toSorted((a, b) => a - b));
}

/** Names the rules that decide what a position is worth. */
export function gameKey({ size, barrierQuota, maxSteps }: Rules): string {
  return `${size} ${barrierQuota} ${maxSteps}`;
}

export function sameStart(one: Rules, other: Rules): boolean {
  return one.start.police === other.start.police && one.start.thief === other.start.thief;
}

/** The cell with its row and column exchanged. */
export function mirror(size: number, cell: Cell): Cell {
  return (cell % size) * size + Math.floor(cell / size);
}

/** A way to turn or flip the board, as where each cell goes and where it came from. */
export interface Symmetry {
  readonly to: readonly Cell[];
  readonly from: readonly Cell[];
}

const FLIP_COLUMNS = 1, FLIP_ROWS = 2, TRANSPOSE = 4;

const known = new Map<number, readonly Symmetry[]>();

/** All eight, indexed by the sum of the flags above. Transposing comes before flipping. */
export function symmetriesOf(size: number): readonly Symmetry[] {
  return known.getOrInsertComputed(size, () =>
    Array.from({ length: 8 }, (_, flags) => {
      const to: Cell[] = [], from = new Array<Cell>(size * size).fill(0);
      for (let cell = 0; cell < size * size; cell++) {
        let row = Math.floor(cell / size), col = cell % size;
        if (flags & TRANSPOSE) [row, col] = [col, row];
        if (flags & FLIP_ROWS) row = size - 1 - row;
        if (flags & FLIP_COLUMNS) col = size - 1 - col;
        to.push(row * size + col);
        from[row * size + col] = cell;
      }
      return { to, from };
    }));
}

/** An action that was chosen on the turned board, as it reads on the real one. */
export function turnedBack({ from }: Symmetry, { kind, cell }: Action): Action {
  return { kind, cell: from[cell] };
}

/** The symmetries that bring each middle line of the board to the column where walls go. */
export function wallDirections(size: number): Symmetry[] {
  const flags = [0, TRANSPOSE, ...size % 2 === 0 ? [FLIP_COLUMNS, TRANSPOSE | FLIP_COLUMNS] : []];
  return flags.map((flag) => symmetriesOf(size)[flag]);
}
