/** Reads an artifact from disk, and says plainly what is wrong with a file that is not one. */
import { isUtf8 } from "node:buffer";
import { asFields, type Fields, parsed } from "../../audit/loose.ts";
import { UserError } from "../../errors.ts";
import { parseExact } from "../../protocol/json.ts";
import { messageOf, printable } from "../../text.ts";

/** A league log is under 0.1 MB, and one of 1,000 steps on the largest board about 25 MB. */
export const MAX_LOG_MEGABYTES = 64;

export class UnreadableFile extends UserError {
  /** `reason` is a sentence. */
  constructor(path: string, readonly reason: string) {
    super(`Cannot read ${path}. ${reason}`);
  }
}

/** The JSON object in a file, with its numbers exact. */
export function readDocument(path: string): Fields {
  const text = readText(path);
  if (text.trim() === "") throw new UnreadableFile(path, "The file is empty.");
  let document: unknown;
  try {
    document = parseExact(text);
  } catch (error) {
    throw new UnreadableFile(path, syntaxReason(text, messageOf(error)));
  }
  const fields = asFields(document);
  if (fields === null) {
    throw new UnreadableFile(path, "This is not a log: it is not a JSON object.");
  }
  return fields;
}

/** The fields that come before a log's records, its summary among them, without parsing the rest. */
export function readHead(path: string): Fields {
  const text = readText(path), records = '"records":';
  const head = asFields(parsed(`${text.slice(0, text.indexOf(records) + records.length)}[]}`));
  return head?.summary === undefined ? readDocument(path) : head;
}

function readText(path: string): string {
  let reason: string;
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) reason = "It is not a regular file.";
    else if (size > MAX_LOG_MEGABYTES * 2 ** 20) {
      reason = `The file is larger than the limit of ${MAX_LOG_MEGABYTES} MB.`;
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

export function systemReason(error: unknown): string {
  if (error instanceof Deno.errors.NotFound) return "There is no such file or folder.";
  if (error instanceof Deno.errors.PermissionDenied) return "Permission to read it is denied.";
  return `${messageOf(error)}.`;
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
export function attempt<T>(
  read: () => T,
): { value: T; reason: null } | { value: null; reason: string } {
  try {
    return { value: read(), reason: null };
  } catch (error) {
    if (error instanceof UnreadableFile) return { value: null, reason: error.reason };
    throw error;
  }
}
