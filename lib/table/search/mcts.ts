import {
  DRAW,
  type Effort,
  MIN_PLAYOUTS,
  type OpenPosition,
  playOut,
  pointsOf,
  type RankedMove,
  type RankedMoves,
  shuffledMoves,
  UNDECIDED,
  type Winner,
} from "./search.ts";

const EXPLORATION = 0.8;
/** A leaf gets children once it has had this many playouts, which keeps the tree small. */
const EXPAND_AFTER = 2;
const NODE_BYTES = 5 * 4 + 4;
const ROOT = 0;

/** Priorities that put a child ahead of all that were tried, or out of the running. */
const UNTRIED = 1000, SETTLED = -1000;

/** What best play brings the player who moved into a node. */
const UNPROVEN = 0, LOSS = 1, DRAWN = 2, WIN = 3;
const PROOF_NAMES = [undefined, "loss", "draw", "win"] as const;

/** UCT that proves won, lost and drawn lines, and stops once the position itself is proven. */
export function mcts<P extends OpenPosition>(
  root: P,
  scratch: P,
  effort: Effort,
): RankedMoves<number> {
  const tree = new Tree(root, effort);
  let iterations = 0;
  for (; effort.allows(iterations) && !tree.solved; iterations++) {
    scratch.copyFrom(root);
    tree.iterate(scratch);
  }
  return {
    metric: "win_rate",
    moves: tree.ranking(),
    iterations,
    note: "Monte Carlo tree search (UCT). value is the share of simulated games won after the " +
      "move, a draw counting half; it is exact for a move marked proven." +
      (tree.solved ? " The search stopped early, having proved the result of best play." : ""),
  };
}

/** Nodes are indices into flat arrays, and a node's children lie side by side. */
class Tree {
  readonly #effort: Effort;
  readonly #rootTurn: number;
  readonly #visits: Uint32Array;
  /** Two for a win and one for a draw of the player who moved into the node. */
  readonly #points: Uint32Array;
  /** UCB1's two terms, kept ready as choosing a child reads them far more often than they change. */
  readonly #priority: Float32Array;
  readonly #bonus: Float32Array;
  readonly #hasDrawnChild: Uint8Array;
  readonly #firstChild: Uint32Array;
  readonly #childCount: Uint8Array;
  readonly #move: Uint8Array;
  readonly #proof: Uint8Array;
  readonly #moves: Uint8Array;
  readonly #path: number[] = [];
  /** By depth: the player there could have had a proven draw, and chose a poorer move to test. */
  readonly #forwentDraw: boolean[] = [];
  #size = 0;

  constructor(root: OpenPosition, effort: Effort) {
    const capacity = Math.floor(effort.treeBytes / NODE_BYTES);
    const take = treeMemory(effort.treeBytes);
    this.#effort = effort;
    this.#rootTurn = root.turn;
    this.#visits = take(Uint32Array, capacity);
    this.#points = take(Uint32Array, capacity);
    this.#priority = take(Float32Array, capacity);
    this.#bonus = take(Float32Array, capacity);
    this.#firstChild = take(Uint32Array, capacity);
    this.#hasDrawnChild = take(Uint8Array, capacity);
    this.#childCount = take(Uint8Array, capacity);
    this.#move = take(Uint8Array, capacity);
    this.#proof = take(Uint8Array, capacity);
    this.#moves = new Uint8Array(root.moveCount);
    this.#addLeaf(0);
    this.#expand(ROOT, root);
  }

  get solved(): boolean {
    return this.#proof[ROOT] !== UNPROVEN;
  }

