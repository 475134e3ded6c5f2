/** Reads any team's log: its terms, and each player's records and live turns. */
import { basename, dirname, join } from "node:path";
import { byRole, cellAt, MAX_BOARD_SIZE, MAX_STEPS, rival, type Role } from "../../chase/mod.ts";
import { LEAGUE_TERMS, type Terms } from "../../chase/terms.ts";
import { UnreadableFile } from "../../platform/files.ts";
import { FORMAT_VERSION, parseArtifactName } from "../artifacts/shared.ts";
import type { KeptTurn, Side, SubGameRecord } from "../audit/evidence.ts";
import {
  asFields,
  asInteger,
  asList,
  asPoint,
  asResponse,
  asRole,
  asText,
  type Fields,
} from "../audit/loose.ts";
import { firstSealed, payloadOf, subGameOf } from "../audit/records.ts";
import { gameUidOf } from "../protocol/seal.ts";
import { termsIn } from "../settings/terms.ts";
import { documentAt, readDocument } from "./file.ts";
import { inLeagueLayout, recordsByRole, roleSealedIn } from "./layouts.ts";

const MAX_SUB_GAMES_IN_FILE = 100;
const UNKNOWN_SHAPE =
  "This log is in a shape that Gridlock cannot read, so nothing in it was checked.";

/** One sub-game as one team saved it. All its text is outside text. */
export interface Log {
  readonly path: string;
  /** The file holds other sub-games too. */
  readonly sharesFile: boolean;
  readonly gameId: string | null;
  readonly groupId: string | null;
  readonly opponentId: string | null;
  /** As recorded, so `tamper_forfeit` where `subGame` has how play ended. */
  readonly result: string | null;
  readonly beliefLock: boolean;
  readonly remarks: readonly string[];
  readonly termsFrom: TermsSource;
  /** The terms, the sub-game's number, the writer's role, and both sides. */
  readonly subGame: SubGameRecord;
  /** The file in the league's layout, with exact numbers. */
  readonly document: Fields;
}

/** The log at `path`, or the first in a file of several. Throws {@link UnreadableFile}. */
export function readLog(path: string): Log {
  return readLogs(path)[0];
}

/** Every sub-game in a file: one, unless a team saves its whole series together. */
export function readLogs(path: string): Log[] {
  const document = readDocument(path), parts = inLeagueLayout(document);
  const refusal = (reason: string): Error => new UnreadableFile(path, reason);
  if (parts === null) {
    const listsSteps = /"(nonce|commit)"/.test(JSON.stringify(document)) &&
      !("sub_games" in document);
    throw refusal(listsSteps ? UNKNOWN_SHAPE : "This is not a log: it has no list of records.");
  }
  const format = asInteger(asFields(document.gridlock)?.format) ?? FORMAT_VERSION;
  if (format !== FORMAT_VERSION) {
    throw refusal(
      `The log has format ${format}, not ${FORMAT_VERSION}. Update Gridlock to read it.`,
    );
  }
  const lacking = blockLackingIn(document);
  if (lacking !== null) {
    throw refusal(`It has the turns of a Gridlock log, but no ${lacking} block.`);
  }
  if (parts.length > MAX_SUB_GAMES_IN_FILE) {
    throw refusal(`It holds more than ${MAX_SUB_GAMES_IN_FILE} sub-games, the limit.`);
  }
  return parts.map((part) => logOf(path, part, parts.length > 1));
}

/** Without either block our log would be read as another team's, and most of it go unchecked. */
function blockLackingIn(document: Fields): string | null {
  const hasTurns = asList(document.opponent_turns)?.some((turn) => "scent" in Object(turn));
  return hasTurns ? ["summary", "gridlock"].find((key) => !asFields(document[key])) ?? null : null;
}

/** A broken config is the series' fault to report; the log can be read without it. */
function configBeside(logPath: string): Fields | null {
  const name = basename(logPath), path = join(dirname(logPath), name.replace(/^log/i, "config"));
  return /^log_/i.test(name) ? documentAt(path) : null;
}

