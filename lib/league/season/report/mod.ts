/** Mails a series' report at most once, and keeps the ledger of counted series. */
import { UserError } from "../../../platform/errors.ts";
import { messageOf } from "../../../platform/text.ts";
import { gameIdOf } from "../../protocol/seal.ts";
import { sameGroup, shellWord } from "../../settings/fields.ts";
import { unsetCounted } from "../../settings/folder.ts";
import type { Settings } from "../../settings/settings.ts";
import { countedResults } from "../folders.ts";
import { isUnfinished, ledgerOf, proveWritable, record } from "../ledger.ts";
import { entryFor, readSeries, type SavedSeries } from "../result.ts";
import { mailFor, mailStatus, markMail, reserve } from "./mail.ts";
import {
  LOOK_IN_SENT,
  objection,
  type SendOptions,
  settingsObjection,
  startObjection,
} from "./rules.ts";

interface Reported {
  /** `refused`: a rule forbids the mail. `failed`: it is allowed, but did not provably leave. */
  readonly kind: "sent" | "refused" | "failed" | "off";
  readonly detail: string;
}

/** Throws a `UserError` unless a series played now could be reported as the settings ask. */
export async function prepareReport(
  settings: Settings,
  { counted }: { readonly counted: boolean },
): Promise<void> {
  checkReporting(settings, counted);
  if (!counted) return;
  const { checkSignIn } = await import("./gmail.ts");
  await checkSignIn(settings.limits.gmail).catch((error) => {
    throw new UserError(`A counted series needs working mail. ${messageOf(error)}`);
  });
}

/** The part of `prepareReport` that needs no network. */
export function checkReporting(settings: Settings, counted: boolean): void {
  if (!counted && !settings.email.send) return;
  const isMailed = counted &&
    ledgerOf(settings).some(({ opponent_id, mail }) =>
      mail === "sent" && sameGroup(opponent_id, settings.league.opponentId)
    );
  // Mailing sets `counted` to false. Say that the series is mailed, not that `counted` is missing.
  const cause = (isMailed ? null : settingsObjection(settings, counted)) ??
    (counted ? startObjection(settings) : null);
  if (cause !== null) throw new UserError(cause);
  if (counted) proveWritable(settings.paths.ledger!);
}

/** Gives the counted series that is starting its place and its number in the ledger. */
export function holdNumber({ paths, team, league }: Settings): void {
  record(paths.ledger!, {
    group_id: team.group_id,
    opponent_id: league.opponentId!,
    game_id: league.gameId ?? gameIdOf(team.group_id, league.opponentId!),
    number: team.counted_games_played + 1,
    fingerprint: null,
    mail: "pending",
  });
}

/** The opponents in the counted series that have started and have no known result. */
export function opponentsInPlay(settings: Settings): string[] {
  return ledgerOf(settings).filter(isUnfinished).map((entry) => entry.opponent_id);
}

/** A finished counted series against this opponent that the ledger does not show as dealt with. */
export function unreportedSeries(
  settings: Settings,
  opponentId: string | null = settings.league.opponentId,
): SavedSeries | undefined {
  const closed = ledgerOf(settings).filter(({ mail }) => mail === "sent" || mail === "void");
  return countedResults(settings).find(({ theirs, fingerprint }) =>
    sameGroup(theirs, opponentId) && !closed.some((entry) => entry.fingerprint === fingerprint)
  );
}

/** What `play` does with a finished series. It never throws, as the artifacts are safe by now. */
export async function reportSeries(
  settings: Settings,
  resultPath: string,
  { counted }: { readonly counted: boolean },
): Promise<Reported> {
  const sparring = settings.network.opponentUrls === null;
  if (!counted && (sparring || !settings.email.send)) {
    return { kind: "off", detail: "No report is mailed." };
  }
  try {
    const series = readSeries(resultPath, settings.team.group_id);
    const status = mailStatus(settings, series);
    if (status === "sent") {
      return recordSent(settings, series, "The report has been mailed already.");
    }
    if (counted && opponentsInPlay(settings).some((id) => sameGroup(id, series.theirs))) {
      record(settings.paths.ledger!, entryFor(series, status));
    }
    const { kind, detail } = await sendReport(settings, series, { counted });
    if (kind === "sent") return { kind, detail };
    const command = reportCommand(settings, series);
    const next = kind === "failed"
      ? `To try again: ${command} ${sendFlags(series)}`
      : `To see it: ${command}`;
    return { kind, detail: `${detail} ${next}` };
  } catch (error) {
    return { kind: "failed", detail: `The report was not sent. ${messageOf(error)}` };
  }
}

export async function sendReport(
  settings: Settings,
  series: SavedSeries,
  options: SendOptions,
): Promise<Reported> {
  // Held until Gmail has answered, so that no other sender judges by a state that is about to change.
  using reservation = reserve(series);
  if (reservation === null) {
    return { kind: "failed", detail: "Another Gridlock process is mailing this series right now." };
  }
  const cause = objection(settings, series, options);
  if (cause !== null) return { kind: "refused", detail: `Not mailed. ${cause}` };
  const note = (mail: "unsent" | "unknown"): void => {
    markMail(series, mail);
    if (series.counted) record(settings.paths.ledger!, entryFor(series, mail));
  };
  note("unsent");

  const mail = mailFor(series, settings.email.recipients);
  const { send } = await import("./gmail.ts");
  const delivery = await send(mail, settings.limits.gmail, note);
  if (delivery.kind !== "sent") {
    const state = delivery.kind === "unsent" ? "Nothing was sent." : LOOK_IN_SENT;
    return { kind: "failed", detail: `${delivery.cause} ${state}` };
  }
  return recordSent(settings, series, `Mailed the report to ${mail.to.join(", ")}.`);
}

/** Records that an attempt which got no answer did leave. */
export function confirmSent(settings: Settings, series: SavedSeries): Reported {
  using reservation = reserve(series);
  const status = mailStatus(settings, series);
  if (reservation === null || (status !== "unknown" && status !== "sent")) {
    return { kind: "refused", detail: "No attempt to mail this series is waiting for an answer." };
  }
  return recordSent(settings, series, "Recorded the report as mailed.");
}

function recordSent({ paths }: Settings, series: SavedSeries, news: string): Reported {
  try {
    markMail(series, "sent");
    if (!series.counted) return { kind: "sent", detail: news };
    for (const folder of [paths.config, paths.opponent]) if (folder) unsetCounted(folder);
    // Last, so that the same command takes up whatever a crash left undone.
    record(paths.ledger!, entryFor(series, "sent"));
    return {
      kind: "sent",
      detail: `${news} game.toml now says counted = false. Commit it and ${paths.ledger}.`,
    };
  } catch (error) {
    return { kind: "sent", detail: `${news} Recording that failed: ${messageOf(error)}.` };
  }
}

/** The command line that shows a saved series' report, for the user to copy. */
export function reportCommand({ paths }: Settings, { path, ours }: SavedSeries): string {
  const config = paths.config === null ? "" : ` --config ${shellWord(paths.config)}`;
  return `gridlock report ${shellWord(path)}${config} --group ${shellWord(ours)}`;
}

/** The options of `report` that mail a series. */
export function sendFlags({ counted }: SavedSeries): string {
  return counted ? "--send --counted" : "--send";
}
