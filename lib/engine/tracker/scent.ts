/**
 * From the opponent's frames to readings: where it stood, and on which of its steps. Every model in
 * chase/scent.ts is tried, so a new one needs no change here. Any other is fitted.
 */
import {
  advanceScent,
  type Cell,
  depositAt,
  emptyBoard,
  emptyFrame,
  type Frame,
  type Rules,
  sameScent,
  SCENT_MODELS,
  SCENT_TOLERANCE,
  type ScentModel,
} from "../../chase/mod.ts";
import { mirror } from "../position.ts";
import type { CellReading } from "./filter.ts";
import { KernelFit, REMOTE } from "./fit.ts";

/** The most steps by which a peer's frames are taken to trail it. */
export const MAX_LAG = 2;
const LONGEST_WALK = MAX_LAG + 1;

export interface Sighting {
  readonly step: number;
  readonly cell: Cell;
  readonly model: ScentModel | "fitted";
}

/** What a frame shows. Both are null if it fits no model. */
export interface Inversion {
  readonly reading: CellReading | null;
  /** Null if several cells fit. */
  readonly sighting: Sighting | null;
}

/**
 * Inverts frames. Each is explained as the one before plus a walk of a few deposits, and counting
 * the deposits gives the lag, even one that comes and goes.
 */
export class ScentReader {
  /** Whether the frames have trailed their sender by different numbers of steps. */
  lagVaries: boolean = false;
  /** The latest frame, and the step that it shows. */
  previous: Frame;
  step: number = 0;
  readonly #rules: Rules;
  readonly #fit: KernelFit;
  /** The turn that brought the previous frame. */
  #turn = 0;
  /** Null if the previous frame could not be inverted. */
  #cell: Cell | null;
  #model: ScentModel | null = null;
  #leastLag: number | null = null;

  constructor(rules: Rules, start: Cell) {
    this.#rules = rules;
    this.#fit = new KernelFit(rules, true);
    this.previous = emptyFrame(rules.size);
    this.#cell = start;
  }

  /** Takes the frame of the opponent's `turn`th turn. */
  invert(frame: Frame, turn: number): Inversion | "repeat" {
    // Pacing or standing still makes walks of several lengths fit. The one that keeps the lag is
    // the likeliest, and after it the shortest, which assumes the least.
    const expected = this.#turn === 0 ? 1 : turn - this.#turn;
    let walk = this.#walkTo(frame, turn, expected);
    if (walk === null && this.#model !== null && sameScent(frame, this.previous)) {
      this.#turn = turn;
      this.lagVaries = true;
      return "repeat";
    }
    for (let deposits = 1; deposits <= LONGEST_WALK; deposits++) {
      if (deposits !== expected) walk ??= this.#walkTo(frame, turn, deposits);
    }
    // A jump breaks the rules, but still shows where the sender is.
    if (expected === 1) walk ??= this.#walkTo(frame, turn, 1, null);
    this.#fit.add(frame, expected === 1);
    if (walk !== null) {
      this.#model = walk.model;
      this.#keep(frame, turn, walk.step, walk.cell);
      return { reading: walk.cell, sighting: walk };
    }
    const weights = this.#fit.weights(), [cell] = weights.keys(), [, second = 0] = weights.values();
    const unread = this.skip(frame, turn);
    if (weights.size === 0) return unread;
    const reading = weights.size === 1 ? cell : frame.map((_, at) => weights.get(at) ?? 0);
    if (second > REMOTE) return { reading, sighting: null };
    this.#cell = cell;
    return { reading, sighting: { step: this.step, cell, model: "fitted" } };
  }

  /** Takes a frame without inverting it. Its lag is the usual one, or that of the silence before. */
  skip(frame: Frame, turn: number): Inversion {
    this.#model = null;
    this.#keep(frame, turn, turn - (this.#leastLag ?? Math.min(MAX_LAG, turn - 1)), null);
    return { reading: null, sighting: null };
  }

