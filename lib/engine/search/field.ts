import { type Board, type Cell, distancesFrom, emptyBoard } from "../../chase/mod.ts";
import { type Bitboards, bitboardsOf, only } from "../solver/bitboards.ts";

/** What depends on a board's size alone. */
interface Layout {
  readonly bitboards: Bitboards;
  /** Four neighbours for each cell; one that is off the board is the cell after the last. */
  readonly neighbours: Int16Array;
  /** The steps between each two cells, barriers aside. */
  readonly gaps: Uint8Array;
  /** Recent surveys, as searches of one position by many measures reach the same ends. */
  readonly surveys: Int32Array;
  /** The sets of the flood that is under way. */
  readonly byPolice: Int32Array;
  readonly byThief: Int32Array;
  readonly won: Int32Array;
}

const SURVEY_BITS = 14;
/** A survey's words: one for the two cells, two of findings, and then the open cells. */
const CELLS = 0, FOUND = 1, EFFORT = 2, OPEN = 3;

const layouts = new Map<number, Layout>();

function layoutOf(size: number): Layout {
  const board = emptyBoard(size), { exits } = board, gaps = new Uint8Array(exits.length ** 2);
  exits.forEach((_, cell) => gaps.set(distancesFrom(board, cell), cell * exits.length));
  const neighbours = new Int16Array(4 * exits.length).fill(exits.length);
  exits.forEach((around, cell) => neighbours.set(around, 4 * cell));
  const bitboards = bitboardsOf(size);
  const surveys = new Int32Array(OPEN + bitboards.words << SURVEY_BITS).fill(-1);
  const [byPolice, byThief, won] = [0, 1, 2].map(() => bitboards.everywhere.slice());
  return { bitboards, neighbours, gaps, surveys, byPolice, byThief, won };
}

/** A board that a search changes in place, and the flood fills that measure it. */
export class Field {
  readonly neighbours: Int16Array;
  /** 1 for a barrier, and for the cell after the last, which stands for "off the board". */
  readonly blocked: Uint8Array;
  /** From the last `survey`: the cells that the thief reaches strictly before the police. */
  territory: number = 0;
  /** From the last `survey`: the steps between the two, or -1 if barriers part them. */
  distance: number = 0;
  /** Words flooded so far, a measure of time that repeats exactly. */
  effort: number = 0;

  readonly #layout: Layout;
  readonly #cells: number;
  readonly #gaps: Uint8Array;
  readonly #open: Int32Array;

  constructor(board: Board) {
    this.#layout = layouts.getOrInsertComputed(board.size, layoutOf);
    const { neighbours, gaps, bitboards: { everywhere, cells } } = this.#layout;
    this.#cells = cells;
    this.#gaps = gaps;
    this.neighbours = neighbours;
    this.blocked = new Uint8Array(board.exits.length + 1);
    this.blocked[board.exits.length] = 1;
    this.#open = everywhere.slice();
    for (const barrier of board.barriers) this.toggle(barrier);
  }

  /** Places a barrier, or takes it back. */
  toggle(cell: Cell): void {
    this.blocked[cell] ^= 1;
    this.#open[cell >> 5] ^= 1 << cell;
  }

  /** Steps between two cells, barriers aside. */
  gap(from: Cell, to: Cell): number {
    return this.#gaps[from * this.#cells + to];
  }

  /** Sets `territory` and `distance`. One that is remembered costs the same `effort` again. */
  survey(police: Cell, thief: Cell): void {
    const open = this.#open, { surveys } = this.#layout, cells = police * this.#cells + thief;
    let hash = Math.imul(cells, 0x85ebca6b);
    for (let word = 0; word < open.length; word++) hash = Math.imul(hash ^ open[word], 0x9e3779b1);
    const at = (hash >>> 32 - SURVEY_BITS) * (OPEN + open.length);
    let differs = surveys[at + CELLS] ^ cells;
    for (let word = 0; word < open.length; word++) {
      differs |= surveys[at + OPEN + word] ^ open[word];
      surveys[at + OPEN + word] = open[word];
    }
    if (differs !== 0) {
      surveys[at + CELLS] = cells;
      surveys[at + EFFORT] = this.#flood(police, thief);
      surveys[at + FOUND] = this.distance << 16 | this.territory;
    }
    this.territory = surveys[at + FOUND] & 0xffff;
    this.distance = surveys[at + FOUND] >> 16;
    this.effort += surveys[at + EFFORT];
  }

