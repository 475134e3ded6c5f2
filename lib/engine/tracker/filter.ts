/** The Bayes filter over the opponent's cell, under one hypothesis about how it sends its scent. */
import {
  type Board,
  type Cell,
  distancesFrom,
  emptyBoard,
  emptyFrame,
  type Frame,
  isBarrier,
  type Role,
} from "../../chase/mod.ts";
import { sum } from "../../platform/statistics.ts";
import type { HintClaim } from "../hints/reading.ts";
import {
  type ClaimOdds,
  type HintLikelihood,
  hintLikelihood,
  type Honesty,
} from "../hints/trust.ts";
import { mirror } from "../position.ts";

/** Chances over the cells. `cells` lists those above zero. */
interface Distribution {
  readonly chances: readonly number[];
  readonly cells: readonly Cell[];
}

/** What we know about one turn of the opponent, its scent and hint aside. */
export interface Clues {
  readonly mover: Role;
  /** With this turn's barrier on it. */
  readonly board: Board;
  /** Where we stood. */
  readonly watcher: Cell;
  /** The cell that we had just claimed in vain. */
  readonly missed: Cell | null;
  readonly barrier: Cell | null;
  readonly claim: Cell | null;
}

/** The very cell, or a likelihood for each. */
export type CellReading = Cell | readonly number[];

export function weightOf(reading: CellReading | undefined, cell: Cell): number {
  return typeof reading === "number" ? Number(reading === cell) : reading?.[cell] ?? 1;
}

/** A thief seldom steps where the police can take it. */
const RECKLESS = 0.05;
/** Most peers claim the cell they stand on, but the rules do not make them. */
const CLAIM_ELSEWHERE = 0.002;
/** After a refutation, each step from where we thought it stood is this much less likely. */
const STRAY = 0.1;

/** What the opponent has sent, by its step, which counts from 1. Every track reads the same. */
export interface Turns {
  readonly size: number;
  readonly clues: Clues[];
  readonly hints: (HintClaim | null)[];
  /** As the frames have it, before any hypothesis. */
  readonly readings: (CellReading | undefined)[];
  /** A stay can then hide a deposit, so that a true reading is filed under the wrong step. */
  lagVaries: boolean;
}

/** What we make of the opponent's cell after one of its steps. */
interface Estimate {
  /** Without its hints, so that no hint is ever vouched for by an earlier one. */
  readonly withoutHints: Distribution;
  readonly withHints: Distribution;
  /** All that this step's scent, claim and hint say of its cell. */
  readonly evidence?: CellReading;
  /** How often the facts have ruled out every cell that seemed possible. */
  readonly refutations: number;
  /** Whether the police has claimed a cell where it was not, or walked onto a barrier. Some do. */
  readonly isOdd: boolean;
}

/** Evidence is filed under the step that it is about, and a late frame reruns the filter from there. */
export class ScentTrack {
  /** Its chance beside that of the other tracks with as few objections. */
  prior: number = 1;
  /** A peer that writes its cells as `[col, row]` but its scent as `"row,col"`. */
  mirrored: boolean = false;
  /** The readings that seemed to show a stay, and showed no step at all. */
  skipped: readonly number[] = [];
  readonly #turns: Turns;
  #estimates: Estimate[];
  /** The first step whose estimate is missing or out of date. */
  #stale = 1;
  #againstRecord = false;

