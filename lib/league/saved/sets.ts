/** Tells which two teams' files are of one run of a series. */
import { dirname, resolve } from "node:path";
import { ROLES } from "../../chase/mod.ts";
import { safeName } from "../artifacts/names.ts";
import { asFields, asText, type Fields } from "../audit/loose.ts";
import { documentAt, type FileVerdict, readHead, tryRead } from "./file.ts";
import { type ArtifactSet, filesOf, type ListedSet, listSets } from "./listing.ts";
import { inLeagueLayout } from "./layouts.ts";
import type { Log } from "./log.ts";
import { numberOf, rowsOf } from "./totals.ts";

/** One team's files of a series, or both teams' files of the same run of it. */
export type SeriesRun = readonly ArtifactSet[];
export type ListedRun = readonly ListedSet[];

/** `unreadable` has the paths that gave nothing to judge. */
export function findRuns(
  paths: readonly string[],
): { readonly runs: SeriesRun[]; readonly unreadable: FileVerdict[] } {
  const { runs, unreadable } = listRuns(paths);
  return { runs: runs.map((run) => run.map(filesOf)), unreadable };
}

/** {@link findRuns} for any number of files. */
export function listRuns(
  paths: readonly string[],
): { readonly runs: ListedRun[]; readonly unreadable: FileVerdict[] } {
  const { sets, unreadable } = listSets(paths), named = new Set(paths.map((path) => resolve(path)));
  const sameName = Map.groupBy(sets, (set) => {
    const { stem, result, logs } = filesOf(set);
    // A result that came by mail may have been saved under any name.
    const cameAlone = logs.length === 0 && result !== null && named.has(resolve(result));
    return cameAlone ? safeName(asText(documentAt(result)?.game_id) ?? stem) : stem;
  });
  return { runs: [...sameName.values()].flatMap((group) => pairSets(group, named)), unreadable };
}

/** How far apart two teams' clocks may put the end of one sub-game. */
const CLOCK_SKEW_MS = 120_000;

/** Who wrote a set, and when. */
interface Author {
  readonly set: ListedSet;
  readonly group: string;
  readonly opponent: string;
  readonly endedAt: number;
}

/** By the first of its logs that says. */
function authorOf(set: ListedSet): Author | null {
  for (const { path } of filesOf(set).logs.slice(0, 6)) {
    const document = tryRead(() => inLeagueLayout(readHead(path))).value?.[0];
    const summary = asFields(document?.summary);
    const group = asText(summary?.group_id), opponent = asText(summary?.opponent_group_id);
    if (group !== null && opponent !== null) {
      return { set, group, opponent, endedAt: endOf(document!) ?? 0 };
    }
  }
  return null;
}

/** The sets of one series name, in pairs where they belong together and singly otherwise. */
function pairSets(sets: readonly ListedSet[], named: ReadonlySet<string>): ListedRun[] {
  if (sets.length === 1) return [sets];
  const partners = new Map<ListedSet, ListedSet>(), authors = new Map<ListedSet, Author>();
  for (const author of sets.values().map(authorOf)) if (author) authors.set(author.set, author);
  const unpaired = (set: ListedSet): boolean => !partners.has(set);
  const isNamed = (set: ListedSet): boolean => {
    const { folder, result } = filesOf(set);
    return named.has(resolve(folder)) || named.has(resolve(result ?? folder));
  };

  const pairNearest = (candidates: readonly ListedSet[], skewMs: number): void => {
    const byTime = candidates.filter(unpaired).flatMap((set) => authors.get(set) ?? [])
      .sort((a, b) => a.endedAt - b.endedAt);
    const neighbours = byTime.slice(1).flatMap((b, at) => {
      const a = byTime[at], gap = b.endedAt - a.endedAt;
      // One team's word is enough, or the other could escape the comparison by naming a third.
      const rivals = (a.group === b.opponent || b.group === a.opponent) && a.group !== b.group;
      return rivals && gap <= skewMs ? { a, b, gap } : [];
    });
    for (const { a, b } of neighbours.sort((one, other) => one.gap - other.gap)) {
      if (unpaired(a.set) && unpaired(b.set)) partners.set(a.set, b.set).set(b.set, a.set);
    }
  };
  // A report with no logs, or with logs that name neither team, is held against the only other.
  const pairReports = (candidates: readonly ListedSet[]): void => {
    const [a, b, third] = candidates.values().filter(unpaired).filter((set) => filesOf(set).result);
    if (!b || third || (authors.has(a) && authors.has(b))) return;
    if (mayBeRivals(a, b, isNamed(a) && isNamed(b))) partners.set(a, b).set(b, a);
  };
  const siblings = Map.groupBy(sets, ({ prefix }) => dirname(resolve(prefix)));
  const chosen = sets.filter(isNamed);
  for (const candidates of [...siblings.values(), sets]) pairNearest(candidates, CLOCK_SKEW_MS);
  // The only two sets, or the only two that were named, are compared whatever their clocks say.
  for (const candidates of [sets, chosen]) {
    if (candidates.filter((set) => authors.has(set)).length === 2) {
      pairNearest(candidates, Infinity);
    }
  }
  [...siblings.values(), sets, chosen].forEach(pairReports);

  const second = new Set<ListedSet | undefined>();
  return sets.flatMap((set) => {
    if (second.has(set)) return [];
    const partner = partners.get(set);
    second.add(partner);
    return [partner ? [set, partner] : [set]];
  });
}

/**
 * Whether two reports can be the two teams' of one run: not one team's twice, nor a rerun's, nor the
 * halves that a team's police and thief each wrote.
 */
function mayBeRivals(a: ListedSet, b: ListedSet, bothNamed: boolean): boolean {
  const [one, other] = [a, b].map((set) => {
    const report = documentAt(filesOf(set).result!) ?? {}, rows = rowsOf(report);
    return {
      author: asText(asFields(report.gridlock)?.group_id),
      startedAt: Date.parse(asText(rows[0]?.started_at) ?? ""),
      numbers: new Set(rows.map(numberOf)),
    };
  });
  if (one.author !== null && one.author === other.author) return false;
  const halves = one.numbers.size > 0 && other.numbers.size > 0 &&
    one.numbers.isDisjointFrom(other.numbers);
  return bothNamed || !(halves || Math.abs(one.startedAt - other.startedAt) > CLOCK_SKEW_MS);
}

/** Joining logs of different runs would accuse honest teams. */
export function sameRun(a: Log, b: Log): boolean {
  if (a.subGame.holder === b.subGame.holder) return false;
  const [ours, theirs] = [a.subGame.greetingNonces, b.subGame.greetingNonces];
  if (ours && theirs && ROLES.some((role) => ours[role] && ours[role] === theirs[role])) {
    return true;
  }
  for (const [{ subGame: witness }, { subGame: teller }] of [[a, b], [b, a]]) {
    const heard = new Set<unknown>(witness.sides[teller.holder].turns?.map(({ commit }) => commit));
    if (heard.size === 0) continue;
    return teller.sides[teller.holder].records!.some((record) =>
      heard.has(asFields(record)?.commit)
    );
  }
  const [first, second] = [endOf(a.document), endOf(b.document)];
  return first === null || second === null || Math.abs(first - second) <= CLOCK_SKEW_MS;
}

function endOf(document: Fields): number | null {
  return Date.parse(asText(asFields(document.summary)?.ended_at) ?? "") || null;
}
