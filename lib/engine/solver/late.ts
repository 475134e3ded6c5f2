import type { Action, Cell } from "../../chase/mod.ts";
import type { ActionValue } from "./action_values.ts";
import { has, lowestCell, NONE, withRoom } from "./bitboards.ts";
import type { Family } from "./families.ts";
import { MatrixGame, MAX_COLUMNS, MAX_ROWS } from "./matrix_game.ts";
import { type Region, Regions } from "./regions.ts";

/** Chances are stored as whole shares of this, rounded down so that each stays a guarantee. */
const SURE = 0xffff;
/** Mixing is skipped where it could gain no more than this many shares of `SURE`. */
const NEGLIGIBLE = 30;

// An entry is the one before it in two halves, the depth at which it first holds, and then a
// chance for each cell of its region. The first entry is all zeros, and ends every list.
const DEPTH = 2, CHANCES = 3;

/**
 * The police's chance of a capture when scent is one step late, against a thief that knows its
 * policy. The thief's unseen move and the police's action are in effect simultaneous, so each
 * position is a matrix game whose payoffs are the chances with one move fewer.
 */
export class LateTables {
  readonly regions: Regions;
  /** For each region and police cell, its latest entry and the depth it is solved to. */
  #latest = new Int32Array(4096);
  #solved = new Uint8Array(4096);
  #entries = new Uint16Array(4096);
  #entriesEnd = CHANCES;
  readonly #game = new MatrixGame();
  /** From the last `#tabulate`: each action's cell, negated less one for a barrier. */
  readonly #actions = new Int32Array(MAX_ROWS);
  /** From the last `#tabulate`: for each action, the chance for each cell the thief is now on. */
  readonly #payoffs: Int32Array;
  /** For each cell, the best of its payoffs. */
  readonly #ceilings: Int32Array;
  /** From the last `#tabulate`: the chances with one move fewer, until `#improve` raises them. */
  readonly #chances: Int32Array;
  readonly #columns = new Int32Array(MAX_COLUMNS);

  constructor(family: Family) {
    const { cells } = family.bitboards;
    this.regions = new Regions(family);
    this.#payoffs = new Int32Array(MAX_ROWS * cells);
    this.#ceilings = new Int32Array(cells);
    this.#chances = new Int32Array(cells);
  }

