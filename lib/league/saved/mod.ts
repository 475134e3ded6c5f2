/**
 * The one judgement of saved files, which `verify`, `replay` and `report` all show.
 *
 * @example
 * const { series } = judgeFiles(["logs/alpha", "their-logs/beta"]);
 * const failures = series.flatMap(failuresOf);
 */
import { type Result, RESULTS, rival, winnerOf } from "../../chase/mod.ts";
import { sum } from "../../platform/statistics.ts";
import { printable } from "../../platform/text.ts";
import { commitsDigest, hashOf, isGridlocks } from "../artifacts/shared.ts";
import { asFields, asInteger, asRole, asText } from "../audit/loose.ts";
import { joined, judge, type SubGameRecord } from "../audit/mod.ts";
import { type Audit, type Fault, fault } from "../audit/verdict.ts";
import { spaced } from "../protocol/json.ts";
import { sha256 } from "../protocol/seal.ts";
import { type FileVerdict, tryRead } from "./file.ts";
import { type Log, readLogs } from "./log.ts";
import { checkSeries, type LogFacts, logFactsOf } from "./series_check.ts";
import {
  type ArtifactSet,
  filesOf,
  findRuns,
  type ListedRun,
  sameRun,
  type SeriesRun,
} from "./sets.ts";

export type { FileVerdict } from "./file.ts";
export { type Log, readLog, readLogs } from "./log.ts";
export { type ArtifactSet, findRuns, type ListedRun, listRuns, type SeriesRun } from "./sets.ts";

export interface JudgedSubGame {
  /** What the team recorded. */
  readonly log: Log;
  /** With the other team's log of it joined in, where this one lacks that side. */
  readonly subGame: SubGameRecord;
  readonly audit: Audit;
}

/** One team's files of a series. */
export interface JudgedSeries {
  readonly files: ArtifactSet;
  /** Whether the series adds up. Null for logs named alone, and for a game with no series. */
  readonly verdict: FileVerdict | null;
  /** One for each sub-game and each unreadable log, in the order of play. */
  readonly logs: readonly FileVerdict[];
  readonly subGames: readonly JudgedSubGame[];
}

/** Judges every series under some paths. `unreadable` has the paths that gave nothing to judge. */
export function judgeFiles(
  paths: readonly string[],
): { readonly series: JudgedSeries[]; readonly unreadable: FileVerdict[] } {
  const { runs, unreadable } = findRuns(paths);
  return { series: runs.flatMap((run) => judgeRun(run)), unreadable };
}

/** Everything in a series that is not verified. */
export function failuresOf({ logs, verdict }: JudgedSeries): FileVerdict[] {
  return [...logs, ...verdict ? [verdict] : []].filter((file) => file.verdict !== "verified");
}

/** Judges each team's files of one run. `verdictsOnly` leaves `subGames` empty, to save memory. */
export function judgeRun(run: SeriesRun, { verdictsOnly = false } = {}): JudgedSeries[] {
  const teams = run.map((files) => (
    { files, logs: [] as FileVerdict[], subGames: [] as JudgedSubGame[], facts: [] as LogFacts[] }
  ));
  const digestBinds = run.map(digestRecipeOf);
  for (const pair of bySubGame(teams.map(({ files, logs }) => logsOf(files, logs)))) {
    for (const [team, log] of pair.entries()) {
      if (log === null) continue;
      const judged = judgeSubGame(log, pair[1 - team] ?? null, digestBinds[team]);
      const { verdict: { kind, ...fault }, checked, notes } = judged.audit;
      teams[team].logs.push({ path: log.path, verdict: kind, checked, notes, ...fault });
      teams[team].facts.push(logFactsOf(log, judged.audit));
      if (!verdictsOnly) teams[team].subGames.push(judged);
    }
  }
  const verdicts = checkSeries(teams.map(({ files, facts }) => ({ set: files, logs: facts })));
  return teams.map(({ files, logs, subGames }, team) => {
    // A game on its own, as the arena saves them, has nothing to add up and lacks nothing.
    const alone = logs.length === 1 && files.configs.length === 0 && files.result === null &&
      files.declaration === null;
    return { files, logs, subGames, verdict: files.whole && !alone ? verdicts[team] : null };
  });
}

