/** A result file: reading it, checking it by itself, and holding it against the other team's. */
import { basename, dirname, join } from "node:path";
import {
  pointsFor,
  type Result,
  RESULTS,
  rival,
  type Role,
  ROLES,
  type Scoring,
  winnerOf,
} from "../../chase/mod.ts";
import { exists, readText, UnreadableFile } from "../../platform/files.ts";
import { sum } from "../../platform/statistics.ts";
import { hashOf, isGridlocks } from "../artifacts/shared.ts";
import { asFields, asInteger, asList, asRole, asText, type Fields } from "../audit/loose.ts";
import { sha256 } from "../protocol/seal.ts";
import { MAX_LOG_MEGABYTES, readDocument, tryRead } from "./file.ts";
import {
  AGGREGATE_KEYS,
  byNumber,
  checkScores,
  checkSettlement,
  comparable,
  differ,
  numberOf,
  ROW_KEYS,
  rowsOf,
  type SeriesChecks,
  shown,
} from "./totals.ts";

/** `ownRows` is null if the file has the league's shape. */
export interface Report {
  readonly path: string;
  readonly document: Fields;
  readonly rows: readonly Fields[];
  readonly ownRows: readonly OwnRow[] | null;
  /** It is about one sub-game, and says nothing of the others. */
  readonly partial: boolean;
}

export function isResult(document: Fields | null): boolean {
  return document !== null && (asList(document.sub_games) ?? ownRowsOf(document)) !== null;
}

export function readReport(path: string): Report {
  const document = readDocument(path), partial = asList(document.sub_games) === null;
  if (partial && isGridlocks(document)) {
    throw new UnreadableFile(path, "This is not a result: it has no list of sub-games.");
  }
  const rows = rowsOf(document);
  const isLeagues = asFields(document.final_result) || rows.some((row) => "roles" in row);
  if (isLeagues && !partial) return { path, document, rows, ownRows: null, partial };
  const ownRows = ownRowsOf(document);
  if (ownRows) return { path, document, rows: ownRows, ownRows, partial };
  throw new UnreadableFile(
    path,
    "This result is in a shape that Gridlock cannot read, so nothing in it was checked.",
  );
}

/** `files` are the series' own, this one among them, which may show how its team hashes. */
export function checkReport(
  { path, document, ownRows }: Report,
  scoring: Scoring,
  files: readonly Fields[],
  checks: SeriesChecks,
): void {
  if (ownRows) {
    checkOwnScores(document, ownRows, scoring, checks);
    checkOwnHash(document, files, checks);
  } else {
    checkScores(document, scoring, checks);
    checkSettlement(document, checks);
    checkOriginal(path, document, checks);
  }
}

/** A settled result keeps the one that was played beside it, and says what was changed and why. */
function checkOriginal(path: string, result: Fields, checks: SeriesChecks): void {
  const settlement = asFields(result.settlement);
  if (settlement === null) return;
  const rows = byNumber(rowsOf(result));
  for (const change of rowsOf(settlement)) {
    const number = numberOf(change),
      basis = change.basis === "evidence" ? "the evidence" : "agreement";
    const what = `Sub-game ${number} was recorded as ${shown(change.recorded)} and settled as ${
      shown(change.result)
    } by ${basis}`;
    if (rows.get(number)?.result === change.result) checks.notes.push(`${what}.`);
    else checks.contradict(number, `${what}, but its row has another result.`);
  }
  const original = join(dirname(path), basename(asText(settlement.original) ?? "original"));
  if (!exists(original)) {
    return void checks.notes.push("The result as it was played is not beside this one.");
  }
  checks.checked.add("original result");
  const text = tryRead(() => readText(original, MAX_LOG_MEGABYTES * 2 ** 20)).value ?? "";
  // Git may have changed its line ends.
  const hashes = [text, text.replaceAll("\r\n", "\n")].map(sha256);
  if (hashes.includes(asText(settlement.original_sha256)!)) return;
  checks.mismatch(true, `${basename(original)} does not match the settlement's original_sha256`);
}

const ONLY_HASHES_DIFFER = "The two reports have the same rows and totals, and only their hashes " +
  "differ. That is no sign of cheating, but the league wants one hash: agree on it before mailing.";

/** The league scores two reports that differ as zero for both, whoever is right. */
export function compareReports(ours: Report, theirs: Report, checks: SeriesChecks): void {
  const before = checks.discrepancies.length;
  const compare = (number: number | null, what: string, here: unknown, there: unknown): void => {
    if (!differ(here, there)) return;
    const values = `${shown(here)} here and ${shown(there)} in ${theirs.path}`;
    checks.contradict(number, `The two reports differ: ${what} is ${values}.`);
  };
  const compareIn = (block: string, key: string): void => {
    const [here, there] = [ours, theirs].map(({ document }) => asFields(document[block]) ?? {});
    compare(null, `${block}.${key}`, comparable(here, key), comparable(there, key));
  };
  // A team's own shape shares no more with another than how each sub-game ended.
  const alike = ours.ownRows === null && theirs.ownRows === null;
  for (const key of alike ? ["game_id", "game_uid"] : []) {
    compare(null, key, ours.document[key], theirs.document[key]);
  }
  if (!ours.partial && !theirs.partial) {
    compare(null, "the number of sub-games", ours.rows.length, theirs.rows.length);
  }
  const theirRows = byNumber(theirs.rows);
  for (const [at, row] of ours.rows.entries()) {
    const number = numberOf(row), twin = alike ? theirs.rows[at] : theirRows.get(number);
    if (twin === undefined) continue;
    for (const key of alike ? ROW_KEYS : ["result"]) {
      compare(number, `sub-game ${number}'s ${key}`, comparable(row, key), comparable(twin, key));
    }
  }
  if (alike) {
    for (const key of AGGREGATE_KEYS) compareIn("final_result", key);
    if (checks.discrepancies.length === before) {
      compareIn("mutual_agreement", "sha256");
      if (checks.discrepancies.length > before) checks.notes.push(ONLY_HASHES_DIFFER);
    }
  }
  checks.checked.add("both reports");
}