  /** Floods from both players at once, and returns the effort. */
  #flood(police: Cell, thief: Cell): number {
    const { bitboards, byPolice, byThief, won } = this.#layout, { words } = bitboards;
    const open = this.#open;
    only(byPolice, police);
    only(byThief, thief);
    for (let at = 0; at < words; at++) won[at] = byThief[at] & ~byPolice[at];

    let distance = police === thief ? 0 : -1, steps = 0, gained;
    do {
      steps++;
      bitboards.spread(byPolice, 0, open, 0);
      bitboards.spread(byThief, 0, open, 0);
      let met = 0, overrun = 0;
      gained = 0;
      for (let at = 0; at < words; at++) {
        const ahead = byThief[at] & ~byPolice[at];
        met |= byThief[at] & byPolice[at];
        overrun |= won[at] & byPolice[at];
        gained |= ahead & ~won[at];
        won[at] |= ahead;
      }
      if (distance < 0 && met !== 0) distance = 2 * steps - (overrun !== 0 ? 1 : 0);
    } while (gained !== 0);

    this.territory = bitboards.count(won, 0);
    this.distance = distance;
    return 2 * steps * words;
  }

  /** The cells within `radius` steps of the thief, by paths that keep off the police's cell. */
  room(police: Cell, thief: Cell, radius: number): number {
    const { bitboards, byThief: reached } = this.#layout, { words } = bitboards;
    only(reached, thief);
    this.toggle(police);
    for (let step = 0; step < radius; step++) bitboards.spread(reached, 0, this.#open, 0);
    this.toggle(police);
    this.effort += radius * words;
    return bitboards.count(reached, 0);
  }

  /** How many open neighbours a cell has. */
  exits(cell: Cell): number {
    const { neighbours, blocked } = this, at = 4 * cell;
    return 4 - blocked[neighbours[at]] - blocked[neighbours[at + 1]] -
      blocked[neighbours[at + 2]] - blocked[neighbours[at + 3]];
  }

  /** Whether the police, on turn, can claim the thief or wall its last exit. */
  canCapture(police: Cell, thief: Cell, hasBarrier: boolean): boolean {
    const gap = this.gap(police, thief);
    if (gap !== 2) return gap < 2;
    if (!hasBarrier || this.exits(thief) !== 1) return false;
    let at = 4 * thief;
    while (this.blocked[this.neighbours[at]] !== 0) at++;
    return this.gap(police, this.neighbours[at]) === 1;
  }
}

/** How well a free thief stands with the police on turn: a whole number, zero or more. */
export type Evaluation = (field: Field, police: Cell, thief: Cell) => number;

/** What one cell of territory is worth, where a step of distance is worth 1. */
export const CELL_WORTH = 10;

/** More than any evaluation gives a thief that the police can still reach. */
function cutOffWorth(field: Field): number {
  return 8 * CELL_WORTH * field.blocked.length;
}

/** The cells that the thief reaches first, then its distance. */
export const byTerritory: Evaluation = (field, police, thief) => {
  field.survey(police, thief);
  return field.distance < 0 ? cutOffWorth(field) : CELL_WORTH * field.territory + field.distance;
};

/** Territory alone lets a thief be herded to the rim, so this weighs the room around it more. */
export const byRoom: Evaluation = (field, police, thief) =>
  byTerritory(field, police, thief) + 3 * CELL_WORTH * field.room(police, thief, 3);

/** For a police that builds: the wide radius rewards a fence before it closes. */
export const byConfinement: Evaluation = (field, police, thief) => {
  field.survey(police, thief);
  if (field.distance < 0) return cutOffWorth(field);
  return 2 * field.room(police, thief, 7) + 3 * field.territory + 10 * field.distance;
};

/** What each measure of a thief's position is worth. One that is left out is worth nothing. */
export interface Weights {
  /** The cells that it reaches first, those within three steps of it, and its exits. */
  readonly territory?: number;
  readonly room?: number;
  readonly exits?: number;
  /** The steps between the two. */
  readonly distance?: number;
}

/** The evaluation of most student programs. `cutOff` is for a thief that is out of reach for good. */
export function weighing(
  { territory = 0, room = 0, exits = 0, distance = 0 }: Weights,
  cutOff?: number,
): Evaluation {
  return (field, police, thief) => {
    field.survey(police, thief);
    if (field.distance < 0) return cutOff ?? cutOffWorth(field);
    return territory * field.territory + distance * field.distance + exits * field.exits(thief) +
      (room > 0 ? room * field.room(police, thief, 3) : 0);
  };
}

/** For a search that asks only whether capture can be forced. */
export const bySurvival: Evaluation = () => 0;
