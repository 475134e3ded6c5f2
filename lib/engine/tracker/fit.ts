/**
 * Reads scent of a model that nobody has named. A frame is taken to be the last one faded, plus a
 * symmetric kernel that falls off from the sender's cell, capped above and cut off below.
 */
import { type Cell, emptyBoard, emptyFrame, type Frame, type Rules } from "../../chase/mod.ts";

/** Wide enough for a peer that rounds to two decimals. */
const TOLERANCE = 0.011;
/** Once a frame has fitted nothing, this many in a row must fit before any is believed. */
const PROBATION = 3;

/** How a deposit joins what is left of the old scent. */
interface Merge {
  readonly adds: boolean;
  leastLeft(old: number, decay: number): number;
  mostLeft(old: number, decay: number): number;
}

const byShare = (old: number, decay: number): number => (1 - decay) * old;

const MERGES: readonly Merge[] = [
  { adds: true, leastLeft: byShare, mostLeft: byShare },
  {
    adds: true,
    leastLeft: (old, decay) => old - decay,
    mostLeft: (old, decay) => Math.max(0, old - decay),
  },
  { adds: false, leastLeft: () => 0, mostLeft: byShare },
];

/** A way of making scent, its kernel aside. */
interface Recipe extends Merge {
  /** It goes on fading and adding to scent that was too weak to send. */
  readonly keepsUnsent: boolean;
  /** Its kernel reaches beyond the window of the terms. */
  readonly wide: boolean;
  /** It has scented its start cell before its first step. */
  readonly primed: boolean;
}

const RECIPES: readonly Recipe[] = MERGES.flatMap((merge) =>
  [false, true].flatMap((wide) =>
    [false, true].flatMap((keepsUnsent) =>
      [false, true].map((primed) => ({ ...merge, keepsUnsent, wide, primed }))
    )
  )
);

/** Each of the first two freedoms fits more frames, so a fit that needs it says this much less. */
const FREEDOM = 0.02;
/** No known peer is primed, so a cell that only such a fit allows weighs less than `REMOTE`. */
const PRIMED_FREEDOMS = 5;
export const REMOTE: number = FREEDOM ** 2.5;

/** What is known of a deposit at each of some places. */
interface Bounds {
  readonly least: Float64Array;
  readonly most: Float64Array;
  /** Whether it is sent when it falls on a clean cell: 1 or -1, and 0 if unknown. */
  readonly sent: Int8Array;
}

/** One explanation of the frames so far. Its bounds are at `size * smaller offset + larger offset`. */
interface Fit extends Bounds {
  readonly recipe: Recipe;
  /** Null if the sender may have been anywhere. */
  readonly cell: Cell | null;
}

export class KernelFit {
  readonly #rules: Rules;
  readonly #unread: { readonly frame: Frame; readonly consecutive: boolean }[] = [];
  #previous: Frame;
  #fits: Fit[] = [];
  /** The strongest and the weakest value sent so far. */
  #cap = 0;
  #floor = Infinity;
  #probation = 0;

  /** `mayBePrimed` allows for a sender that scents its start cell first. */
  constructor(rules: Rules, private readonly mayBePrimed = false) {
    this.#rules = rules;
    this.#previous = emptyFrame(rules.size);
  }

  /** Takes the next frame. Nothing is worked out until `weights` is called, as it seldom is. */
  add(frame: Frame, consecutive: boolean): void {
    this.#unread.push({ frame, consecutive });
  }

