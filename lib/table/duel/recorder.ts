import { Buffer } from "node:buffer";
import { dirname, format, parse } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { writeAll } from "../../platform/files.ts";
import { messageOf, printable } from "../../platform/text.ts";
import type { CallListener } from "../server/mcp_server.ts";
import { SessionGames } from "./scorecard.ts";
import { layout, type Meta, toolStep } from "./transcript.ts";

type Recorder = Disposable & { readonly record: CallListener };

/**
 * Records someone's own client at play, in a file for each session. A file begins at the first tool
 * call, as clients often open a session only to list its tools. It is a whole transcript after every
 * call, as they end their servers without warning. Throws a `UserError` if `wanted` cannot be written.
 */
export function sessionRecorders(wanted: string, about: Partial<Meta> = {}): () => Recorder {
  const { dir, name, ext } = parse(wanted);
  // Kept between sessions, so that none tries all the earlier ones' names.
  let copy = 1;
  const create = (): { path: string; file: Deno.FsFile } => {
    Deno.mkdirSync(dirname(wanted), { recursive: true });
    for (;; copy++) {
      const path = copy === 1 ? wanted : format({ dir, name: `${name}-${copy}`, ext });
      try {
        return { path, file: Deno.openSync(path, { createNew: true, write: true }) };
      } catch (error) {
        if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
      }
    }
  };
  try {
    const trial = create();
    trial.file.close();
    Deno.removeSync(trial.path);
  } catch (error) {
    throw new UserError(`Cannot record to ${wanted}: ${messageOf(error)}`);
  }
  const begin = (): Deno.FsFile => {
    const { path, file } = create();
    console.error(`Recording to ${printable(path)}`);
    return file;
  };

  return () => {
    const session = new SessionGames();
    let file: Deno.FsFile | undefined, turns = 0, kept = 0;
    // What a failed write leaves here goes with the next one, so a full disk leaves no gap.
    let unsaved = layout.opening({ backend: "client", model: null, seed: null, ...about });
    return {
      record(tool, input, reply): void {
        try {
          const step = toolStep(tool, input, reply);
          session.note(step);
          unsaved += layout.step(step);
          const text = unsaved + layout.closing(session.summary(++turns));
          file ??= begin();
          file.seekSync(kept, Deno.SeekMode.Start);
          writeAll(file, text);
          file.truncateSync(kept + Buffer.byteLength(text));
          kept += Buffer.byteLength(unsaved);
          unsaved = "";
        } catch (error) {
          // The call has had its effect, so the player must still get its result.
          console.error(`This call is not recorded yet: ${printable(messageOf(error))}`);
        }
      },
      [Symbol.dispose]: () => file?.close(),
    };
  };
}
