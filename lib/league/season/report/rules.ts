/** Every reason not to mail a report. A mail cannot be recalled, so each is checked beforehand. */
import { join } from "node:path";
import { RESULTS } from "../../../chase/mod.ts";
import { count, printable } from "../../../platform/text.ts";
import { failuresOf, type JudgedSubGame, judgeFiles } from "../../saved/mod.ts";
import { sameGroup } from "../../settings/fields.ts";
import type { Settings } from "../../settings/settings.ts";
import { countedResults } from "../folders.ts";
import { countedSoFar, isInPlay, type LedgerEntry, ledgerOf, sameSeries } from "../ledger.ts";
import { entryIn, isIntact, reportedCount, type SavedSeries } from "../result.ts";
import { countedMails, mailStatus, outboxPath, reachesLeague } from "./mail.ts";

/** What the user has said on the command line. */
export interface SendOptions {
  readonly counted: boolean;
  /** Both teams have agreed in writing on results that the audits did not confirm. */
  readonly agreed?: boolean;
  /** An attempt that got no answer is not in Gmail's Sent folder. */
  readonly missingFromSent?: boolean;
}

/** Why no series may be started, or reported, under these settings. Null if one may. */
export function settingsObjection(settings: Settings, counted: boolean): string | null {
  const { league, email, paths } = settings;
  const file = paths.opponent === null ? "game.toml" : join(paths.opponent, "game.toml");
  if (counted && !league.counted) {
    return `--counted also needs counted = true under [league] in ${file}.`;
  }
  if (!counted && league.counted) {
    return `${file} says counted = true. Add --counted, or set it to false for a friendly.`;
  }
  if (email.forbidden) return "game.toml forbids mail with enabled = false under [email].";
  if (!counted && email.recipients.some(reachesLeague)) {
    return "Only a counted report may go to the league. Take its address out of email.recipient.";
  }
  return null;
}

/** Why a series that started now could not count, or null if it could. */
export function startObjection(settings: Settings): string | null {
  const { league: { opponentId: theirs }, network, team, paths, season } = settings;
  if (network.opponentUrls === null) {
    return "A counted series needs an opponent: give --opponent, or set opponent_url in game.toml.";
  }
  if (theirs === null) {
    return "A counted series needs the other team's id as opponent_id under [league] in game.toml.";
  }
  const ours = team.group_id, before = team.counted_games_played, entries = ledgerOf(settings);
  const others = entries.filter((entry) => !isInPlay(entry, theirs));
  const history = historyObjection(paths.ledger!, others, { ours, theirs }) ??
    filesObjection(settings, entries);
  if (history !== null) return history;
  if (before >= season.maxSeries) {
    return `We have played ${before} counted series, and a team may play ${season.maxSeries}.`;
  }
  if (settings.unset.length === 0) return null;
  const keys = settings.unset.join(" and ");
  return `A counted report names the team and its members. Set ${keys} under [game] in game.toml.`;
}

/** Why a series against `theirs` cannot count beside the ledger's `others`. */
function historyObjection(
  ledger: string,
  others: readonly LedgerEntry[],
  { ours, theirs, fingerprint }: { ours: string; theirs: string; fingerprint?: string },
): string | null {
  const earlier = others.find((entry) =>
    entry.mail !== "void" && sameGroup(entry.opponent_id, theirs)
  );
  if (earlier !== undefined) {
    const owed = earlier.mail === "sent" ? " It has been mailed." : ` ${STILL_OWED}`;
    return `Only one series against ${printable(theirs)} counts, and ${ledger} has it.${owed}`;
  }
  // A series whose result the ledger has not seen yet may have been mailed by the other role's process.
  const lost = countedMails(ours).find((mail) =>
    mail.fingerprint !== fingerprint && !others.some((entry) => sameSeries(entry, mail))
  );
  if (lost === undefined) return null;
  return `${ledger} lacks the counted series against ${printable(lost.opponent_id)}, so our ` +
    "count would be false. Set paths.ledger in game.toml to the ledger that has it. If both teams " +
    `discarded that series in writing, delete ${outboxPath(lost.fingerprint)}.`;
}

const STILL_OWED = '"gridlock report" can still mail that one, and "gridlock settle" can void it.';

/** A counted result in the logs stands in the way even if the ledger has lost it. */
function filesObjection(settings: Settings, entries: readonly LedgerEntry[]): string | null {
  const { league, team } = settings;
  const earlier = countedResults(settings).find((series) =>
    mailStatus(settings, series, entries) !== "void" && (
      sameGroup(series.theirs, league.opponentId) ||
      sameGroup(series.result.game_id, league.gameId) ||
      reportedCount(series) > team.counted_games_played && !entryIn(entries, series)
    )
  );
  if (earlier === undefined) return null;
  return `${earlier.path} is a counted series, whose opponent, name or number this one would repeat. ${STILL_OWED}`;
}