  /** The cells on which the newest deposit may lie, the best at 1. None for other kinds of scent. */
  weights(): Map<Cell, number> {
    for (const { frame, consecutive } of this.#unread.splice(0)) this.#read(frame, consecutive);
    const weights = new Map<Cell, number>();
    if (this.#probation > 0) return weights;
    const freedoms = ({ recipe }: Fit): number =>
      Number(recipe.keepsUnsent) + Number(recipe.wide) + PRIMED_FREEDOMS * Number(recipe.primed);
    const fits = this.#fits.toSorted((a, b) => freedoms(a) - freedoms(b));
    for (const fit of fits) {
      weights.getOrInsert(fit.cell!, FREEDOM ** (freedoms(fit) - freedoms(fits[0])));
    }
    return weights;
  }

  #read(frame: Frame, consecutive: boolean): void {
    const { size } = this.#rules, { exits } = emptyBoard(size), fits = new Map<number, Fit>();
    const isFirst = this.#previous === emptyFrame(size);
    for (const value of frame) if (value > 0 && value < this.#floor) this.#floor = value;
    this.#cap = Math.max(this.#cap, ...frame);
    const earlier = this.#fits.length > 0
      ? this.#fits
      : unconstrained(this.#rules, isFirst && this.mayBePrimed);
    // Most trials fail, so they share one set of arrays.
    const trial = unbounded(size), deposits = new Map<Recipe, Bounds>();
    for (const fit of earlier) {
      const { recipe } = fit, from = consecutive ? fit.cell : null, kind = RECIPES.indexOf(recipe);
      const before = consecutive && !(isFirst && recipe.primed) ? this.#previous : null;
      const laid = deposits.getOrInsertComputed(recipe, () => this.#laid(recipe, before, frame));
      for (const cell of from === null ? exits.keys() : [from, ...exits[from]]) {
        if (!(frame[cell] > 0 && narrow(size, fit, laid, cell, trial))) continue;
        const key = cell * RECIPES.length + kind, kept = fits.get(key);
        if (kept !== undefined) widen(kept, trial);
        else {
          const { least, most, sent } = trial;
          fits.set(key, {
            least: least.slice(),
            most: most.slice(),
            sent: sent.slice(),
            recipe,
            cell,
          });
        }
      }
    }
    this.#fits = [...fits.values()];
    this.#previous = frame;
    this.#probation = fits.size === 0 ? PROBATION : Math.max(0, this.#probation - 1);
  }

  /** By cell, the deposit with which `recipe` turns `before` into `frame`. */
  #laid(recipe: Recipe, before: Frame | null, frame: Frame): Bounds {
    const { size, scent: { decay } } = this.#rules, laid = unbounded(size);
    const unsent = recipe.keepsUnsent && before !== emptyFrame(size) ? this.#floor : 0;
    frame.forEach((value, at) => {
      const mostLeft = recipe.mostLeft(before === null ? Infinity : before[at] || unsent, decay);
      if (value > mostLeft + TOLERANCE) {
        laid.least[at] = value - (recipe.adds ? mostLeft : 0) - TOLERANCE;
      }
      if (!recipe.adds || value < this.#cap - TOLERANCE) {
        const leastLeft = recipe.leastLeft(before?.[at] ?? 0, decay);
        laid.most[at] = (value || this.#floor) - leastLeft + TOLERANCE;
      }
      // The bounds are too loose to see that one deposit cannot fall on both sides of the cut-off.
      if (before?.[at] === 0 && unsent === 0) laid.sent[at] = value > 0 ? 1 : -1;
    });
    return laid;
  }
}

function unbounded(size: number): Bounds {
  const least = new Float64Array(size * size), most = least.slice().fill(Infinity);
  return { least, most, sent: new Int8Array(size * size) };
}

function unconstrained({ size, scent }: Rules, mayBePrimed: boolean): Fit[] {
  const { least, most, sent } = unbounded(size);
  const inWindow = most.map((bound, offset) => offset % size <= scent.window / 2 ? bound : 0);
  return RECIPES.filter(({ primed }) => mayBePrimed || !primed)
    .map((recipe) => ({ least, most: recipe.wide ? most : inWindow, sent, recipe, cell: null }));
}

/** Writes to `next` the kernels that also give `laid` from `cell`, and says if there are any. */
function narrow(size: number, kernels: Bounds, laid: Bounds, cell: Cell, next: Bounds): boolean {
  const { least, most, sent } = next, row = Math.floor(cell / size), column = cell % size;
  least.set(kernels.least);
  most.set(kernels.most);
  sent.set(kernels.sent);
  for (let at = 0, down = -row; down < size - row; down++) {
    for (let across = -column; across < size - column; across++, at++) {
      const one = Math.abs(down), other = Math.abs(across);
      const offset = one < other ? size * one + other : size * other + one;
      if (laid.least[at] > least[offset]) least[offset] = laid.least[at];
      if (laid.most[at] < most[offset]) most[offset] = laid.most[at];
      if (least[offset] > most[offset] || sent[offset] * laid.sent[at] < 0) return false;
      sent[offset] |= laid.sent[at];
    }
  }
  return fallsOff(size, least, most);
}

/** Makes `kept` allow every kernel that `other` does. */
function widen(kept: Bounds, other: Bounds): void {
  for (let offset = 0; offset < kept.least.length; offset++) {
    kept.least[offset] = Math.min(kept.least[offset], other.least[offset]);
    kept.most[offset] = Math.max(kept.most[offset], other.most[offset]);
    if (kept.sent[offset] !== other.sent[offset]) kept.sent[offset] = 0;
  }
}

/** Holds each offset to no more than those nearer the centre, and says if that can be done. */
function fallsOff(size: number, least: Float64Array, most: Float64Array): boolean {
  for (let smaller = 0; smaller < size; smaller++) {
    for (let larger = smaller; larger < size; larger++) {
      const offset = size * smaller + larger;
      if (smaller > 0) most[offset] = Math.min(most[offset], most[offset - size]);
      if (larger > smaller) most[offset] = Math.min(most[offset], most[offset - 1]);
      if (least[offset] > most[offset]) return false;
    }
  }
  return true;
}