/** Whether any log of the set shows that its team hashes the records. Asked only when one fails. */
function digestRecipeOf(files: ArtifactSet): () => boolean {
  let shown: boolean | undefined;
  return () => shown ??= logsOf(files, []).some((log) => digestHolds(log) === true);
}

/** Reads one file at a time, so that a series of any length fits in memory. */
function* logsOf({ logs }: ArtifactSet, failures: FileVerdict[]): Generator<Log, null> {
  for (const { path } of logs) {
    const { value, failure } = tryRead(() => readLogs(path));
    if (failure) failures.push(failure);
    else yield* value;
  }
  return null;
}

/** Each team's log of each sub-game, or null for a team that has none. */
function* bySubGame(teams: readonly Generator<Log, null>[]): Generator<(Log | null)[]> {
  const numberOf = (log: Log | null): number => log ? log.subGame.number ?? 0 : Infinity;
  let next = teams.map((logs) => logs.next().value);
  while (next.some((log) => log !== null)) {
    const number = Math.min(...next.map(numberOf));
    yield next.map((log) => numberOf(log) === number ? log : null);
    next = next.map((log, team) => numberOf(log) === number ? teams[team].next().value : log);
  }
}

function judgeSubGame(log: Log, theirs: Log | null, digestBinds: () => boolean): JudgedSubGame {
  const partner = theirs && sameRun(log, theirs) ? theirs : null, own = log.subGame;
  const audit = auditLog(log, partner, digestBinds), notes = [...audit.notes];
  if (log.sharesFile) notes.unshift(`Sub-game ${own.number} of this file.`);
  if (theirs && !partner) {
    notes.push(`Not joined with ${theirs.path}, which seems to be from another run.`);
  }
  const oneSided = own.sides[rival(own.holder)].records === null;
  const subGame = partner && oneSided ? joined(own, partner.subGame) : own;
  return { log, subGame, audit: { ...audit, notes } };
}

/** All that `verify` prints of one team's series, as plain data that a Worker can send. */
export interface SeriesFindings {
  readonly logs: readonly FileVerdict[];
  readonly verdict: FileVerdict | null;
  readonly logFiles: number;
}

export function judgeListed(run: ListedRun): SeriesFindings[] {
  return judgeRun(run.map(filesOf), { verdictsOnly: true })
    .map(({ logs, verdict, files }) => ({ logs, verdict, logFiles: files.logs.length }));
}

export function logsIn(run: ListedRun): number {
  return sum(run.map((set) => filesOf(set).logs.length));
}

const TERMS_NOTES: Partial<Record<Log["termsFrom"], string>> = {
  game_uid: "No config artifact is beside this log; its terms were recovered from its game_uid.",
  summary:
    "No config artifact is beside this log, so its step limit is taken on the word of its summary.",
  defaults:
    "No config artifact is beside this log, so it was judged by the league's default terms.",
};

/**
 * The audit of a saved log: the sub-game itself, and then what the file says about it.
 * With `partner`, the other team's log of the same sub-game, the whole game is audited.
 * `digestBinds`: the writer is known to put a digest of its records in `mutual_agreement.sha256`.
 */
export function auditLog(
  log: Log,
  partner: Log | null = null,
  digestBinds = (): boolean => false,
): Audit {
  const audit = partner === null ? judge(log.subGame) : judgeTogether(log, partner);
  const checked = [...audit.checked], unchecked = [TERMS_NOTES[log.termsFrom] ?? []].flat();
  const holds = digestHolds(log),
    binds = holds === false && (isGridlocks(log.document) || digestBinds());
  if (holds || binds) checked.push("digest");
  else if (holds === false) {
    unchecked.push(
      "Its mutual_agreement.sha256 is not a digest of its records, and was not checked.",
    );
  }
  const edited = "'s records are not the ones that the log's mutual_agreement.sha256 covers";
  // These come last because they cannot name a step. A timeout must not hide them, though.
  const stands = audit.verdict.kind !== "verified" &&
    (audit.verdict.kind !== "incomplete" || winnerOf(log.result as Result) !== null);
  const verdict = stands ? audit.verdict : summaryFault(log) ??
    (binds ? fault("tampered", log.subGame.holder, null, edited) : keptRevealFault(log)) ??
    audit.verdict;
  const notes = [...audit.notes, ...unprovedAccusationIn(log), ...log.remarks, ...unchecked];
  return { ...audit, verdict, checked, notes, unchecked: [...audit.unchecked, ...unchecked] };
}

