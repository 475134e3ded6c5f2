/** The sparring partner as its parent sees it: a second process that shares no memory with us. */
import type { Role } from "../../chase/mod.ts";
import type { Fixture } from "../../peer/orders.ts";
import { messageOf } from "../../text.ts";
import { relaunch } from "../relaunch.ts";

/** The one line that the partner reads from stdin. */
export interface Briefing {
  readonly fixture: Fixture;
  readonly brains: Readonly<Record<Role, string>>;
  readonly seed: number;
  readonly budgetMs: number;
}

/** It exits when its stdin closes, so it cannot outlive us however we end. */
export class Partner implements AsyncDisposable {
  #stdin: WritableStreamDefaultWriter<Uint8Array> | undefined;
  #lastWords: Promise<string> | undefined;

  /** Starts the process unless it has been started, and resolves as `brief` does. */
  warmUp(): Promise<string> {
    return this.#lastWords ??= this.#run().catch(messageOf);
  }

  /** Has it play. Resolves to its last words if it fails, and otherwise never. */
  async brief(briefing: Briefing): Promise<string> {
    const lastWords = this.warmUp();
    await this.#stdin?.write(new TextEncoder().encode(`${JSON.stringify(briefing)}\n`)).catch(
      () => {},
    );
    return lastWords;
  }

  async dismiss(): Promise<void> {
    await this.#stdin?.close().catch(() => {});
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dismiss();
  }

  async #run(): Promise<string> {
    const { command, args } = relaunch(["spar"]);
    const child = new Deno.Command(command, {
      args,
      stdin: "piped",
      stdout: "null",
      stderr: "piped",
    }).spawn();
    this.#stdin = child.stdin.getWriter();
    const { success, stderr } = await child.output();
    return success ? new Promise(() => {}) : new TextDecoder().decode(stderr);
  }
}