/** A row in a team's own shape, which scores by role where the league's scores by group. */
type OwnRow = {
  readonly sub_game_number: number | null;
  readonly result: string | null;
  /** The writer's. */
  readonly role: Role | null;
  readonly winner: Role | null;
  readonly points: Readonly<Record<Role | "ours" | "theirs", unknown>>;
};

/** Null unless every row has a number, an ending and each role's points. */
function ownRowsOf(report: Fields): OwnRow[] | null {
  // moamteam and uoh-ay26 report one sub-game in a file.
  const rows = (asList(report.sub_games) ?? [report]).map((row) => ownRow(asFields(row) ?? {}));
  const isWhole = ({ sub_game_number, result, points }: OwnRow): boolean =>
    sub_game_number !== null && result !== null &&
    ROLES.every((role) => points[role] !== undefined);
  return rows.length > 0 && rows.every(isWhole) ? rows : null;
}

function ownRow(row: Fields): OwnRow {
  const score = asFields(row.score ?? row.scores) ?? {};
  return {
    sub_game_number: asInteger(row.sub_game_number ?? row.sub_game ?? row.index),
    result: asText(row.outcome ?? row.ending ?? row.verdict)?.toLowerCase() ?? null,
    role: asRole(row.role ?? row.reported_by),
    winner: asRole(row.winner),
    points: {
      police: score.police ?? score.cop ?? row.cop_score ?? row.cop_points,
      thief: score.thief ?? row.thief_score ?? row.thief_points,
      ours: row.our_points,
      theirs: row.their_points,
    },
  };
}

/** Each field that the report has is held to what its sub-games' results give. */
function checkOwnScores(
  report: Fields,
  rows: readonly OwnRow[],
  scoring: Scoring,
  checks: SeriesChecks,
): void {
  const expect = (number: number | null, what: string, stated: unknown, due: unknown): void => {
    if ((stated ?? null) === null || !differ(stated, due)) return;
    checks.contradict(number, `${what} is ${shown(stated)}, where ${shown(due)} is due.`);
  };
  const unknown = rows.find(({ result }) => !RESULTS.includes(result as Result));
  if (unknown) {
    const what = `Sub-game ${unknown.sub_game_number} ends in ${shown(unknown.result)}`;
    return void checks.notes.push(`${what}, so the result's scores were not checked.`);
  }
  const due = rows.map(({ sub_game_number: number, result, role, winner, points }) => {
    const of = (role: Role | null): number =>
      role ? pointsFor(scoring, result as Result, role) : NaN;
    const due = {
      police: of("police"),
      thief: of("thief"),
      ours: of(role),
      theirs: of(role && rival(role)),
    };
    for (const whose of role ? SHARES : ROLES) {
      expect(number, `Sub-game ${number}'s score for ${shown(whose)}`, points[whose], due[whose]);
    }
    // As in the league's shape, a sub-game that scored nothing may name a winner.
    expect(number, `Sub-game ${number}'s winner`, winner, winnerOf(result as Result) ?? winner);
    return due;
  });
  const total = (whose: keyof OwnRow["points"]): number => sum(due.map((points) => points[whose]));
  const totals = asFields(report.totals) ?? {}, series = asFields(report.series) ?? {};
  const lead = Math.sign(total("police") - total("thief")), mine = asRole(report.my_role);
  const expectTotal = (what: string, stated: unknown, due: unknown): void => {
    if (!Number.isNaN(due)) expect(null, `The result's ${what}`, stated, due);
  };
  for (const whose of SHARES) expectTotal(`totals.${whose}`, totals[whose], total(whose));
  expectTotal("series.our_points", series.our_points, total("ours"));
  expectTotal("series.their_points", series.their_points, total("theirs"));
  expectTotal("number of sub-games", report.num_sub_games ?? totals.sub_games_played, rows.length);
  const winner = asRole(report.series_winner ?? report.final_result);
  expectTotal("winner", winner, ["thief", null, "police"][lead + 1]);
  // A level series has its team's tie score here.
  if (mine && lead) {
    expectTotal("my_total", report.my_total, total(mine));
    expectTotal("opponent_total", report.opponent_total, total(rival(mine)));
  }
  checks.checked.add("scores");
}

const SHARES = [...ROLES, "ours", "theirs"] as const;

/** Whether a field of a file is the hash of all the rest. */
export function sealedBy(document: Fields, key: string): boolean {
  const { [key]: stated, ...rest } = document;
  return key.endsWith("sha256") && stated === hashOf(rest);
}

/** Some teams end each file with a hash of the rest of it. Any of `files` may show that recipe. */
function checkOwnHash(report: Fields, files: readonly Fields[], checks: SeriesChecks): void {
  const key = ["sha256", "result_sha256"].find((key) => key in report);
  if (key === undefined) return;
  const holds = sealedBy(report, key);
  const binds = files.some((file) => Object.keys(file).some((key) => sealedBy(file, key)));
  if (binds) checks.checked.add("result hash");
  if (!holds) checks.mismatch(binds, `The result does not match its ${key}`);
}
