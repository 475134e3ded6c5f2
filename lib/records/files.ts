// On Deno's own calls, because loading `node:fs` would add 30 ms to the start of every command.
import { dirname, join } from "node:path";

export function exists(path: string): boolean {
  try {
    return Boolean(Deno.statSync(path));
  } catch {
    return false;
  }
}

export function writeAll(file: Deno.FsFile, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  for (let at = 0; at < bytes.length;) at += file.writeSync(bytes.subarray(at));
}

/** Replaces a file in one step, so that a crash or a full disk never leaves half of one. */
export function writeAtomically(path: string, data: string | Uint8Array, mode?: number): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${crypto.randomUUID()}.tmp`);
  try {
    {
      using file = Deno.openSync(draft, { createNew: true, write: true, mode });
      writeAll(file, data);
      file.syncDataSync();
    }
    Deno.renameSync(draft, path);
  } catch (error) {
    if (exists(draft)) Deno.removeSync(draft);
    throw error;
  }
}
