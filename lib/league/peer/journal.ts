import { dirname, join } from "node:path";
import type { z } from "zod";
import { UserError } from "../../platform/errors.ts";
import { exists, tryLockFile, writeAll } from "../../platform/files.ts";
import { canonical, MAX_DEPTH, parseExactTo } from "../protocol/json.ts";
import { read } from "../protocol/messages.ts";
import type { TimedEvent } from "./events.ts";
import { eventFormat, JOURNAL_VERSION, planFormat, READABLE_VERSIONS } from "./journal_format.ts";
import type { Plan } from "./plan.ts";

const FILE_NAME = "series.journal";
const NEWLINE = 10;

/** What makes two runs the same series, under the names that users know. */
const SAME_SERIES = {
  terms: "game.json",
  firstRole: "--role",
  games: "--games",
  only: "--only",
  roleOrder: "role order",
  counted: "--counted",
  opponentId: "opponent_id",
  gameId: "series_id",
  gameUid: "series_uid",
  locks: "set of locks",
} as const;

export interface SeriesStart {
  readonly plan: Plan;
  readonly past: readonly TimedEvent[];
  readonly notice: string | null;
}

/** Whether an interrupted series is waiting in a folder. */
export function hasJournal(folder: string): boolean {
  return exists(join(folder, FILE_NAME));
}

/** Moves a folder's journal, if it has one, into its archive. */
export function setJournalAside(folder: string): void {
  if (!hasJournal(folder)) return;
  using journal = new Journal(folder);
  journal.archive();
  journal.remove();
}

/**
 * A series' events, one JSON line each after a line with the format's version and the plan.
 * It holds nonces that are not yet revealed, so only its owner can read it.
 */
export class Journal implements Disposable {
  readonly path: string;
  readonly #file: Deno.FsFile;
  #flushed = true;

  /** Opens or creates a team's journal, and keeps any other peer out of it. */
  constructor(folder: string) {
    // Teams publish their logs folder, wherever it is.
    const rules = join(folder, ".gitignore");
    Deno.writeTextFileSync(rules, "", { append: true });
    if (!Deno.readTextFileSync(rules).includes("*.journal")) {
      Deno.writeTextFileSync(rules, "\n*.journal\n", { append: true });
    }
    this.path = join(folder, FILE_NAME);
    const file = tryLockFile(this.path);
    if (file === null) {
      throw new UserError(
        `Another peer is playing from ${folder}: stop it, or use another --group or --logs.`,
      );
    }
    this.#file = file;
  }

  /** Carries on the series that the journal holds, or begins a new one in it. */
  resumeOrBegin(plan: Plan, fresh: boolean): SeriesStart {
    const earlier = fresh ? null : this.#read();
    // Until something has arrived from the opponent, there is nothing to lose.
    if (earlier?.past.some((event) => event.kind === "received")) {
      const changed = (Object.keys(SAME_SERIES) as (keyof typeof SAME_SERIES)[])
        .filter((key) => canonical(earlier.plan[key]) !== canonical(plan[key]));
      if (changed.length > 0) {
        throw new UserError(
          `An interrupted series is waiting in ${this.path}, with another ` +
            `${changed.map((key) => SAME_SERIES[key]).join(" and ")}: ` +
            "repeat the first command to resume it, or add --fresh to set it aside.",
        );
      }
      return {
        plan: { ...earlier.plan, timeouts: plan.timeouts },
        past: earlier.past,
        notice: "Resuming the interrupted series (--fresh would start a new one).",
      };
    }
    const copy = fresh ? this.archive() : null;
    this.#cut(0);
    this.#write({ journal_version: JOURNAL_VERSION, plan: { ...plan, timeouts: undefined } });
    return { plan, past: [], notice: copy && `The interrupted series was set aside as ${copy}.` };
  }

  append(event: TimedEvent): void {
    this.#write(event);
  }

  /** What was appended already survives a crash. After this it survives a power cut too. */
  flush(): void {
    if (!this.#flushed) this.#file.syncDataSync();
    this.#flushed = true;
  }

  /** The error for an event of `past` that the peer cannot have made where it stands. */
  outOfOrder(index: number): UserError {
    return this.#unusable(
      `is damaged at line ${index + 2} (a line before it is missing or changed)`,
    );
  }

  /** For a series whose artifacts are all written. */
  remove(): void {
    Deno.removeSync(this.path);
  }

  [Symbol.dispose](): void {
    // On Unix, a child process that is just starting shares the handle, and would keep the lock.
    if (Deno.build.os !== "windows") this.#file.unlockSync();
    this.#file.close();
  }

  #read(): { plan: Omit<Plan, "timeouts">; past: TimedEvent[] } | null {
    const bytes = this.#bytes();
    // A line without its end was never acknowledged, so nobody relies on it.
    const length = bytes.lastIndexOf(NEWLINE) + 1;
    this.#cut(length);
    if (length === 0) return null;
    const [header, ...events] = new TextDecoder().decode(bytes.subarray(0, length - 1)).split("\n");
    const { journal_version: version, plan } = Object(this.#parsed(header, 1));
    if (!READABLE_VERSIONS.includes(version)) {
      throw this.#unusable(`has format ${version}, and this build reads up to ${JOURNAL_VERSION}`);
    }
    return {
      plan: this.#checked(planFormat, plan, 1),
      past: events.map((line, at) =>
        this.#checked(eventFormat, this.#parsed(line, at + 2), at + 2)
      ),
    };
  }

  #parsed(line: string, number: number): unknown {
    try {
      // An event holds a message, which may itself nest to the limit.
      return parseExactTo(MAX_DEPTH + 1, line);
    } catch {
      throw this.#unusable(`is damaged at line ${number} (it is not JSON)`);
    }
  }

  #checked<T>(format: z.ZodType<T>, entry: unknown, number: number): T {
    const checked = read(format, entry);
    if (checked.kind === "read") return checked.message;
    throw this.#unusable(`is damaged at line ${number} (${checked.reason})`);
  }

  /** Keeps a copy of what the journal holds, if anything, and returns where. */
  archive(): string | null {
    const bytes = this.#bytes();
    if (bytes.length === 0) return null;
    const name = `${new Date().toISOString().replaceAll(":", "")}.journal`;
    const copy = join(dirname(this.path), "archive", name);
    Deno.mkdirSync(dirname(copy), { recursive: true });
    Deno.writeFileSync(copy, bytes, { createNew: true, mode: 0o600 });
    return copy;
  }

  // Through our own handle, because on Windows the lock shuts out every other.
  #bytes(): Uint8Array {
    const bytes = new Uint8Array(this.#file.statSync().size);
    this.#file.seekSync(0, Deno.SeekMode.Start);
    for (let at = 0; at < bytes.length;) at += this.#file.readSync(bytes.subarray(at))!;
    return bytes;
  }

  #cut(length: number): void {
    this.#file.truncateSync(length);
    this.#file.seekSync(length, Deno.SeekMode.Start);
  }

  #write(entry: unknown): void {
    writeAll(this.#file, `${JSON.stringify(entry)}\n`);
    this.#flushed = false;
  }

  #unusable(fault: string): UserError {
    return new UserError(`${this.path} ${fault}: add --fresh to set it aside and start again.`);
  }
}
