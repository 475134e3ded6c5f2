/** A square of the board, numbered row by row from the top left. */
export type Cell = number;

/** A cell as people and the wire write it: `[row, col]`, from zero. */
export type Point = readonly [row: number, col: number];

export const DIRECTIONS = ["N", "S", "E", "W"] as const;
export type Direction = typeof DIRECTIONS[number];
export type Move = Direction | "STAY";

const OFFSETS: Record<Move, Point> = {
  N: [-1, 0],
  S: [1, 0],
  E: [0, 1],
  W: [0, -1],
  STAY: [0, 0],
};

/** The grid and its barriers. Immutable, so it can key a `WeakMap` of derived facts. */
export interface Board {
  readonly size: number;
  /** In the order they were placed. */
  readonly barriers: readonly Cell[];
  /** For each cell, its neighbours that are on the board and not barriers. */
  readonly exits: readonly (readonly Cell[])[];
}

const emptyBoards = new Map<number, Board>();

export function emptyBoard(size: number): Board {
  let board = emptyBoards.get(size);
  if (board === undefined) {
    const exits = Array.from(
      { length: size * size },
      (_, cell) => DIRECTIONS.flatMap((direction) => shifted(size, cell, direction) ?? []),
    );
    board = { size, barriers: [], exits };
    emptyBoards.set(size, board);
  }
  return board;
}

export function withBarrier(board: Board, barrier: Cell): Board {
  const exits = board.exits.slice();
  for (const neighbour of emptyBoard(board.size).exits[barrier]) {
    exits[neighbour] = exits[neighbour].filter((exit) => exit !== barrier);
  }
  return { size: board.size, barriers: [...board.barriers, barrier], exits };
}

export function isBarrier(board: Board, cell: Cell): boolean {
  return board.barriers.includes(cell);
}

export function pointOf(size: number, cell: Cell): Point {
  return [Math.floor(cell / size), cell % size];
}

/** The cell at a point, or null if the point is off the board. */
export function cellAt(size: number, [row, col]: Point): Cell | null {
  return row >= 0 && row < size && col >= 0 && col < size ? row * size + col : null;
}

/** Where `move` leads from `cell`, barriers aside, or null if it leaves the board. */
export function shifted(size: number, cell: Cell, move: Move): Cell | null {
  const [row, col] = pointOf(size, cell);
  return cellAt(size, [row + OFFSETS[move][0], col + OFFSETS[move][1]]);
}

/** The single move that leads from one cell to another, barriers aside, or null if none does. */
export function moveBetween(size: number, from: Cell, to: Cell): Move | null {
  if (from === to) return "STAY";
  return DIRECTIONS.find((direction) => shifted(size, from, direction) === to) ?? null;
}

/** The distance to a cell that no path reaches. */
export const UNREACHABLE = 9999;

const knownDistances = new WeakMap<Board, (readonly number[])[]>();

/** Steps from `origin` to every cell, around the barriers. Remembered per board. */
export function distancesFrom(board: Board, origin: Cell): readonly number[] {
  let known = knownDistances.get(board);
  if (known === undefined) knownDistances.set(board, known = new Array(board.exits.length));
  return known[origin] ??= flood(board, origin);
}

function flood(board: Board, origin: Cell): number[] {
  const distances = new Array<number>(board.exits.length).fill(UNREACHABLE);
  distances[origin] = 0;
  const queue = [origin];
  for (const cell of queue) {
    for (const exit of board.exits[cell]) {
      if (distances[exit] !== UNREACHABLE) continue;
      distances[exit] = distances[cell] + 1;
      queue.push(exit);
    }
  }
  return distances;
}
