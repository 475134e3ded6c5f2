/** A series in plain lines, for when there is no screen and for after it has closed. */
import { relative } from "node:path";
import { type Result, winnerOf } from "../../chase/mod.ts";
import type { ResultArtifact } from "../../league/artifacts/mod.ts";
import type { Update } from "../../league/peer/events.ts";
import type { LiveView } from "../../league/peer/live_view.ts";
import type { RunEnd } from "../../league/peer/match.ts";
import type { PeerConfig } from "../../league/peer/plan.ts";
import type { FinishedSubGame } from "../../league/peer/state.ts";
import { count, printable } from "../../platform/text.ts";
import type { ExitStatus } from "../command.ts";

/** A series that has been played, or has stopped. */
export type PlayedSeries = RunEnd & { readonly view: LiveView; readonly config: PeerConfig };

const REPEAT_AFTER_MS = 30_000;
const NOTICES_IN_A_WHILE = 20;

/** Lets a notice through unless it was just given, or an opponent is causing a flood of them. */
export function noticeFilter(): (text: string) => boolean {
  const recent = new Set<string>();
  let since = Date.now();
  return (text) => {
    if (Date.now() - since > REPEAT_AFTER_MS) {
      recent.clear();
      since = Date.now();
    }
    return !recent.has(text) && recent.size < NOTICES_IN_A_WHILE && Boolean(recent.add(text));
  };
}

export function progressLine(update: Update, view: LiveView, port: number): string | null {
  const { ours, theirs, opponentUrl, games } = view;
  switch (update.kind) {
    case "started":
      return opponentUrl === null
        ? `${ours.id} plays ${count(games, "sub-game")} against a sparring partner.`
        : `${ours.id} is listening on port ${port} and calling ${printable(opponentUrl)}` +
          `${view.counted ? ", for a counted series" : ""}.`;
    case "met":
      return opponentUrl === null ? null : `Greeted by ${printable(theirs.id!)}; the terms agree.`;
    case "filed":
      return subGameLines(update.finished, games);
    case "trouble":
      return printable(update.text ?? `No longer waiting for ${opponentUrl}.`, 1000);
    case "notice":
      return printable(update.text, 1000);
    default:
      return null;
  }
}

/** What the screen showed and should outlast it. */
export function closingLines({ notices, finished, games }: LiveView): string[] {
  const results = finished.map((game) => subGameLine(game, games));
  return [...notices.map((notice) => printable(notice, 1000)), ...results];
}

function subGameLines(finished: FinishedSubGame, games: number): string {
  const unchecked = finished.audit.unchecked.map((note) => `\n  ${printable(note)}`);
  return subGameLine(finished, games) + unchecked.join("");
}

function subGameLine(finished: FinishedSubGame, games: number): string {
  const { number, role, result, steps, points, audit: { verdict } } = finished;
  const ending = result === "timeout" && steps === 0
    ? "not played"
    : result === "capture"
    ? `capture in ${count(steps, "move")}`
    : `${result.replace("_", " ")} after ${count(steps, "step")}`;
  const audit = verdict.kind === "verified"
    ? "verified"
    : `${verdict.kind} (${verdict.by}${verdict.step === null ? "" : `, step ${verdict.step}`}): ` +
      printable(verdict.reason);
  return `Sub-game ${number}/${games} as ${role}: ${ending}, ${points.ours}-${points.theirs}, ${audit}`;
}

export function announceUnfinished(run: PlayedSeries): ExitStatus {
  console.error(printable(whyUnfinished(run), 4000));
  return 1;
}

export function announceResult(path: string, artifact: ResultArtifact, json: boolean): ExitStatus {
  const { confirmed, sha256 } = artifact.mutual_agreement;
  const agreement = confirmed ? "confirmed" : "not confirmed";
  console.log(
    json
      ? JSON.stringify(artifact)
      : `${seriesLine(artifact)}\nSettlement ${sha256} (${agreement})\nResult in ${
        shortPath(path)
      }`,
  );
  const playedOut = artifact.sub_games.every(({ result }) => winnerOf(result as Result) !== null);
  return confirmed && playedOut ? 0 : 1;
}

function seriesLine({ gridlock, final_result: { total_score: totals } }: ResultArtifact): string {
  const us = gridlock.group_id, them = Object.keys(totals).find((id) => id !== us)!;
  const verb = totals[us] > totals[them]
    ? "beat"
    : totals[us] < totals[them]
    ? "lost to"
    : "drew with";
  return `${us} ${verb} ${printable(them)} ${totals[us]}-${totals[them]}.`;
}

function whyUnfinished({ outcome, view, config }: PlayedSeries): string {
  const { length } = view.finished;
  if (outcome.kind === "refused") return `Cannot play: ${outcome.reason}.`;
  if (outcome.kind === "absent" && outcome.greetedBy !== undefined) {
    return `"${outcome.greetedBy}" greeted us and finished no sub-game. It may be left over from another ` +
      "match, so nothing was filed. If it is the opponent, set league.opponent_id to that in game.toml.";
  }
  if (outcome.kind === "absent") {
    const seconds = config.plan.timeouts.greeting / 1000;
    return `No greeting came from ${view.opponentUrl} in ${seconds} s: ` +
      "check that their peer is running and has our address, or run doctor." +
      (view.trouble === null ? "" : ` ${view.trouble.replace("Still trying", "We last tried")}`) +
      (view.lastRefusal === null ? "" : ` The last thing that we turned away: ${view.lastRefusal}`);
  }
  return [
    outcome.kind === "stopped" ? "Stopped." : "The peer froze, so the watchdog ended it.",
    length > 0 &&
    `The files of ${count(length, "finished sub-game")} are in ${shortPath(config.folder!)}.`,
    config.journal !== "none" && "Run the same command again to carry on.",
  ].filter(Boolean).join(" ");
}

function shortPath(path: string): string {
  const near = relative(".", path);
  return near.startsWith("..") ? path : near;
}
