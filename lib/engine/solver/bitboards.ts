import { type Cell, emptyBoard } from "../../chase/mod.ts";

/** Marks the end of a cell's neighbours, and any link that is not there. */
export const NONE = -1;

const known = new Map<number, Bitboards>();

export function bitboardsOf(size: number): Bitboards {
  return known.getOrInsertComputed(size, () => new Bitboards(size));
}

/**
 * Sets of cells as runs of 32-bit words, bit `n` for cell `n`. A set is named by an array and an
 * offset, so that millions of them can share one array.
 */
export class Bitboards {
  readonly cells: number;
  readonly words: number;
  /** Five slots a cell: its neighbours, then `NONE`. */
  readonly neighbours: Int32Array;
  /** One set a cell: the cell and its neighbours. */
  readonly around: Int32Array;
  readonly everywhere: Int32Array;
  readonly #notLeftEdge: Int32Array;
  readonly #notRightEdge: Int32Array;

  constructor(readonly size: number) {
    this.cells = size * size;
    this.words = Math.ceil(this.cells / 32);
    this.neighbours = new Int32Array(this.cells * 5).fill(NONE);
    this.around = new Int32Array(this.cells * this.words);
    emptyBoard(size).exits.forEach((exits, cell) => {
      this.neighbours.set(exits, cell * 5);
      for (const near of [cell, ...exits]) add(this.around, cell * this.words, near);
    });
    this.everywhere = this.setOf(() => true);
    this.#notLeftEdge = this.setOf((cell) => cell % size !== 0);
    this.#notRightEdge = this.setOf((cell) => cell % size !== size - 1);
  }

  setOf(includes: (cell: Cell) => boolean): Int32Array {
    const set = new Int32Array(this.words);
    for (let cell = 0; cell < this.cells; cell++) if (includes(cell)) add(set, 0, cell);
    return set;
  }

  cellsOf(set: Int32Array, at: number): Cell[] {
    const cells: Cell[] = [];
    for (let word = 0; word < this.words; word++) {
      for (let bits = set[at + word]; bits !== 0; bits &= bits - 1) {
        cells.push(lowestCell(word, bits));
      }
    }
    return cells;
  }

  count(set: Int32Array, at: number): number {
    let cells = 0;
    for (let word = 0; word < this.words; word++) cells += bitCount(set[at + word]);
    return cells;
  }

  /** How many 2×2 squares lie wholly in a set. */
  squares(set: Int32Array, at: number): number {
    const { size, words } = this;
    let squares = 0, later = 0, pairsLater = 0;
    for (let word = words - 1; word >= 0; word--) {
      const bits = set[at + word];
      const pairs = bits & (bits >>> 1 | later << 31) & this.#notRightEdge[word];
      squares += bitCount(pairs & (pairs >>> size | pairsLater << (32 - size)));
      later = bits, pairsLater = pairs;
    }
    return squares;
  }

  /** How many islands of other cells a connected set surrounds, by Euler's formula. */
  holes(set: Int32Array, at: number): number {
    const { size, words } = this;
    let edges = 0;
    for (let word = 0; word < words; word++) {
      const bits = set[at + word], above = word + 1 < words ? set[at + word + 1] : 0;
      edges += bitCount(bits & (bits >>> 1 | above << 31) & this.#notRightEdge[word]) +
        bitCount(bits & (bits >>> size | above << (32 - size)));
    }
    return edges - this.count(set, at) + 1 - this.squares(set, at);
  }

  /** Grows a set by one step in place, then keeps only what lies in `open`. Says if it changed. */
  spread(set: Int32Array, at: number, open: Int32Array, openAt: number): boolean {
    const { size, words } = this;
    let below = 0, changes = 0;
    for (let word = 0; word < words; word++) {
      const bits = set[at + word];
      const above = word + 1 < words ? set[at + word + 1] : 0;
      const across = ((bits << 1 | below >>> 31) & this.#notLeftEdge[word]) |
        ((bits >>> 1 | above << 31) & this.#notRightEdge[word]);
      const along = bits << size | below >>> (32 - size) | bits >>> size | above << (32 - size);
      const grown = (bits | across | along) & open[openAt + word];
      set[at + word] = grown;
      changes |= grown ^ bits;
      below = bits;
    }
    return changes !== 0;
  }

  /** Writes to `into` the cells of `open` that have exactly one neighbour in it. */
  deadEnds(open: Int32Array, into: Int32Array, intoAt: number): void {
    const { size, words } = this;
    for (let word = 0; word < words; word++) {
      const bits = open[word];
      const below = word > 0 ? open[word - 1] : 0;
      const above = word + 1 < words ? open[word + 1] : 0;
      const west = (bits << 1 | below >>> 31) & this.#notLeftEdge[word];
      const east = (bits >>> 1 | above << 31) & this.#notRightEdge[word];
      const north = bits << size | below >>> (32 - size);
      const south = bits >>> size | above << (32 - size);
      into[intoAt + word] = bits & (west ^ east ^ north ^ south) & ~(west & east | north & south);
    }
  }
}

export function has(set: Int32Array, at: number, cell: Cell): boolean {
  return (set[at + (cell >> 5)] >>> cell & 1) === 1;
}

export function add(set: Int32Array, at: number, cell: Cell): void {
  set[at + (cell >> 5)] |= 1 << cell;
}

export function remove(set: Int32Array, at: number, cell: Cell): void {
  set[at + (cell >> 5)] &= ~(1 << cell);
}

/** Makes `cell` the set's one member. */
export function only(set: Int32Array, cell: Cell): void {
  for (let word = 0; word < set.length; word++) set[word] = 0;
  add(set, 0, cell);
}

/** The first cell among the `bits` of a set's word. */
export function lowestCell(word: number, bits: number): Cell {
  return word * 32 + 31 - Math.clz32(bits & -bits);
}

function bitCount(bits: number): number {
  bits -= bits >>> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >>> 2 & 0x33333333);
  return Math.imul(bits + (bits >>> 4) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The array itself if it holds `length` items, else a longer copy. */
export function withRoom<Pool extends Int32Array | Uint16Array | Uint8Array>(
  pool: Pool,
  length: number,
): Pool {
  if (length <= pool.length) return pool;
  const Kind = pool.constructor as new (length: number) => Pool;
  const longer = new Kind(Math.max(length, Math.ceil(pool.length * 1.6)));
  longer.set(pool);
  return longer;
}
