/** Square grids of up to 18 cells, where a set of cells is a bit mask in reading order. */
import type { FastRandom } from "../search/search.ts";

export type PlayerNumber = 1 | 2;
export type Marks = readonly (PlayerNumber | null)[];

/** `a1` is the top left: the column, then the row. */
export function cellNames(size: number): string[] {
  return range(size * size).map((cell) => `${"abcd"[cell % size]}${Math.floor(cell / size) + 1}`);
}

/** The rows, the columns and the two diagonals. */
export function linesOf(size: number): number[] {
  const line = (first: number, stride: number): number =>
    range(size).reduce((mask, step) => mask | 1 << (first + step * stride), 0);
  return [
    ...range(size).flatMap((index) => [line(index * size, 1), line(index, size)]),
    line(0, size + 1),
    line(size - 1, size - 1),
  ];
}

/** For every set of cells, 1 if it holds a whole line. */
export function lineTable(size: number): Uint8Array {
  const table = new Uint8Array(2 ** (size * size));
  for (const line of linesOf(size)) {
    for (let cells = line; cells < table.length; cells = (cells + 1) | line) table[cells] = 1;
  }
  return table;
}

const linesBySize = new Map<number, number[][]>();

/** The player whose set holds each cell of a grid. */
export function marksOf(size: number, [first, second]: Iterable<number>): Marks {
  return range(size * size).map((cell) => first & 1 << cell ? 1 : second & 1 << cell ? 2 : null);
}

export function lineIn(marks: Marks, size: number): number[] | null {
  const lines = linesBySize.getOrInsertComputed(
    size,
    () => linesOf(size).map((line) => range(size * size).filter((cell) => line & 1 << cell)),
  );
  return lines.find((line) =>
    line.every((cell) => marks[cell] && marks[cell] === marks[line[0]])
  ) ?? null;
}

/** `glyphs` are player 1's and player 2's. An empty cell is a dot. */
export function drawGrid(size: number, marks: Marks, glyphs: string): string {
  const cells = marks.map((mark) => `.${glyphs}`[mark ?? 0]);
  const rows = range(size).map((row) => [row + 1, ...cells.slice(row * size, (row + 1) * size)]);
  return [[" ", ..."abcd".slice(0, size)], ...rows].map((row) => row.join(" ")).join("\n");
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

// For each set of nine cells: how many it holds, and which.
const SIZES = new Uint8Array(512), MEMBERS = new Uint8Array(512 * 9);
for (let cells = 0; cells < 512; cells++) {
  for (let cell = 0; cell < 9; cell++) {
    if (cells & 1 << cell) MEMBERS[cells * 9 + SIZES[cells]++] = cell;
  }
}

// The `Small` functions take sets within the first nine cells, which saves a look-up.

export function sizeOfSmall(cells: number): number {
  return SIZES[cells];
}

export function nthOfSmall(cells: number, nth: number): number {
  return MEMBERS[cells * 9 + nth];
}

export function sizeOf(cells: number): number {
  return SIZES[cells & 511] + SIZES[cells >> 9];
}

export function randomOf(cells: number, rng: FastRandom): number {
  const nth = rng.below(sizeOf(cells)), low = cells & 511;
  return nth < SIZES[low] ? nthOfSmall(low, nth) : 9 + nthOfSmall(cells >> 9, nth - SIZES[low]);
}

/** Writes `base` plus each cell into `into` from index `at`, and returns the index after them. */
export function listCells(
  cells: number,
  into: Uint8Array,
  at: number = 0,
  base: number = 0,
): number {
  for (let rest = cells; rest !== 0; rest &= rest - 1) {
    into[at++] = base + 31 - Math.clz32(rest & -rest);
  }
  return at;
}
