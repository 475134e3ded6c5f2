import { parse as parseJsonTree, type ValueNode } from "@humanwhocodes/momoa";
import { parse as parseToml, TomlError } from "smol-toml";
import { z } from "zod";
import { UserError } from "../../platform/errors.ts";
import { readText } from "../../platform/files.ts";
import { nearMiss } from "../../platform/spelling.ts";
import { messageOf, printable } from "../../platform/text.ts";
import { parsePlain } from "../protocol/json.ts";
import { valueAt } from "./terms.ts";

type KeyPath = readonly string[];

/** A key, such as `network.host`, and what is wrong with it. */
export type KeyFault = readonly [key: string, cause: string];

/** A parsed file that still knows where each key was written. */
export interface Source {
  readonly path: string;
  readonly text: string;
  readonly data: unknown;
  /** The file and line, as in `team/game.toml:12`. */
  placeOf(key: KeyPath): string;
  /** The file's own name for a key, where it has another. */
  readonly spellings?: ReadonlyMap<string, string>;
}

const MAX_BYTES = 256 * 1024;
/** A place in a list, which finds a line but is no part of a key's name. */
const INDEX = /\.\d+(?=\.|$)/g;

const NO_VALUE = "a value is missing, or the comma before this is one too many";

/** What text that is pasted from a chat or a document brings along, and a parser will not name. */
const PASTED: readonly (readonly [sign: RegExp, advice: string])[] = [
  [/[“”‘’]/, ' The line has curly quotes: type " instead.'],
  [/[\u00a0\u200b-\u200f\u202a-\u202f]/, " The line has an invisible character: type it again."],
];

export function readSource(path: string, maxBytes: number = MAX_BYTES): Source {
  return parseSource(path, readText(path, maxBytes));
}

/** TOML if `path` ends in `.toml`, otherwise JSON. */
export function parseSource(path: string, text: string): Source {
  try {
    return path.endsWith(".toml") ? tomlSource(path, text) : jsonSource(path, text);
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (error instanceof RangeError) throw new UserError(`${path} is nested too deeply.`);
    const { line } = error as { line?: number };
    const cause = messageOf(error).split("\n")[0].replace(/\.? \(\d+:\d+\)$/, "")
      .replace(/Unexpected token RBrac.*/, NO_VALUE)
      .replace(/Unexpected token String.*/, "a comma or a colon is missing before this");
    const kind = error instanceof TomlError ? "" : "Invalid JSON: ";
    const written = line === undefined ? "" : text.split("\n")[line - 1] ?? "";
    const advice = PASTED.find(([sign]) => sign.test(written))?.[1] ?? "";
    const quoted = written.trim() && `\n    ${printable(written.trim(), 120)}`;
    throw new UserError(`${place(path, line)}: ${kind}${cause}.${advice}${quoted}`);
  }
}

