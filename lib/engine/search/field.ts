import { type Board, type Cell, emptyBoard } from "../../chase/mod.ts";

/** What depends on a board's size alone. Bit sets hold cell `c` at bit `c % 32` of word `c / 32`. */
interface Layout {
  readonly words: number;
  /** Four neighbours for each cell; one that is off the board is the cell after the last. */
  readonly neighbours: Int16Array;
  readonly rows: Int8Array;
  readonly columns: Int8Array;
  readonly everywhere: Int32Array;
  readonly notFirstColumn: Int32Array;
  readonly notLastColumn: Int32Array;
}

const layouts = new Map<number, Layout>();

function layoutOf(size: number): Layout {
  let layout = layouts.get(size);
  if (layout !== undefined) return layout;
  const { exits } = emptyBoard(size);
  const words = Math.ceil(exits.length / 32);
  const setOf = (includes: (column: number) => boolean): Int32Array => {
    const set = new Int32Array(words);
    exits.forEach((_, cell) => set[cell >> 5] |= Number(includes(cell % size)) << cell);
    return set;
  };
  const neighbours = new Int16Array(4 * exits.length).fill(exits.length);
  exits.forEach((around, cell) => neighbours.set(around, 4 * cell));
  layout = {
    words,
    neighbours,
    rows: Int8Array.from(exits, (_, cell) => cell / size),
    columns: Int8Array.from(exits, (_, cell) => cell % size),
    everywhere: setOf(() => true),
    notFirstColumn: setOf((column) => column > 0),
    notLastColumn: setOf((column) => column < size - 1),
  };
  layouts.set(size, layout);
  return layout;
}

function countBits(word: number): number {
  word -= (word >>> 1) & 0x55555555;
  word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** A board that the search changes in place, and the flood fill that measures it. */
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

  readonly #size: number;
  readonly #layout: Layout;
  readonly #open: Int32Array;
  // One spare word each, always zero, so that a word can borrow from the next without a test.
  readonly #byPolice: Int32Array;
  readonly #byThief: Int32Array;

  constructor(board: Board) {
    const layout = this.#layout = layoutOf(this.#size = board.size);
    this.neighbours = layout.neighbours;
    this.blocked = new Uint8Array(board.exits.length + 1);
    this.blocked[board.exits.length] = 1;
    this.#open = layout.everywhere.slice();
    this.#byPolice = new Int32Array(layout.words + 1);
    this.#byThief = new Int32Array(layout.words + 1);
    for (const barrier of board.barriers) this.toggle(barrier);
  }

  /** Places a barrier, or takes it back. */
  toggle(cell: Cell): void {
    this.blocked[cell] ^= 1;
    this.#open[cell >> 5] ^= 1 << cell;
  }

  /** Steps between two cells, barriers aside. */
  gap(from: Cell, to: Cell): number {
    const { rows, columns } = this.#layout;
    return Math.abs(rows[from] - rows[to]) + Math.abs(columns[from] - columns[to]);
  }

  /** Floods from both players at once, and sets `territory` and `distance`. */
  survey(police: Cell, thief: Cell): void {
    const { words, notFirstColumn, notLastColumn } = this.#layout;
    const size = this.#size, rest = 32 - size;
    const open = this.#open, byPolice = this.#byPolice, byThief = this.#byThief;
    for (let at = 0; at < words; at++) byPolice[at] = byThief[at] = 0;
    byPolice[police >> 5] = 1 << police;
    byThief[thief >> 5] = 1 << thief;

    let distance = police === thief ? 0 : -1, steps = 0, gained;
    do {
      steps++;
      gained = 0;
      let overrun = 0, contested = 0;
      let pBefore = 0, p = byPolice[0], tBefore = 0, t = byThief[0];
      for (let at = 0; at < words; at++) {
        const pAfter = byPolice[at + 1], tAfter = byThief[at + 1];
        const east = notFirstColumn[at], west = notLastColumn[at];
        const pGrown = open[at] & grow(pBefore, p, pAfter, east, west, size, rest);
        const tGrown = open[at] & grow(tBefore, t, tAfter, east, west, size, rest);
        const won = tGrown & ~pGrown & ~t;
        overrun |= pGrown & t;
        contested |= pGrown & tGrown;
        gained |= won;
        byPolice[at] = pGrown;
        byThief[at] = t | won;
        pBefore = p, p = pAfter, tBefore = t, t = tAfter;
      }
      if (distance < 0 && contested !== 0) distance = 2 * steps - (overrun !== 0 ? 1 : 0);
    } while (gained !== 0);

    let territory = 0;
    for (let at = 0; at < words; at++) territory += countBits(byThief[at]);
    this.territory = police === thief ? 0 : territory;
    this.distance = distance;
    this.effort += steps * words;
  }
}

/** One word of a set after every cell has spread to its four neighbours. */
function grow(
  before: number,
  word: number,
  after: number,
  east: number,
  west: number,
  size: number,
  rest: number,
): number {
  return word | ((word << 1 | before >>> 31) & east) | ((word >>> 1 | after << 31) & west) |
    word << size | before >>> rest | word >>> size | after << rest;
}
