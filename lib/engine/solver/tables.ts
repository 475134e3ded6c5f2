import type { Action, Cell } from "../../chase/mod.ts";
import { has, NONE, withRoom } from "./bitboards.ts";
import type { Family } from "./families.ts";
import { type Region, Regions } from "./regions.ts";

/** The longest proof that the tables can hold. */
const MAX_MOVES = 250;

// An entry is the one before it, the depth at which it first holds, and a set of cells.
const EARLIER = 0, DEPTH = 1, SET = 2;
/** The first entry is the empty set, and ends every list. */
const NOBODY = 0;

/**
 * For each region, police cell and number of police moves, the set of cells from which a thief on
 * turn cannot escape. One pass over a set settles every thief cell at once.
 *
 * Sets are worked out only when a question needs them, so a region that the police can reach only
 * with a few moves left is solved only that deep. They grow with the number of moves, and each
 * police cell keeps a list of the depths at which its set changed.
 */
export class CaptureTables {
  readonly regions: Regions;
  /** How many sets have been worked out. */
  work = 0;
  /** For each region and police cell, its latest entry and the depth it is solved to. */
  #latest = new Int32Array(4096);
  #solved = new Uint8Array(4096);
  #entries = new Int32Array(4096);
  #entriesEnd: number;
  /** One set for each depth of the recursion. */
  readonly #scratch: Int32Array;

  constructor(family: Family) {
    this.regions = new Regions(family);
    this.#entriesEnd = SET + this.regions.bitboards.words;
    this.#scratch = new Int32Array((MAX_MOVES + 1) * this.regions.bitboards.words);
  }

  get bytes(): number {
    return this.regions.bytes + this.#latest.byteLength + this.#solved.byteLength +
      this.#entries.byteLength;
  }

  /** The actions that force a capture in at most `moves`, this one included. */
  capturing(region: Region, police: Cell, thief: Cell, moves: number): Action[] {
    const { regions } = this, { neighbours, around, words } = regions.bitboards;
    const at = region * words;
    const actions: Action[] = [];
    const stepTo = (cell: Cell): void => {
      if (cell === thief || this.isCaught(region, cell, thief, moves - 1)) {
        actions.push({ kind: "move", cell });
      }
    };
    stepTo(police);
    for (let slot = police * 5, cell; (cell = neighbours[slot]) !== NONE; slot++) {
      if (!has(regions.open, at, cell)) continue;
      stepTo(cell);
      if (cell === thief) continue;
      const wins = has(regions.traps, at, thief) && has(around, cell * words, thief) ||
        has(regions.sites, at, cell) && moves > 1 &&
          this.isCaught(regions.after(region, police, cell), police, thief, moves - 1);
      if (wins) actions.push({ kind: "barrier", cell });
    }
    return actions;
  }

  /** Whether a thief on turn is caught within `moves` police moves, whatever it does. */
  isCaught(region: Region, police: Cell, thief: Cell, moves: number): boolean {
    const entry = this.#entry(region, police, moves);
    return has(this.#entries, entry + SET, thief);
  }

  /** The fewest police moves within which a thief on turn is caught, or null if over `within`. */
  movesToCatch(region: Region, police: Cell, thief: Cell, within: number): number | null {
    const { open, bitboards: { cells, words } } = this.regions;
    if (!has(open, region * words, thief)) return null;
    let moves = Math.min(within, this.#solved[region * cells + police] ?? 0);
    while (!this.isCaught(region, police, thief, moves)) if (++moves > within) return null;
    const entries = this.#entries;
    let entry = this.#entry(region, police, moves);
    while (has(entries, entries[entry + EARLIER] + SET, thief)) entry = entries[entry + EARLIER];
    return entries[entry + DEPTH];
  }

  /** Drops what is known of a region, which is then solved anew with the sites that it now has. */
  forget(region: Region): void {
    const { cells } = this.regions.bitboards;
    this.#solved.fill(0, region * cells, (region + 1) * cells);
    this.#latest.fill(NOBODY, region * cells, (region + 1) * cells);
  }

  /** Drops what is known of every region, and with it the room that forgotten sets still take. */
  forgetAll(): void {
    this.#solved.fill(0);
    this.#latest.fill(NOBODY);
    this.#entriesEnd = SET + this.regions.bitboards.words;
  }

  #entry(region: Region, police: Cell, moves: number): number {
    const { cells } = this.regions.bitboards;
    const spot = region * cells + police;
    if (spot >= this.#solved.length) {
      this.#solved = withRoom(this.#solved, (region + 1) * cells);
      this.#latest = withRoom(this.#latest, (region + 1) * cells);
    }
    while (this.#solved[spot] < moves) this.#deepen(region, police, spot);
    const entries = this.#entries;
    let entry = this.#latest[spot];
    while (entries[entry + DEPTH] > moves) entry = entries[entry + EARLIER];
    return entry;
  }

  /** Solves one police cell one move deeper. */
  #deepen(region: Region, police: Cell, spot: number): void {
    this.work++;
    const { regions } = this, { bitboards } = regions, { neighbours, around, words } = bitboards;
    const later = this.#solved[spot];
    const at = region * words, set = this.#scratch, setAt = later * words;

    // Where the police wins on its turn: by a claim, by enclosing, or by a forced capture later.
    const staying = this.#latest[spot] + SET;
    for (let word = 0; word < words; word++) {
      set[setAt + word] = around[police * words + word] | this.#entries[staying + word];
    }
    for (let slot = police * 5, cell; (cell = neighbours[slot]) !== NONE; slot++) {
      if (!has(regions.open, at, cell)) continue;
      let stepping = NOBODY, walling = NOBODY;
      if (later > 0) {
        stepping = this.#entry(region, cell, later);
        if (has(regions.sites, at, cell)) {
          walling = this.#entry(regions.after(region, police, cell), police, later);
        }
      }
      const entries = this.#entries, traps = regions.traps;
      for (let word = 0; word < words; word++) {
        set[setAt + word] |= traps[at + word] & around[cell * words + word] |
          entries[stepping + SET + word] | entries[walling + SET + word];
      }
    }

    // The thief is lost wherever no safe cell is within a step.
    const { open } = regions;
    for (let word = 0; word < words; word++) {
      set[setAt + word] = open[at + word] & ~set[setAt + word];
    }
    bitboards.spread(set, setAt, open, at);
    let changes = 0;
    for (let word = 0; word < words; word++) {
      set[setAt + word] ^= open[at + word];
      changes |= set[setAt + word] ^ this.#entries[staying + word];
    }
    this.#solved[spot] = later + 1;
    if (changes !== 0) this.#record(spot, setAt);
  }

  #record(spot: number, setAt: number): void {
    const { words } = this.regions.bitboards;
    const entry = this.#entriesEnd;
    this.#entriesEnd += SET + words;
    if (this.#entriesEnd > this.#entries.length) {
      this.#entries = withRoom(this.#entries, this.#entriesEnd);
    }
    const entries = this.#entries;
    entries[entry + EARLIER] = this.#latest[spot];
    entries[entry + DEPTH] = this.#solved[spot];
    for (let word = 0; word < words; word++) {
      entries[entry + SET + word] = this.#scratch[setAt + word];
    }
    this.#latest[spot] = entry;
  }
}
