/** A disputed series: what the evidence says of it, and the result once it is settled. */
import { dirname, join } from "node:path";
import { byRole, type Result, type Role, type Scoring, type TieRule } from "../../chase/mod.ts";
import { UserError } from "../../platform/errors.ts";
import { exists, writeAtomically } from "../../platform/files.ts";
import { printable } from "../../platform/text.ts";
import { artifactName } from "../artifacts/mod.ts";
import { parseExact } from "../protocol/json.ts";
import { sha256 } from "../protocol/seal.ts";
import {
  aggregateOf,
  digestsOf,
  isTie,
  seriesDigest,
  type SettledRow,
  settledRow,
} from "../protocol/settlement.ts";
import { readDocument } from "../saved/file.ts";
import { type JudgedSubGame, judgeFiles } from "../saved/mod.ts";
import type { Settings } from "../settings/settings.ts";
import { scoringIn } from "../settings/terms.ts";
import { record } from "./ledger.ts";
import { mailStatus, reserve } from "./report/mail.ts";
import { changedFiles } from "./report/rules.ts";
import { entryFor, readSeries, type SavedSeries } from "./result.ts";

type Ruling = NonNullable<SavedSeries["result"]["settlement"]>["sub_games"][number];

/** A sub-game that the two audits did not confirm, or that has been settled. */
export interface Dispute {
  readonly number: number;
  /** Each role's group. */
  readonly groups: Readonly<Record<Role, string>>;
  readonly recorded: string;
  readonly proven: Result | null;
  readonly atFault: string | null;
  readonly reason: string;
  readonly settled: Ruling | null;
  /** Null if its log is not beside the result. */
  readonly judged: JudgedSubGame | null;
}

interface Decisions {
  readonly byEvidence: boolean;
  /** Results that both teams agreed in writing, by sub-game. They win over the evidence. */
  readonly agreed: ReadonlyMap<number, Result>;
  readonly tieRule?: TieRule;
}

export function disputesOf({ path, result, ours, theirs }: SavedSeries): Dispute[] {
  const subGames = new Map(
    judgeFiles([path]).series[0]?.subGames.map((game) => [game.subGame.number, game]),
  );
  return result.sub_games.flatMap(({ sub_game_number: number, ...row }) => {
    const judged = subGames.get(number) ?? null, verdict = judged?.audit.verdict;
    const fault = verdict?.kind === "verified" ? undefined : verdict;
    const settled = rulingOn(number, result.settlement?.sub_games);
    if (row.audit?.log_verified && !fault && !settled) return [];
    const groups = byRole(roleOf(ours, row), ours, theirs);
    const otherwise = judged === null
      ? "Its log is not beside the result."
      : row.audit?.log_verified
      ? "Both audits confirmed it."
      : "The other team's audit did not confirm this result.";
    return {
      number,
      groups,
      settled,
      judged,
      recorded: settled?.recorded ?? row.result,
      proven: judged?.audit.provenResult ?? null,
      atFault: fault ? groups[fault.by] : null,
      reason: fault?.reason ?? otherwise,
    };
  });
}

/** Rewrites the result, after keeping the file as it was played. The logs never change. */
export function settle(settings: Settings, series: SavedSeries, decisions: Decisions): SavedSeries {
  using _reservation = reserveUnmailed(settings, series);
  const changed = changedFiles(series, ["tampered"]);
  if (changed !== null) throw new UserError(`Nothing was settled. ${changed}`);
  const { path, result } = series, rulings = rulingsOf(series, decisions);
  const tieRule = decisions.tieRule ?? result.league?.tie_rule;
  if (rulings.length === 0 && tieRule === result.league?.tie_rule) return series;

  const original = result.settlement ?? keepOriginal(series);
  const document = rescored(series, rulings, { ...scoringOf(series, settings), tieRule });
  const settlement = { ...original, sub_games: rulings };
  writeAtomically(path, `${JSON.stringify({ ...document, settlement }, null, 2)}\n`);
  return readSeries(path, series.sender);
}

/** Gives up a counted series, which frees its number and lets the two teams play again. */
export function voidSeries(settings: Settings, series: SavedSeries): void {
  if (!series.counted) {
    throw new UserError("This series is a friendly, so there is nothing to void.");
  }
  if (settings.paths.ledger === null) {
    throw new UserError(
      "A void series is recorded in the ledger. Name the team's folder with --config.",
    );
  }
  if (mailStatus(settings, series) === "void") return;
  using _reservation = reserveUnmailed(settings, series);
  record(settings.paths.ledger, entryFor(series, "void"));
}

