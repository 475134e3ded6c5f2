import type { Effort, RankedMove, Ranking } from "./effort.ts";
import { playOut, rewardOf, type SampledPosition, type Seat } from "./position.ts";
import { shuffledMoves, UNDECIDED } from "./position.ts";

const EXPLORATION = 0.7;
/** A move leads to a node of its own once it has been tried this often. */
const EXPAND_AFTER = 16;
/** The fields of an edge: one move out of one information set. */
const VISITS = 0, REWARD = 1, AVAILABLE = 2, FIELDS = 3;
/** A node's entry in its `Map`, about. */
const INDEX_BYTES = 48;
const ROOT = 0;

// The exploration term's numerator by how often a move was available, as it is needed per move.
const SPREADS = Float64Array.from({ length: 4096 }, (_, times) => spreadOf(times));

function spreadOf(available: number): number {
  return EXPLORATION * EXPLORATION * Math.log(available);
}

/**
 * Information set MCTS (Cowling, Powley and Whitehouse, 2012): each iteration plays a fresh guess
 * at what is hidden. With a `single` observer every node is an information set of the searching
 * player; with `multiple` observers each player decides in its own.
 */
export function ismcts(
  position: SampledPosition,
  observers: "single" | "multiple",
  effort: Effort,
): Ranking<number> {
  position.resample(effort.random);
  const tree = new Tree(position, observers === "single" ? position.turn : null, effort);
  let iterations = 0;
  for (; effort.allows(iterations); iterations++) tree.iterate();
  return {
    metric: "win_rate",
    moves: tree.ranking(),
    iterations,
    note: `Information set MCTS with ${
      observers === "single" ? "one observer" : "an observer " +
        "for each player"
    }. Each iteration guesses what is hidden from what you know, and never ` +
      "sees the truth. value is the share of simulated games won, a draw counting half.",
  };
}

/** A node is the offset of its edges, one for each of the game's moves, in a flat array. */
class Tree {
  readonly #position: SampledPosition;
  readonly #soleObserver: Seat | null;
  readonly #effort: Effort;
  readonly #edges: Uint32Array;
  /** By the seat on turn, then by what the observer knows. Move orders that agree share a node. */
  readonly #nodes = [new Map<number, number>(), new Map<number, number>()];
  readonly #moves: Uint8Array;
  readonly #path: number[] = [];
  readonly #movers: number[] = [];
  readonly #nodeLength: number;
  #used = 0;

  constructor(position: SampledPosition, soleObserver: Seat | null, effort: Effort) {
    this.#position = position;
    this.#soleObserver = soleObserver;
    this.#effort = effort;
    this.#nodeLength = position.moveCount * FIELDS;
    const capacity = Math.floor(effort.treeBytes / (this.#nodeLength * 4 + INDEX_BYTES));
    this.#edges = new Uint32Array(capacity * this.#nodeLength);
    this.#moves = new Uint8Array(position.moveCount);
    this.#nodeHere();
  }

  iterate(): void {
    const position = this.#position, edges = this.#edges;
    position.resample(this.#effort.random);
    let depth = 0;
    for (let node: number | undefined = ROOT; node !== undefined;) {
      const move = this.#select(node), edge: number = node + move * FIELDS;
      this.#path[depth] = edge;
      this.#movers[depth++] = position.turn;
      position.play(move);
      if (position.result !== UNDECIDED || edges[edge + VISITS] < EXPAND_AFTER) break;
      node = this.#nodeHere();
    }
    const result = playOut(position, this.#effort.random);
    while (depth-- > 0) {
      edges[this.#path[depth] + VISITS]++;
      edges[this.#path[depth] + REWARD] += 2 * rewardOf(result, this.#movers[depth]);
    }
  }

  ranking(): RankedMove<number>[] {
    const { random } = this.#effort;
    this.#position.resample(random);
    const total = shuffledMoves(this.#position, this.#moves, random);
    return [...this.#moves.subarray(0, total)].map((move) => {
      const visits = this.#edges[ROOT + move * FIELDS + VISITS];
      const value = visits === 0 ? 0 : this.#edges[ROOT + move * FIELDS + REWARD] / (2 * visits);
      return { move, visits, value };
    }).sort((a, b) => b.visits - a.visits || b.value - a.value);
  }

  /** The node of the position as it stands, added if it is new and there is room. */
  #nodeHere(): number | undefined {
    const { turn } = this.#position, nodes = this.#nodes[turn];
    const key = this.#position.knownTo(this.#soleObserver ?? turn);
    const known = nodes.get(key);
    if (known !== undefined || this.#used === this.#edges.length) return known;
    nodes.set(key, this.#used);
    this.#used += this.#nodeLength;
    return this.#used - this.#nodeLength;
  }

  /** UCB1, counting for each move only the visits at which it was legal. */
  #select(node: number): number {
    const edges = this.#edges, moves = this.#moves;
    const total = this.#position.legalMoves(moves);
    let best = 0, bestBound = -1;
    for (let index = 0; index < total; index++) {
      const edge = node + moves[index] * FIELDS;
      const available = ++edges[edge + AVAILABLE], visits = edges[edge + VISITS];
      const spread = available < SPREADS.length ? SPREADS[available] : spreadOf(available);
      const share = 1 / visits;
      const bound = visits === 0
        ? 100 + this.#effort.random()
        : 0.5 * edges[edge + REWARD] * share + Math.sqrt(spread * share);
      if (bound > bestBound) {
        best = moves[index];
        bestBound = bound;
      }
    }
    return best;
  }
}
