/** A series in plain lines, for when there is no screen and for after it has closed. */
import type { Update } from "../peer/host.ts";
import type { FinishedSubGame, Picture } from "../peer/picture.ts";
import { count, printable } from "../text.ts";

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

export function progressLine(update: Update, picture: Picture, port: number): string | null {
  const { ours, theirs, opponentUrl, games } = picture;
  switch (update.kind) {
    case "started":
      return opponentUrl === null
        ? `${ours.id} plays ${count(games, "sub-game")} against a sparring partner.`
        : `${ours.id} is listening on port ${port} and calling ${printable(opponentUrl)}.`;
    case "met":
      return opponentUrl === null ? null : `Greeted by ${printable(theirs.id!)}; the terms agree.`;
    case "filed":
      return subGameLine(update.finished, games);
    case "notice":
      return printable(update.text, 1000);
    default:
      return null;
  }
}

export function subGameLine(finished: FinishedSubGame, games: number): string {
  const { number, role, result, steps, points, audit: { verdict } } = finished;
  const ending = result === "capture"
    ? `capture in ${count(steps, "move")}`
    : `${result.replace("_", " ")} after ${count(steps, "step")}`;
  const audit = verdict.kind === "verified"
    ? "verified"
    : `${verdict.kind} (${verdict.by}${verdict.step === null ? "" : `, step ${verdict.step}`}): ` +
      printable(verdict.reason);
  return `Sub-game ${number}/${games} as ${role}: ${ending}, ${points.ours}-${points.theirs}, ${audit}`;
}

export function seriesLine({ ours, theirs, score }: Picture): string {
  const verb = score.ours > score.theirs
    ? "beat"
    : score.ours < score.theirs
    ? "lost to"
    : "drew with";
  return `${ours.id} ${verb} ${printable(theirs.id ?? "nobody")} ${score.ours}-${score.theirs}.`;
}
