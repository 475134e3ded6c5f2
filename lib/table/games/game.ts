import type { Game, Role } from "../../chase/mod.ts";
import type { Effort, RankedMoves, Seat, Winner } from "../search/search.ts";
import type { Marks } from "./grid.ts";

/** A game's text for players. */
export interface About {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly moveFormat: string;
  /** In Markdown. */
  readonly rules: string;
  /** About how many moves one player makes, for estimating what a game will cost. */
  readonly usualMoves: number;
}

/** What a player is shown. */
export interface ShownPosition {
  readonly board: string;
  readonly notes: readonly string[];
  /** Only ever grows at its end. */
  readonly history: readonly string[];
  readonly legalMoves: readonly string[];
}

/** A game of lines. Cells are numbered in reading order. */
export interface LinesDiagram {
  readonly kind: "tictactoe" | "ultimate" | "phantom";
  /** In Ultimate, at nine times the board plus the cell. */
  readonly cells: Marks;
  /** The cells, or in Ultimate the boards, that won the game. */
  readonly line: readonly number[] | null;
  /** Ultimate's: who has won each board, and the boards where the next move may go. */
  readonly boards?: { readonly won: Marks; readonly playable: readonly number[] };
  /** Phantom's: the opponent's stones that the mind had not found. Null where the place is unknown. */
  readonly hidden?: readonly (number | null)[];
}

/** The mind was shown only its own cell, and its opponent's `scent`. */
export interface ChaseDiagram extends Pick<Game, "board" | Role> {
  readonly kind: "chase";
  readonly scent: readonly number[];
}

/** A position as data, for whatever draws it. */
export type Diagram = LinesDiagram | ChaseDiagram;

export interface ChosenMove {
  readonly move: string;
  /** What the player says with it. */
  readonly remark?: string;
}

export interface MoveGrade {
  /** The expected score that the move gives away, from 0 to 1. */
  readonly regret: number;
  /** The move itself, unless another is better. */
  readonly best: string;
  /** Whether `regret` is proved. If not, it is a search's estimate. */
  readonly exact: boolean;
  /** Whether the move is clearly worse than the best, which a small estimated regret does not show. */
  readonly mistake: boolean;
  /** In a game whose result is proved, the moves by which it is put off or brought on. */
  readonly moves_lost?: number;
}

/**
 * A game at the table. `State` is the whole truth and `View` one player's part of it. Players and
 * searches are given views alone, which is what keeps a secret a secret. A view is plain data, as
 * it is sent to a Worker.
 */
export interface TableGame<State = unknown, View = unknown> extends About {
  readonly perfectInformation: boolean;
  /** Whether a turn may take several tries, whose number the other player must not learn. */
  readonly secretRetries?: boolean;
  /** The first of each list is what `auto` means. */
  readonly opponents: readonly string[];
  readonly analysts: readonly string[];
  /** Whom player 1 faces in a duel, if it has no chance against the first opponent. */
  readonly beatableSecondPlayer?: string;
  start(): State;
  standing(state: State): { readonly turn: Seat; readonly result: Winner };
  /** `move` is one of the scene's `legalMoves`. */
  play(state: State, move: string, remark?: string): State;
  view(state: State, seat: Seat): View;
  scene(view: View): ShownPosition;
  /** The whole truth, for the replay of `seat`'s game. Without it the scene's board is shown. */
  diagram?(state: State, seat: Seat): Diagram;
  /** Ranks the moves of the view's player, who is on turn. Runs in a Worker. */
  rank(
    view: View,
    algorithm: string,
    effort: Effort,
  ): RankedMoves<string> | Promise<RankedMoves<string>>;
  /** An opponent's turn, where that is more than the best of `rank`. Runs in a Worker. */
  choose?(view: View, opponent: string, effort: Effort): ChosenMove | Promise<ChosenMove>;
  /** Judges a move by what its player knew. Runs in a Worker. */
  grade(view: View, move: string, effort: Effort): MoveGrade | Promise<MoveGrade>;
}

/** Those of the player on turn. */
export function legalMovesIn(game: TableGame, state: unknown): readonly string[] {
  return game.scene(game.view(state, game.standing(state).turn)).legalMoves;
}

export function withMoveNames(
  ranking: RankedMoves<number>,
  names: readonly string[],
): RankedMoves<string> {
  return {
    ...ranking,
    moves: ranking.moves.map((ranked) => ({ ...ranked, move: names[ranked.move] })),
  };
}

/** A Monte Carlo search spends this many times more on the best move than on a mistake. */
const MISTAKE_VISITS = 10;

/** A move's grade, from win rates for all the legal ones. */
export function gradeIn({ moves }: RankedMoves<string>, move: string): MoveGrade {
  const [best] = moves, played = moves.find((ranked) => ranked.move === move)!;
  const regret = Math.max(0, best.value - played.value);
  const bestIsKnown = best.proven === "win" || moves.every(({ proven }) => proven);
  const exact = played.proven === "win" || bestIsKnown && played.proven !== undefined;
  const mistake = regret > 0 && (exact || best.visits > MISTAKE_VISITS * played.visits);
  return { regret, best: regret === 0 ? move : best.move, exact, mistake };
}
