/** Finds the files under some paths, and tells which belong to one team's series. */
import { basename, dirname, join, resolve } from "node:path";
import { exists, systemReason } from "../../platform/files.ts";
import { type ArtifactName, parseArtifactName } from "../artifacts/names.ts";
import { asText, memoized } from "../audit/loose.ts";
import { documentAt, type FileVerdict, unreadable } from "./file.ts";
import { isResult } from "./reports.ts";

/** What `settle` puts before the name of the result as it was played. */
const SETTLED_ORIGINAL = /^original_[0-9a-f]{8}_/;
const SUB_GAME_SUFFIX = /_g\d+$/i;

/** An {@link ArtifactSet} in a tenth of the memory, since all are listed before any is judged. */
export interface ListedSet {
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

/**
 * Searches folders recursively. A result, config or declaration that is named stands for its whole
 * series. Any other file that is named is taken for a log or a result, whatever it is called.
 */
export function listSets(
  paths: readonly string[],
): { readonly sets: ListedSet[]; readonly unreadable: FileVerdict[] } {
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

function isFolder(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    return false; // Reading it as a file will name the cause.
  }
}
