/** Reads an artifact from disk, and says plainly what is wrong with a file that is not one. */
import type { Role } from "../../chase/mod.ts";
import { readStart, readText, UnreadableFile } from "../../platform/files.ts";
import { messageOf, printable } from "../../platform/text.ts";
import { asFields, asList, type Fields, parsed } from "../audit/loose.ts";
import type { Fault } from "../audit/verdict.ts";
import { parseExact } from "../protocol/json.ts";

/** What is found of one file: a log, or the file that stands for a series. */
export interface FileVerdict {
  readonly path: string;
  readonly verdict: "verified" | Fault["kind"] | "unreadable";
  readonly checked: readonly string[];
  readonly notes: readonly string[];
  readonly by?: Role | null;
  readonly step?: number | null;
  readonly reason?: string;
}

export function unreadable(path: string, reason: string): FileVerdict {
  return { path, verdict: "unreadable", checked: [], notes: [], by: null, step: null, reason };
}

/** A league log is under 0.1 MB, and one of 1,000 steps on the largest board about 25 MB. */
export const MAX_LOG_MEGABYTES = 64;

/** The JSON object in a file, with its numbers exact. */
export function readDocument(path: string): Fields {
  const text = readText(path, MAX_LOG_MEGABYTES * 2 ** 20);
  if (text.trim() === "") throw new UnreadableFile(path, "The file is empty.");
  let document: unknown;
  try {
    document = parseExact(text);
  } catch (error) {
    document = eventsIn(text);
    if (document === null) throw new UnreadableFile(path, syntaxReason(text, messageOf(error)));
  }
  // uoh-ay26 saves its records as a bare list.
  const isRecords = asFields(asList(document)?.[0])?.nonce !== undefined;
  const fields = isRecords ? { records: document } : asFields(document);
  if (fields === null) {
    throw new UnreadableFile(path, "This is not a log: it is not a JSON object.");
  }
  return fields;
}

/** {@link readDocument} for a file whose faults are reported elsewhere. */
export function documentAt(path: string): Fields | null {
  return tryRead(() => readDocument(path)).value;
}

/** Our logs' records begin well within this. */
const headBytes = new Uint8Array(16 * 1024);

/** The fields that come before a log's records, its summary among them, without reading the rest. */
export function readHead(path: string): Fields {
  const text = readStart(path, headBytes), records = '"records":';
  const head = asFields(parsed(`${text.slice(0, text.indexOf(records) + records.length)}[]}`));
  return head?.summary === undefined ? readDocument(path) : head;
}

/** yamanagh's police has saved its logs as one event on each line. */
function eventsIn(text: string): Fields | null {
  if (!text.includes('"committing"')) return null;
  try {
    return { events: text.trim().split(/[\r\n]\s*/).map(parseExact) };
  } catch {
    return null;
  }
}

function syntaxReason(text: string, message: string): string {
  if (message.includes("nests deeper")) return `The file's ${message}, which is the limit.`;
  if (!/^\s*[{[]/.test(text)) return "This is not a log: it is not JSON.";
  const position = Number(/position (\d+)/.exec(message)?.[1]);
  if (message.startsWith("Unexpected end") || position >= text.trimEnd().length) {
    return "The file is cut short: its JSON never ends.";
  }
  return message.includes("after JSON")
    ? "This is not a log: more text follows its first JSON value, as in an event stream."
    : `The file is not valid JSON: ${printable(message, 160)}.`;
}

/** What a read gave, or why the file was unreadable. */
export function tryRead<T>(
  read: () => T,
): { value: T; failure: null } | { value: null; failure: FileVerdict } {
  try {
    return { value: read(), failure: null };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return { value: null, failure: unreadable(error.path, error.reason) };
  }
}
