import { type Action, type Board, type Cell, MAX_BOARD_SIZE } from "../../chase/mod.ts";
import { seededRandom } from "../../platform/random.ts";
import { type Evaluation, Field } from "./field.ts";

/** The thief's score when it is caught, less the plies that were still to be searched. */
const CAUGHT = -1_000_000;
const UNBOUNDED = 2_000_000;

/** Visiting a position takes about as long as flooding this many words. */
const NODE_EFFORT = 12;

// A move is a cell, with this bit set if the police walls it instead of walking to it.
const WALL = 512;
const MOVES_PER_PLY = 9;

/** The deepest search, in rounds of one police move and one thief move. */
export const MAX_ROUNDS = 40;

// Sort keys with the move in their low bits. Searches never overlap, so they share the memory.
const orders = new Int32Array((2 * MAX_ROUNDS + 1) * MOVES_PER_PLY);
const MOVE_BITS = 10, MOVE_MASK = 2 ** MOVE_BITS - 1;

const random = seededRandom(1);
/** Zobrist keys by cell. A position's hash picks its entry, and the check confirms it. */
export const [BARRIER_KEYS, CHECK_KEYS, POLICE_KEYS, THIEF_KEYS] = [0, 1, 2, 3].map(() =>
  Int32Array.from({ length: MAX_BOARD_SIZE ** 2 }, () => random() * 2 ** 32)
);

// The transposition table. All searches share it, so that none pays to clear it, but each trusts
// only the entries that it owns. A larger table leaves the processor's cache and is slower.
const ENTRIES = 2 ** 16, table = new Int32Array(4 * ENTRIES);
/** The low byte of each entry's owner. Most lookups miss, and this settles them from the cache. */
const lastOwners = new Uint8Array(ENTRIES);
/** An entry's words. The last has the best move above the kind of bound. */
const OWNER = 0, CHECK = 1, SCORE = 2, DETAIL = 3;
const AT_LEAST = 1, AT_MOST = 2, EXACT = 3;
let searches = 0;

export interface SearchSetup {
  readonly board: Board;
  readonly barriersLeft: number;
  /** The moves that the police has left. */
  readonly policeMoves: number;
  readonly evaluate: Evaluation;
  /** What the thief gains for each barrier that the police spends. */
  readonly barrierWorth: number;
  /** At the horizon it overlooks that the police could wall the thief's last exit. */
  readonly missesEnclosure?: boolean;
  /** Past this much `effort` it gives up, unless it is searching a single round. */
  readonly effortLimit: number;
}

/** A score from the thief's side: 0 or more while it is free, else minus one over the moves left. */
export type Safety = number;

/** Alpha-beta over both players' moves and the police's barriers, with both cells known. */
export class AlphaBeta {
  readonly #setup: SearchSetup;
  readonly #field: Field;
  readonly #number: number = searches = (searches + 1) | 0;
  readonly #killers: number[] = new Array(2 * MAX_ROUNDS + 1).fill(-1);
  #barriersSpent = 0;
  #barrierHash = 0;
  #barrierCheck = 0;
  #effortLimit = Infinity;
  /** Whether the game ends at the horizon, so that a threat there is empty. */
  #lastRound = false;

  constructor(setup: SearchSetup) {
    this.#setup = setup;
    this.#field = new Field(setup.board);
  }

  get effort(): number {
    return this.#field.effort;
  }

  /** Once true, the last score and all later ones mean nothing. */
  get exhausted(): boolean {
    return this.#field.effort > this.#effortLimit;
  }

