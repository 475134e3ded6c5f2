import { rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Replaces a file in one step, so that a crash or a full disk never leaves half of one. */
export function writeAtomically(path: string, data: string | Uint8Array, mode?: number): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${crypto.randomUUID()}.tmp`);
  try {
    writeFileSync(draft, data, { mode, flush: true });
    Deno.renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
