/** Whether a result file adds up by itself: its scores, its totals and its hashes. */
import {
  type Result,
  RESULTS,
  type Role,
  type Scoring,
  TIE_RULES,
  type TieRule,
  winnerOf,
} from "../../chase/mod.ts";
import { printable } from "../../platform/text.ts";
import { hashOf } from "../artifacts/shared.ts";
import {
  asFields,
  asInteger,
  asList,
  asNumber,
  asRole,
  asText,
  type Fields,
} from "../audit/loose.ts";
import { canonical } from "../protocol/json.ts";
import {
  type Aggregate,
  aggregateOf,
  digestsOf,
  type Pair,
  type SettledRow,
  settledRow,
  settlementHash,
} from "../protocol/settlement.ts";

/** Where a series does not add up. `number` is the sub-game, if it is about one. */
interface Discrepancy {
  readonly kind: "tampered" | "illegal";
  readonly number: number | null;
  readonly reason: string;
}

/** What the checks of one series have found so far. */
export class SeriesChecks {
  readonly checked = new Set<string>();
  readonly notes: string[] = [];
  readonly discrepancies: Discrepancy[] = [];

  /** `byGridlock`: Gridlock wrote these files, so every hash in them binds. */
  constructor(readonly byGridlock: boolean) {}

  contradict(number: number | null, reason: string, kind: Discrepancy["kind"] = "illegal"): void {
    this.discrepancies.push({ kind, number, reason });
  }

  /** A hash that fails accuses only where its recipe is known. `what` is a sentence without its stop. */
  mismatch(binds: boolean, what: string): void {
    if (binds) return this.contradict(null, `${what}.`, "tampered");
    this.notes.push(`${what} by any recipe that Gridlock knows, so that hash was not checked.`);
  }
}

export const ROW_KEYS = ["sub_game_number", "roles", "result", "winner_group", "score"] as const;
export const AGGREGATE_KEYS = [
  "total_score",
  "sub_games_won",
  "ties",
  "winner_group",
  "series_tie",
] as const;

export function rowsOf(result: Fields): Fields[] {
  return (asList(result.sub_games) ?? []).map((row) => asFields(row) ?? {})
    .sort((a, b) => (numberOf(a) ?? 0) - (numberOf(b) ?? 0));
}

export function numberOf(row: Fields): number | null {
  return asInteger(row.sub_game_number);
}

export function byNumber(rows: readonly Fields[]): Map<number | null, Fields> {
  return new Map(rows.map((row) => [numberOf(row), row]));
}

export function roleIn(row: Fields, group: string): Role | null {
  return asRole(asFields(row.roles)?.[group]);
}

/** By value, since a score of `5.0` is a score of 5. */
export function differ(a: unknown, b: unknown): boolean {
  const byValue = (value: unknown): string => canonical(JSON.parse(canonical(value)));
  return canonical(a) !== canonical(b) && byValue(a) !== byValue(b);
}

export function shown(value: unknown): string {
  return printable(canonical(value), 120);
}

/** A field as it is compared. Some teams write `cop` for the police, and `none` for no winner. */
export function comparable(row: Fields, key: string): unknown {
  if (
    key === "winner_group" && row[key] === "none" &&
    !Object.hasOwn(asFields(row.score ?? row.total_score) ?? {}, "none")
  ) return null;
  const roles = key === "roles" ? asFields(row.roles) : null;
  if (roles === null) return row[key];
  return Object.fromEntries(
    Object.entries(roles).map(([group, role]) => [group, asRole(role) ?? role]),
  );
}

export function checkScores(result: Fields, scoring: Scoring, checks: SeriesChecks): void {
  const rows = rowsOf(result), counted = asInteger(result.num_sub_games) ?? rows.length;
  if (counted !== rows.length) {
    checks.contradict(null, `The result counts ${counted} sub-games and lists ${rows.length}.`);
  }
  const groups = new Set(asList(result.groups)?.flatMap((group) => asText(group) ?? []));
  const teams = groups.size === 2 ? [...groups] : Object.keys(asFields(rows[0]?.roles) ?? {});
  const [ours, theirs] = teams;
  if (theirs === undefined || rows.length === 0) {
    checks.notes.push(
      "The result does not name two different teams, so its scores were not checked.",
    );
    return;
  }
  const pair = { ours, theirs };
  if (numberOf(rows.at(-1)!)! > rows.length) checks.notes.push("The result skips a sub-game.");
  const settled = rows.map((row, at) =>
    settle(row, numberOf(row) ?? at + 1, scoring, pair, checks)
  );
  checks.checked.add("scores");
  if (!settled.every((row) => row !== null)) return;
  const final = asFields(result.final_result) ?? {};
  // Other teams do not say which of the league's tie rules they follow.
  const stated = asFields(result.league)?.tie_rule ?? (checks.byGridlock ? "series_add" : null);
  const totalsBy = (tieRule?: TieRule): Aggregate =>
    aggregateOf({ ...scoring, tieRule }, pair, settled);
  const tieRule = TIE_RULES.find((rule) =>
    stated === null ? !differ(final.total_score, totalsBy(rule).total_score) : rule === stated
  );
  checkTotals(final, rows, totalsBy(tieRule), checks);
  for (const group of [ours, theirs]) checkUnhashedTotals(final, rows, group, checks);
  checks.checked.add("totals");
}

