import {
  pointsFor,
  type Result,
  rival,
  type Role,
  type Scoring,
  winnerOf,
} from "../../chase/mod.ts";
import { canonical, spaced } from "./json.ts";
import { sha256 } from "./seal.ts";

type ByGroup<T> = Readonly<Record<string, T>>;

/** The five fields of a sub-game that both teams must report alike. */
export interface SettledRow {
  readonly sub_game_number: number;
  readonly roles: ByGroup<string>;
  readonly result: string;
  readonly winner_group: string | null;
  readonly score: ByGroup<number>;
}

export interface Aggregate {
  readonly total_score: ByGroup<number>;
  readonly sub_games_won: ByGroup<number>;
  readonly ties: number;
  readonly winner_group: string | null;
  readonly series_tie: boolean;
}

export interface Pair {
  readonly ours: string;
  readonly theirs: string;
}

export function settledRow(
  scoring: Scoring,
  groups: Pair,
  { number, role, result }: {
    readonly number: number;
    readonly role: Role;
    readonly result: Result;
  },
): SettledRow {
  const ours = pointsFor(scoring, result, role), theirs = pointsFor(scoring, result, rival(role));
  return {
    sub_game_number: number,
    roles: { [groups.ours]: role, [groups.theirs]: rival(role) },
    result,
    winner_group: leader(groups, ours, theirs),
    score: { [groups.ours]: ours, [groups.theirs]: theirs },
  };
}

/** A zeroed sub-game has no winner either, but is not a tie. */
export function isTie(row: SettledRow): boolean {
  return row.winner_group === null && winnerOf(row.result as Result) !== null;
}

export function aggregateOf(
  scoring: Scoring,
  groups: Pair,
  rows: readonly SettledRow[],
): Aggregate {
  const total = (group: string): number => rows.reduce((sum, row) => sum + row.score[group], 0);
  const won = (group: string): number => rows.filter((row) => row.winner_group === group).length;
  const ours = total(groups.ours), theirs = total(groups.theirs);
  const level = { series_add: ours + scoring.tie, series_replace: scoring.tie, per_subgame: ours };
  const final = (sum: number): number =>
    ours === theirs ? level[scoring.tieRule ?? "series_add"] : sum;
  return {
    total_score: { [groups.ours]: final(ours), [groups.theirs]: final(theirs) },
    sub_games_won: { [groups.ours]: won(groups.ours), [groups.theirs]: won(groups.theirs) },
    ties: rows.filter(isTie).length,
    winner_group: leader(groups, ours, theirs),
    series_tie: ours === theirs,
  };
}

/** The value that both teams' reports must share. */
export function settlementHash(
  gameId: string,
  aggregate: Aggregate,
  rows: readonly SettledRow[],
): string {
  return sha256(spaced({ game_id: gameId, aggregate, sub_games: rows }));
}

/** The other digest that peers exchange after a series. */
export function seriesDigest(gameId: string, gameUid: string, rows: readonly SettledRow[]): string {
  return sha256(canonical({ game_id: gameId, game_uid: gameUid, sub_games: rows }));
}

export type DigestKind = "series_digest" | "settlement_hash";

export function digestsOf(
  gameId: string,
  gameUid: string,
  aggregate: Aggregate,
  rows: readonly SettledRow[],
): Record<DigestKind, string> {
  return {
    series_digest: seriesDigest(gameId, gameUid, rows),
    settlement_hash: settlementHash(gameId, aggregate, rows),
  };
}

function leader(groups: Pair, ours: number, theirs: number): string | null {
  return ours === theirs ? null : ours > theirs ? groups.ours : groups.theirs;
}
