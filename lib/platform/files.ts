// On Deno's own calls, because loading `node:fs` would slow the start of every command.
import { isUtf8 } from "node:buffer";
import { dirname, join } from "node:path";
import type { ZodType } from "zod";
import { UserError } from "./errors.ts";
import { messageOf, printable, systemCause } from "./text.ts";

export class UnreadableFile extends UserError {
  /** `reason` is a sentence. */
  constructor(readonly path: string, readonly reason: string) {
    super(`Cannot read ${path}. ${reason}`);
  }
}

export function exists(path: string): boolean {
  try {
    return Boolean(Deno.statSync(path));
  } catch {
    return false;
  }
}

export function isFolder(path: string): boolean {
  return exists(path) && Deno.statSync(path).isDirectory;
}

/** Empty if there is no such folder. */
export function listFolder(folder: string): Deno.DirEntry[] {
  try {
    return exists(folder) ? [...Deno.readDirSync(folder)] : [];
  } catch (error) {
    throw new UserError(`Cannot read the folder ${folder}: ${systemCause(error)}.`);
  }
}

/** Does nothing if there is no such file. */
export function removeFile(path: string): void {
  try {
    Deno.removeSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

export function writeAll(file: Deno.FsFile, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  for (let at = 0; at < bytes.length;) at += file.writeSync(bytes.subarray(at));
}

export interface WriteOptions {
  readonly mode?: number;
  /** False skips the wait for the disk, for what is quicker to make again after a power cut. */
  readonly durable?: boolean;
}

/** Replaces a file in one step, so that a crash or a full disk never leaves half of one. */
export function writeAtomically(
  path: string,
  data: string | Uint8Array,
  { mode, durable = true }: WriteOptions = {},
): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  removeAbandonedDrafts(dirname(path));
  const draft = join(dirname(path), `.${crypto.randomUUID()}.tmp`);
  try {
    {
      using file = Deno.openSync(draft, { createNew: true, write: true, mode });
      writeAll(file, data);
      if (durable) file.syncDataSync();
    }
    replace(path, draft);
  } catch (error) {
    if (exists(draft)) Deno.removeSync(draft);
    throw error;
  }
}

const REPLACE_TRIES = 200, REPLACE_PAUSE_MS = 10;

/** Windows may refuse to replace a file while another program, such as a virus scanner, reads it. */
function replace(path: string, draft: string): void {
  for (let tried = 1;; tried++) {
    try {
      return Deno.renameSync(draft, path);
    } catch (error) {
      const inUse = Deno.build.os === "windows" && /os error (5|32)\)/.test(messageOf(error));
      if (!inUse || tried === REPLACE_TRIES) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, REPLACE_PAUSE_MS);
    }
  }
}

const DRAFT_NAME = /^\.[\da-f-]{36}\.tmp$/;
/** A draft this old cannot belong to a write that is still going on. */
const ABANDONED_MS = 10 * 60_000;
const tidiedFolders = new Set<string>();

/** A process that is killed in mid-write leaves its draft, for the next one to clear away. */
function removeAbandonedDrafts(folder: string): void {
  if (tidiedFolders.has(folder)) return;
  tidiedFolders.add(folder);
  try {
    for (const { name } of Deno.readDirSync(folder)) {
      if (!DRAFT_NAME.test(name)) continue;
      const draft = join(folder, name);
      if (Date.now() - Number(Deno.lstatSync(draft).mtime) > ABANDONED_MS) Deno.removeSync(draft);
    }
  } catch {
    // Another process is tidying too, or we may not list the folder. The write matters more.
  }
}

/** A UTF-8 file's text, without any byte-order mark. Throws {@link UnreadableFile}. */
export function readText(path: string, maxBytes: number): string {
  let reason: string;
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) reason = "It is not a regular file.";
    else if (size > maxBytes) {
      const limit = maxBytes < 2 ** 20 ? `${maxBytes / 2 ** 10} KB` : `${maxBytes / 2 ** 20} MB`;
      reason = `The file is larger than the limit of ${limit}.`;
    } else {
      const bytes = Deno.readFileSync(path);
      // A `fatal` decoder would check this too, but its strings are slower to parse and to hash.
      if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
      reason = "The file is not UTF-8 text, or is cut short inside a character. " +
        "If it is UTF-16, save it as UTF-8.";
    }
  } catch (error) {
    reason = systemReason(error);
  }
  throw new UnreadableFile(path, reason);
}

/**
 * Parses a file's `text`, or throws a `UserError` that says why it is not `kind`, such as "a duel".
 */
export function parseJson<Value>(
  path: string,
  text: string,
  kind: string,
  schema: ZodType<Value> | ((value: object) => ZodType<Value>),
  parse: (text: string) => unknown = JSON.parse,
): Value {
  const refusal = (cause: string): UserError =>
    new UserError(`${path} is not ${kind}: ${printable(cause, 300)}.`);
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    throw refusal(`it is not whole JSON (${messageOf(error)})`);
  }
  const { data, error } = (typeof schema === "function" ? schema(Object(value)) : schema).safeParse(
    value,
  );
  if (error === undefined) return data;
  const [{ path: keys, message }] = error.issues;
  throw refusal(`${keys.join(".") || "the file"}: ${message}`);
}

/** As much of a file's text as fits in `buffer`, or "" if it cannot be read. */
export function readStart(path: string, buffer: Uint8Array): string {
  try {
    // Opening a pipe would wait for a writer.
    using file = Deno.statSync(path).isFile ? Deno.openSync(path) : null;
    return new TextDecoder().decode(buffer.subarray(0, file?.readSync(buffer) ?? 0));
  } catch {
    return "";
  }
}

/** Why a file or folder could not be read, as a sentence. */
export function systemReason(error: unknown): string {
  if (error instanceof Deno.errors.NotFound) return "There is no such file or folder.";
  if (error instanceof Deno.errors.PermissionDenied) return "Permission to read it is denied.";
  return `${systemCause(error)}.`;
}

/** Opens a file, making it if need be, and holds it until it is closed or the process ends. */
export async function lockFile(path: string): Promise<Deno.FsFile> {
  const file = openToLock(path);
  await file.lock(true);
  return file;
}

/** {@link lockFile} for a hold so short that the thread may block. */
export function lockFileSync(path: string): Deno.FsFile {
  const file = openToLock(path);
  file.lockSync(true);
  return file;
}

/** {@link lockFile} without the wait: null if another process holds the file. */
export function tryLockFile(path: string): Deno.FsFile | null {
  const file = openToLock(path);
  if (file.tryLockSync(true)) return file;
  file.close();
  return null;
}

function openToLock(path: string): Deno.FsFile {
  Deno.mkdirSync(dirname(path), { recursive: true });
  return Deno.openSync(path, { create: true, read: true, write: true, mode: 0o600 });
}
