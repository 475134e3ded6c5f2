/** A sub-game's two artifacts: the config and the log. */
import { type Role, winnerOf } from "../../chase/mod.ts";
import { keptTurns } from "../audit/evidence.ts";
import { bareCommit, gitCommitOf, readRecord } from "../audit/records.ts";
import type { Verdict } from "../audit/verdict.ts";
import { canonical, parseExact } from "../protocol/json.ts";
import { isoTime } from "../protocol/wire.ts";
import {
  agreedPart,
  artifactName,
  commitsDigest,
  FORMAT_VERSION,
  hashOf,
  headerOf,
  type Series,
  type SubGameReport,
  TIMEZONE,
} from "./shared.ts";

/** What the result needs to know of a sub-game. Plain data, small enough to keep for every one. */
export interface SubGameSummary
  extends Pick<SubGameReport, "result" | "startedAt" | "endedAt" | "tokens"> {
  readonly number: number;
  readonly role: Role;
  /** The thief's count. */
  readonly steps: number;
  readonly verdict: Verdict;
  /** The result that the opponent's audit claimed, or null if none came. */
  readonly theirClaim: string | null;
  readonly theirCommit: string | null;
  /** Both sides' records were verified, and both name the same result. */
  readonly confirmed: boolean;
  readonly recordsSha256: string;
}

export function summaryOf(series: Series, report: SubGameReport): SubGameSummary {
  const { evidence, audit: { verdict }, result, startedAt, endedAt, tokens } = report;
  const { number, role, reveal } = evidence;
  const theirClaim = reveal?.result_claim ?? null;
  return {
    number,
    role,
    result,
    steps: (role === "thief" ? evidence.sent : evidence.received).length,
    startedAt,
    endedAt,
    tokens,
    verdict,
    theirClaim,
    theirCommit: gitCommitOf(reveal?.records ?? []) ?? bareCommit(series.theirs.github_commit),
    confirmed: verdict.kind === "verified" && theirClaim === result && reveal!.records.length > 0 &&
      report.revealDelivered !== false,
    recordsSha256: hashOf(evidence.records),
  };
}

export function configOf(series: Series, number: number): object {
  const agreed = agreedPart(parseExact(series.gameJson) as object);
  return {
    ...headerOf(series, "The game.json that both teams agreed, locked for one sub-game."),
    ...agreed,
    sub_game_number: number,
    config_name: artifactName("config", series.gameId, number),
    config_sha256: hashOf(agreed),
  };
}

export function logOf(series: Series, report: SubGameReport, summary: SubGameSummary): object {
  const { evidence, audit, result } = report, { verdict } = audit;
  const { role, reveal, sent, received } = evidence;
  const culprit = verdict.kind === "tampered" ? verdict.by : null;
  return {
    ...headerOf(series, "One sub-game: our sealed records, the opponent's, and the turns as sent."),
    summary: {
      sub_game_number: evidence.number,
      group_id: series.ours.group_id,
      role,
      opponent_group_id: series.theirs.group_id,
      result,
      winner_role: winnerOf(result),
      steps: sent.length,
      timezone: TIMEZONE,
      started_at: isoTime(report.startedAt),
      ended_at: isoTime(report.endedAt),
      duration_seconds: Math.round(report.endedAt - report.startedAt) / 1000,
      tokens_total: report.tokens,
      barriers_used: sent.filter((turn) => turn.barrier_placed !== null).length,
      audit: {
        passed: verdict.kind === "verified",
        self_check: hashCheckOf(evidence.records),
        opponent: reveal && hashCheckOf(reveal.records),
        opponent_present: reveal !== null,
        opponent_result_claim: summary.theirClaim,
        results_agree: summary.theirClaim === evidence.result,
        opponent_commit: summary.theirCommit,
        tampered_by: culprit === null || culprit === role ? culprit : "opponent",
        commit_scheme: 'sha256(canonical_json(payload) + "|" + nonce)',
      },
    },
    gridlock: {
      format: FORMAT_VERSION,
      terms: evidence.terms,
      greeting_nonces: evidence.greetingNonces,
      belief_lock: series.beliefLock,
      played_result: evidence.result,
      opponent_commits_sha256: commitsDigest(reveal?.records ?? []),
      remarks: report.remarks,
      verdict,
      checked: audit.checked,
      notes: audit.notes,
    },
    records: evidence.records,
    turns: keptTurns(evidence.terms, sent),
    opponent_records: reveal?.records ?? null,
    opponent_turns: keptTurns(evidence.terms, received),
    mutual_agreement: {
      opponent_group_id: series.theirs.group_id,
      sha256: summary.recordsSha256,
      confirmed: summary.confirmed,
    },
  };
}

function hashCheckOf(records: readonly unknown[]): object {
  const failed = records.map((record) => readRecord(record)).filter(({ hash }) =>
    hash === "fails" || hash === "closed"
  );
  return {
    passed: failed.length === 0,
    verified_steps: records.length - failed.length,
    total_steps: records.length,
    failed_steps: failed.map(({ step }) => step ?? 0),
  };
}

/** A log as text, with each record and turn on one line, spelled exactly as it is hashed. */
export function logText(log: object): string {
  const fields = Object.entries(log).map(([key, value]) => {
    const text = Array.isArray(value) && value.length > 0
      ? `[\n  ${value.map(canonical).join(",\n  ")}\n]`
      : JSON.stringify(value, null, 2);
    return `"${key}": ${text}`.replaceAll("\n", "\n  ");
  });
  return `{\n  ${fields.join(",\n  ")}\n}\n`;
}