function logOf(path: string, document: Fields, sharesFile: boolean): Log {
  const summary = asFields(document.summary) ?? {}, ours = asFields(document.gridlock);
  const records = asList(document.records)!, writer = asRole(summary.role);
  // A file that keeps the two players apart has only its writer's records in this list.
  const apart = writer !== null && (ours !== null || "opponent_records" in document);
  const listed = apart ? { [writer]: records } : recordsByRole(records, writer);
  const holder = writer ?? firstSealed(records, roleSealedIn) ?? asRole(Object.keys(listed)[0]);
  if (holder === null) {
    throw new UnreadableFile(path, `${UNKNOWN_SHAPE} Nothing in it says whose its records are.`);
  }
  const result = asText(summary.result ?? summary.outcome)?.trim().toLowerCase() ?? null;
  const gameUid = asText(document.game_uid);
  const played = result === "tamper_forfeit" ? asText(ours?.played_result) ?? result : result;
  const groupId = asText(summary.group_id), opponentId = asText(summary.opponent_group_id);
  const nonces = asFields(ours?.greeting_nonces);

  const { terms, termsFrom } = termsOf(path, document, holder);
  const problem = termsProblem(terms);
  if (problem !== null) throw new UnreadableFile(path, `Its terms give ${problem}.`);

  return {
    path,
    sharesFile,
    gameId: asText(document.game_id),
    groupId,
    opponentId,
    result,
    beliefLock: ours?.belief_lock === true,
    remarks: asList(ours?.remarks)?.flatMap((remark) => asText(remark) ?? []) ?? [],
    termsFrom,
    subGame: {
      terms,
      number: asInteger(summary.sub_game_number ?? document.sub_game_number ?? document.sub_game) ??
        subGameOf(records) ?? parseArtifactName(basename(path))?.number ?? null,
      holder,
      gameUid,
      greetingNonces: nonces && { police: asText(nonces.police), thief: asText(nonces.thief) },
      sides: sidesOf(document, listed, holder, played),
    },
    document,
  };
}

type Listed = Partial<Record<Role, readonly unknown[]>>;

function sidesOf(
  document: Fields,
  listed: Listed,
  role: Role,
  result: string | null,
): Record<Role, Side> {
  const summary = asFields(document.summary), audit = asFields(summary?.audit);
  const sharedCounter = sharesCounter(listed);
  const total = (check: unknown): number | null => asInteger(asFields(check)?.total_steps);
  const ownTotal = total(audit?.self_check), isOurs = asFields(document.gridlock) !== null;
  const revealed = asList(document.opponent_records) ?? listed[rival(role)] ?? null;
  const wasPlayedOut = result === "capture" || result === "survival";
  const own: Side = {
    records: listed[role] ?? [],
    sharedCounter,
    turns: isOurs ? turnsIn(document.turns, role) : null,
    claim: result,
    // Elsewhere `steps` may be the thief's count, or both players' together.
    declared: { turns: ownTotal === null ? null : asInteger(summary?.steps), records: ownTotal },
  };
  const other: Side = {
    // With no live turns to go by, the empty list of an abandoned sub-game says nothing at all.
    records: isOurs || wasPlayedOut || revealed?.length ? revealed : null,
    turns: isOurs ? turnsIn(document.opponent_turns, rival(role)) : null,
    sharedCounter,
    claim: asText(audit?.opponent_result_claim),
    declared: { turns: null, records: total(audit?.opponent) },
  };
  return byRole(role, own, other);
}

/** Whether a list of both players' records numbers them together: thief 1, police 2, thief 3, or the reverse. */
function sharesCounter({ police, thief }: Listed): boolean {
  const hasParity = (records: readonly unknown[] | undefined, parity: number): boolean =>
    records?.every((record) => asInteger(payloadOf(record).step)! % 2 === parity) ?? false;
  return [0, 1].some((parity) => hasParity(thief, parity) && hasParity(police, 1 - parity));
}