function reserveUnmailed(settings: Settings, series: SavedSeries): Disposable {
  if (series.ours !== series.sender) {
    throw new UserError(
      `This is the result of ${printable(series.ours)}. If that is us, say so with --group.`,
    );
  }
  const reservation = reserve(series);
  if (reservation === null) {
    throw new UserError("Another Gridlock process is working on this series.");
  }
  const status = mailStatus(settings, series);
  if (status === "pending" || status === "unsent") return reservation;
  reservation[Symbol.dispose]();
  const state = { sent: "has been mailed", unknown: "may have been mailed", void: "was voided" };
  throw new UserError(`This series ${state[status]}, so it can no longer change.`);
}

/** An agreement wins over the evidence whichever came first, so the order cannot change the hash. */
function rulingsOf(series: SavedSeries, { byEvidence, agreed }: Decisions): Ruling[] {
  const { sub_games: rows, settlement } = series.result;
  const rulings = new Map(settlement?.sub_games.map((ruling) => [ruling.sub_game_number, ruling]));
  function rule(number: number, result: Result, basis: Ruling["basis"]): void {
    const row = rows.find((row) => row.sub_game_number === number);
    if (row === undefined) throw new UserError(`The series has no sub-game ${number}.`);
    const recorded = rulings.get(number)?.recorded ?? row.result;
    rulings.set(number, { sub_game_number: number, recorded, result, basis });
  }
  for (const { number, proven, settled } of byEvidence ? disputesOf(series) : []) {
    if (proven !== null && settled?.basis !== "agreement") rule(number, proven, "evidence");
  }
  for (const [number, result] of agreed) rule(number, result, "agreement");
  return [...rulings.values()].sort((a, b) => a.sub_game_number - b.sub_game_number);
}

function rulingOn(number: number, rulings: readonly Ruling[] = []): Ruling | null {
  return rulings.find((ruling) => ruling.sub_game_number === number) ?? null;
}

function roleOf(group: string, { roles }: Pick<SettledRow, "roles">): Role {
  return roles[group] === "thief" ? "thief" : "police";
}

function keepOriginal(
  { path, text, result, fingerprint }: SavedSeries,
): { original: string; original_sha256: string } {
  const original = `original_${fingerprint.slice(0, 8)}_${artifactName("result", result.game_id)}`;
  writeAtomically(join(dirname(path), original), text);
  return { original, original_sha256: sha256(text) };
}

/** The points that the series was played for, which the settings may no longer hold. */
function scoringOf({ path, result }: SavedSeries, settings: Settings): Scoring {
  const config = join(dirname(path), artifactName("config", result.game_id, 1));
  return exists(config) ? scoringIn(readDocument(config)) : settings.scoring;
}

/** The whole result file with new scores and hashes, and every other field as it was. */
function rescored(series: SavedSeries, rulings: readonly Ruling[], scoring: Scoring): object {
  const { game_id: id, game_uid: uid, sub_games, final_result, mutual_agreement } = series.result;
  const rowsUnder = (rulings: readonly Ruling[]): SettledRow[] =>
    sub_games.map(({ sub_game_number: number, ...row }) => {
      const result = (rulingOn(number, rulings) ?? row).result as Result;
      return settledRow(scoring, series, { number, role: roleOf(series.ours, row), result });
    });
  const rows = rowsUnder(rulings), aggregate = aggregateOf(scoring, series, rows);
  const digests = digestsOf(id, uid, aggregate, rows);
  const usesDigest = mutual_agreement.sha256 === seriesDigest(id, uid, rowsUnder([]));
  const isRewarded = series.counted && final_result.first_meeting_between_groups === true;
  const winner = isRewarded ? aggregate.winner_group : null;
  const rewards = series.result.groups.map((group) => [group, group === winner]);
  const document = Object(parseExact(series.text));
  return {
    ...document,
    ...scoring.tieRule &&
      { league: { counted: series.counted, ...document.league, tie_rule: scoring.tieRule } },
    sub_games: rows.map((row, at) => ({ ...document.sub_games[at], ...row, tie: isTie(row) })),
    final_result: {
      ...document.final_result,
      ...aggregate,
      diversity_reward_applied: Object.fromEntries(rewards),
    },
    // The digests that the peers exchanged after play confirmed only the original result.
    mutual_agreement: {
      sha256: usesDigest ? digests.series_digest : digests.settlement_hash,
      confirmed: false,
      series_consensus_sha: digests.series_digest,
    },
  };
}
