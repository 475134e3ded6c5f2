import { explorationAt, treeMemory } from "./mcts.ts";
import {
  type Effort,
  MIN_PLAYOUTS,
  playOut,
  pointsOf,
  type RankedMove,
  type RankedMoves,
  type SampledPosition,
  type Seat,
  shuffledMovesOf,
  UNDECIDED,
} from "./search.ts";

const EXPLORATION = 0.7;
/** A move leads to a node of its own once it has been tried this often. */
const EXPAND_AFTER = 32;
/** The fields of an edge, which is one move out of one information set: counts, then UCB1's terms. */
const VISITS = 0, POINTS = 1, AVAILABLE = 2, MEAN = 3, BONUS = 4, FIELDS = 5;
/** Puts a move ahead of all that were tried. */
const UNTRIED = 1000;
/** A node's entry in its `Map`, about. */
const INDEX_BYTES = 48;
const ROOT = 0;

/**
 * Information set MCTS (Cowling, Powley and Whitehouse, 2012): each iteration plays a fresh guess
 * at what is hidden. With a `single` observer every node is an information set of the searching
 * player; with `multiple` observers each player decides in its own.
 */
export function ismcts(
  position: SampledPosition,
  observers: "single" | "multiple",
  effort: Effort,
): RankedMoves<number> {
  const tree = new Tree(position, observers === "single" ? position.turn : null, effort);
  let iterations = 0;
  for (; effort.allows(iterations); iterations++) tree.iterate();
  const who = observers === "single" ? "one observer" : "an observer for each player";
  const note = `Information set MCTS with ${who}. Each iteration guesses what is hidden from ` +
    "what you know, and never sees the truth. value is the share of simulated games won, a draw " +
    "counting half.";
  return { metric: "win_rate", moves: tree.ranking(), iterations, note };
}

/** A node is the offset of its edges, one for each of the game's moves, in a flat array. */
class Tree {
  readonly #position: SampledPosition;
  readonly #soleObserver: Seat | null;
  readonly #effort: Effort;
  readonly #edges: Int32Array;
  /** The same memory, for the fields that are fractions. */
  readonly #terms: Float32Array;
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
    this.#edges = treeMemory(effort.treeBytes)(Int32Array, capacity * this.#nodeLength);
    this.#terms = new Float32Array(this.#edges.buffer, 0, this.#edges.length);
    this.#moves = new Uint8Array(position.moveCount);
    this.#nodeHere();
  }

  iterate(): void {
    const position = this.#position, edges = this.#edges;
    position.resample(this.#effort.rng);
    let depth = 0;
    for (let node: number | undefined = ROOT; node !== undefined;) {
      const move = this.#select(node), edge: number = node + move * FIELDS;
      this.#path[depth] = edge;
      this.#movers[depth++] = position.turn;
      position.play(move);
      if (position.result !== UNDECIDED || edges[edge + VISITS] < EXPAND_AFTER) break;
      node = this.#nodeHere();
    }
    const result = playOut(position, this.#effort.rng);
    while (depth-- > 0) {
      const edge = this.#path[depth], visits = ++edges[edge + VISITS];
      const points = edges[edge + POINTS] += pointsOf(result, this.#movers[depth]);
      this.#terms[edge + MEAN] = 0.5 * points / visits;
      this.#terms[edge + BONUS] = EXPLORATION / Math.sqrt(visits);
    }
  }

  ranking(): RankedMove<number>[] {
    const { rng } = this.#effort;
    this.#position.resample(rng);
    return shuffledMovesOf(this.#position, rng).map((move) => {
      const visits = this.#edges[ROOT + move * FIELDS + VISITS];
      const value = visits === 0 ? 0 : this.#edges[ROOT + move * FIELDS + POINTS] / (2 * visits);
      return { move, visits, value, unsure: visits < MIN_PLAYOUTS };
    }).sort((a, b) => b.visits - a.visits || b.value - a.value);
  }

  /** The node of the position as it stands, added if it is new and there is room. */
  #nodeHere(): number | undefined {
    const { turn } = this.#position, nodes = this.#nodes[turn];
    const key = this.#position.knownTo(this.#soleObserver ?? turn);
    const known = nodes.get(key);
    if (known !== undefined || this.#used === this.#edges.length) return known;
    const node = this.#used;
    this.#used += this.#nodeLength;
    this.#edges.fill(0, node, this.#used);
    nodes.set(key, node);
    return node;
  }

  /** UCB1, counting for each move only the visits at which it was legal. */
  #select(node: number): number {
    const edges = this.#edges, terms = this.#terms, moves = this.#moves;
    const total = this.#position.legalMoves(moves);
    let best = 0, bestBound = -1;
    for (let index = 0; index < total; index++) {
      const edge = node + moves[index] * FIELDS;
      const exploration = explorationAt(edges[edge + AVAILABLE]++);
      const bound = edges[edge + VISITS] === 0
        ? UNTRIED + this.#effort.rng.below(UNTRIED)
        : terms[edge + MEAN] + exploration * terms[edge + BONUS];
      if (bound > bestBound) {
        best = moves[index];
        bestBound = bound;
      }
    }
    return best;
  }
}
