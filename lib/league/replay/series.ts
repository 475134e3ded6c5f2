/** One run of a series, from one team's files or both: each sub-game once, the score and the gaps. */
import { basename, dirname, resolve } from "node:path";
import { pointsFor, type Result, type Role, ROLES } from "../../chase/mod.ts";
import { asFields, asNumber, asText, type Fields } from "../audit/loose.ts";
import { documentAt } from "../saved/file.ts";
import type { FileVerdict, JudgedSeries, Log } from "../saved/mod.ts";
import { sameRun } from "../saved/sets.ts";
import { numberOf, roleIn, rowsOf } from "../saved/totals.ts";
import { scoringIn } from "../settings/terms.ts";
import { type Replay, replaysOf } from "./replay.ts";

export interface ListedSubGame {
  readonly number: number | null;
  readonly teams: Readonly<Record<Role, string | null>>;
  readonly result: string | null;
  readonly points: Readonly<Record<Role, number>>;
  /** Null if no log of it can be read. */
  readonly replay: Replay | null;
}

/** All its text is outside text. A path in it has only its last folder, as a page is sent to others. */
export interface SeriesReplay {
  readonly folders: readonly string[];
  readonly startedAt: string | null;
  readonly subGames: readonly ListedSubGame[];
  /** Each team's points, the most first. */
  readonly totals: readonly (readonly [team: string | null, points: number])[];
  /** The score is that of a result file that adds up. Otherwise it is counted from the logs. */
  readonly fromResult: boolean;
  /** It is a whole series, and no team has a result file for it. */
  readonly lacksResult: boolean;
  /** On each team's files as a whole. Empty for logs that were named alone. */
  readonly verdicts: readonly (FileVerdict & { readonly team: string | null })[];
  readonly unreadable: readonly (FileVerdict & { readonly number: number | null })[];
}

/** No series is longer, so a higher number does not mean that many logs are missing. */
const MOST_SUB_GAMES = 1000;

/** `run` is what `judgeRun` gives. */
export function seriesReplayOf(run: readonly JudgedSeries[]): SeriesReplay {
  const paths = run.flatMap(({ files }) => [files.result ?? [], files.logs.map(({ path }) => path)])
    .flat();
  const shortened = (text: string): string =>
    paths.reduce((rest, path) => rest.replaceAll(path, () => shortPath(path)), text);
  const local = (file: FileVerdict): FileVerdict => ({
    ...file,
    path: basename(resolve(file.path)),
    reason: file.reason && shortened(file.reason),
    notes: file.notes.map(shortened),
  });
  const replays = joinedReplays(run).map((replay) => (
    { ...replay, audit: { ...replay.audit, notes: replay.audit.notes.map(shortened) } }
  ));
  const unreadable = run.flatMap(({ files, logs }) =>
    logs.filter(({ verdict }) => verdict === "unreadable").map((file) => (
      { ...local(file), number: files.logs.find(({ path }) => path === file.path)?.number ?? null }
    ))
  );
  const verdicts = run.flatMap(({ verdict, subGames }) =>
    verdict ? { ...local(verdict), team: subGames[0]?.log.groupId ?? null } : []
  );
  const reported = run.find(({ files, verdict }) => files.result && verdict);
  const result = fieldsAt(reported?.files.result), rows = rowsOf(result);
  const fromResult = reported?.verdict?.checked.includes("totals") === true &&
    verdicts.every(({ verdict }) => verdict === "verified");
  const scoring = scoringIn(fieldsAt(run.flatMap(({ files }) => files.configs)[0]?.path));

  const logged = new Set(replays.map(({ number }) => number));
  const known = [...logged, ...rows.map(numberOf), ...unreadable.map(({ number }) => number)];
  const longest = verdicts.length === 0 ? 0 : Math.max(...known.map((number) => number ?? 0));
  const length = longest > MOST_SUB_GAMES ? 0 : longest;
  const expected = Array.from({ length }, (_, at) => at + 1);
  const subGames = [...replays, ...new Set(expected).difference(logged)].map((found) => {
    const [number, replay] = typeof found === "number" ? [found, null] : [found.number, found];
    const row = rows.find((row) => numberOf(row) === number) ?? {};
    const groups = Object.keys(asFields(row.roles) ?? {});
    const teams = byEachRole((role) =>
      replay?.teams[role] ?? groups.find((group) => roleIn(row, group) === role) ?? null
    );
    // A result file that adds up differs from a log only where it was settled, and there it wins.
    const result = (fromResult ? asText(row.result) : null) ?? replay?.result ?? null;
    const points = byEachRole((role) => pointsFor(scoring, result as Result, role));
    return { number, teams, result, points, replay };
  }).sort((a, b) => (a.number ?? 0) - (b.number ?? 0));

  const totals = fromResult ? reportedTotals(result) : countedTotals(subGames);
  const startedAt = asFields(run.flatMap(({ subGames }) => subGames)[0]?.log.document.summary)
    ?.started_at;
  return {
    folders: run.map(({ files }) => basename(resolve(files.folder))),
    startedAt: asText(startedAt),
    totals: totals.sort((a, b) => b[1] - a[1]),
    lacksResult: verdicts.length > 0 && reported === undefined,
    subGames,
    fromResult,
    verdicts,
    unreadable,
  };
}

