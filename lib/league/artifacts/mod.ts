/** Writes the league's four artifacts into `<logs>/<our group id>`. The same input, the same bytes. */
import { join } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { listFolder, writeAll, writeAtomically, type WriteOptions } from "../../platform/files.ts";
import { systemCause } from "../../platform/text.ts";
import { declarationOf, type ResultArtifact, resultOf } from "./series.ts";
import {
  artifactName,
  type Consensus,
  parseArtifactName,
  safeName,
  type Series,
  type SubGameReport,
} from "./shared.ts";
import { configOf, logOf, logText, type SubGameSummary, summaryOf } from "./sub_game.ts";

export { artifactName, type Consensus, type Series, type SubGameReport } from "./shared.ts";
export type { ResultArtifact } from "./series.ts";
export { logOf, logText, type SubGameSummary, summaryOf } from "./sub_game.ts";

/** Writes a sub-game's config and log. */
export function writeSubGame(
  folder: string,
  series: Series,
  report: SubGameReport,
  options?: WriteOptions,
): SubGameSummary {
  const summary = summaryOf(series, report), { number } = summary;
  const config = jsonText(configOf(series, number)), log = logText(logOf(series, report, summary));
  writeAtomically(join(folder, artifactName("config", series.gameId, number)), config, options);
  writeAtomically(join(folder, artifactName("log", series.gameId, number)), log, options);
  return summary;
}

/** Writes the declaration and then the result, whose path it returns. */
export function writeSeries(
  folder: string,
  series: Series,
  summaries: readonly SubGameSummary[],
  consensus: Consensus,
  options?: WriteOptions,
): { readonly path: string; readonly result: ResultArtifact } {
  const ordered = summaries.toSorted((a, b) => a.number - b.number);
  const declaration = declarationOf(series, ordered), result = resultOf(series, ordered, consensus);
  const path = join(folder, artifactName("result", series.gameId));
  writeAtomically(
    join(folder, artifactName("declaration", series.gameId)),
    jsonText(declaration),
    options,
  );
  writeAtomically(path, jsonText(result), options);
  return { path, result };
}

/**
 * Moves the artifacts of an earlier series with this id into a new folder under `archive/`.
 * Returns that folder, or null if there was nothing to move.
 */
export function archiveSeries(folder: string, gameId: string): string | null {
  const stem = safeName(gameId), archive = join(folder, "archive");
  // Some file systems ignore case, and would let the new set overwrite the old.
  const earlier = namesIn(folder)
    .filter((name) => parseArtifactName(name)?.stem.toLowerCase() === stem.toLowerCase());
  // Files gather here first, so that the next run finishes a move that a crash cut short.
  const staging = join(archive, `${stem}.moving`), staged = namesIn(staging);
  if (earlier.length === 0 && staged.length === 0) return null;
  if (earlier.some((name) => staged.includes(name))) numberArchive(archive, stem, staging);
  Deno.mkdirSync(staging, { recursive: true });
  for (const name of earlier) Deno.renameSync(join(folder, name), join(staging, name));
  return numberArchive(archive, stem, staging);
}

function numberArchive(archive: string, stem: string, staging: string): string {
  const taken = new Set(namesIn(archive).map((name) => name.toLowerCase()));
  for (let run = 1;; run++) {
    const name = `${stem}.${String(run).padStart(3, "0")}`;
    if (taken.has(name.toLowerCase())) continue;
    Deno.renameSync(staging, join(archive, name));
    return join(archive, name);
  }
}

function namesIn(folder: string): string[] {
  return listFolder(folder).map(({ name }) => name);
}

function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** About what a league series' journal and artifacts take together. */
const SERIES_BYTES = 2 * 1024 * 1024;

/** Makes the folder and really writes to it, so that a full or read-only disk is found in time. */
export function ensureRoomIn(folder: string): void {
  const probe = join(folder, `.${crypto.randomUUID()}.tmp`);
  try {
    Deno.mkdirSync(folder, { recursive: true });
    using file = Deno.openSync(probe, { createNew: true, write: true });
    Deno.removeSync(probe);
    writeAll(file, new Uint8Array(SERIES_BYTES));
  } catch (error) {
    throw new UserError(
      `Cannot write to ${folder} (${systemCause(error)}): fix that, or choose other --logs.`,
    );
  }
}
