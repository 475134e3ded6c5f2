/** A duel's folder: a manifest that lists its runs, and a transcript for each finished one. */
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { UserError } from "../../platform/errors.ts";
import { exists, parseJson, readText, tryLockFile, writeAtomically } from "../../platform/files.ts";
import { messageOf } from "../../platform/text.ts";
import { DuelPlan, gamesOf, isBuiltIn, type Run } from "./plan.ts";
import { splitRecording } from "./scorecard.ts";
import { Transcript } from "./transcript.ts";
import { TWO_MINDS_START, TwoMindsManifest, TwoMindsTranscript } from "./two_minds.ts";

const MANIFEST_FORMAT = "gridlock-duel";
const DUELS_FOLDER = "duels";
const MANIFEST_FILE = "duel.json";
const MAX_FILE_BYTES = 64 * 2 ** 20;
const SNIFFED_BYTES = 256;

const Manifest = z.object({
  format: z.literal(MANIFEST_FORMAT),
  version: Transcript.shape.version,
  plan: DuelPlan,
  /** Every run's transcript, played yet or not. */
  runs: z.array(z.string().regex(/^[\w.-]+$/, "must be a plain file name")),
});

export interface DuelFolder {
  readonly path: string;
  /** The plan of the duel that is here, which the duel goes on with. */
  readonly plan: DuelPlan;
  readonly resumed: boolean;
}

/**
 * Takes a folder for each plan, which no other process then may. If any plan has an unfinished duel
 * they all resume, so that a run of several games does not play its finished ones again.
 */
export function claimFolders(
  logs: string,
  plans: readonly DuelPlan[],
  resume: boolean,
): Disposable & { readonly claimed: readonly DuelFolder[] } {
  using locks = new DisposableStack();
  try {
    const earlier = plans.map((plan) => resume ? earlierDuel(logs, plan) : null);
    for (const duel of earlier) locks.use(duel?.lock);
    const resumed = earlier.some((duel) => duel && !duel.finished);
    const claimed = plans.map((plan, at): DuelFolder =>
      resumed && earlier[at]
        ? { path: earlier[at].path, plan: manifestIn(earlier[at].path).plan, resumed }
        : { path: newFolder(logs, plan, locks), plan, resumed: false }
    );
    return Object.assign(locks.move(), { claimed });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot write a duel under ${logs}: ${messageOf(error)}`);
  }
}

/** The plan's first unfinished duel that is not in play, or else its last finished one. */
function earlierDuel(
  logs: string,
  plan: DuelPlan,
): { path: string; finished: boolean; lock: Disposable | null } | null {
  const root = join(logs, DUELS_FOLDER), games = gamesOf(plan);
  const names = exists(root) ? readdirSync(root) : [];
  const paths = names.filter((name) => name.startsWith(`${plan.game}-${plan.seed}`))
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1)).map((name) => join(root, name));
  let last: string | undefined;
  for (const path of paths.filter((folder) => holds(folder, plan))) {
    using held = new DisposableStack();
    if (held.use(tryLockFile(join(path, ".lock"))) === null) continue;
    // Only a mind with a service can have failed, so the others' files need not be read.
    const finished = games.every((runs) =>
      runs.every(({ mind, file }) => isBuiltIn(mind) && exists(join(path, file))) ||
      finishedRuns(path, runs) !== null
    );
    if (!finished) return { path, finished, lock: held.move() };
    last = path;
  }
  return last === undefined ? null : { path: last, finished: true, lock: null };
}

function newFolder(logs: string, plan: DuelPlan, locks: DisposableStack): string {
  const runs = gamesOf(plan).flat().map(({ file }) => file);
  const manifest = { format: MANIFEST_FORMAT, version: 1, plan, runs };
  for (let copy = 1;; copy++) {
    const name = `${plan.game}-${plan.seed}${copy === 1 ? "" : `-${copy}`}`;
    const path = join(logs, DUELS_FOLDER, name);
    using held = new DisposableStack();
    if (held.use(tryLockFile(join(path, ".lock"))) === null) continue;
    if (readdirSync(path).some((name) => !name.startsWith("."))) continue;
    writeAtomically(join(path, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`);
    locks.use(held.move());
    return path;
  }
}

function manifestIn(folder: string): z.infer<typeof Manifest> {
  return readDuelFile(join(folder, MANIFEST_FILE), () => Manifest);
}

function holds(folder: string, plan: DuelPlan): boolean {
  try {
    const saved = manifestIn(folder).plan;
    // Version 0.1.0 had one opponent for both seats by default.
    const second_player = saved.board?.second_player && plan.board?.second_player;
    const wanted = { ...plan, board: plan.board && { ...plan.board, second_player } };
    return isDeepStrictEqual(saved, JSON.parse(JSON.stringify(wanted)));
  } catch {
    return false;
  }
}