  /** Each action's guarantee with `moves` left, this one included. It solves what that needs. */
  values(region: Region, police: Cell, moves: number): ActionValue[] {
    const { cells } = this.regions.bitboards;
    this.#solve(region, police, moves);
    return Array.from({ length: this.#tabulate(region, police, moves - 1) }, (_, row) => {
      const worth: number[] = [];
      for (let cell = 0; cell < cells; cell++) worth.push(this.#payoffs[row * cells + cell] / SURE);
      return { action: actionOf(this.#actions[row]), worth };
    });
  }

  #solve(region: Region, police: Cell, moves: number): void {
    const { regions } = this, { cells, neighbours, words } = regions.bitboards;
    const spot = region * cells + police;
    if (spot >= this.#solved.length) {
      this.#solved = withRoom(this.#solved, (region + 1) * cells);
      this.#latest = withRoom(this.#latest, (region + 1) * cells);
    }
    for (let later = this.#solved[spot]; later < moves; later++) {
      for (let slot = police * 5, cell; later > 0 && (cell = neighbours[slot]) !== NONE; slot++) {
        if (has(regions.open, region * words, cell)) this.#solve(region, cell, later);
        if (!has(regions.sites, region * words, cell)) continue;
        this.#solve(regions.after(region, police, cell), police, later);
      }
      this.#solved[spot] = later + 1;
      if (this.#improve(region, this.#tabulate(region, police, later))) this.#record(region, spot);
    }
  }

  /** Writes the chance of each of the region's cells to one row of `#payoffs`. */
  #read(region: Region, police: Cell, moves: number, row: number): void {
    const { open, bitboards: { cells, words } } = this.regions;
    const entries = this.#entries, payoffs = this.#payoffs;
    let entry = moves === 0 ? 0 : this.#latest[region * cells + police];
    while (entries[entry + DEPTH] > moves) entry = entries[entry] << 16 | entries[entry + 1];
    for (let word = 0, next = entry + CHANCES; entry !== 0 && word < words; word++) {
      for (let bits = open[region * words + word]; bits !== 0; bits &= bits - 1) {
        payoffs[row * cells + lowestCell(word, bits)] = entries[next++];
      }
    }
  }

  #record(region: Region, spot: number): void {
    const { open, bitboards: { cells, words } } = this.regions, entry = this.#entriesEnd;
    const entries = this.#entries = withRoom(this.#entries, entry + CHANCES + cells);
    entries[entry] = this.#latest[spot] >>> 16;
    entries[entry + 1] = this.#latest[spot];
    entries[entry + DEPTH] = this.#solved[spot];
    this.#latest[spot] = entry;
    let next = entry + CHANCES;
    for (let word = 0; word < words; word++) {
      for (let bits = open[region * words + word]; bits !== 0; bits &= bits - 1) {
        entries[next++] = this.#chances[lowestCell(word, bits)];
      }
    }
    this.#entriesEnd = next;
  }

  /** Fills `#actions` and `#payoffs` for `later` moves after this one; returns how many actions. */
  #tabulate(region: Region, police: Cell, later: number): number {
    const { regions } = this;
    const { cells, neighbours, words } = regions.bitboards;
    const payoffs = this.#payoffs.fill(0), at = region * words;
    this.#read(region, police, later, 0);
    for (let cell = 0; cell < cells; cell++) this.#chances[cell] = payoffs[cell];
    payoffs[this.#actions[0] = police] = SURE;
    let rows = 1;
    for (let slot = police * 5, cell; (cell = neighbours[slot]) !== NONE; slot++) {
      if (!has(regions.open, at, cell)) continue;
      this.#read(region, cell, later, rows);
      this.#actions[rows] = cell;
      payoffs[rows++ * cells + cell] = SURE;

      let useful = has(regions.sites, at, cell);
      if (useful && later > 0) {
        this.#read(regions.after(region, police, cell), police, later, rows);
      }
      for (let beyond = cell * 5, trap; (trap = neighbours[beyond]) !== NONE; beyond++) {
        if (has(regions.traps, at, trap)) payoffs[rows * cells + trap] = SURE, useful = true;
      }
      if (!useful) continue;
      this.#actions[rows] = ~cell;
      payoffs[rows++ * cells + cell] = SURE;
    }
    return rows;
  }

  /** Raises `#chances`, by last seen cell, to what `#payoffs` allow; says if any rose. */
  #improve(region: Region, rows: number): boolean {
    const chances = this.#chances, ceilings = this.#ceilings, columns = this.#columns;
    const { open, bitboards: { cells, words, neighbours } } = this.regions;
    const payoffs = this.#payoffs, at = region * words;
    for (let word = 0; word < words; word++) {
      for (let bits = open[at + word]; bits !== 0; bits &= bits - 1) {
        const cell = lowestCell(word, bits);
        let most = 0;
        for (let row = 0; row < rows; row++) most = Math.max(most, payoffs[row * cells + cell]);
        ceilings[cell] = most;
      }
    }
    let improved = false;
    for (let word = 0; word < words; word++) {
      for (let bits = open[at + word]; bits !== 0; bits &= bits - 1) {
        const seen = columns[0] = lowestCell(word, bits);
        let ceiling = ceilings[seen], count = 1;
        for (let slot = seen * 5, cell; (cell = neighbours[slot]) !== NONE; slot++) {
          if (has(open, at, cell)) ceiling = Math.min(ceiling, ceilings[columns[count++] = cell]);
        }
        if (ceiling <= chances[seen]) continue;
        const value = this.#value(rows, count, chances[seen], ceiling);
        if (value > chances[seen]) chances[seen] = value, improved = true;
      }
    }
    return improved;
  }

  /** The value of the game over the first `count` of `#columns`, known to lie between two bounds. */
  #value(rows: number, count: number, floor: number, ceiling: number): number {
    const payoffs = this.#payoffs, columns = this.#columns, cells = this.#chances.length;
    for (let row = 0; row < rows; row++) {
      let worst = SURE;
      for (let col = 0; col < count && worst > floor; col++) {
        worst = Math.min(worst, payoffs[row * cells + columns[col]]);
      }
      floor = Math.max(floor, worst);
    }
    if (ceiling <= floor + NEGLIGIBLE) return floor;
    const game = this.#game;
    for (let row = 0; row < rows; row++) {
      for (let col = 0; col < count; col++) {
        game.payoffs[row * MAX_COLUMNS + col] = payoffs[row * cells + columns[col]] / SURE;
      }
    }
    return Math.max(floor, Math.floor(game.solve(rows, count) * SURE));
  }
}

function actionOf(code: number): Action {
  return code < 0 ? { kind: "barrier", cell: ~code } : { kind: "move", cell: code };
}
