/** A series in words: who won, all that failed or is missing, and its turns as plain text. */
import { basename } from "node:path";
import { rival } from "../../../lib/chase/mod.ts";
import { Engine } from "../../../lib/engine/solver/mod.ts";
import { analyse } from "../../../lib/league/replay/analysis.ts";
import type { ListedSubGame, SeriesReplay } from "../../../lib/league/replay/series.ts";
import type { FileVerdict } from "../../../lib/league/saved/mod.ts";
import { count } from "../../../lib/platform/text.ts";
import type { Alert, PageHeading } from "../../web/page.ts";
import { oneLine } from "../../words.ts";
import { type Remark, remark } from "../playback.ts";
import { badgeOf, blameOf, resultOf, subGamePlayback, teamOf, titleOf } from "./playback.ts";

const TO_FILL_A_SIDE =
  "They are neither shown nor checked. To fill the gap, get that team's logs " +
  "and name both folders: gridlock replay OURS THEIRS";

export function seriesHeading(series: SeriesReplay): PageHeading & { readonly badge: Remark } {
  const { subGames, fromResult, verdicts } = series, alerts = alertsOf(series);
  const logs = subGames.filter(({ replay }) => replay).length;
  const failed = alerts.some(({ tone }) => tone === "bad") ||
    subGames.some(({ replay }) => replay?.audit.verdict.kind === "incomplete");
  const source = fromResult || verdicts.length === 0
    ? []
    : `score counted from ${count(logs, "log")}`;
  const day = dateOf(series)?.split(" ")[0].replaceAll("-", "‑") ?? [];
  return {
    headline: scoreOf(series, failed),
    detail: ["Cops and robbers", count(subGames.length, "sub-game"), source, day].flat().join(
      " · ",
    ),
    badge: seriesBadge(series, alerts),
    alerts,
  };
}

