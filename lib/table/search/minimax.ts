import { count } from "../../platform/text.ts";
import {
  DRAW,
  type Effort,
  legalMovesOf,
  type OpenPosition,
  pointsOf,
  type RankedMoves,
  shuffledMovesOf,
  UNDECIDED,
  WIN_SCORE,
} from "./search.ts";

const MAX_SCORE = WIN_SCORE + 1;
const POLL_MASK = 0xfff;

/** Alpha-beta to a fixed depth. Each of the root's moves gets its exact score, not just a bound. */
export function minimax<P extends OpenPosition>(
  root: P,
  newPosition: () => P,
  effort: Effort,
): RankedMoves<number> {
  const { depth } = effort.limits, { moveCount } = root;
  const positions = [root, ...Array.from({ length: depth }, newPosition)];
  const moveLists = positions.map(() => new Uint8Array(moveCount));
  // How much each move has cut off so far, by ply: trying those first prunes the most.
  const cutoffs = positions.map(() => new Float64Array(moveCount));
  let visited = 0, stopped = false;

  function scoreAfter(move: number, ply: number, alpha: number, beta: number): number {
    const position = positions[ply + 1];
    position.copyFrom(positions[ply]);
    position.play(move);
    if ((++visited & POLL_MASK) === 0) stopped = effort.stoppedAt(visited);
    if (position.result === DRAW || stopped) return 0;
    if (position.result !== UNDECIDED) {
      return position.result === position.turn ? ply + 1 - WIN_SCORE : WIN_SCORE - ply - 1;
    }
    return 0 - (ply + 1 === depth ? position.evaluate() : best(ply + 1, 0 - beta, 0 - alpha));
  }

  function best(ply: number, alpha: number, beta: number): number {
    const moves = moveLists[ply], merit = cutoffs[ply];
    const total = positions[ply].legalMoves(moves);
    for (let tried = 0; tried < total; tried++) {
      let next = tried;
      for (let index = tried + 1; index < total; index++) {
        if (merit[moves[index]] > merit[moves[next]]) next = index;
      }
      const move = moves[next];
      moves[next] = moves[tried];
      const score = scoreAfter(move, ply, alpha, beta);
      if (score > alpha) alpha = score;
      if (alpha < beta) continue;
      merit[move]++;
      break;
    }
    return alpha;
  }

  const moves = shuffledMovesOf(root, effort.rng).map((move) => {
    const value = scoreAfter(move, 0, -MAX_SCORE, MAX_SCORE);
    const forced = Math.abs(value) >= WIN_SCORE - depth;
    const proven = value > 0 ? "win" : "loss";
    return { move, visits: 0, value, proven: forced ? proven : undefined } as const;
  });
  return {
    metric: "minimax_score",
    moves: moves.sort((a, b) => b.value - a.value),
    iterations: visited,
    note: `Alpha-beta minimax, ${count(depth, "move")} ahead. A score near 1e9 is a forced win ` +
      "and one near -1e9 a forced loss; any other is an estimate, higher being better for you.",
  };
}

/** Ultimate with more moves left than this is seldom solved within `MAX_NODES`. */
const MAX_MOVES_LEFT = 24;
/** A few milliseconds. Tic-tac-toe from the start takes a tenth of it. */
const MAX_NODES = 200_000;

/**
 * Searches to the end of the game. Gives each legal move's score under best play (1, a half or 0),
 * or null if the game is too far from its end.
 */
export function solve<P extends OpenPosition>(
  root: P,
  newPosition: () => P,
): Map<number, number> | null {
  const { movesLeft, moveCount } = root;
  if (movesLeft > MAX_MOVES_LEFT) return null;
  const positions = [root, ...Array.from({ length: movesLeft }, newPosition)];
  const moveLists = positions.map(() => new Uint8Array(moveCount));
  let nodes = 0;

  /** The mover's points, as in `pointsOf`. Beyond `alpha` and `beta` they are only a bound. */
  function pointsAfter(move: number, ply: number, alpha: number, beta: number): number {
    const position = positions[ply + 1], replies = moveLists[ply + 1];
    position.copyFrom(positions[ply]);
    position.play(move);
    if (position.result !== UNDECIDED) return pointsOf(position.result, positions[ply].turn);
    if (++nodes > MAX_NODES) return 0;
    const total = position.legalMoves(replies);
    for (let index = 0; index < total && beta > alpha; index++) {
      beta = Math.min(beta, 2 - pointsAfter(replies[index], ply + 1, 2 - beta, 2 - alpha));
    }
    return beta;
  }

  const scores = legalMovesOf(root).map((move) => [move, pointsAfter(move, 0, 0, 2) / 2] as const);
  return nodes > MAX_NODES ? null : new Map(scores);
}
