/** The filter through a sub-game, under one hypothesis about how the opponent sends its scent. */
import { type Cell, emptyBoard, type Frame } from "../../chase/mod.ts";
import type { HintClaim } from "../hints/reading.ts";
import { type ClaimOdds, hintLikelihood, type Honesty } from "../hints/trust.ts";
import { mirror } from "../position.ts";
import {
  advance,
  anywhereNear,
  type CellReading,
  certainty,
  claimOdds,
  type Clues,
  type Distribution,
  likeliestOf,
  likelihoodOf,
} from "./filter.ts";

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
    return this.oriented((advance(before, this.#cluesOf(step), undefined) ?? before).chances);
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

  /** What the other evidence on a step makes of its hint. */
  oddsOf(hint: HintClaim, step: number): ClaimOdds | null {
    const before = this.#estimates[step - 1].withoutHints;
    return claimOdds(before, this.#cluesOf(step), this.#readingOf(step), hint);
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
  reading: CellReading | undefined,
): Distribution | null {
  if (clues.mover !== "police" || typeof reading !== "number") return null;
  return advance(before, { ...clues, board: emptyBoard(clues.board.size) }, reading);
}

/** After a refutation: the turn as it would be from anywhere near where we thought it stood. */
function afresh(
  before: Distribution,
  clues: Clues,
  reading: CellReading | undefined,
): Distribution {
  const lost = anywhereNear(likeliestOf(before), clues);
  return advance(lost, clues, reading) ?? advance(lost, clues, undefined) ?? lost;
}
