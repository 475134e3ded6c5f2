/** Games of perfect information, which need define only their rules to be searched and graded. */
import { mcts } from "../search/mcts.ts";
import { minimax, solve } from "../search/minimax.ts";
import {
  atRandom,
  type Effort,
  legalMovesOf,
  type OpenPosition,
  pointsOf,
  type RankedMove,
  type RankedMoves,
  type Seat,
  UNDECIDED,
} from "../search/search.ts";
import { type About, type Diagram, gradeIn, type TableGame, withMoveNames } from "./game.ts";

/** Player 1 is X and player 2 is O. */
export interface OpenRules<P extends OpenPosition> extends About {
  /** By move number. */
  readonly moveNames: readonly string[];
  newPosition(): P;
  draw(position: P): string;
  notes?(position: P): string[];
  diagramOf?(position: P): Diagram;
}

type Moves = readonly number[];

const RESULT_NAMES = ["loss", "draw", "win"] as const;

export function openGame<P extends OpenPosition>(
  rules: OpenRules<P>,
): TableGame<Moves, { readonly seat: Seat; readonly moves: Moves }> {
  const { moveNames, newPosition, diagramOf } = rules;
  const after = (moves: Moves): P => {
    const position = newPosition();
    for (const move of moves) position.play(move);
    return position;
  };
  const search = (root: P, algorithm: string, effort: Effort): RankedMoves<number> =>
    algorithm === "mcts"
      ? mcts(root, newPosition(), effort)
      : algorithm === "minimax"
      ? minimax(root, newPosition, effort)
      : atRandom(root, effort);
  return {
    ...rules,
    perfectInformation: true,
    opponents: ["mcts", "minimax", "random"],
    analysts: ["mcts", "minimax"],
    start: () => [],
    standing: after,
    play: (moves, move) => [...moves, moveNames.indexOf(move)],
    view: (moves, seat) => ({ seat, moves }),
    scene({ seat, moves }) {
      const position = after(moves);
      return {
        board: rules.draw(position),
        notes: [`You are player ${seat + 1} (${"XO"[seat]}).`, ...rules.notes?.(position) ?? []],
        history: moves.map((move, ply) =>
          `${ply % 2 === seat ? "You" : "Your opponent"} played ${moveNames[move]}.`
        ),
        legalMoves: legalMovesOf(position).map((move) => moveNames[move]),
      };
    },
    diagram: diagramOf && ((moves) => diagramOf(after(moves))),
    choose: ({ moves }, opponent, effort) => (
      { move: moveNames[search(after(moves), opponent, effort).moves[0].move] }
    ),
    rank({ moves }, algorithm, effort) {
      const root = after(moves), ranking = search(root, algorithm, effort);
      const scores = algorithm === "mcts" && solve(root, newPosition);
      return withMoveNames(scores ? withScores(ranking, scores) : ranking, moveNames);
    },
    grade({ moves }, move, effort) {
      const root = after(moves), played = moveNames.indexOf(move);
      const scores = solve(root, newPosition);
      const ranking = scores
        ? withScores(atRandom(root, effort), scores)
        : mcts(root, newPosition(), effort);
      const valued = ranking.moves.map((ranked): RankedMove<number> => {
        if (ranked.move !== played || !ranked.unsure) return ranked;
        // The search passed over this move, so its score takes a search of its own.
        const next = after([...moves, played]);
        if (next.result !== UNDECIDED) return scored(ranked, pointsOf(next.result, root.turn) / 2);
        const [reply] = mcts(next, newPosition(), effort).moves;
        return reply.proven && reply.proven !== "draw"
          ? scored(ranked, 1 - reply.value)
          : { ...ranked, value: 1 - reply.value };
      });
      return gradeIn(withMoveNames({ ...ranking, moves: valued }, moveNames), move);
    },
  };
}

function withScores(
  ranking: RankedMoves<number>,
  scores: Map<number, number>,
): RankedMoves<number> {
  const moves = ranking.moves.map((ranked) => scored(ranked, scores.get(ranked.move)!));
  return {
    ...ranking,
    moves: moves.sort((a, b) => b.value - a.value),
    note: "Solved to the end of the game. value is 1 for a win, 0.5 for a draw and 0 for a loss.",
  };
}

function scored({ move, visits }: RankedMove<number>, value: number): RankedMove<number> {
  return { move, visits, value, proven: RESULT_NAMES[2 * value] };
}
