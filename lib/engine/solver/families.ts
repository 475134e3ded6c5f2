/**
 * The barriers that the police allows itself. The thief is never restricted, so a capture found
 * within a family is a proof, and finding none proves nothing.
 */
import type { Cell } from "../../chase/mod.ts";
import { middleOf } from "../position.ts";
import { add, type Bitboards, bitboardsOf, has } from "./bitboards.ts";

/** The methods take the cells that the police can reach, as a set. */
export interface Family {
  readonly bitboards: Bitboards;
  /** Whether a search from here is worth its time. */
  covers(open: Int32Array): boolean;
  /** The most barriers that it places from here on. */
  allowance(open: Int32Array): number;
  /** Where the next barrier may go. */
  sites(open: Int32Array): Int32Array;
}

/** A capture behind one wall takes no more police moves than this. */
export function longestWallProof(size: number): number {
  return 5 * size;
}

/** Up to `spare` barriers anywhere. */
export function freeFamily(size: number, spare: number): Family {
  const bitboards = bitboardsOf(size);
  return { bitboards, covers: () => true, allowance: () => spare, sites: (open) => open };
}

/** The middle column, then up to `spare` barriers on the thief's side. */
export function wallFamily(size: number, spare: number): Family {
  const bitboards = bitboardsOf(size);
  const wall = bitboards.setOf((cell) => cell % size === middleOf(size));
  const gapsIn = (open: Int32Array): Int32Array => open.map((bits, word) => bits & wall[word]);
  return {
    bitboards,
    covers: () => true,
    allowance: (open) => bitboards.count(gapsIn(open), 0) + spare,
    sites(open): Int32Array {
      const gaps = gapsIn(open);
      return gaps.some((bits) => bits !== 0) ? gaps : open;
    },
  };
}

/** In a rectangle of at most this many cells, two barriers may go anywhere. */
const SMALL_RECTANGLE = 12;

/** A wall that halves the thief's rectangle, built from either end, again and again. */
export function halvingFamily(size: number): Family {
  const bitboards = bitboardsOf(size);
  return {
    bitboards,
    allowance: () => Infinity,
    covers(open): boolean {
      const { area, line, missing } = cutOf(bitboards, open);
      return area <= SMALL_RECTANGLE || missing === line.filter((at) => !has(open, 0, at)).length;
    },
    sites(open): Int32Array {
      const { area, line, missing } = cutOf(bitboards, open);
      if (area <= SMALL_RECTANGLE && missing < 2) return open;
      const gaps = line.filter((cell) => has(open, 0, cell)), sites = open.map(() => 0);
      if (gaps.length === 0) return sites;
      const [first, last] = [gaps[0], gaps.at(-1)!];
      if (first !== line[0] || last === line.at(-1)) add(sites, 0, first);
      if (last !== line.at(-1) || first === line[0]) add(sites, 0, last);
      return sites;
    },
  };
}

interface Cut {
  /** Of the least rectangle that holds the cells. */
  readonly area: number;
  /** How many of the rectangle's cells are not among them. */
  readonly missing: number;
  /** The shortest line that halves the rectangle. */
  readonly line: readonly Cell[];
}

function cutOf(bitboards: Bitboards, open: Int32Array): Cut {
  const { size } = bitboards, cells = bitboards.cellsOf(open, 0);
  const columns = cells.map((cell) => cell % size);
  const [top, bottom] = [cells[0], cells.at(-1)!].map((cell) => Math.floor(cell / size));
  const left = Math.min(...columns), right = Math.max(...columns);
  const height = bottom - top + 1, width = right - left + 1;
  const line = height >= width
    ? Array.from({ length: width }, (_, at) => (top + bottom >> 1) * size + left + at)
    : Array.from({ length: height }, (_, at) => (top + at) * size + (left + right >> 1));
  return { area: height * width, missing: height * width - cells.length, line };
}

/**
 * The barrier sets in a list. Each is a diagram of the board, row after row: `#` is a cell that the
 * police cannot reach, `+` one where it may place a barrier, and a number that many other cells.
 */
export function listedFamily(size: number, diagrams: readonly string[]): Family {
  const bitboards = bitboardsOf(size), none = bitboards.setOf(() => false);
  const listed = new Map<string, Int32Array>();
  for (const diagram of diagrams) {
    const marks = diagram.replace(/\d+/g, (run) => ".".repeat(Number(run)));
    const key = bitboards.setOf((cell) => marks[cell] !== "#").join();
    const sites = listed.getOrInsertComputed(key, () => none.slice());
    for (let cell = -1; (cell = marks.indexOf("+", cell + 1)) >= 0;) add(sites, 0, cell);
  }
  return {
    bitboards,
    allowance: () => Infinity,
    covers: (open) => listed.has(open.join()),
    sites: (open) => listed.get(open.join()) ?? none,
  };
}

/** A diagram for {@link listedFamily}. */
export function diagramOf(size: number, open: Int32Array, sites: Iterable<Cell>): string {
  const marks: string[] = Array.from({ length: size * size }, (_, at) => "#."[+has(open, 0, at)]);
  for (const cell of sites) marks[cell] = "+";
  return marks.join("").replace(/\.+/g, (run) => String(run.length));
}