  constructor(turns: Turns, start: Cell) {
    const distribution = certainty(turns.size, start);
    this.#turns = turns;
    this.#estimates = [
      { withoutHints: distribution, withHints: distribution, refutations: 0, isOdd: false },
    ];
  }

  get latest(): Estimate {
    return this.#estimates[this.#estimates.length - 1];
  }

  /** A refutation weighs more than odd conduct, and that more than the record of earlier sub-games. */
  get objections(): number {
    const { refutations, isOdd } = this.latest;
    const byFacts = this.#turns.lagVaries ? 0 : 4 * refutations + 2 * Number(isOdd);
    return byFacts + Number(this.#againstRecord);
  }

  get evidence(): (CellReading | undefined)[] {
    return this.#estimates.map(({ evidence }) => evidence);
  }

  /** Splits off a track that has `chance` of this one's prior, and reads the scent another way. */
  fork(chance: number, change: Partial<Pick<ScentTrack, "mirrored" | "skipped">>): ScentTrack {
    const { prior, mirrored, skipped } = this, fork = new ScentTrack(this.#turns, 0);
    Object.assign(fork, { prior, mirrored, skipped }, change);
    fork.#estimates = this.#estimates.slice();
    fork.#stale = this.#stale;
    fork.#againstRecord = this.#againstRecord;
    fork.#weigh(chance);
    this.#weigh(1 - chance);
    return fork;
  }

  /** The step that the reading filed under `shown` is about. */
  stepOf(shown: number): number {
    return Math.max(1, shown - this.skipped.length);
  }

  /** A reading of the frames as cells of the board, or the reverse. */
  oriented<Reading extends CellReading | undefined>(reading: Reading): Reading {
    if (!this.mirrored || reading === undefined) return reading;
    const { size } = this.#turns;
    return (typeof reading === "number"
      ? mirror(size, reading)
      : reading.map((_, cell) => reading[mirror(size, cell)])) as Reading;
  }

  /** Where the reading filed under `shown` should point, by all else that is known of its step. */
  expectedAt(shown: number): Frame {
    const step = this.stepOf(shown), before = this.#estimates[step - 1].withoutHints;
    return this.oriented((advance(before, this.#cluesOf(step)) ?? before).chances);
  }

  /** Notes a new reading. Nothing is worked out until `update`, which a track may never need. */
  reopen(shown: number): void {
    this.#stale = Math.min(this.#stale, this.stepOf(shown));
  }

  update(honesty: Honesty): void {
    for (; this.#stale < this.#turns.clues.length; this.#stale++) {
      this.#estimates[this.#stale] = this.#estimate(this.#stale, honesty);
    }
  }

  /** What the other evidence on a step makes of its hint, or null if that evidence is impossible. */
  oddsOf(hint: HintClaim, step: number): ClaimOdds | null {
    const before = this.#estimates[step - 1].withoutHints;
    let total = 0, held = 0, reversed = 0;
    eachTurn(before, this.#cluesOf(step), this.#readingOf(step), (from, to, weight) => {
      total += weight;
      if (hint.holds(from, to)) held += weight;
      else if (hint.reversed(from, to)) reversed += weight;
    });
    return total > 0 ? { held: held / total, reversed: reversed / total } : null;
  }

  #weigh(chance: number): void {
    if (chance === 0) this.#againstRecord = true;
    else this.prior *= chance;
  }

  #readingOf(step: number): CellReading | undefined {
    for (const skipped of this.skipped) if (skipped <= step) step++;
    return this.oriented(this.#turns.readings[step]);
  }

  /** Some thieves answer "not caught" once more when they are walled in. */
  #cluesOf(step: number): Clues {
    const clues = this.#turns.clues[step], { cells } = this.#estimates[step - 1].withoutHints;
    const enclosed = clues.missed !== null &&
      cells.every((cell) => clues.board.exits[cell].length === 0);
    return enclosed ? { ...clues, missed: null } : clues;
  }

  #estimate(step: number, honesty: Honesty): Estimate {
    const before = this.#estimates[step - 1], hint = this.#turns.hints[step];
    const clues = this.#cluesOf(step), reading = this.#readingOf(step);
    const hinted = hint === null ? undefined : hintLikelihood(honesty, hint);
    const lawful = advance(before.withoutHints, clues, reading);
    const found = lawful ?? trespassing(before.withoutHints, clues, reading);
    const withoutHints = found ?? afresh(before.withoutHints, clues, reading);
    const same = found === null || found.cells.length === 1 ||
      (hint === null && before.withHints === before.withoutHints);
    const area = hint?.kind === "area" ? hinted : undefined, { claim, barrier } = clues;
    return {
      withoutHints,
      withHints: same ? withoutHints : advance(before.withHints, clues, reading, hinted) ?? found,
      evidence: typeof reading === "number" || claim === null && area === undefined
        ? reading
        : clues.board.exits.map((_, cell) =>
          likelihoodOf(clues, reading, cell) * (area?.(cell, cell) ?? 1)
        ),
      refutations: before.refutations + Number(found === null),
      isOdd: before.isOdd || found !== lawful ||
        claim !== null && claim !== barrier && withoutHints.chances[claim] === 0,
    };
  }
}

/** The turn of a police whose scent shows it on a barrier, if that is all that is wrong with it. */
function trespassing(
  before: Distribution,
  clues: Clues,
  reading?: CellReading,
): Distribution | null {
  if (clues.mover !== "police" || typeof reading !== "number") return null;
  return advance(before, { ...clues, board: emptyBoard(clues.board.size) }, reading);
}