/** Whether a log's `mutual_agreement.sha256` is a digest of its records. Null if it states none. */
function digestHolds({ document: { mutual_agreement, records } }: Log): boolean | null {
  const stated = asText(asFields(mutual_agreement)?.sha256);
  return stated === null ? null : stated === hashOf(records) || stated === sha256(spaced(records));
}

function judgeTogether(log: Log, partner: Log): Audit {
  const alone = judge(log.subGame);
  const whole = holdsAllOf(log.subGame, partner.subGame)
    ? alone
    : judge(joined(log.subGame, partner.subGame));
  // Records handed over afterwards do not make up for a reveal withheld in play.
  // Where they show a breach, the two logs together are the better witness of what it was.
  const { kind } = alone.verdict, breach = ["illegal", "tampered"].includes(whole.verdict.kind);
  const yields = kind === "verified" || (kind !== "tampered" && breach);
  const { verdict, provenResult } = yields ? whole : alone;
  return { ...whole, verdict, provenResult, checked: [...whole.checked, "both logs"] };
}

/** Whether a log already has the other team's side, exactly as that team's own log has it. */
function holdsAllOf(ours: SubGameRecord, theirs: SubGameRecord): boolean {
  const kept = ours.sides[theirs.holder], told = theirs.sides[theirs.holder];
  const sent = ours.sides[ours.holder].turns, heard = theirs.sides[ours.holder].turns;
  const commits = (items: readonly unknown[] | null): string | undefined =>
    items?.map((item) => asFields(item)?.commit).join();
  return kept.claim === told.claim && commits(kept.records) === commits(told.records) &&
    (heard === null || commits(sent) === commits(heard));
}

function summaryFault({ document, subGame: { holder, sides }, result }: Log): Fault | null {
  const summary = asFields(document.summary) ?? {}, audit = asFields(summary.audit);
  const contradicts = (offence: string): Fault =>
    fault("illegal", holder, null, `'s summary ${offence}`);
  const isOurs = sides[holder].turns !== null;
  if (!RESULTS.includes(result as Result)) {
    const isStrict = isOurs || asFields(audit?.self_check) !== null;
    return isStrict ? contradicts("records no result that the league knows") : null;
  }
  if (isOurs && result === "tamper_forfeit") {
    return contradicts("records tamper_forfeit, but every record holds");
  }
  const played = asText(asFields(document.gridlock)?.played_result) ?? result;
  if (played !== result) {
    return contradicts(`records ${result}, but play ended in ${printable(played!, 40)}`);
  }
  const winner = winnerOf(result as Result), named = asRole(summary.winner_role);
  if (winner !== null && named !== null && named !== winner) {
    return contradicts(`records ${result}, but names the ${named} as the winner`);
  }
  const theirs = sides[rival(holder)].claim;
  if (audit?.results_agree === true && theirs && theirs !== result && result !== "tamper_forfeit") {
    return contradicts(`records ${result}, but says that both agreed on ${printable(theirs, 40)}`);
  }
  const steps = asInteger(summary.steps), sent = sides[holder].turns?.length ?? steps;
  return steps === sent ? null : contradicts(`counts ${steps} steps, but it sent ${sent}`);
}

/** No live turn need cover the opponent's step 0, so our log keeps a digest of the whole reveal. */
function keptRevealFault({ document, subGame: { holder, sides } }: Log): Fault | null {
  const stated = asText(asFields(document.gridlock)?.opponent_commits_sha256),
    other = rival(holder);
  if (stated === null || stated === commitsDigest(sides[other].records ?? [])) return null;
  const offence = `'s log holds other records of the ${other} than it received`;
  return fault("tampered", holder, null, offence);
}

/** What a one-sided log says of an opponent whose records it did not keep. */
function unprovedAccusationIn({ document, subGame: { holder, sides } }: Log): string[] {
  const theirs = asFields(asFields(asFields(document.summary)?.audit)?.opponent);
  return theirs?.passed === false && sides[rival(holder)].records === null
    ? [`The log says that the ${rival(holder)} failed its audit, but keeps no evidence of it.`]
    : [];
}