  iterate(position: OpenPosition): void {
    let node = ROOT, depth = 0;
    this.#path[0] = ROOT;
    do {
      node = this.#select(node, depth);
      position.play(this.#move[node]);
      this.#path[++depth] = node;
    } while (position.result === UNDECIDED && this.#hasChildren(node, position));
    if (position.result !== UNDECIDED) {
      this.#proof[node] = LOSS + pointsOf(position.result, position.turn ^ 1);
      let above = depth - 1;
      while (above >= 0 && this.#prove(this.#path[above])) above--;
    }
    this.#backUp(depth, playOut(position, this.#effort.rng));
  }

  ranking(): RankedMove<number>[] {
    const first = this.#firstChild[ROOT];
    const children = Array.from({ length: this.#childCount[ROOT] }, (_, index) => first + index);
    const tier = (child: number): number => {
      const proof = this.#proof[child];
      if (proof !== UNPROVEN) return proof === WIN ? 4 : proof === DRAWN ? 2 : 0;
      return this.#hasDrawnChild[ROOT] && this.#mean(child) < 0.5 ? 1 : 3;
    };
    // Among sure draws, the one that random play wins most leaves the most room for a blunder.
    const merit = (child: number): number =>
      this.#proof[child] === DRAWN ? this.#mean(child) : this.#visits[child];
    children.sort((a, b) =>
      tier(b) - tier(a) || merit(b) - merit(a) || this.#mean(b) - this.#mean(a)
    );
    return children.map((child) => {
      const proof = this.#proof[child], proven = PROOF_NAMES[proof];
      const value = proven ? (proof - LOSS) / 2 : this.#mean(child);
      // A search that stopped at a proof has left the other moves' lines unexplored.
      const visits = this.#visits[child];
      const unsure = !proven && (this.solved || visits < MIN_PLAYOUTS);
      return { move: this.#move[child], visits, value, proven, unsure };
    });
  }

  #mean(node: number): number {
    return this.#visits[node] === 0 ? 0 : this.#points[node] / (2 * this.#visits[node]);
  }

  #hasChildren(node: number, position: OpenPosition): boolean {
    if (this.#childCount[node] > 0) return true;
    const hasRoom = this.#size + position.moveCount <= this.#visits.length;
    if (this.#visits[node] < EXPAND_AFTER || !hasRoom) return false;
    this.#expand(node, position);
    return true;
  }

  #expand(node: number, position: OpenPosition): void {
    const count = shuffledMoves(position, this.#moves, this.#effort.rng);
    this.#firstChild[node] = this.#size;
    this.#childCount[node] = count;
    for (let index = 0; index < count; index++) this.#addLeaf(this.#moves[index]);
  }

  #addLeaf(move: number): void {
    const node = this.#size++;
    this.#move[node] = move;
    this.#priority[node] = UNTRIED;
    this.#proof[node] = UNPROVEN;
    this.#visits[node] = this.#points[node] = this.#bonus[node] = 0;
    this.#childCount[node] = this.#hasDrawnChild[node] = 0;
  }

  /** The unproven child with the highest upper confidence bound. */
  #select(node: number, depth: number): number {
    const priority = this.#priority, bonus = this.#bonus;
    const first = this.#firstChild[node], end = first + this.#childCount[node];
    const exploration = EXPLORATION * explorationAt(this.#visits[node]);
    let best = first, bestBound = -Infinity;
    for (let child = first; child < end; child++) {
      const bound = priority[child] + exploration * bonus[child];
      if (bound > bestBound) {
        best = child;
        bestBound = bound;
      }
    }
    this.#forwentDraw[depth] = this.#hasDrawnChild[node] === 1 && priority[best] < 0.5;
    return best;
  }

  /** Proves a node from its children, if they allow it. */
  #prove(node: number): boolean {
    const first = this.#firstChild[node], end = first + this.#childCount[node];
    let best = LOSS, allProven = true;
    for (let child = first; child < end; child++) {
      best = Math.max(best, this.#proof[child]);
      if (this.#proof[child] === DRAWN) this.#hasDrawnChild[node] = 1;
      allProven &&= this.#proof[child] !== UNPROVEN;
    }
    if (best !== WIN && !allProven) return false;
    this.#proof[node] = WIN + LOSS - best;
    return true;
  }

  #backUp(leafDepth: number, result: Winner): void {
    for (let depth = leafDepth; depth >= 0; depth--) {
      const node = this.#path[depth];
      if (depth < leafDepth && this.#forwentDraw[depth]) result = DRAW;
      const visits = ++this.#visits[node];
      const points = this.#points[node] += pointsOf(result, (this.#rootTurn + depth + 1) & 1);
      this.#priority[node] = this.#proof[node] === UNPROVEN ? 0.5 * points / visits : SETTLED;
      this.#bonus[node] = 1 / Math.sqrt(visits);
    }
  }
}

// Information set MCTS shares the rest: the tree's memory, and UCB1's exploration term.

type ArrayKind<Made> = {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, offset: number, length: number): Made;
};

let shared = new ArrayBuffer(0);

/**
 * Carves arrays, widest elements first, from the one block that this thread's searches take turns
 * to use. They hold what the last search left: a fresh block would cost more than a short search.
 */
export function treeMemory(bytes: number): <Made>(Kind: ArrayKind<Made>, length: number) => Made {
  if (shared.byteLength < bytes) shared = new ArrayBuffer(bytes);
  let taken = 0;
  return (Kind, length) => {
    const array = new Kind(shared, taken, length);
    taken += length * Kind.BYTES_PER_ELEMENT;
    return array;
  };
}

const STEP = 4096;

const rootOfLog = (visits: number): number => Math.sqrt(Math.log(visits + 1));
const FINE = Float32Array.from({ length: STEP }, (_, visits) => rootOfLog(visits));
const COARSE = Float32Array.from({ length: STEP }, (_, steps) => rootOfLog((steps + 0.5) * STEP));

/** UCB1's √(ln n), from tables: computing it took a third of a search's time. */
export function explorationAt(visits: number): number {
  return visits < STEP ? FINE[visits] : COARSE[Math.min(STEP - 1, (visits / STEP) | 0)];
}