export function dateOf({ startedAt }: SeriesReplay): string | null {
  const time = new Date(startedAt ?? NaN);
  return isNaN(time.getTime()) ? null : `${time.toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export function unreadableAlert({ path, reason }: FileVerdict): Alert {
  return alert("bad", `${oneLine(basename(path))} cannot be read.`, oneLine(reason!));
}

function alert(tone: Alert["tone"], title: string, text: string): Alert {
  return { tone, title, text };
}

/** A score that the audit does not bear out names no winner. */
function scoreOf({ totals, fromResult, subGames }: SeriesReplay, failed: boolean): string {
  if (totals.length > 2) return "Several teams";
  if (totals.length < 2) {
    return totals[0]?.[0] ? `${oneLine(totals[0][0], 40)} against itself` : "Unnamed teams";
  }
  const [first, second] = totals.map(([team]) => oneLine(team ?? "an unnamed team", 40));
  const [[, most], [, least]] = totals, score = `${most}–${least}`;
  if (failed) return `${first} ${score} ${second}, unconfirmed`;
  if (most === least) return `${first} and ${second} are level, ${score}`;
  return `${first} ${fromResult || subGames.length === 1 ? "beat" : "leads"} ${second} ${score}`;
}

function seriesBadge(series: SeriesReplay, alerts: readonly Alert[]): Remark {
  const { subGames, verdicts, unreadable } = series;
  const badges = subGames.map(({ replay }) => badgeOf(replay));
  const failed = [...verdicts, ...unreadable].find(({ verdict }) => verdict !== "verified");
  const kinds = subGames.map(({ replay }) => replay?.audit.verdict.kind);
  const missing = kinds.filter((kind) => kind === undefined).length;
  return badges.find(({ tone }) => tone === "bad") ??
    (failed && remark("bad", `✗ ${failed.verdict}`)) ??
    badges[kinds.indexOf("incomplete")] ??
    (missing > 0 ? remark("warn", `◐ ${count(missing, "log")} missing`) : null) ??
    badges.find(({ tone }) => tone === "warn") ??
    (alerts.length > 0 ? remark("warn", "◐ verified in part") : badges[0]);
}

/** The gravest first. */
function alertsOf({ subGames, verdicts, unreadable, lacksResult }: SeriesReplay): Alert[] {
  const faults = subGames.flatMap((subGame, game): Alert[] => {
    const verdict = subGame.replay?.audit.verdict;
    if (verdict === undefined || verdict.kind === "verified") return [];
    const title = `${titleOf(subGame)} is ${verdict.kind}: ${blameOf(subGame, verdict)}`;
    return [{ tone: badgeOf(subGame.replay).tone, title, text: oneLine(verdict.reason), game }];
  });
  const series = verdicts.filter(({ verdict }) => verdict !== "verified").map((file) => {
    if (file.verdict === "unreadable") return unreadableAlert(file);
    const where = file.team ? ` in the files of ${oneLine(file.team, 40)}` : "";
    return alert("bad", `The series is ${file.verdict}${where}.`, oneLine(file.reason!));
  });
  const missing = subGames.filter(({ replay, number }) =>
    !replay && !unreadable.some((file) => file.number === number)
  );
  const oneSided = subGames.filter(({ replay }) => replay?.oneSided);
  const unchecked = subGames.flatMap((subGame) =>
    subGame.replay?.audit.verdict.kind !== "verified" ? [] : subGame.replay.audit.unchecked
      .filter((note) => !note.startsWith("One side only")).map((note) => ({ note, subGame }))
  );

  const all = [...faults, ...series, ...unreadable.map(unreadableAlert)];
  const gap = (title: string, text: string): void => void all.push(alert("warn", title, text));
  if (missing.length > 0) gap(`No log of ${named(missing)}.`, "That play was not checked.");
  if (lacksResult) {
    gap("No result file.", "The series may be unfinished, and its score is counted from the logs.");
  }
  if (oneSided.length > 0) {
    const absent = oneSided.map((subGame) => teamOf(subGame, rival(subGame.replay!.holder)));
    const teams = [...new Set(absent)].join(" and ");
    const where = oneSided.length < subGames.length ? ` from ${named(oneSided)}` : "";
    gap(`One side only: the moves of ${teams} are missing${where}.`, TO_FILL_A_SIDE);
  }
  for (const [note, found] of Map.groupBy(unchecked, ({ note }) => note)) {
    const where = named(found.map(({ subGame }) => subGame));
    gap(`Not everything was checked in ${where}.`, oneLine(note));
  }
  const distinct = new Map(all.map((alert) => [alert.title + alert.text, alert]));
  return [...distinct.values()].sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
}

function named(subGames: readonly ListedSubGame[]): string {
  const numbers = subGames.map(({ number }) => number);
  if (numbers.length > 5 || numbers.includes(null)) return count(numbers.length, "sub-game");
  return `sub-game${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
}

/** Each sub-game as plain text, one line to a turn, and after a series its score. */
export function* leagueTexts(all: readonly SeriesReplay[]): Generator<string> {
  const engine = new Engine();
  for (const series of all) {
    for (const subGame of series.subGames) yield subGameText(subGame, engine);
    const { headline, badge, alerts } = seriesHeading(series);
    const warnings = alerts.map(({ title, text }) => `${title} ${text}`);
    yield [`${headline}: ${badge.text}`, ...warnings].join("\n  ");
  }
}

function subGameText(subGame: ListedSubGame, engine: Engine): string {
  const { replay } = subGame, analysis = replay ? [...analyse(replay, engine)] : [];
  const { title, moves, offence, report, ending } = subGamePlayback(subGame, analysis);
  const turns = moves.flatMap(({ number, headline, evidence, remarks, annotations }, at) => {
    if (evidence === undefined) return [];
    const { commit, seal, record } = evidence;
    const said = remarks.flatMap(({ text, tag }) => [`"${text}"`, tag?.text ?? ""]);
    const turn = [`${number}`.padStart(2), headline.padEnd(29), commit.slice(0, 8).padEnd(8)];
    return [
      [...turn, seal.text, ...said].join("  ").trimEnd(),
      ...annotations.map(({ glyph, text }) => `    ${glyph} ${text}`),
      ...at === offence ? [`      ${record}`] : [],
    ];
  });
  return [
    `${title}: ${resultOf(subGame)}, ${badgeOf(replay).text}`,
    ...report.remarks.map(({ text }) => text).filter((text) => text !== badgeOf(replay).text),
    ...turns,
    ending.text,
  ].join("\n  ");
}