/** The row as it should count towards the totals, or null if it cannot be scored. */
function settle(
  row: Fields,
  number: number,
  scoring: Scoring,
  pair: Pair,
  checks: SeriesChecks,
): SettledRow | null {
  const role = roleIn(row, pair.ours), result = row.result as Result;
  if (role === null || !RESULTS.includes(result)) {
    const what = `the result ${shown(result)} and the roles ${shown(row.roles)}`;
    checks.contradict(number, `Sub-game ${number} cannot be scored from ${what}.`);
    return null;
  }
  let due = settledRow(scoring, pair, { number, role, result });
  if (row.tie === true && due.winner_group !== null) {
    checks.contradict(number, `Sub-game ${number} is called a tie, but a ${result} has a winner.`);
  }
  const named = asText(row.winner_group);
  if (winnerOf(result) === null && (named === pair.ours || named === pair.theirs)) {
    checks.notes.push(`Sub-game ${number} scored nothing, but the result names a winner for it.`);
    due = { ...due, winner_group: named };
  }
  for (const key of ROW_KEYS.filter((key) => differ(comparable(row, key), due[key]))) {
    const reason = `has the ${key} ${shown(row[key])}, but a ${result} gives ${shown(due[key])}`;
    checks.contradict(number, `Sub-game ${number} ${reason}.`);
  }
  return due;
}

function checkTotals(final: Fields, rows: Fields[], due: Aggregate, checks: SeriesChecks): void {
  const zeroed = rows.filter(({ result }) => winnerOf(result as Result) === null).length;
  const ties = asNumber(final.ties) ?? NaN;
  for (const key of AGGREGATE_KEYS.filter((key) => differ(comparable(final, key), due[key]))) {
    if (key === "ties" && ties > due.ties && ties <= due.ties + zeroed) {
      checks.notes.push("The result counts sub-games that scored nothing as ties.");
    } else {
      const reason = `is ${shown(final[key])}, but its rows give ${shown(due[key])}`;
      checks.contradict(null, `The result's ${key} ${reason}.`);
    }
  }
}

/** The totals that neither of the series' hashes covers. */
function checkUnhashedTotals(
  final: Fields,
  rows: readonly Fields[],
  group: string,
  checks: SeriesChecks,
): void {
  const share = (byGroup: unknown): unknown => asFields(byGroup)?.[group];
  const stated = asInteger(share(final.tokens_total_series));
  const spent = rows.reduce((sum, row) => sum + (asInteger(share(row.tokens)) ?? NaN), 0);
  if (stated !== null && !Number.isNaN(spent) && stated !== spent) {
    const reason = `is ${stated} for ${shown(group)}, but its rows give ${spent}`;
    checks.contradict(null, `The result's tokens_total_series ${reason}.`);
  }
  if (share(final.diversity_reward_applied) === true && final.winner_group !== group) {
    checks.contradict(
      null,
      `The result gives the diversity reward to ${shown(group)}, who did not win.`,
    );
  }
}

/** Against the rows and totals as they are written, habits and all. */
export function checkSettlement(result: Fields, checks: SeriesChecks): void {
  const only = <T>(fields: Fields, keys: readonly string[]): T =>
    Object.fromEntries(keys.map((key) => [key, fields[key]])) as T;
  const rowsWith = (keys: readonly string[]): SettledRow[] =>
    rowsOf(result).map((row) => only(row, keys));
  const gameId = asText(result.game_id) ?? "", rows = rowsWith(ROW_KEYS);
  const aggregate = only<Aggregate>(asFields(result.final_result) ?? {}, AGGREGATE_KEYS);
  const named = rowsOf(result).map((row, at) =>
    ({ ...rows[at], roles: comparable(row, "roles") }) as SettledRow
  );
  const digests = [rows, named].flatMap((hashed) =>
    Object.values(digestsOf(gameId, asText(result.game_uid) ?? "", aggregate, hashed))
  );
  const outdated = (): string[] => [
    settlementHash(gameId, aggregate, rowsWith([...ROW_KEYS, "tie"])),
    hashOf({ game_id: gameId, aggregate, sub_games: rows }),
  ];
  const agreement = asFields(result.mutual_agreement) ?? {};
  if (asText(agreement.sha256) === null) checks.notes.push("The result has no settlement hash.");
  for (const key of ["sha256", "series_consensus_sha"]) {
    const stated = asText(agreement[key]);
    if (stated === null) continue;
    const current = digests.includes(stated), holds = current || outdated().includes(stated);
    if (!holds) {
      const what = `The result's mutual_agreement.${key} is not the hash of its rows and totals`;
      checks.mismatch(checks.byGridlock, what);
    } else if (!current) {
      checks.notes.push(
        `The result's ${key} holds, but in an early form that other teams will not match.`,
      );
    }
    if (key === "sha256" && (holds || checks.byGridlock)) checks.checked.add("settlement hash");
  }
}