  /**
   * The thief's safety with the police to move, `rounds` ahead. A result at or below `floor` is
   * only an upper bound.
   */
  afterThief(police: Cell, thief: Cell, rounds: number, floor: Safety = -Infinity): Safety {
    const plies = this.#horizon(rounds);
    const beta = floor < 0 ? UNBOUNDED : -Math.floor(floor) | 0;
    return safetyOf(0 - this.#search(police, thief, plies, -UNBOUNDED, beta), plies);
  }

  /**
   * The thief's safety once the police plays `action`, which begins the first of `rounds`. A result
   * at or above `ceiling` is only a lower bound.
   */
  afterPolice(
    police: Cell,
    action: Action,
    thief: Cell,
    rounds: number,
    ceiling: Safety = Infinity,
  ): Safety {
    const walls = action.kind === "barrier";
    const field = this.#field;
    const encloses = walls && field.exits(thief) === 1 && field.gap(action.cell, thief) === 1;
    if (action.cell === thief || encloses) return -1;
    const plies = this.#horizon(rounds);
    const beta = Math.max(0, Math.min(UNBOUNDED, Math.ceil(ceiling))) | 0;
    const move = walls ? action.cell | WALL : action.cell;
    return safetyOf(this.#play(police, thief, move, plies, -UNBOUNDED, beta), plies);
  }

  #horizon(rounds: number): number {
    this.#effortLimit = rounds > 1 ? this.#setup.effortLimit : Infinity;
    this.#lastRound = rounds >= this.#setup.policeMoves;
    return 2 * Math.min(rounds, this.#setup.policeMoves, MAX_ROUNDS);
  }

  /**
   * Negamax: the score for the player to move, who is the police when `plies` is even. Scores are
   * negated by `0 -`, as a bare minus can give -0, which would make them all floats.
   */
  #search(police: Cell, thief: Cell, plies: number, alpha: number, beta: number): number {
    const policeToMove = (plies & 1) === 0;
    if (
      policeToMove && (plies > 0 || !this.#lastRound) &&
      this.#field.canCapture(
        police,
        thief,
        this.#hasBarrier && (plies > 0 || !this.#setup.missesEnclosure),
      )
    ) {
      return plies - CAUGHT;
    }
    this.#field.effort += NODE_EFFORT;
    if (this.exhausted) return 0;

    const depth = this.#lastRound ? plies + 2 * MAX_ROUNDS + 1 : plies;
    const hash = this.#barrierHash ^ POLICE_KEYS[police] ^ THIEF_KEYS[thief];
    const check = this.#barrierCheck ^ (police | thief << 9);
    const known = this.#find(hash, check, depth);
    if (known >= 0) {
      const score = table[known + SCORE], bound = table[known + DETAIL] & EXACT;
      if (bound === EXACT || (bound === AT_LEAST ? score >= beta : score <= alpha)) return score;
    }

    let best = -UNBOUNDED, bestMove = 0, bound = EXACT;
    if (plies === 0) best = 0 - this.#evaluate(police, thief);
    else {
      const shallower = plies > 2 ? this.#find(hash, check, plies - 2) : -1;
      const earlier = shallower < 0 ? -1 : table[shallower + DETAIL] >> 2;
      const first = plies * MOVES_PER_PLY, end = this.#listMoves(police, thief, plies, earlier);
      // Only a thief can be without moves: every cell that it could take is in reach.
      if (end === first) return CAUGHT - (plies - 1);
      for (let at = first; at < end && best < beta; at++) {
        const move = takeBest(at, end);
        const floor = Math.max(alpha, best);
        const score = 0 - this.#play(police, thief, move, plies, 0 - beta, 0 - floor);
        if (score > best) best = score, bestMove = move;
      }
      if (best >= beta) this.#killers[plies] = bestMove;
      bound = best >= beta ? AT_LEAST : best <= alpha ? AT_MOST : EXACT;
    }
    const slot = slotOf(hash, depth);
    lastOwners[slot >> 2] = table[slot + OWNER] = this.#number;
    table[slot + CHECK] = check ^ depth << 18;
    table[slot + SCORE] = best;
    table[slot + DETAIL] = bound | bestMove << 2;
    return best;
  }

  /** Where this search has the position at that depth in the table, or -1. */
  #find(hash: number, check: number, depth: number): number {
    const slot = slotOf(hash, depth), number = this.#number;
    const isOurs = lastOwners[slot >> 2] === (number & 255) && table[slot + OWNER] === number;
    return isOurs && table[slot + CHECK] === (check ^ depth << 18) ? slot : -1;
  }

  /** The score for the other player after `move`. */
  #play(
    police: Cell,
    thief: Cell,
    move: number,
    plies: number,
    alpha: number,
    beta: number,
  ): number {
    if (plies & 1) return this.#search(police, move, plies - 1, alpha, beta);
    if (move < WALL) return this.#search(move, thief, plies - 1, alpha, beta);
    this.#toggle(move - WALL, 1);
    const score = this.#search(police, thief, plies - 1, alpha, beta);
    this.#toggle(move - WALL, -1);
    return score;
  }

  #toggle(cell: Cell, spent: number): void {
    this.#field.toggle(cell);
    this.#barriersSpent += spent;
    this.#barrierHash ^= BARRIER_KEYS[cell];
    this.#barrierCheck ^= CHECK_KEYS[cell];
  }

  /** Writes the moves into the ply's part of `orders`, each with its promise; returns the end. */
  #listMoves(police: Cell, thief: Cell, plies: number, earlier: number): number {
    const field = this.#field;
    const { neighbours, blocked } = field;
    const policeToMove = (plies & 1) === 0;
    const from = policeToMove ? police : thief;
    const canWall = policeToMove && this.#hasBarrier;
    const killer = this.#killers[plies];
    const centre = (blocked.length - 2) >> 1;
    let end = plies * MOVES_PER_PLY;
    for (let side = 0; side <= 4; side++) {
      const to = side === 4 ? from : neighbours[4 * from + side];
      if (blocked[to] !== 0) continue;
      if (policeToMove) {
        const nearness = 200 - 2 * field.gap(to, thief);
        orders[end++] = orderOf(to, 2 * nearness - field.gap(to, centre), earlier, killer);
        if (canWall && side < 4) orders[end++] = orderOf(to | WALL, nearness, earlier, killer);
      } else {
        const gap = field.gap(to, police);
        if (gap > 1 || (plies === 1 && this.#lastRound)) {
          orders[end++] = orderOf(to, 200 + gap - 2 * field.gap(to, centre), earlier, killer);
        }
      }
    }
    return end;
  }

  get #hasBarrier(): boolean {
    return this.#barriersSpent < this.#setup.barriersLeft;
  }

  #evaluate(police: Cell, thief: Cell): number {
    const { evaluate, barrierWorth } = this.#setup;
    return evaluate(this.#field, police, thief) + barrierWorth * this.#barriersSpent;
  }
}

function slotOf(hash: number, depth: number): number {
  return 4 * ((hash ^ depth) & (ENTRIES - 1));
}

/** The best move of the search one round shallower goes first, then this ply's last refutation. */
function orderOf(move: number, promise: number, earlier: number, killer: number): number {
  return (move === earlier ? 2000 : move === killer ? 1000 : promise) << MOVE_BITS | move;
}

/** One step of a selection sort: most positions are cut off before the rest need ordering. */
function takeBest(first: number, end: number): number {
  let best = first;
  for (let at = first + 1; at < end; at++) if (orders[at] > orders[best]) best = at;
  const order = orders[best];
  orders[best] = orders[first];
  return order & MOVE_MASK;
}

function safetyOf(score: number, plies: number): Safety {
  return score >= 0 ? score : -1 / ((plies - (CAUGHT - score)) / 2 + 1);
}