/** The transcripts of one game, or null if it is yet to be played or must be played again. */
export function finishedRuns(folder: string, runs: readonly Run[]): Transcript[] | null {
  const saved = runs.map(({ file }) => readRun(folder, file));
  return saved.every((run): run is Transcript => run !== null && run.summary.outcome !== "error")
    ? saved
    : null;
}

/** Null for a run that has not been played. */
function readRun(folder: string, file: string): Transcript | null {
  const path = join(folder, file);
  try {
    return exists(path) ? readDuelFile(path, transcriptShape) : null;
  } catch (error) {
    throw new UserError(`${messageOf(error)} Remove it, and duel will play that game again.`);
  }
}

function transcriptShape(value: object): z.ZodType<Transcript> {
  return "meta" in value && !("format" in value) ? TwoMindsTranscript : Transcript;
}

function anyShape(value: object): z.ZodType<Transcript | { runs: string[] }> {
  if (!("runs" in value)) return transcriptShape(value);
  return "format" in value ? Manifest : TwoMindsManifest;
}

/** Throws a `UserError` that names the file and what is wrong with it. */
function readDuelFile<Read>(path: string, shapeOf: (value: object) => z.ZodType<Read>): Read {
  const text = readText(path, MAX_FILE_BYTES);
  return parseJson(path, text, "a duel's manifest or transcript", shapeOf);
}

/**
 * The manifest or the transcripts that `path` stands for: a file itself, a duel's folder, a folder
 * of transcripts, or the newest duel in a folder that holds nothing else. Empty for other paths.
 */
export function duelFilesAt(path: string): string[] {
  try {
    if (!statSync(path).isDirectory()) return isDuelFile(path) ? [path] : [];
    if (exists(join(path, MANIFEST_FILE))) return [join(path, MANIFEST_FILE)];
    const names = readdirSync(path).filter((name) => !name.startsWith(".")).sort();
    if (names.length === 1 && names[0] === DUELS_FOLDER) return duelFilesAt(join(path, names[0]));
    const inside = names.map((name) => join(path, name));
    const transcripts = inside.filter((file) => file.endsWith(".json") && isDuelFile(file));
    if (transcripts.length > 0) return transcripts;
    return inside.map((folder) => join(folder, MANIFEST_FILE)).filter(exists)
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs).slice(0, 1);
  } catch {
    // Whoever goes on to read the path reports what is wrong with it.
    return [];
  }
}

function isDuelFile(path: string): boolean {
  if (!statSync(path).isFile()) return false;
  using file = Deno.openSync(path);
  // An editor that sorts keys may have moved `format` to the end.
  const text = [0, Math.max(0, file.statSync().size - SNIFFED_BYTES)].map((offset) => {
    const bytes = new Uint8Array(SNIFFED_BYTES);
    file.seekSync(offset, Deno.SeekMode.Start);
    file.readSync(bytes);
    return new TextDecoder().decode(bytes);
  }).join("");
  return /"format"\s*:\s*"gridlock-(duel|transcript)"/.test(text) || TWO_MINDS_START.test(text);
}

/** The transcripts to be shown side by side. */
export type Round = readonly Transcript[];

/**
 * A manifest gives a round for each seed, and a recording of several games a round for each. Other
 * transcripts make one round together.
 */
export function readRounds(paths: readonly string[]): Round[] {
  const rounds: Round[] = [], named = new Map<string, Transcript>(), listed = new Set<string>();
  const files = paths.flatMap((path) => {
    const found = duelFilesAt(path);
    return found.length > 0 ? found : [path];
  });
  for (const file of files) {
    const read = readDuelFile(file, anyShape);
    if ("runs" in read) {
      const names = read.runs.map((run) => basename(run));
      for (const name of names) listed.add(join(dirname(file), name));
      const played = names.flatMap((name) => readRun(dirname(file), name) ?? []);
      rounds.push(...Map.groupBy(played, ({ meta }) => meta.seed).values());
    } else {
      const games = read.meta.backend === "client" ? splitRecording(read) : [read];
      if (games.length === 1) named.set(join(file), games[0]);
      else rounds.push(...games.map((game) => [game]));
    }
  }
  const loose = [...named].flatMap(([file, transcript]) => listed.has(file) ? [] : transcript);
  if (loose.length > 0) rounds.push(loose);
  if (rounds.length > 0) return rounds;
  throw new UserError(`No game of ${paths.join(", ")} has been finished. Run its duel again.`);
}
