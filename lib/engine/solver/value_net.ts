/** A small neural net that guesses how soon the police captures. It guides, and proves nothing. */
import { type Cell, emptyBoard, type Role } from "../../chase/mod.ts";
import { symmetriesOf } from "../position.ts";
import { add, has, lowestCell, NONE, only } from "./bitboards.ts";
import type { Region, Regions } from "./regions.ts";

/** A position's value is this to the power of the police moves that it takes, less one. */
export const DISCOUNT = 0.96;
export const LARGEST_NET_BOARD = 12;

/** The widths of the two hidden layers. The second has its own weights for each role on turn. */
export const WIDE = 64, NARROW = 16;
/** The slope of the second layer's units below zero. */
export const LEAK = 0.05;

const SIDE = LARGEST_NET_BOARD, SPAN = 2 * SIDE - 1, CELLS = SIDE ** 2, OFFSETS = SPAN ** 2;
/** What scales each of `#measure`'s counts to about 1. */
const SCALES = [0.1, 0.2, 0.15, 0.06, 0.04, 0.06, 0.15, 0.025, 0.04, 0.02, 0.5, 0.3];
const LEVELS = 48;

// Each input has a row of the first layer. Cells count from the thief's nearest corner, or from the
// opposite one, so that one net serves every board.
const TURN = 0, THIEF = 2, THIEF_FAR = THIEF + CELLS, POLICE = THIEF_FAR + CELLS;
const POLICE_FAR = POLICE + CELLS, BARRIER = POLICE_FAR + CELLS, POLICE_BY_THIEF = BARRIER + CELLS;
const BARRIER_BY_THIEF = POLICE_BY_THIEF + OFFSETS, BARRIER_BY_POLICE = BARRIER_BY_THIEF + OFFSETS;
const LEVEL = BARRIER_BY_POLICE + OFFSETS, MEASURE = LEVEL + SCALES.length * LEVELS;
/** Where the first layer's weights end. Each second-layer unit has its inputs, bias and output. */
export const SECOND = (MEASURE + SCALES.length) * WIDE, UNIT = WIDE + 2;
export const WEIGHTS = SECOND + 2 * NARROW * UNIT;

/** The inputs that are not zero: where each one's row begins, and its strength. */
export class NetInputs {
  readonly rows = new Int32Array(4 * CELLS);
  readonly strengths = new Float32Array(4 * CELLS);
  length = 0;
  /** Where the second layer for the role on turn begins. */
  second = SECOND;
  /** For each cell of the thief, each cell as a row and a column from the thief's nearest corner. */
  readonly #frames: (readonly { readonly place: number; readonly offset: number }[])[];
  readonly #byPolice: Int32Array;
  readonly #byThief: Int32Array;
  readonly #free: Int32Array;
  readonly #counts = new Int32Array(SCALES.length);

  constructor(readonly regions: Regions) {
    const { size, everywhere } = regions.bitboards;
    const frames = symmetriesOf(size).map(({ to }) =>
      to.map((cell) => {
        const row = Math.floor(cell / size), col = cell % size;
        return { place: row * SIDE + col, offset: row * SPAN + col };
      })
    );
    this.#frames = emptyBoard(size).exits.map((_, thief) =>
      frames.reduce((best, frame) => frame[thief].place < best[thief].place ? frame : best)
    );
    [this.#byPolice, this.#byThief, this.#free] = [0, 1, 2].map(() => everywhere.slice());
  }

