/** The kinds of value that settings take. Each error completes the sentence "KEY …". */
import { z } from "zod";
import { registeredName, SCENT_MODELS, type ScentModel } from "../../chase/mod.ts";
import { UserError } from "../../platform/errors.ts";
import { printable } from "../../platform/text.ts";

/** A table that may be left out. */
export function table<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodPrefault<z.ZodObject<Shape>> {
  return z.object(shape, "must be a table of settings").prefault({} as never);
}

export function whole(min: number, max: number): z.ZodNumber {
  return z.int(`must be a whole number from ${min} to ${max}`).min(min).max(max);
}

export function seconds(min: number = 0.001): z.ZodNumber {
  return z.number(`must be a number of seconds from ${min} to 86400`).min(min).max(86_400);
}

export function milliseconds(seconds: number): number {
  return Math.round(seconds * 1000);
}

export function oneOf<const Choice extends string>(
  choices: readonly Choice[],
): z.ZodType<Choice, string> {
  const rule = `must be one of ${choices.map((choice) => `"${choice}"`).join(", ")}`;
  return z.string(rule).trim().toLowerCase().pipe(z.enum(choices, rule));
}

export const flag = z.boolean("must be true or false, without quotes");

export const text = z.string("must be text in quotes").trim();

/** Text that may be left out or left blank. */
export function optional<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  const blank = (value: unknown): boolean => typeof value === "string" && value.trim() === "";
  return z.preprocess((value) => blank(value) ? undefined : value, schema.optional()).optional();
}

/** A list, or one text with commas between the items. */
export function listOf(item: z.ZodType<string>): z.ZodType<string[]> {
  const split = (value: unknown): unknown[] =>
    typeof value === "string" ? value.split(/[,;]/).filter((part) => part.trim() !== "") : [value];
  return z.preprocess((value) => [value].flat().flatMap(split), z.array(item)).default([]);
}

// Our id names a folder and part of every artifact's file name.
export const groupId = text.regex(
  /^[A-Za-z0-9]([\w.-]{0,62}[\w-])?$/,
  "must be up to 64 letters, digits, dots, hyphens or underscores, and start with a letter or digit",
);

export const webUrl = text.refine((typed) => {
  const url = /^https?:\/\/\S+$/i.test(typed) ? URL.parse(typed) : null;
  return url !== null && url.username === "" && url.password === "";
}, "must be a URL such as https://team.example/mcp or http://127.0.0.1:8801/mcp");

/** A tunnel prints its address without a path, and every league peer serves `/mcp`. */
export const peerUrl = webUrl.transform((typed) => {
  const url = new URL(typed);
  if (url.pathname === "/") url.pathname = "/mcp";
  url.hash = "";
  return url.href;
});

/** Ids that differ only in case are one team, and on some systems one file name. */
export function sameGroup(one: string, other: string | null | undefined): boolean {
  return one.toLowerCase() === other?.toLowerCase();
}

/** A path as one word of a command that the user will copy. Double quotes suit every shell. */
export function shellWord(word: string): string {
  if (Deno.build.os === "windows") return /^[\w./:\\-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./:-]+$/.test(word) ? word : `"${word.replace(/["$`\\]/g, "\\$&")}"`;
}

/** What a user typed after `option`, or a `UserError`. */
export function parseTyped(schema: z.ZodType<string>, typed: string, option: string): string {
  const { data, error } = schema.safeParse(typed);
  if (error === undefined) return data;
  throw new UserError(`${option} ${error.issues[0].message}, but got "${printable(typed, 80)}".`);
}

/** Locks are promises about how we play, declared in the greeting by their hashes. */
const REGISTERED = {
  scent_model_sha256: {
    subtractive_chebyshev_v1: "81ebee59640e80eae8ca9ee5f86abd26e7edf5cdbb27d15925cb6ee45ca6ddf4",
    multiplicative_book_v1: "934c220d5bf62acaa3297c6c9d723ea954c220260b02292ca17f6d5daef9f4d9",
  },
  wire_shape_sha256: {
    "reference-v3": "229ae6487a418c3fcb6da9be404de2f2533c288ebc228811bff6dedc4164d6f7",
  },
  info_mode_sha256: {
    belief: "020947daeeb3f73494af9b04201326791742c7184085456e3517d21981ee1202",
  },
} as const;

type LockKey = keyof typeof REGISTERED;
export const LOCK_KEYS = Object.keys(REGISTERED) as readonly LockKey[];

/** A registered lock, by name or hash. Any other would be a promise that we cannot know we keep. */
export function lock(key: LockKey): z.ZodType<string | undefined> {
  const hashes = new Map<string, string>(Object.entries(REGISTERED[key]));
  const names = [...hashes.keys()].map((name) => `"${name}"`).join(" or ");
  return optional(
    text.toLowerCase().overwrite((typed) => hashes.get(typed) ?? typed).refine(
      (hash) => [...hashes.values()].includes(hash),
      `must be ${names}, by name or by hash (Gridlock can keep no other such lock)`,
    ),
  );
}

export function lockedScentModel(hash: string | undefined): ScentModel | undefined {
  const [name] = Object.entries(REGISTERED.scent_model_sha256).find(([, own]) => own === hash) ??
    [];
  return SCENT_MODELS.find((model) => registeredName(model) === name);
}

export function isBeliefLock(hash: string | undefined): boolean {
  return hash === REGISTERED.info_mode_sha256.belief;
}