/** A turn too damaged to read is left out, and the audit then names the gap. */
function turnsIn(value: unknown, sender: Role): KeptTurn[] {
  const turns: KeptTurn[] = [];
  for (const item of asList(value) ?? []) {
    const turn = asFields(item), step = asInteger(turn?.step), commit = asText(turn?.commit);
    if (turn === null || step === null || commit === null) continue;
    const win = asText(asFields(turn.win_claim)?.type);
    turns.push({
      step,
      sender,
      commit,
      hint: asText(turn.hint) ?? "",
      scent: asText(turn.scent),
      timestamp: asText(turn.timestamp) ?? "",
      barrier_placed: asPoint(turn.barrier_placed),
      capture_claim: asPoint(turn.capture_claim),
      claim_response: asResponse(turn.claim_response),
      win_claim: win === null ? null : { type: win },
    });
  }
  return turns;
}

/** Why no game can be audited under these terms, or null if one can. */
function termsProblem(terms: Terms): string | null {
  const { board_size: size, max_steps: steps } = terms;
  if (size < 1 || size > MAX_BOARD_SIZE) return `a board of ${size}, past 1 to ${MAX_BOARD_SIZE}`;
  if (steps < 1 || steps > MAX_STEPS) return `${steps} steps, past 1 to ${MAX_STEPS}`;
  const off = [terms.thief_start, terms.cop_start].some((start) => cellAt(size, start) === null);
  return off ? "a start cell off the board" : null;
}

type TermsSource = "log" | "config" | "game_uid" | "summary" | "defaults";

/** From the log, else from its config, else the league's, unless the log shows another step limit. */
function termsOf(path: string, log: Fields, role: Role): { terms: Terms; termsFrom: TermsSource } {
  const own = termsIn(asFields(log.gridlock) ?? log);
  if (own !== null) return { terms: own, termsFrom: "log" };
  const beside = configBeside(path) ?? {};
  const configured = termsIn(asFields(beside.config ?? beside.shared_config) ?? beside);
  if (configured !== null) return { terms: configured, termsFrom: "config" };

  const summary = asFields(log.summary) ?? {}, league = LEAGUE_TERMS.max_steps;
  const survived = summary.result === "survival", steps = asInteger(summary.steps) ?? 0;
  const reached = survived && role === "police" ? steps + 1 : steps;
  if (reached <= MAX_STEPS && (survived ? reached > 1 && reached !== league : reached > league)) {
    const longer = Array.from({ length: survived ? 1 : 100 }, (_, more) => reached + more);
    const proved = termsBehind(log, summary, [league, ...longer]);
    if (proved !== null) return { terms: proved, termsFrom: "game_uid" };
    if (survived && opponentConcurs(summary, role, reached)) {
      return { terms: { ...LEAGUE_TERMS, max_steps: reached }, termsFrom: "summary" };
    }
  }
  return { terms: LEAGUE_TERMS, termsFrom: "defaults" };
}

/** `game_uid` is a hash of the terms, so a guess that reproduces it is proved. */
function termsBehind(log: Fields, summary: Fields, stepLimits: readonly number[]): Terms | null {
  const ours = asText(summary.group_id) ?? "", theirs = asText(summary.opponent_group_id) ?? "";
  for (const max_steps of stepLimits) {
    for (const setting of [LEAGUE_TERMS.setting, "Haifa"]) {
      for (let num_games = 1; num_games <= LEAGUE_TERMS.num_games; num_games++) {
        const terms = { ...LEAGUE_TERMS, max_steps, setting, num_games };
        if (gameUidOf(terms, ours, theirs) === log.game_uid) return terms;
      }
    }
  }
  return null;
}

/** Whether the summary has the opponent, too, revealing a survival of exactly this length. */
function opponentConcurs(summary: Fields, role: Role, limit: number): boolean {
  const audit = asFields(summary.audit), withStepZero = role === "police" ? limit + 1 : limit;
  return audit?.opponent_result_claim === "survival" &&
    asFields(audit.opponent)?.total_steps === withStepZero;
}