  /** Describes a position in which the police can reach the thief. */
  describe(region: Region, police: Cell, thief: Cell, turn: Role): this {
    const { open, bitboards } = this.regions, { size, words } = bitboards, at = region * words;
    const frame = this.#frames[thief], ofPolice = frame[police], ofThief = frame[thief];
    const corner = (size - 1) * (SIDE + 1), centre = (OFFSETS - 1) / 2;
    this.length = 0;
    this.second = SECOND + (turn === "thief" ? NARROW * UNIT : 0);
    this.#push(TURN + (turn === "thief" ? 1 : 0), 1);
    this.#push(THIEF + ofThief.place, 1);
    this.#push(THIEF_FAR + corner - ofThief.place, 1);
    this.#push(POLICE + ofPolice.place, 1);
    this.#push(POLICE_FAR + corner - ofPolice.place, 1);
    this.#push(POLICE_BY_THIEF + centre + ofPolice.offset - ofThief.offset, 1);

    const border = this.#free;
    for (let word = 0; word < words; word++) border[word] = open[at + word];
    bitboards.spread(border, 0, bitboards.everywhere, 0);
    for (let word = 0; word < words; word++) {
      for (let bits = border[word] & ~open[at + word]; bits !== 0; bits &= bits - 1) {
        const { place, offset } = frame[lowestCell(word, bits)];
        this.#push(BARRIER + place, 1);
        this.#push(BARRIER_BY_THIEF + centre + offset - ofThief.offset, 1);
        this.#push(BARRIER_BY_POLICE + centre + offset - ofPolice.offset, 1);
      }
    }
    const counts = this.#measure(region, police, thief, turn);
    for (let which = 0; which < counts.length; which++) {
      this.#push(LEVEL + which * LEVELS + Math.min(counts[which], LEVELS - 1), 1);
      this.#push(MEASURE + which, counts[which] * SCALES[which] - 0.8);
    }
    return this;
  }

  #push(row: number, strength: number): void {
    this.rows[this.length] = row * WIDE;
    this.strengths[this.length++] = strength;
  }

  /** Counts the thief's room in several ways. Whole squares matter, as it can run round them. */
  #measure(region: Region, police: Cell, thief: Cell, turn: Role): Int32Array {
    const { open, stock, bitboards } = this.regions, { words, around } = bitboards;
    const at = region * words, counts = this.#counts;
    const byPolice = this.#byPolice, byThief = this.#byThief, free = this.#free;
    counts[0] = Math.min(stock[region] >> 1, 20);
    only(byPolice, police);
    for (counts[1] = 0; !has(byPolice, 0, thief); counts[1]++) {
      bitboards.spread(byPolice, 0, open, at);
    }

    only(byPolice, police);
    only(byThief, thief);
    if (turn === "police") bitboards.spread(byPolice, 0, open, at);
    for (let steps = 1, grew = true; grew; steps++) {
      bitboards.spread(byPolice, 0, open, at);
      for (let word = 0; word < words; word++) {
        free[word] = open[at + word] & ~byPolice[word] | byThief[word];
      }
      grew = bitboards.spread(byThief, 0, free, 0);
      if (steps <= 4) counts[3] = bitboards.count(byThief, 0);
      if (steps <= 2) counts[2] = counts[3];
    }
    counts[4] = bitboards.count(byThief, 0);
    counts[5] = bitboards.squares(byThief, 0);
    bitboards.spread(byThief, 0, open, at);
    counts[6] = bitboards.count(byThief, 0) - counts[4];

    for (let word = 0; word < words; word++) {
      free[word] = open[at + word] & ~around[police * words + word];
    }
    add(free, 0, thief);
    while (bitboards.spread(byThief, 0, free, 0));
    counts[7] = bitboards.count(byThief, 0);
    counts[8] = bitboards.squares(byThief, 0);
    counts[9] = bitboards.count(open, at);
    counts[10] = bitboards.holes(open, at);
    counts[11] = this.regions.exits(region, thief).length;
    return counts;
  }
}

/** Weights are stored a byte each, on a square-root scale that ends here. */
const LARGEST_WEIGHT = 4;

export class ValueNet {
  /** The layers' outputs in the last `value`. */
  readonly wide = new Float32Array(WIDE);
  readonly narrow = new Float32Array(NARROW);

  constructor(readonly weights: Float32Array) {}

