import { type Random, seededRandom } from "../../platform/random.ts";
import { FastRandom, type Position, shuffledMovesOf } from "./position.ts";

/** A time cannot repeat exactly; a number of iterations can. */
export type Budget = { readonly seconds: number } | { readonly iterations: number };

export interface MoveLimits {
  readonly budget: Budget;
  /** Moves ahead, for minimax. */
  readonly depth: number;
  readonly seeds: readonly number[];
}

/** The most that one search's tree may take. A full tree stops growing, and the search goes on. */
const TREE_BYTES = 48 * 2 ** 20;

/** As a `minimax_score`, a forced win is worth this, less the moves that it takes. */
export const WIN_SCORE = 1e9;

/** A win rate from fewer playouts than this is mostly chance. */
export const MIN_PLAYOUTS = 30;

export interface RankedMove<Move> {
  readonly move: Move;
  readonly visits: number;
  readonly value: number;
  /** Set when best play by both sides is known to end this way. */
  readonly proven?: "win" | "draw" | "loss";
  /** `value` orders the moves, but rests on too little to be shown. */
  readonly unsure?: boolean;
}

export interface RankedMoves<Move> {
  readonly metric: "win_rate" | "minimax_score";
  /** Every legal move, best first. */
  readonly moves: readonly RankedMove<Move>[];
  readonly iterations: number;
  readonly note: string;
}

/** Shared memory between a search and its caller, since a busy Worker reads no messages. */
export class SharedProgress {
  readonly #cells: Int32Array;

  constructor(readonly buffer: SharedArrayBuffer = new SharedArrayBuffer(8)) {
    this.#cells = new Int32Array(buffer);
  }

  get iterations(): number {
    return Atomics.load(this.#cells, 0);
  }

  set iterations(done: number) {
    Atomics.store(this.#cells, 0, done);
  }

  get stopped(): boolean {
    return Atomics.load(this.#cells, 1) === 1;
  }

  stop(): void {
    Atomics.store(this.#cells, 1, 1);
  }
}

const POLL_MASK = 255;

/** What one search may spend. Its clock starts when it is made. */
export class Effort {
  readonly random: Random;
  readonly rng: FastRandom;
  readonly #maxIterations: number;
  readonly #deadline: number;

  constructor(
    readonly limits: MoveLimits,
    readonly progress: SharedProgress = new SharedProgress(),
    readonly treeBytes: number = TREE_BYTES,
  ) {
    const { budget, seeds } = limits;
    this.random = seededRandom(...seeds);
    this.rng = new FastRandom(this.random);
    this.#maxIterations = "iterations" in budget ? budget.iterations : Infinity;
    this.#deadline = "seconds" in budget ? performance.now() + budget.seconds * 1000 : Infinity;
  }

  /** Whether another iteration may follow the `done` so far. The first always may. */
  allows(done: number): boolean {
    if (done >= this.#maxIterations) return false;
    if ((done & POLL_MASK) !== 0 || done === 0) return true;
    return !this.stoppedAt(done) && performance.now() < this.#deadline;
  }

  /** Reports progress, and tells whether the caller has cancelled. */
  stoppedAt(done: number): boolean {
    this.progress.iterations = done;
    return this.progress.stopped;
  }
}

/** The legal moves in random order. */
export function atRandom(position: Position, effort: Effort): RankedMoves<number> {
  const moves = shuffledMovesOf(position, effort.rng).map((move) => ({
    move,
    visits: 0,
    value: 0,
  }));
  return { metric: "win_rate", moves, iterations: 0, note: "The legal moves in random order." };
}
