/** Whether a series adds up: its configs, its result against its logs, and one team's against the other's. */
import { basename } from "node:path";
import type { Role } from "../../chase/mod.ts";
import type { Terms } from "../../chase/terms.ts";
import { count } from "../../platform/text.ts";
import { agreedPart, hashOf, isGridlocks } from "../artifacts/shared.ts";
import { asFields, asInteger, asList, asRole, asText, type Fields } from "../audit/loose.ts";
import type { Audit } from "../audit/mod.ts";
import { scoringIn, termsIn } from "../settings/terms.ts";
import { type FileVerdict, readDocument, tryRead } from "./file.ts";
import type { Log } from "./log.ts";
import { checkReport, compareReports, readReport, type Report, sealedBy } from "./reports.ts";
import type { ArtifactSet } from "./sets.ts";
import { byNumber, differ, numberOf, roleIn, rowsOf, SeriesChecks, shown } from "./totals.ts";

const MAX_NOTES = 30;

/** What the series' own check needs of a log. */
export interface LogFacts {
  readonly number: number | null;
  readonly role: Role;
  readonly group: string | null;
  readonly result: string | null;
  readonly gameUid: string | null;
  readonly startedAt: string | null;
  readonly digest: string | null;
  /** Null if the log does not say. */
  readonly confirmed: boolean | null;
  readonly provenResult: string | null;
  /** It is a thief's, and its moves are legal but give no survival. */
  readonly endsEarly: boolean;
  readonly byGridlock: boolean;
  /** Null unless the log states them itself. */
  readonly terms: Terms | null;
}

/** One team's set, with what its logs say. */
interface CheckedSet {
  readonly set: ArtifactSet;
  readonly logs: readonly LogFacts[];
}

export function logFactsOf(
  { subGame, document, groupId, result, termsFrom }: Log,
  { verdict, provenResult }: Audit,
): LogFacts {
  const agreement = asFields(document.mutual_agreement), byGridlock = isGridlocks(document);
  return {
    number: subGame.number,
    role: subGame.holder,
    endsEarly: subGame.holder === "thief" && verdict.kind === "verified" &&
      provenResult !== "survival",
    group: groupId,
    result,
    gameUid: subGame.gameUid,
    startedAt: asText(asFields(document.summary)?.started_at),
    digest: asText(agreement?.sha256),
    confirmed: agreement || byGridlock ? agreement?.confirmed === true : null,
    provenResult,
    byGridlock,
    terms: termsFrom === "log" ? subGame.terms : null,
  };
}

/** Takes one team's account or both teams', and gives each a finding for its result file. */
export function checkSeries(accounts: readonly CheckedSet[]): FileVerdict[] {
  const reports = accounts.map(({ set }) =>
    tryRead(() => set.result ? readReport(set.result) : null)
  );
  return reports.map(({ value: report, failure }, team) => {
    if (failure) return failure;
    const found = tryRead(() => checkSet(accounts[team], report, reports[1 - team]?.value));
    return found.failure ?? found.value;
  });
}

function checkSet(account: CheckedSet, report: Report | null, theirs?: Report | null): FileVerdict {
  const { set, logs } = account;
  const declaration = set.declaration ? readDocument(set.declaration) : {};
  const configs = set.configs.map(({ path }) => ({ path, config: readDocument(path) }));
  const documents = [declaration, ...configs.map(({ config }) => config), report?.document ?? {}];
  const checks = new SeriesChecks(
    documents.some(isGridlocks) || logs.some((log) => log.byGridlock),
  );
  checks.notes.push(...absentFrom(account, report));
  checkConfigs(configs, logs, checks);
  checkUids(documents, logs, checks);
  const scoring = scoringIn(configs[0]?.config ?? {});
  for (const one of [report ?? [], set.subGameResults.map(readReport)].flat()) {
    const covered = logs.filter(({ number }) => !one.partial || number === numberOf(one.rows[0]));
    checkRows(one, covered, checks);
    checkReport(one, scoring, documents, checks);
  }
  if (report?.ownRows && checks.byGridlock) {
    checks.contradict(null, "Gridlock wrote this series, but not a result in this shape.");
  } else if (report?.ownRows) {
    const covers = count(report.rows.length, "sub-game");
    checks.notes.push(`The result is not in the league's shape, and covers ${covers}.`);
  }
  if (report && theirs) compareReports(report, theirs, checks);
  checkDeclaration(declaration, checks);
  return findingOf(account, checks);
}

