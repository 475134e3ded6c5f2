/** Finds the files under some paths: which make one team's series, and which two teams' one run. */
import { basename, dirname, join, resolve } from "node:path";
import { ROLES } from "../../chase/mod.ts";
import { exists, isFolder, systemReason } from "../../platform/files.ts";
import { type ArtifactName, parseArtifactName, safeName } from "../artifacts/shared.ts";
import { asFields, asText, type Fields, memoized } from "../audit/loose.ts";
import { documentAt, type FileVerdict, readHead, tryRead, unreadable } from "./file.ts";
import { inLeagueLayout } from "./layouts.ts";
import type { Log } from "./log.ts";
import { isResult } from "./reports.ts";
import { numberOf, rowsOf } from "./totals.ts";

/** What `settle` puts before the name of the result as it was played. */
const SETTLED_ORIGINAL = /^original_[0-9a-f]{8}_/;
const SUB_GAME_SUFFIX = /_g\d+$/i;

/** An {@link ArtifactSet} in a tenth of the memory, since all are listed before any is judged. */
interface ListedSet {
  /** The folder as it was spelt, up to the file name. */
  readonly prefix: string;
  readonly stem: string;
  readonly whole: boolean;
  /** The file names, joined by slashes and cut at the stem. Most series then share one list. */
  readonly pattern: readonly string[];
}

const patternOf = memoized((cut) => cut.split("\0"));

function listed(prefix: string, stem: string, whole: boolean, names: string[]): ListedSet {
  return { prefix, stem, whole, pattern: patternOf(names.join("/").split(stem).join("\0")) };
}

function namesIn({ stem, pattern }: ListedSet): string[] {
  return pattern.join(stem).split("/");
}

/** The files of one series in one folder. An archived run is in another folder, so it is another set. */
export interface ArtifactSet {
  readonly folder: string;
  readonly stem: string;
  /** False for logs that were named by themselves, whose series is not checked. */
  readonly whole: boolean;
  /** In the order of play. */
  readonly logs: readonly { readonly path: string; readonly number: number | null }[];
  readonly configs: readonly { readonly path: string; readonly number: number | null }[];
  readonly result: string | null;
  /** Some teams write a result for each sub-game as well. */
  readonly subGameResults: readonly string[];
  readonly declaration: string | null;
}

export function filesOf(set: ListedSet): ArtifactSet {
  const { prefix, stem, whole } = set;
  const { log = [], config = [], result = [], part = [], declaration = [] } = Object.groupBy(
    namesIn(set).map((name) => ({ path: prefix + name, number: null, ...nameOf(name) })),
    (file) => {
      if (!whole) return "log";
      return file.kind === "result" && file.stem !== stem ? "part" : file.kind ?? "result";
    },
  );
  return {
    folder: dirname(`${prefix}file`),
    stem,
    whole,
    logs: log.sort((a, b) => (a.number ?? 0) - (b.number ?? 0)),
    configs: config,
    result: result.at(-1)?.path ?? null,
    subGameResults: part.map(({ path }) => path),
    declaration: declaration.at(-1)?.path ?? null,
  };
}

function nameOf(name: string): ArtifactName | null {
  return parseArtifactName(name.replace(SETTLED_ORIGINAL, ""));
}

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

/**
 * Searches folders recursively. A result, config or declaration that is named stands for its whole
 * series. Any other file that is named is taken for a log or a result, whatever it is called.
 */
function listSets(paths: readonly string[]): { sets: ListedSet[]; unreadable: FileVerdict[] } {
  const sets: ListedSet[] = [], failures: FileVerdict[] = [], searched = new Set<string>();

  /** Whether there was a log or a result under `folder`, or else something to report. */
  const search = (folder: string): boolean => {
    try {
      // Links may lead in circles, and paths may overlap.
      if (searched.size === searched.add(Deno.realPathSync(folder)).size) return true;
      const { folders, files } = entriesOf(folder), prefix = join(folder, "file").slice(0, -4);
      for (const set of setsAmong(prefix, files)) sets.push(set);
      const below = folders.filter((name) => !name.startsWith(".") && search(prefix + name));
      return below.length > 0 || files.some((name) => /^(log|result)/i.test(name));
    } catch (error) {
      failures.push(unreadable(folder, systemReason(error)));
      return true;
    }
  };

  const { folders = [], files = [] } = Object.groupBy(
    paths,
    (path) => isFolder(path) ? "folders" : "files",
  );
  for (const path of folders.filter((folder) => !search(folder))) {
    failures.push(unreadable(path, "There are no log_*.json files in this folder."));
  }
  const isListed = (path: string): boolean =>
    parseArtifactName(basename(path)) !== null && exists(path) &&
    searched.has(Deno.realPathSync(dirname(path)));
  const byFolder = Map.groupBy(
    files.filter((path) => !isListed(path)),
    (path) => resolve(path, ".."),
  );
  return { sets: sets.concat([...byFolder.values()].flatMap(namedSets)), unreadable: failures };
}

/** The sets that some files of one folder stand for. */
function namedSets(paths: readonly string[]): ListedSet[] {
  const [first] = paths, prefix = first.slice(0, first.lastIndexOf(basename(first)));
  const named = new Set(paths.map((path) => basename(path)));
  const standing = new Set(
    named.values().filter((name) =>
      (nameOf(name)?.kind ?? "log") !== "log" && exists(prefix + name)
    ),
  );
  const beside = standing.size > 0
    ? new Set([...entriesOf(dirname(first)).files, ...standing])
    : [];
  const series = setsAmong(prefix, [...beside])
    .filter((set) => namesIn(set).some((name) => standing.has(name)));
  const others = named.difference(new Set(series.flatMap(namesIn)));
  const byStem = Map.groupBy(others, (name) => nameOf(name)?.stem ?? prefix + name);
  return series.concat(Array.from(byStem, ([stem, names]) => {
    const whole = nameOf(names[0]) === null && isResult(documentAt(stem));
    return listed(prefix, stem, whole, names);
  }));
}

/** The series among the artifacts of one folder. */
function setsAmong(prefix: string, files: readonly string[]): ListedSet[] {
  const byStem = Map.groupBy(files, (name) => nameOf(name)!.stem);
  const isLog = (name: string): boolean => nameOf(name)!.kind === "log";
  for (const [stem, names] of byStem) {
    const result = names.find((name) => nameOf(name)!.kind === "result");
    if (result === undefined || names.some(isLog)) continue;
    const series = byStem.get(stem.replace(SUB_GAME_SUFFIX, ""));
    if (names.length === 1 && series?.some(isLog)) {
      series.push(result);
      byStem.delete(stem);
      continue;
    }
    // Some teams keep a whole series in one log, named by the uid where the result has the id.
    const uid = asText(documentAt(prefix + result)?.game_uid) ?? stem, logs = byStem.get(uid);
    if (logs?.every((name) => /^(log|declaration)/i.test(name))) {
      names.push(...logs.filter(isLog));
      byStem.delete(uid);
    }
  }
  return Array.from(byStem, ([stem, names]) => listed(prefix, stem, true, names));
}

/** The names of the folders and of the artifacts in a folder, in order. */
function entriesOf(folder: string): { folders: string[]; files: string[] } {
  const folders: string[] = [], files: string[] = [];
  for (const { name, isDirectory, isSymlink } of Deno.readDirSync(folder)) {
    if (isDirectory || (isSymlink && isFolder(join(folder, name)))) folders.push(name);
    else if (parseArtifactName(name) !== null) files.push(name);
  }
  return { folders: folders.sort(), files: files.sort() };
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