/** Where to open: at the first sub-game that fails its audit, or else at the first with a log. */
export function openingOf(subGames: readonly Pick<ListedSubGame, "replay">[]): number {
  const kinds = subGames.map(({ replay }) => replay?.audit.verdict.kind);
  return ["tampered", "illegal", "incomplete", "verified"]
    .map((gravest) => kinds.findIndex((kind) => kind === gravest)).find((at) => at >= 0) ?? 0;
}

/** Of two teams' logs of a sub-game, the one that fails, or else the one that shows more. */
function joinedReplays(run: readonly JudgedSeries[]): Replay[] {
  const [ours, theirs = []] = run.map((team) =>
    replaysOf(team).map((replay, at): [Log, Replay] => [team.subGames[at].log, replay])
  );
  const merit = ({ offence, beliefs }: Replay): number =>
    2 * Number(offence !== null) + Number(beliefs.length > 0);
  const joined = ours.map(([log, replay]) => {
    const twin = theirs.findIndex(([otherLog, other]) =>
      other.number === replay.number && (sameRun(log, otherLog) || isCopy(replay, other))
    );
    if (twin < 0) return replay;
    const [shown, other] = [replay, theirs.splice(twin, 1)[0][1]].sort((a, b) =>
      merit(b) - merit(a)
    );
    const [own, second] = [shown, other].map(({ audit: { verdict } }) =>
      "reason" in verdict && verdict.reason
    );
    const also = second && second !== own ? [`The other team's log fails too. ${second}`] : [];
    return {
      ...shown,
      teams: byEachRole((role) => shown.teams[role] ?? other.teams[role]),
      audit: { ...shown.audit, notes: [...also, ...shown.audit.notes] },
    };
  });
  return [...joined, ...theirs.map(([, replay]) => replay)];
}

/** Some teams save each log in two folders. */
function isCopy(one: Replay, other: Replay): boolean {
  const [commits, others] = [one, other].map(({ positions }) =>
    positions.map(({ turn }) => turn?.commit).join()
  );
  return one.holder === other.holder && commits === others;
}

function reportedTotals(result: Fields): [string | null, number][] {
  return Object.entries(asFields(asFields(result.final_result)?.total_score) ?? {})
    .map(([team, points]) => [team, asNumber(points) ?? 0]);
}

function countedTotals(subGames: readonly ListedSubGame[]): [string | null, number][] {
  const totals = new Map<string | null, number>();
  // Two logs of one sub-game that could not be joined still score once.
  const played = new Map(
    subGames.filter(({ replay }) => replay).map((subGame) => [subGame.number ?? subGame, subGame]),
  );
  for (const { teams, points } of played.values()) {
    for (const role of ROLES) {
      totals.set(teams[role], (totals.get(teams[role]) ?? 0) + points[role]);
    }
  }
  return [...totals];
}

function byEachRole<Value>(valueOf: (role: Role) => Value): Record<Role, Value> {
  return { police: valueOf("police"), thief: valueOf("thief") };
}

/** Empty if it cannot be read, which the verdict on the series then says. */
function fieldsAt(path: string | null | undefined): Fields {
  return (path ? documentAt(path) : null) ?? {};
}

function shortPath(path: string): string {
  return `${basename(dirname(resolve(path)))}/${basename(path)}`;
}