  #keep(frame: Frame, turn: number, step: number, cell: Cell | null): void {
    this.previous = frame;
    this.#turn = turn;
    this.step = step;
    this.#cell = cell;
    this.lagVaries ||= turn - step !== (this.#leastLag ?? turn - step);
    this.#leastLag = Math.min(this.#leastLag ?? MAX_LAG, turn - step);
  }

  #walkTo(
    frame: Frame,
    turn: number,
    deposits: number,
    from: Cell | null = this.#cell,
  ): Sighting & { model: ScentModel } | null {
    if (deposits > (from === null ? 1 : LONGEST_WALK)) return null;
    for (const model of this.#model === null ? SCENT_MODELS : [this.#model]) {
      const ends = this.#ends(model, this.previous, from, deposits, frame);
      if (ends.length === 0 || ends.some((end) => end !== ends[0])) continue;
      const step = Math.min(turn, Math.max(turn - MAX_LAG, this.step + deposits));
      return { step, cell: ends[0], model };
    }
    return null;
  }

  /** The last cell of each walk of `deposits` steps that turns `before` into `frame`. */
  #ends(
    model: ScentModel,
    before: Frame,
    from: Cell | null,
    deposits: number,
    frame: Frame,
  ): Cell[] {
    const { exits } = emptyBoard(this.#rules.size);
    const ends: Cell[] = [];
    const top = peakOf(frame);
    for (const cell of from === null ? exits.keys() : [from, ...exits[from]]) {
      // Under either model nothing smells stronger than the newest cell.
      if (deposits === 1 && frame[cell] < top - SCENT_TOLERANCE) continue;
      const after = advanceScent(this.#rules, model, before, cell);
      if (deposits > 1) ends.push(...this.#ends(model, after, cell, deposits - 1, frame));
      else if (
        sameScent(after, frame) ||
        // Other scent can pass for a window, so the frame before must have shown the model.
        model === this.#model && isWindow(depositAt(this.#rules, model, cell), before, after, frame)
      ) ends.push(cell);
    }
    return ends;
  }
}

/**
 * Whether `frame` is the part of `after` that the deposit covers, which is all that some peers send.
 * A cell that was not sent before may then hold older scent too.
 */
function isWindow(deposit: Frame, before: Frame, after: Frame, frame: Frame): boolean {
  return frame.every((value, at) => {
    if (deposit[at] === 0) return value === 0;
    const excess = value - after[at];
    return (before[at] > 0 ? Math.abs(excess) : -excess) <= SCENT_TOLERANCE;
  });
}

/** One stray reading may be an accident. */
const STRAYS_OF_A_FORGER = 2;

/**
 * How the readings of a sub-game relate to the revealed `path`, both by step: under which further
 * lag and exchange of the axes they agree best, or that they agree under none. Null without any,
 * and each finding is null where the path cannot tell, as on the diagonal.
 */
export function compareScent(
  size: number,
  readings: readonly (CellReading | undefined)[],
  path: readonly Cell[],
): { readonly lag: number | null; readonly mirrored: boolean | null } | "forged" | null {
  const steps = [...path.keys()].filter((step) => readings[step] !== undefined);
  if (steps.length === 0) return null;
  const exact = steps.filter((step) => typeof readings[step] === "number");
  const shows = (step: number, lag: number, mirrored: boolean): boolean => {
    const reading = readings[step]!, cell = path[Math.max(0, step - lag)];
    const shown = mirrored ? mirror(size, cell) : cell;
    return typeof reading === "number" ? reading === shown : reading[shown] >= 1;
  };
  const lags = Array.from({ length: MAX_LAG + 1 }, (_, lag) => lag);
  const ways = [false, true].flatMap((mirrored) =>
    lags.map((lag) => {
      return { lag, mirrored, hits: exact.filter((step) => shows(step, lag, mirrored)).length };
    })
  );
  const { lag, mirrored, hits } = ways.reduce((best, way) => way.hits > best.hits ? way : best);
  // A lag that comes and goes can file a true reading a step or two early.
  const strays = steps.filter((step) =>
    !lags.some((by) => shows(step, by, mirrored) || shows(step, -by, mirrored))
  );
  // A noisy reading is often off even when it is honest.
  const excused = (steps.length - exact.length) / 2;
  if (strays.length >= STRAYS_OF_A_FORGER + excused) return "forged";
  const best = ways.filter((way) => way.hits === hits);
  return {
    lag: best.every((way) => way.lag === lag) ? lag : null,
    mirrored: best.every((way) => way.mirrored === mirrored) ? mirrored : null,
  };
}

export function peakOf(frame: Frame): number {
  let top = 0;
  for (let cell = 0; cell < frame.length; cell++) if (frame[cell] > top) top = frame[cell];
  return top;
}

const SHARPNESS = 6;
const LEAST_RELIABLE = 0.05;
const MOST_RELIABLE = 0.95;

/** Weighs cells by frames, and relies on the frames as far as each agrees with those before. */
export class NoisyScent {
  #reliability = 0.8;

  /**
   * The likelihood of each cell: never zero, so that no frame rules a cell out.
   * `expected` holds the chances of the cells without this frame. They must allow for the step that
   * it shows, or a sender that keeps moving would seem to disagree with itself.
   */
  weigh(strength: Frame, expected: readonly number[]): number[] {
    const top = peakOf(strength);
    const sharp = strength.map((value) => top > 0 ? (value / top) ** SHARPNESS : 1);
    const mean = sharp.reduce((sum, value) => sum + value) / sharp.length;
    const agreement = sharp.reduce((sum, value, cell) => sum + value * expected[cell], 0) / mean;
    const odds = agreement * this.#reliability / (1 - this.#reliability);
    const reliability = Math.min(MOST_RELIABLE, Math.max(LEAST_RELIABLE, odds / (1 + odds)));
    this.#reliability = reliability;
    return sharp.map((value) => reliability * value / mean + 1 - reliability);
  }
}

/**
 * How well a deposit on each cell matches what a frame gained. Where scent piles up, the strongest
 * cell is an old one, and only the gain shows the newest.
 */
export function freshness(rules: Rules, previous: Frame, frame: Frame): Frame {
  const top = peakOf(frame);
  const gain = frame.map((value, at) =>
    Math.max(0, value - (1 - rules.scent.decay) * previous[at]) / top
  );
  return frame.map((value, cell) => depositMatch(rules, cell, gain) * Math.sqrt(value / top));
}

/** Keeps a reading of piled scent about as rough as one of plain strength. */
const SOFTENING = 2 / 3;

/**
 * A frame as the `belief` lock lets it be read, with no model of how it was made: by its strength,
 * or where scent piles up, by how many of the cells around each rose, and what they gained.
 */
export function lockedStrength(rules: Rules, previous: Frame, frame: Frame): Frame {
  const top = peakOf(frame), topBefore = peakOf(previous) || top;
  const isTop = (value: number): boolean => Math.abs(value - top) <= SCENT_TOLERANCE;
  if (isTop(topBefore) && frame.filter(isTop).length === 1) return frame;
  const risen = frame.map((value, at) =>
    Number(value > (1 - rules.scent.decay) * previous[at] + SCENT_TOLERANCE)
  );
  // The rise alone points behind a moving sender, and the gain alone is lost where scent is capped.
  return freshness(rules, previous, frame)
    .map((fresh, cell) => (fresh * depositMatch(rules, cell, risen) ** 2) ** SOFTENING);
}

/** How much of `field` has the shape of a deposit on `cell`. */
function depositMatch(rules: Rules, cell: Cell, field: Frame): number {
  const deposit = depositAt(rules, "subtractive", cell);
  return deposit.reduce((sum, laid, at) => sum + laid * field[at], 0) / Math.hypot(...deposit);
}
