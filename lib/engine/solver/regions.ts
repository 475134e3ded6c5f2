import type { Cell } from "../../chase/mod.ts";
import { add, type Bitboards, has, NONE, only, remove, withRoom } from "./bitboards.ts";
import type { Family } from "./families.ts";

/** A number that stands for the cells the police can reach and the barriers it has left there. */
export type Region = number;

/**
 * The regions that a family leads to, made on demand. Cells that the police cannot reach are left
 * out, so barrier sets that differ only beyond a finished wall share one region and one table.
 */
export class Regions {
  readonly bitboards: Bitboards;
  count = 0;
  /** One set a region: its cells. */
  open = new Int32Array(1024);
  /** One set a region: where the family lets the next barrier go. */
  sites = new Int32Array(1024);
  /** One set a region: where one more barrier would enclose the thief. */
  traps = new Int32Array(1024);
  /** Twice the barriers that the family has left, plus one if the quota has another to enclose. */
  stock = new Int32Array(512);
  /** For each region and cell, where a barrier there last led, plus one. */
  #children = new Int32Array(4096);
  /** An open-addressed index of the regions, each plus one. */
  #index = new Int32Array(1024);
  readonly #unblocked: Int32Array;
  readonly #reached: Int32Array;

  constructor(readonly family: Family) {
    this.bitboards = family.bitboards;
    this.#unblocked = new Int32Array(this.bitboards.words);
    this.#reached = new Int32Array(this.bitboards.words);
  }

  get bytes(): number {
    return 3 * this.open.byteLength + this.stock.byteLength + this.#children.byteLength +
      this.#index.byteLength;
  }

  /** The cells that the police can reach among `barriers`. The set is valid until the next call. */
  reach(barriers: readonly Cell[], police: Cell): Int32Array {
    this.#unblocked.set(this.bitboards.everywhere);
    for (const barrier of barriers) remove(this.#unblocked, 0, barrier);
    this.#floodFrom(police);
    return this.#reached;
  }

  /** The region of these cells, with the family's whole allowance from here on. */
  enter(open: Int32Array, quotaLeft: number): Region {
    const left = Math.min(quotaLeft, this.family.allowance(open));
    return this.find(open, 2 * left + (quotaLeft > left ? 1 : 0));
  }

  openIn(region: Region): Int32Array {
    const { words } = this.bitboards;
    return this.open.slice(region * words, (region + 1) * words);
  }

  isSite(region: Region, cell: Cell): boolean {
    return has(this.sites, region * this.bitboards.words, cell);
  }

  /** Widens the family. Tables that were solved before know nothing of it. */
  addSite(region: Region, cell: Cell): void {
    add(this.sites, region * this.bitboards.words, cell);
  }

  /** A cell's neighbours within a region. */
  exits(region: Region, from: Cell): Cell[] {
    const { neighbours, words } = this.bitboards, exits: Cell[] = [];
    for (let slot = from * 5, cell; (cell = neighbours[slot]) !== NONE; slot++) {
      if (has(this.open, region * words, cell)) exits.push(cell);
    }
    return exits;
  }

  /** Where the thief can go without being claimed or enclosed on the next turn. */
  escapes(region: Region, police: Cell, thief: Cell): Cell[] {
    const { around, words } = this.bitboards, cells = this.exits(region, thief);
    const inReach = (cell: Cell): boolean => has(around, police * words, cell);
    cells.push(thief);
    return cells.filter((cell) =>
      !inReach(cell) &&
      !(has(this.traps, region * words, cell) && inReach(this.exits(region, cell)[0]))
    );
  }

  /** Where the police is left after it walls its neighbour `barrier`. */
  after(region: Region, police: Cell, barrier: Cell): Region {
    const { cells, words } = this.bitboards;
    const known = this.#children[region * cells + barrier] - 1;
    // A barrier that splits the region has a child on each side; the link holds the latest.
    if (known !== NONE && has(this.open, known * words, police)) return known;
    for (let word = 0; word < words; word++) {
      this.#unblocked[word] = this.open[region * words + word];
    }
    remove(this.#unblocked, 0, barrier);
    this.#floodFrom(police);
    const child = this.find(this.#reached, this.stock[region] - 2);
    this.#children[region * cells + barrier] = child + 1;
    return child;
  }

  /** The region with exactly these cells and this stock, made if it is new. */
  find(open: Int32Array, stock: number): Region {
    const slot = this.#slotOf(open, 0, stock);
    if (this.#index[slot] !== 0) return this.#index[slot] - 1;
    const region = this.#create(open, stock);
    this.#index[slot] = region + 1;
    if (this.count * 2 > this.#index.length) this.#reindex();
    return region;
  }

  /** The region with exactly these cells and this stock, or `NONE` if it has not been made. */
  lookUp(open: Int32Array, stock: number): Region {
    return this.#index[this.#slotOf(open, 0, stock)] - 1;
  }

  #floodFrom(police: Cell): void {
    only(this.#reached, police);
    while (this.bitboards.spread(this.#reached, 0, this.#unblocked, 0));
  }

  #slotOf(open: Int32Array, at: number, stock: number): number {
    const { words } = this.bitboards;
    let hash = stock;
    for (let word = 0; word < words; word++) {
      hash = Math.imul(hash ^ open[at + word], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hash = Math.imul(hash, 0x85ebca6b);
    for (let slot = hash ^ hash >>> 16;; slot++) {
      slot &= this.#index.length - 1;
      const region = this.#index[slot] - 1;
      if (region === NONE) return slot;
      let differences = this.stock[region] ^ stock;
      for (let word = 0; word < words; word++) {
        differences |= this.open[region * words + word] ^ open[at + word];
      }
      if (differences === 0) return slot;
    }
  }

  #reindex(): void {
    this.#index = new Int32Array(this.#index.length * 2);
    for (let region = 0; region < this.count; region++) {
      const slot = this.#slotOf(this.open, region * this.bitboards.words, this.stock[region]);
      this.#index[slot] = region + 1;
    }
  }

  #create(open: Int32Array, stock: number): Region {
    const { cells, words } = this.bitboards;
    const region = this.count++, at = region * words;
    this.open = withRoom(this.open, at + words);
    this.sites = withRoom(this.sites, at + words);
    this.traps = withRoom(this.traps, at + words);
    this.stock = withRoom(this.stock, this.count);
    this.#children = withRoom(this.#children, this.count * cells);
    for (let word = 0; word < words; word++) this.open[at + word] = open[word];
    this.stock[region] = stock;
    if (stock > 0) this.bitboards.deadEnds(open, this.traps, at);
    if (stock > 1) this.sites.set(this.family.sites(open), at);
    return region;
  }
}
