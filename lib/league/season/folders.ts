/** Where a team's series are kept, so that no run moves or overwrites a counted one. */
import { join, resolve } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { listFolder, lockFile, removeFile, tryLockFile } from "../../platform/files.ts";
import { parseArtifactName } from "../artifacts/shared.ts";
import { sameGroup } from "../settings/fields.ts";
import type { Settings } from "../settings/settings.ts";
import { isUnfinished, ledgerOf } from "./ledger.ts";
import { readSeries, type SavedSeries } from "./result.ts";

const LOCK = ".play.lock";

export function groupFolder({ paths, team }: Settings): string {
  return resolve(paths.logs, team.group_id);
}

/** A friendly gets a folder of its own if it could take a counted series' file names or journal. */
export function friendlyFolder(settings: Settings): string {
  const { league } = settings, folder = groupFolder(settings);
  const clashes = (theirs: string, gameId: string): boolean =>
    league.opponentId === null || sameGroup(theirs, league.opponentId) ||
    sameGroup(gameId, league.gameId);
  const apart =
    ledgerOf(settings).some((entry) =>
      isUnfinished(entry) || clashes(entry.opponent_id, entry.game_id)
    ) ||
    countedResults(settings).some(({ theirs, result }) => clashes(theirs, result.game_id));
  return apart ? join(folder, "friendly") : folder;
}

export function countedResults(settings: Settings): SavedSeries[] {
  const groupId = settings.team.group_id;
  return resultsIn(groupFolder(settings)).flatMap((path) => tryReadSeries(path, groupId) ?? [])
    .filter(({ counted, ours }) => counted && ours === groupId);
}

/** The result files in a folder and, with `deep`, in every folder below it. */
export function resultsIn(folder: string, { deep = false }: { deep?: boolean } = {}): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    if (isDirectory) return deep ? resultsIn(join(folder, name), { deep }) : [];
    return parseArtifactName(name)?.kind === "result" ? join(folder, name) : [];
  }).sort();
}

/** Null for a file that is damaged, or is a result between two other teams. */
export function tryReadSeries(path: string, groupId: string): SavedSeries | null {
  try {
    return readSeries(path, groupId);
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

/** Keeps every other run out of a folder, until it is disposed of or the process dies. */
export function claimFolder(folder: string): Disposable {
  const file = tryLockFile(join(folder, LOCK));
  if (file !== null) return removedOnRelease(file, folder) ?? claimFolder(folder);
  throw new UserError(
    `Another peer is playing from ${folder}: stop it, or use another --group or --logs.`,
  );
}

/** {@link claimFolder}, once the run that has the folder is over. */
export async function awaitFolder(folder: string): Promise<Disposable> {
  return removedOnRelease(await lockFile(join(folder, LOCK)), folder) ?? await awaitFolder(folder);
}

/**
 * Removes the lock file on release, because teams publish these folders. Null if the last holder
 * has already removed `file`, as a lock on a removed file keeps nobody out.
 */
function removedOnRelease(file: Deno.FsFile, folder: string): Disposable | null {
  if (file.statSync().nlink === 0) {
    file.close();
    return null;
  }
  return {
    [Symbol.dispose](): void {
      removeFile(join(folder, LOCK));
      file.close();
    },
  };
}