function checkUids(
  documents: readonly Fields[],
  logs: readonly LogFacts[],
  checks: SeriesChecks,
): void {
  const uids = new Set(logs.map(({ gameUid }) => gameUid));
  for (const { game_uid } of documents) uids.add(asText(game_uid));
  uids.delete(null);
  if (uids.size < 2) return;
  // Some teams give each sub-game a uid of its own, or the result the one agreed for the report.
  if (checks.byGridlock) {
    checks.contradict(null, `The files are of different series: game_uid ${shown([...uids])}.`);
  } else checks.notes.push(`Its files have ${uids.size} different game_uids.`);
}

function findingOf({ set, logs }: CheckedSet, checks: SeriesChecks): FileVerdict {
  const { notes, discrepancies } = checks;
  const checked = [...checks.checked];
  const path = set.result ?? set.declaration ?? set.configs[0]?.path ?? set.folder;
  const [first, ...others] = discrepancies, all = [...others.map(({ reason }) => reason), ...notes];
  if (all.length > MAX_NOTES) {
    all.splice(MAX_NOTES, Infinity, `And ${all.length - MAX_NOTES} more.`);
  }
  if (first === undefined) return { path, verdict: "verified", checked, notes: all };
  // The files are one team's, and it is named by the role it had in that sub-game.
  const by = logs.find(({ number }) => number === first.number)?.role ?? null;
  return { path, verdict: first.kind, checked, notes: all, by, step: null, reason: first.reason };
}

function absentFrom({ set, logs }: CheckedSet, report: Report | null): string[] {
  const played = new Set(report?.rows.map(numberOf) ?? set.logs.map(({ number }) => number));
  const absent = (["log", "config"] as const).flatMap((kind) => {
    const files = kind === "log" ? [...set.logs, ...logs] : set.configs;
    const present = new Set(files.map(({ number }) => number));
    const numbers = [...played.difference(present)].filter((number) => number !== null);
    if (numbers.length === 0) return [];
    return numbers.length > 6
      ? count(numbers.length, kind)
      : `the ${kind} of sub-game ${numbers.join(", ")}`;
  });
  if (set.result === null) absent.push("the result");
  if (set.declaration === null) absent.push("the declaration");
  return absent.length === 0 ? [] : [`Missing from this series: ${absent.join("; ")}.`];
}

/** SMNGRP05 hashes `game.json` with its own version and then overwrites that version with 1.1. */
const ORIGINAL_VERSIONS = ["1.2", "1.3", "1.00", "1.0", "1.4", "1.5", "2.0", undefined];

function hashHolds(config: Fields): boolean {
  const sha256 = config.config_sha256, agreed = agreedPart(config);
  return sha256 === hashOf(agreed) ||
    ORIGINAL_VERSIONS.some((schema_version) => sha256 === hashOf({ ...agreed, schema_version })) ||
    [{ ...agreed, _note: config._note }, config.terms, config.shared_config]
      .some((hashed) => sha256 === hashOf(hashed));
}

function checkConfigs(
  configs: readonly { readonly path: string; readonly config: Fields }[],
  logs: readonly LogFacts[],
  checks: SeriesChecks,
): void {
  const termsByNumber = new Map(logs.map(({ number, terms }) => [number, terms]));
  const holding = new Set(configs.filter(({ config }) => hashHolds(config))), [first] = holding;
  if (configs.length === 0) return;
  if (first === undefined && !checks.byGridlock) {
    checks.notes.push("Its config has no hash that can be checked.");
    return;
  }
  checks.checked.add("config hashes");
  const terms = first && termsIn(first.config);
  for (const file of configs) {
    const { config } = file, name = basename(file.path), number = asInteger(config.sub_game_number);
    const logged = termsByNumber.get(number);
    if (!holding.has(file)) {
      checks.contradict(number, `${name} does not match its config_sha256.`, "tampered");
    } else if (config.config_sha256 !== first.config.config_sha256) {
      checks.contradict(number, `${name} differs from ${basename(first.path)}.`);
    } else if (terms && logged && differ(terms, logged)) {
      checks.contradict(number, `${name} holds other terms than its log.`);
    }
  }
}

