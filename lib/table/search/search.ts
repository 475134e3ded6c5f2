/** What every search shares: the position it is given, what it may spend, and its ranking. */
import { type Random, seededRandom } from "../../platform/random.ts";

/** Seat 0 is player 1, who moves first. */
export type Seat = 0 | 1;

export const DRAW = 2;
export const UNDECIDED = 3;

/** The winning seat, `DRAW`, or `UNDECIDED`. */
export type Winner = Seat | typeof DRAW | typeof UNDECIDED;

export function other(seat: Seat): Seat {
  return (seat ^ 1) as Seat;
}

/** A game as a search plays it: changed in place, with moves numbered below `moveCount`. */
export interface Position {
  /** At most 255. */
  readonly moveCount: number;
  readonly turn: Seat;
  readonly result: Winner;
  /** Writes the legal moves at the start of `into`, and returns how many there are. */
  legalMoves(into: Uint8Array): number;
  /** One of the legal moves, each as likely as the others. */
  randomMove(rng: FastRandom): number;
  play(move: number): void;
}

/** A position that both players see whole. They take turns strictly. */
export interface OpenPosition extends Position {
  /** The game ends within this many moves. */
  readonly movesLeft: number;
  copyFrom(source: this): void;
  /** How well an unfinished game stands for the player on turn. */
  evaluate(): number;
}

/** One guess at a position that the player on turn sees only in part. */
export interface SampledPosition extends Position {
  /** Becomes a fresh guess, drawn from all the positions that agree with the player's view. */
  resample(rng: FastRandom): void;
  /** A 32-bit number that is equal for the positions that `seat` cannot tell apart. */
  knownTo(seat: Seat): number;
}

export function legalMovesOf(position: Position): number[] {
  const moves = new Uint8Array(position.moveCount);
  return [...moves.subarray(0, position.legalMoves(moves))];
}

/** The legal moves in random order, so that no move wins ties by its number. */
export function shuffledMoves(position: Position, into: Uint8Array, rng: FastRandom): number {
  const count = position.legalMoves(into);
  for (let last = count - 1; last > 0; last--) {
    const chosen = rng.below(last + 1), move = into[chosen];
    into[chosen] = into[last];
    into[last] = move;
  }
  return count;
}

export function shuffledMovesOf(position: Position, rng: FastRandom): number[] {
  const moves = new Uint8Array(position.moveCount);
  return [...moves.subarray(0, shuffledMoves(position, moves, rng))];
}

/** Plays at random to the end. */
export function playOut(position: Position, rng: FastRandom): Winner {
  while (position.result === UNDECIDED) position.play(position.randomMove(rng));
  return position.result;
}

/** 2 for a win, 1 for a draw and 0 for a loss. */
export function pointsOf(result: Winner, seat: number): number {
  return result === DRAW ? 1 : result === seat ? 2 : 0;
}

/** Whole random numbers (xorshift32) for playouts, where a `Random` would take a fifth of the time. */
export class FastRandom {
  #state: number;

  constructor(random: Random) {
    this.#state = (random() * 2 ** 32) | 1;
  }

  /** From 0 up to but not including `bound`, which is at most 4,096. */
  below(bound: number): number {
    let state = this.#state;
    state ^= state << 13;
    state ^= state >>> 17;
    this.#state = state ^= state << 5;
    return Math.imul(state >>> 12, bound) >>> 20;
  }
}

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