/** When the evidence refutes every cell: the turn from anywhere open, but likelier from nearby. */
function afresh(before: Distribution, clues: Clues, reading?: CellReading): Distribution {
  const { board, barrier } = clues;
  const cell = likeliestOf(before);
  const weights = distancesFrom(emptyBoard(board.size), cell)
    .map((distance, at) => isBarrier(board, at) && at !== barrier ? 0 : STRAY ** distance);
  const lost = normalised(weights) ?? certainty(board.size, cell);
  return advance(lost, clues, reading) ?? advance(lost, clues) ?? lost;
}

const points = new Map<number, Distribution[]>();

function certainty(size: number, cell: Cell): Distribution {
  const known = points.getOrInsertComputed(size, () => []);
  return known[cell] ??= { chances: emptyFrame(size).with(cell, 1), cells: [cell] };
}

export function likeliestOf({ chances, cells }: Distribution): Cell {
  return cells.reduce((best, cell) => chances[cell] > chances[best] ? cell : best);
}

/** Each distribution in proportion to its weight. */
export function mixture(parts: readonly (readonly [Distribution, number])[]): Distribution {
  const [[first]] = parts;
  if (parts.every(([part]) => part === first)) return first;
  const weights = first.chances.map(() => 0);
  for (const [{ cells, chances }, weight] of parts) {
    for (const cell of cells) weights[cell] += weight * chances[cell];
  }
  return normalised(weights)!;
}

/** The distribution after a turn, or null if its evidence is impossible. */
function advance(
  before: Distribution,
  clues: Clues,
  reading?: CellReading,
  hinted?: HintLikelihood,
): Distribution | null {
  const { size } = clues.board;
  let likelihood = 0;
  if (typeof reading === "number") {
    eachTurn(before, clues, reading, (_from, _to, weight) => likelihood += weight);
    return likelihood > 0 ? certainty(size, reading) : null;
  }
  const chances = emptyFrame(size).slice(), cells: Cell[] = [];
  eachTurn(before, clues, reading, (from, to, weight) => {
    if (hinted !== undefined) weight *= hinted(from, to);
    if (chances[to] === 0 && weight > 0) cells.push(to);
    chances[to] += weight;
    likelihood += weight;
  });
  if (!(likelihood > 0)) return null;
  for (const cell of cells) chances[cell] /= likelihood;
  return { chances, cells };
}

function normalised(weights: readonly number[]): Distribution | null {
  const total = sum(weights);
  if (total === 0) return null;
  const cells = [...weights.keys()].filter((cell) => weights[cell] > 0);
  return { chances: weights.map((weight) => weight / total), cells };
}

/** Visits each turn that the opponent may have made, weighted by the evidence for it. */
function eachTurn(
  before: Distribution,
  clues: Clues,
  reading: CellReading | undefined,
  visit: (from: Cell, to: Cell, weight: number) => void,
): void {
  const { board, missed, barrier } = clues;
  for (const from of before.cells) {
    const exits = board.exits[from];
    if (missed !== null && (from === missed || exits.length === 0)) continue;
    if (barrier !== null && !within(emptyBoard(board.size), from, barrier)) continue;
    const steps = barrier === null ? exits.length : 0;
    let preferences = 0;
    for (let way = -1; way < steps; way++) {
      preferences += preference(clues, way < 0 ? from : exits[way]);
    }
    for (let way = -1; way < steps; way++) {
      const to = way < 0 ? from : exits[way];
      const fit = likelihoodOf(clues, reading, to);
      if (fit > 0) {
        visit(from, to, before.chances[from] * preference(clues, to) / preferences * fit);
      }
    }
  }
}

/** How well a turn's scent and claim fit its ending on `cell`. */
function likelihoodOf(clues: Clues, reading: CellReading | undefined, cell: Cell): number {
  const { claim, barrier } = clues;
  const scent = weightOf(reading, cell);
  // On a barrier turn, a claim of the barrier says nothing more about the police's own cell.
  return claim === null || claim === barrier || claim === cell ? scent : scent * CLAIM_ELSEWHERE;
}

function preference({ mover, board, watcher }: Clues, cell: Cell): number {
  return mover === "thief" && within(board, watcher, cell) ? RECKLESS : 1;
}

function within(board: Board, from: Cell, cell: Cell): boolean {
  return cell === from || board.exits[from].includes(cell);
}