/** Why this series may not be mailed now, or null if it may. */
export function objection(
  settings: Settings,
  series: SavedSeries,
  options: SendOptions,
): string | null {
  const { ours, sender, counted } = series;
  // The other team's result has our file's name, and mailing it would report the series twice.
  if (ours !== sender) {
    return `This is the report of ${printable(ours)}, and we are ${sender}. ` +
      "Each team mails its own. If that is us, say so with --group.";
  }
  const status = mailStatus(settings, series);
  if (status === "sent") return "This series has been mailed already.";
  if (status === "void") return "This series was voided, so it is never reported.";
  if (status === "unknown" && !options.missingFromSent) return LOOK_IN_SENT;
  if (counted && !options.counted) {
    return "This is a counted series, so mailing it needs --counted.";
  }
  if (!counted && options.counted) {
    return "This series was played as a friendly, so it cannot be reported as counted.";
  }
  return settingsObjection(settings, counted) ?? resultObjection(series, options) ??
    (counted ? countedObjection(settings, series) : friendlyObjection(settings, series));
}

export const LOOK_IN_SENT = "This report was handed to Gmail and may have left. Look in Gmail's " +
  "Sent folder. If it is there, record that with --found-in-sent; only if it is not, send it with " +
  "--missing-from-sent.";

function resultObjection(series: SavedSeries, options: SendOptions): string | null {
  const { sub_games: rows, mutual_agreement: agreement } = series.result;
  if (!isIntact(series)) {
    return "The scores do not give the result's own hash: it has been changed.";
  }
  const open = rows.find((row) => !(RESULTS as readonly string[]).includes(row.result));
  if (open !== undefined) return `Sub-game ${open.sub_game_number} has no result.`;
  if (rows.every((row) => row.result === "timeout")) return "No sub-game was played to its end.";
  const changed = changedFiles(series, ["tampered", "illegal", "incomplete"]);
  if (changed !== null) return changed;
  if (series.result.settlement !== undefined && !options.agreed) {
    return "This result was settled after play. Once the other team has agreed to it in writing, send it with --agreed.";
  }
  const doubted = rows.filter((row) => !row.audit?.log_verified).map((row) => row.sub_game_number);
  if (options.agreed || (doubted.length === 0 && agreement.confirmed)) return null;
  const doubt = doubted.length === 0
    ? "The two teams' digests of the series differ"
    : `The audits do not confirm sub-game${doubted.length > 1 ? "s" : ""} ${doubted.join(", ")}`;
  return `${doubt}, and reports that differ score zero for both teams. "gridlock settle" shows ` +
    "the evidence. Once the other team has agreed to the results in writing, send them with --agreed.";
}

/**
 * What `verify` finds changed in the files since they were played, or null. A log whose verdict is
 * one of `kinds` counts as changed, unless the result already records that sub-game as in doubt.
 */
export function changedFiles(
  { path, result }: SavedSeries,
  kinds: readonly string[],
): string | null {
  const [judged] = judgeFiles([path]).series;
  const settled = new Set(result.settlement?.sub_games.map((row) => row.sub_game_number));
  function isExcused(
    { subGame: { number }, audit: { verdict: { kind } } }: JudgedSubGame,
  ): boolean {
    const recorded = result.sub_games.find((row) => row.sub_game_number === number)?.audit;
    if (!kinds.includes(kind)) return true;
    // Doubt of another kind does not excuse a record that has stopped giving its hash.
    if (kind === "tampered") return recorded?.tampered === true;
    return !recorded?.log_verified || settled.has(number!);
  }
  const excused = judged.subGames.filter(isExcused).map(({ log }) => log.path);
  const failure = failuresOf(judged).find(({ path }) => !excused.includes(path));
  if (failure === undefined) return null;
  return printable(`The saved files do not verify. ${failure.path}: ${failure.reason}`, 1000);
}

function countedObjection(settings: Settings, series: SavedSeries): string | null {
  const played = series.result.sub_games.length, signed = settings.terms.num_games;
  if (played !== signed) return `A counted series has ${count(signed, "sub-game")}, not ${played}.`;
  // A counted run has a game.toml, and so a folder with a ledger.
  const ledger = settings.paths.ledger!,
    entries = ledgerOf(settings),
    own = entryIn(entries, series);
  const history = historyObjection(ledger, entries.filter((entry) => entry !== own), series);
  if (history !== null || own !== undefined) return history;
  const before = countedSoFar(entries);
  if (reportedCount(series) > before) return null;
  return `The result calls this our counted series number ${reportedCount(series)}, ` +
    `but ${ledger} has ${before} before it.`;
}

function friendlyObjection({ email }: Settings, { result }: SavedSeries): string | null {
  if (Object.values(result.final_result.diversity_reward_applied ?? {}).includes(true)) {
    return "This result claims the diversity reward, which a friendly's report may not.";
  }
  return email.recipients.length > 0 ? null : "game.toml names no recipient under [email].";
}