function checkRows(report: Report, logs: readonly LogFacts[], checks: SeriesChecks): void {
  const { document: result } = report, seen = new Set<unknown>();
  const rows = byNumber(report.rows);
  if (rows.size < report.rows.length) {
    checks.contradict(null, "The result lists a sub-game twice.");
  }
  const bothTeams = new Set(asList(result.groups)).size !== 1;
  // Other teams confirm by looser rules, so for them it is only noted.
  const isOurs = isGridlocks(result);
  const settled = byNumber(rowsOf(asFields(result.settlement) ?? {}));
  for (const log of logs) {
    const { number } = log, row = rows.get(number), audit = asFields(row?.audit) ?? {};
    const says = (what: string, accuses = true): void => {
      if (accuses) checks.contradict(number, `Sub-game ${number} ${what}.`);
      else checks.notes.push(`Sub-game ${number} ${what}.`);
    };
    if (seen.size === seen.add(number).size) says("has two logs");
    if (row === undefined) {
      // A team with a process for each role may so far have reported one role's sub-games.
      says("has a log, but no row in the result", checks.byGridlock);
      continue;
    }
    // A team that plays itself may file either side's log beside its result.
    const role = log.group === null || !bothTeams
      ? log.role
      : report.ownRows
      ? asRole(row.role) ?? log.role
      : roleIn(row, log.group);
    const change = settled.get(number), recorded = change ? change.recorded : row.result;
    if (log.result !== null && recorded !== log.result) {
      says(`is ${shown(recorded)} in the result and ${shown(log.result)} in its log`);
    }
    if (log.result === null && recorded === "survival" && log.endsEarly) {
      says("is a survival in the result, but the thief's own moves give none");
    }
    if (change?.basis === "evidence" && row.result !== log.provenResult) {
      const proven = shown(log.provenResult);
      says(`was settled as ${shown(row.result)} by the evidence, which gives ${proven}`);
    }
    if (role !== log.role) {
      says(`has the team as ${role} in the result and as ${log.role} in its log`);
    }
    const apart = Math.abs(
      Date.parse(asText(row.started_at) ?? "") - Date.parse(log.startedAt ?? ""),
    );
    // SMNGRP05 copies the log's time into the row. Other teams may read the clock twice.
    const retimed = apart > 0 && "opponent_present" in audit;
    if (retimed || ("records_sha256" in audit && audit.records_sha256 !== log.digest)) {
      says("has a log from another run than the result");
    }
    const unconfirmed = audit.opponent_present === false || log.confirmed === false;
    if (audit.log_verified === true && unconfirmed) {
      says("is reported as verified, though the opponent did not confirm it", isOurs);
    }
  }
  const doubted = [...rows.values()].find(({ audit }) => asFields(audit)?.log_verified === false);
  if (isOurs && doubted && asFields(result.mutual_agreement)?.confirmed === true) {
    const number = numberOf(doubted);
    checks.contradict(
      number,
      `The result is confirmed, though sub-game ${number} is not verified.`,
    );
  }
  const unaudited = [...rows.values()].filter(({ audit, result }) =>
    asFields(audit)?.tampered === true && result === "timeout"
  );
  if (unaudited.length > 0) {
    checks.notes.push(`The result marks ${count(unaudited.length, "timeout")} as tampered.`);
  }
  if (logs.length > 0) checks.checked.add("rows against logs");
}

function checkDeclaration(declaration: Fields, checks: SeriesChecks): void {
  const stated = asText(declaration.declaration_sha256);
  if (stated === null) return;
  const holds = stated === hashOf(declaration.groups) ||
    sealedBy(declaration, "declaration_sha256");
  const binds = holds || checks.byGridlock ||
    Object.values(asFields(declaration.groups) ?? {}).some((group) => {
      const { signature, ...block } = asFields(group) ?? {};
      return signature === hashOf(block);
    });
  if (binds) checks.checked.add("declaration hash");
  if (!holds) checks.mismatch(binds, "The declaration does not match its declaration_sha256");
}