  static decode(text: string): ValueNet {
    const levels = new Int8Array(Uint8Array.fromBase64(text).buffer);
    return new ValueNet(
      Float32Array.from(levels, (n) => n * Math.abs(n) * LARGEST_WEIGHT / 127 ** 2),
    );
  }

  encode(): string {
    const levels = Int8Array.from(
      this.weights,
      (n) => Math.sign(n) * Math.round(127 * Math.sqrt(Math.min(1, Math.abs(n) / LARGEST_WEIGHT))),
    );
    return new Uint8Array(levels.buffer).toBase64();
  }

  value({ rows, strengths, length, second }: NetInputs): number {
    const { weights, wide, narrow } = this;
    // Four sums at a time stay in registers.
    for (let unit = 0; unit < WIDE; unit += 4) {
      let a = 0, b = 0, c = 0, d = 0;
      for (let input = 0; input < length; input++) {
        const at = rows[input] + unit | 0, strength = strengths[input];
        a += weights[at] * strength, b += weights[at + 1 | 0] * strength;
        c += weights[at + 2 | 0] * strength, d += weights[at + 3 | 0] * strength;
      }
      wide[unit] = (a + Math.abs(a)) / 2, wide[unit + 1] = (b + Math.abs(b)) / 2;
      wide[unit + 2] = (c + Math.abs(c)) / 2, wide[unit + 3] = (d + Math.abs(d)) / 2;
    }
    let output = -1.5;
    for (let unit = 0, at = second; unit < NARROW; unit++, at += UNIT) {
      let even = weights[at + WIDE], odd = 0;
      for (let input = 0; input < WIDE; input += 2) {
        even += weights[at + input | 0] * wide[input];
        odd += weights[at + input + 1 | 0] * wide[input + 1];
      }
      narrow[unit] = Math.max(even + odd, LEAK * (even + odd));
      output += narrow[unit] * weights[at + WIDE + 1];
    }
    return 1 / (1 + Math.exp(-output));
  }
}

/** A move, with the position that it leads to and the net's value of that. */
export interface RatedMove {
  readonly region: Region;
  readonly police: Cell;
  readonly thief: Cell;
  /** The cell that it walls, or `NONE`. */
  readonly barrier: Cell;
  readonly value: number;
}

/** Lists and rates the moves in some regions, wherever their family would put barriers. */
export class MoveRater {
  readonly inputs: NetInputs;

  constructor(readonly net: ValueNet, readonly regions: Regions) {
    this.inputs = new NetInputs(regions);
  }

  /** The thief's moves that escape capture on the next turn. */
  thiefMoves(region: Region, police: Cell, from: Cell): RatedMove[] {
    return this.regions.escapes(region, police, from).map((thief) => {
      const value = this.net.value(this.inputs.describe(region, police, thief, "police"));
      return { region, police, thief, barrier: NONE, value };
    });
  }

  /** The moves of a police that cannot capture at once, save those that shut the thief away. */
  policeMoves(region: Region, police: Cell, thief: Cell): RatedMove[] {
    const { regions } = this, { words } = regions.bitboards;
    const moves = [this.#rated(region, police, thief, NONE)];
    for (const cell of regions.exits(region, police)) {
      moves.push(this.#rated(region, cell, thief, NONE));
      if (regions.stock[region] < 2) continue;
      const next = regions.after(region, police, cell);
      if (has(regions.open, next * words, thief)) {
        moves.push(this.#rated(next, police, thief, cell));
      }
    }
    return moves;
  }

  /** The value with the thief on turn. */
  afterPolice(region: Region, police: Cell, thief: Cell): number {
    if (this.regions.escapes(region, police, thief).length === 0) return 1;
    return this.net.value(this.inputs.describe(region, police, thief, "thief"));
  }

  #rated(region: Region, police: Cell, thief: Cell, barrier: Cell): RatedMove {
    return { region, police, thief, barrier, value: this.afterPolice(region, police, thief) };
  }
}

/** The police moves that a value stands for. */
export function movesFor(value: number): number {
  return 1 + Math.log(value) / Math.log(DISCOUNT);
}