/** The keys of `top`, and those of `base` that it lacks. A fault names the file that has the key. */
export function layered(base: Source, top: Source): Source {
  const tables = (source: Source): Record<string, unknown> => Object(source.data);
  const data = Object.fromEntries(
    [base, top].flatMap((source) => Object.keys(tables(source))).map((name) => {
      const [under, over] = [tables(base)[name], tables(top)[name]];
      return [name, isTable(under) && isTable(over) ? { ...under, ...over } : over ?? under];
    }),
  );
  const placeOf = (key: KeyPath): string =>
    (valueAt(top.data, key.slice(0, 2).join(".")) === undefined ? base : top).placeOf(key);
  return { ...top, data, placeOf };
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Stops with all of a file's faults at once, if it has any, each with its file and line. */
export function throwFaults(source: Source, faults: readonly KeyFault[]): void {
  const lines = faults.map(([ours, cause]) => {
    const name = ours.replace(INDEX, ""), spelled = source.spellings?.get(name);
    const place = source.placeOf((spelled ?? ours).split("."));
    return `${place}: ${printable(spelled ?? name, 80) || "the file"} ${cause}.`;
  });
  if (lines.length > 0) throw new UserError([...new Set(lines)].slice(0, 20).join("\n"));
}

function place(path: string, line?: number): string {
  return line === undefined ? path : `${path}:${line}`;
}

function jsonSource(path: string, text: string): Source {
  if (text.trim() === "") throw new UserError(`${path} is empty.`);
  const lines = new Map<string, number>();
  const visit = (node: ValueNode, prefix: string): void => {
    if (node.type === "Array") {
      node.elements.forEach(({ value }, at) => visit(value, `${prefix}${at}.`));
    }
    if (node.type !== "Object") return;
    for (const { name, value, loc } of node.members) {
      const key = prefix + (name.type === "String" ? name.value : name.name);
      // Remarks, and the objects in other teams' lists, may repeat a key.
      if (lines.has(key) && !/(^|\.)_|\.\d+\./.test(key)) {
        const again = `${printable(key, 80)} is already set on line ${lines.get(key)}`;
        throw new UserError(`${place(path, loc.start.line)}: ${again}.`);
      }
      lines.set(key, loc.start.line);
      visit(value, `${key}.`);
    }
  };
  visit(parseJsonTree(text).body, "");
  const lineOf = (key: KeyPath): number | undefined =>
    key.length === 0 ? undefined : lines.get(key.join(".")) ?? lineOf(key.slice(0, -1));
  return { path, text, data: parsePlain(text), placeOf: (key) => place(path, lineOf(key)) };
}

/** The TOML parser keeps no positions, so a key is found by its text, each part below the last. */
function tomlSource(path: string, text: string): Source {
  const lineOf = (key: KeyPath): number | undefined => {
    const lines = text.split("\n");
    let found: number | undefined;
    for (const part of key.filter((part) => /\D/.test(part))) {
      const written = new RegExp(`^([^#]*[\\s[{,.])?["']?${RegExp.escape(part)}["']?\\s*[=.\\]]`);
      const at = lines.findIndex((line, index) => index + 1 >= (found ?? 0) && written.test(line));
      if (at >= 0) found = at + 1;
    }
    return found;
  };
  return { path, text, data: parseToml(text), placeOf: (key) => place(path, lineOf(key)) };
}

/** What a file may hold besides the keys of its schema. */
interface OtherKeys {
  /** Whether an unknown key, which looks like `meant`, is another program's and no typo. */
  readonly isForeign?: (key: string, meant: string, value: unknown) => boolean;
  /** Other names for our keys, each mapped to the `table.key` that was meant. */
  readonly aliases?: Readonly<Record<string, string>>;
}

/** Checks a file against its schema, and lists the keys that the schema has no use for. */
export function validate<Schema extends z.ZodObject>(
  source: Source,
  schema: Schema,
  others: OtherKeys = {},
): { value: z.output<Schema>; unused: string[] } {
  const parsed = schema.safeParse(source.data, { jitless: true, reportInput: true });
  const faults = (parsed.error?.issues ?? []).map((issue): KeyFault => {
    const isQuotedNumber = "expected" in issue && /^(number|int)$/.test(issue.expected) &&
      typeof issue.input === "string" && /^\s*[\d.]+\s*$/.test(issue.input);
    const advice = isQuotedNumber ? ". Write it without quotes" : "";
    return [issue.path.join("."), `${issue.message}, but is ${shown(issue.input)}${advice}`];
  });
  const unused: string[] = [];
  for (const [path, value] of unknownKeys(schema, source.data)) {
    const key = path.join("."), meant = intendedKey(path, schema, others);
    if (meant === undefined || others.isForeign?.(key, meant, value)) unused.push(key);
    else faults.push([key, `is not a setting. Write it as ${meant}`]);
  }
  throwFaults(source, faults);
  return { value: parsed.data!, unused };
}

export function shown(value: unknown): string {
  if (value === undefined) return "missing";
  return printable(typeof value === "number" ? String(value) : JSON.stringify(value), 80);
}

function tableOf(schema: z.core.$ZodType | undefined): z.ZodObject | undefined {
  if (schema instanceof z.ZodPrefault) return tableOf(schema.unwrap());
  return schema instanceof z.ZodObject ? schema : undefined;
}

/** Keys that begin with `_` or `$` are remarks. */
function* unknownKeys(
  table: z.ZodObject | undefined,
  data: unknown,
  path: KeyPath = [],
): Generator<[KeyPath, unknown]> {
  for (const [key, value] of table && isTable(data) ? Object.entries(data) : []) {
    if (Object.hasOwn(table!.shape, key)) {
      yield* unknownKeys(tableOf(table!.shape[key]), value, [...path, key]);
    } else if (!/^[_$]/.test(key)) yield [[...path, key], value];
  }
}

function keysOf(table: z.ZodObject | undefined, path: KeyPath = []): KeyPath[] {
  return Object.entries(table?.shape ?? {})
    .flatMap(([key, schema]) => [[...path, key], ...keysOf(tableOf(schema), [...path, key])]);
}

/** The key of ours that an unknown key is a shortened, mistyped or misplaced form of. */
function intendedKey(key: KeyPath, schema: z.ZodObject, others: OtherKeys): string | undefined {
  const typed = key.at(-1)!.trim().toLowerCase().replace(/[- ]/g, "_");
  if (others.aliases && Object.hasOwn(others.aliases, typed)) return others.aliases[typed];
  const table = key.slice(0, -1), known = keysOf(schema);
  const siblings = known
    .filter((path) => path.slice(0, -1).join(".") === table.join("."))
    .map((path) => path.at(-1)!);
  const within = (parts: string, name: string): boolean => `_${name}_`.includes(`_${parts}_`);
  const meant = siblings.find((name) => name === typed) ??
    siblings.find((name) => within(typed, name)) ?? nearMiss(typed, siblings);
  if (meant !== undefined) return [...table, meant].join(".");
  return known.find((path) => path.at(-1) === typed)?.join(".");
}
