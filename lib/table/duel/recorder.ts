import { Buffer } from "node:buffer";
import { closeSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname, format, parse } from "node:path";
import { UserError } from "../../platform/errors.ts";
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
  const create = (): { path: string; file: number } => {
    for (;; copy++) {
      const path = copy === 1 ? wanted : format({ dir, name: `${name}-${copy}`, ext });
      try {
        mkdirSync(dirname(path), { recursive: true });
        return { path, file: openSync(path, "wx") };
      } catch (error) {
        const { code, syscall } = error as { code?: string; syscall?: string };
        if (code === "EEXIST" && syscall === "open") continue;
        throw new UserError(`Cannot record to ${wanted}: ${messageOf(error)}`);
      }
    }
  };
  const trial = create();
  closeSync(trial.file);
  Deno.removeSync(trial.path);

  return () => {
    const session = new SessionGames();
    let file: number | undefined, turns = 0, kept = 0;
    const append = (text: string): void => {
      const bytes = Buffer.from(text + layout.closing(session.summary(turns)));
      ftruncateSync(file!, kept + writeSync(file!, bytes, 0, bytes.length, kept));
      kept += Buffer.byteLength(text);
    };
    const begin = (): void => {
      const created = create();
      file = created.file;
      append(layout.opening({ backend: "client", model: null, seed: null, ...about }));
      console.error(`Recording to ${printable(created.path)}`);
    };
    return {
      record(tool, input, reply): void {
        try {
          if (file === undefined) begin();
          const step = toolStep(tool, input, reply);
          session.note(step);
          turns++;
          append(layout.step(step));
        } catch (error) {
          // The call has had its effect, so the player must still get its result.
          console.error(`This call was not recorded: ${printable(messageOf(error))}`);
        }
      },
      [Symbol.dispose]: () => file === undefined || closeSync(file),
    };
  };
}
