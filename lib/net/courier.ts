import type { Tool } from "../protocol/tools.ts";
import { connect, type Session } from "./client.ts";

/** Delivers messages to the opponent, one at a time, over one session for each sub-game. */
export class Courier {
  #session: Session | null = null;

  constructor(private readonly timeoutMs: number) {}

  /** Tries once. A greeting opens a new session, since the opponent may have restarted. */
  async deliver(url: string, tool: Tool, body: unknown): Promise<void> {
    if (tool === "negotiate") this.close();
    try {
      this.#session ??= await connect(url, this.timeoutMs);
      await this.#session.call(tool, body);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Nothing waits for this: a close that hangs must not delay the next message. */
  close(): void {
    void this.#session?.close();
    this.#session = null;
  }
}
