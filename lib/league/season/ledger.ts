/** The team's record of its counted series. It is meant to be committed. */
import { join } from "node:path";
import { z } from "zod";
import { rival, type Role } from "../../chase/mod.ts";
import { UserError } from "../../platform/errors.ts";
import {
  exists,
  listFolder,
  lockFileSync,
  tryLockFile,
  writeAtomically,
} from "../../platform/files.ts";
import { stateFolder } from "../../platform/folders.ts";
import { systemCause } from "../../platform/text.ts";
import { sha256 } from "../protocol/seal.ts";
import { oneOf, sameGroup, text, whole } from "../settings/fields.ts";
import type { Settings } from "../settings/settings.ts";
import { readSource, validate } from "../settings/source.ts";

/** Version 1 is the same without `pending`, `void`, `unlisted` and a null fingerprint. */
const VERSION = 2;
const MAX_BYTES = 4 * 2 ** 20;

const entry = z.object({
  group_id: text,
  opponent_id: text,
  game_id: text,
  /** How many counted series the group had played once this one ended. */
  number: whole(1, 10_000),
  /**
   * Earlier series that the ledger lacks. Once one is void, `number` alone cannot tell how many.
   */
  unlisted: whole(1, 10_000).optional(),
  /** Tells this series from a replay, which has the same ids. Null until it has a result. */
  fingerprint: text.nullable(),
  /** `pending`: in play or in dispute. `unknown`: handed to Gmail, and no answer came. */
  mail: oneOf(["pending", "unsent", "unknown", "sent", "void"]),
}, "must hold one object for each series");

const schema = z.object({
  version: z.literal(
    [1, VERSION],
    `must be 1 or ${VERSION}, the versions that this Gridlock reads`,
  ),
  series: z.array(entry, "must be a list"),
}, "must hold one JSON object");

export type LedgerEntry = z.output<typeof entry>;

type SeriesKey = Pick<LedgerEntry, "group_id" | "opponent_id" | "fingerprint">;

export function entriesOf(path: string | null, groupId: string): LedgerEntry[] {
  return path === null ? [] : readLedger(path).filter((entry) => entry.group_id === groupId);
}

/** Our entries in our ledger. */
export function ledgerOf({ paths, team }: Settings): LedgerEntry[] {
  return entriesOf(paths.ledger, team.group_id);
}

/** A group's counted series so far. The ledger may have been started after the first few. */
export function countedSoFar(entries: readonly LedgerEntry[]): number {
  const unlisted = entries.map(({ number, unlisted }, at) => unlisted ?? number - at - 1);
  return Math.max(0, ...unlisted) + entries.filter(({ mail }) => mail !== "void").length;
}

/** Whether a series has started and has no known result. */
export function isUnfinished({ mail, fingerprint }: LedgerEntry): boolean {
  return mail === "pending" && fingerprint === null;
}

/** Whether this is an unfinished series against `opponentId`. */
export function isInPlay(entry: LedgerEntry, opponentId: string | null | undefined): boolean {
  return isUnfinished(entry) && sameGroup(entry.opponent_id, opponentId);
}

/** Whether two entries are about one series, at whatever stage. */
export function sameSeries(known: LedgerEntry, next: SeriesKey): boolean {
  if (known.group_id !== next.group_id) return false;
  if (known.fingerprint !== null) return known.fingerprint === next.fingerprint;
  return isInPlay(known, next.opponent_id);
}

/** Adds a series, or updates what became of it. */
export function record(path: string, entry: LedgerEntry): void {
  writing(path, () => writeAtomically(path, textOf(withEntry(readLedger(path), entry))));
}

function withEntry(entries: readonly LedgerEntry[], entry: LedgerEntry): LedgerEntry[] {
  const at = entries.findIndex((known) => sameSeries(known, entry));
  if (at >= 0) return entries.with(at, { ...entries[at], ...entry });
  const ours = entries.filter(({ group_id }) => group_id === entry.group_id);
  const unlisted = entry.number - 1 - ours.filter(({ mail }) => mail !== "void").length;
  return [...entries, unlisted > 0 ? { ...entry, unlisted } : entry];
}

/**
 * Keeps every other counted run away from a ledger, except the other role's against the same team.
 * A run declares its count before it has an entry, so two that waited together would share a number.
 */
export function claimLedger(path: string, opponentId: string, only?: Role): Disposable {
  const folder = join(stateFolder(), "counted", sha256(path));
  const team = sha256(opponentId.toLowerCase());
  using _lock = lockLedgers();
  for (const { name } of listFolder(folder)) {
    if (only && name === `${team}.${rival(only)}`) continue;
    using free = tryLockFile(join(folder, name));
    if (free !== null) continue;
    throw new UserError(
      `Another counted series is being played from ${path}. Let it end, or stop it, so that each gets its own number.`,
    );
  }
  return lockFileSync(join(folder, `${team}.${only ?? "both"}`));
}

/** Finds a fault before the series and not after, and leaves the ledger as it is. */
export function proveWritable(path: string): void {
  writing(path, () => {
    if (exists(path)) return writeAtomically(path, Deno.readTextFileSync(path));
    writeAtomically(path, textOf([]));
    Deno.removeSync(path);
  });
}

function readLedger(path: string): LedgerEntry[] {
  return exists(path) ? validate(readSource(path, MAX_BYTES), schema).value.series : [];
}

/** The two processes of a split series write at the same moments. */
function lockLedgers(): Disposable {
  return lockFileSync(join(stateFolder(), "ledger.lock"));
}

function textOf(series: readonly LedgerEntry[]): string {
  return `${JSON.stringify({ version: VERSION, series }, null, 2)}\n`;
}

function writing(path: string, write: () => void): void {
  try {
    using _lock = lockLedgers();
    write();
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = systemCause(error);
    throw new UserError(`Cannot write the ledger ${path} (${cause}). Check paths.ledger.`);
  }
}
