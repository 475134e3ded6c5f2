/** A series whose two roles are played by two processes, each of which saves its own half. */
import { join } from "node:path";
import { z } from "zod";
import { type Role, ROLES } from "../../chase/mod.ts";
import { UserError } from "../../platform/errors.ts";
import { exists, readText, removeFile, writeAtomically } from "../../platform/files.ts";
import { printable } from "../../platform/text.ts";
import {
  archiveSeries,
  artifactName,
  type Consensus,
  type Series,
  type SubGameSummary,
  writeSeries,
} from "../artifacts/mod.ts";
import { parseExact } from "../protocol/json.ts";
import { isoTime } from "../protocol/wire.ts";
import { tryReadSeries } from "./folders.ts";

const HALF = "half.json";
const MAX_BYTES = 64 * 2 ** 20;

/** What the halves of one series have in common, under the names that users know. */
const SHARED = { gameUid: "terms or ids", gameId: "ids", counted: "--counted" };

const HalfFile = z.object({
  version: z.literal(1),
  series: z.looseObject({ gameId: z.string(), gameUid: z.string(), counted: z.boolean() }),
  summaries: z.array(z.looseObject({ number: z.int(), startedAt: z.number() })),
  consensus: z.object({ sent: z.string().nullable(), received: z.string().nullable() }),
});

/** What one role's process leaves when it has played its sub-games. */
interface Half {
  readonly series: Series;
  readonly summaries: readonly SubGameSummary[];
  readonly consensus: Consensus;
}

export function halfFolder(folder: string, role: Role): string {
  return join(folder, `only-${role}`);
}

export function readHalf(folder: string, role: Role): Half | null {
  const path = join(halfFolder(folder, role), HALF);
  if (!exists(path)) return null;
  const text = readText(path, MAX_BYTES);
  try {
    return HalfFile.parse(parseExact(text)) as unknown as Half;
  } catch {
    throw new UserError(`${path} is damaged: add --fresh to set it aside and start again.`);
  }
}

/** The result that this half is already part of, if it is. */
export function resultWith(folder: string, { series, summaries }: Half): string | null {
  const path = join(folder, artifactName("result", series.gameId));
  const rows = tryReadSeries(path, series.ours.group_id)?.result.sub_games;
  const isListed = ({ startedAt }: SubGameSummary): boolean =>
    rows!.some((row) => row.started_at === isoTime(startedAt));
  return rows !== undefined && summaries.every(isListed) ? path : null;
}

/**
 * Gathers both halves' files in `folder` and writes the result, whose path it returns. Null while
 * a half is missing. It may be repeated after a crash at any point.
 */
export function joinHalves(folder: string): string | null {
  const [police, thief] = ROLES.map((role) => readHalf(folder, role));
  if (police === null || thief === null) return null;
  const summaries = [...police.summaries, ...thief.summaries].sort((a, b) => a.number - b.number);
  const differs = (Object.keys(SHARED) as (keyof typeof SHARED)[]).find((key) =>
    police.series[key] !== thief.series[key]
  );
  if (differs !== undefined || summaries.some(({ number }, at) => number !== at + 1)) {
    const what = differs ? SHARED[differs] : "--role or role_order";
    throw new UserError(
      `The two halves in ${printable(folder, 1000)} were played with different ${what}, ` +
        "so they make no series. Play both again with --fresh.",
    );
  }
  const halves = { police, thief };
  const first = halves[summaries[0].role], last = halves[summaries.at(-1)!.role];
  const { gameId } = first.series;
  const files = summaries.flatMap((summary) =>
    filesOf(gameId, summary).map((name) => ({
      path: join(folder, name),
      text: readText(join(halfFolder(folder, summary.role), name), MAX_BYTES),
    }))
  );
  const isBegun = exists(files[0].path) && readText(files[0].path, MAX_BYTES) === files[0].text;
  if (!isBegun) archiveSeries(folder, gameId);
  for (const { path, text } of files) writeAtomically(path, text);
  // Only the last half hears which digest the opponent signs with.
  const series = { ...first.series, agreement: last.series.agreement };
  const { path } = writeSeries(folder, series, summaries, last.consensus);
  for (const role of ROLES) removeHalf(folder, role);
  return path;
}

/** Removes a half whose files are in the result's folder. */
export function removeHalf(folder: string, role: Role): void {
  const half = readHalf(folder, role), from = halfFolder(folder, role);
  if (half === null) return;
  for (const name of half.summaries.flatMap((summary) => filesOf(half.series.gameId, summary))) {
    removeFile(join(from, name));
  }
  discardHalf(folder, role);
}

/** Forgets that a half was finished. Its logs stay, and the next run archives them. */
export function discardHalf(folder: string, role: Role): void {
  removeFile(join(halfFolder(folder, role), HALF));
}

function filesOf(gameId: string, { number }: SubGameSummary): string[] {
  return [artifactName("log", gameId, number), artifactName("config", gameId, number)];
}
