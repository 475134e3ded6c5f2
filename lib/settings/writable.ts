import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { UserError } from "../errors.ts";
import { messageOf } from "../text.ts";

/** Writes a file in `folder`, or where it would be made, and leaves nothing behind. */
export function proveWritable(folder: string, fix: string): void {
  let nearest = resolve(folder);
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    const probe = Deno.makeTempFileSync({ dir: nearest, prefix: ".gridlock-" });
    try {
      Deno.writeTextFileSync(probe, "A full disk still takes an empty file.");
    } finally {
      Deno.removeSync(probe);
    }
  } catch (error) {
    const cause = messageOf(error).replace(/ \(os error.*/s, "");
    throw new UserError(`Cannot write in ${folder}: ${cause}. ${fix}`);
  }
}
