/** Minds as users describe them: `solver`, `openai:gpt-5+temperature=0`, a module or a TOML file. */
import { hash } from "node:crypto";
import { basename, dirname, resolve } from "node:path";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { UserError } from "../../platform/errors.ts";
import { readText } from "../../platform/files.ts";
import { suggestionFor } from "../../platform/spelling.ts";
import { messageOf, printable } from "../../platform/text.ts";
import { labelOf, MAX_MINDS, type MindName } from "./plan.ts";

type Backend = MindName["backend"];

const MAX_FILE_BYTES = 2 ** 20, MAX_PROMPT_BYTES = 8 * 2 ** 10;
const MODELS: readonly Backend[] = ["anthropic", "ollama", "openai"];

const Text = z.string().trim().min(1);
const Word = Text.toLowerCase();
const Amount = z.union([z.number(), Text.transform(Number)]).pipe(z.number().min(0));
const Whole = Amount.pipe(z.int());
const listOf = (item: z.ZodString): z.ZodType<string[]> =>
  z.preprocess((list) => typeof list === "string" ? list.trim().split(/\s+/) : list, z.array(item));
const SWITCH: Readonly<Record<string, string | boolean>> = {
  on: true,
  off: "none",
  true: true,
  false: "none",
};

const THINKING_FORMS = "must be on, off, an effort such as low, or a number of tokens";

/** What decides how a mind plays. A change to any of these makes a different duel. */
const Play = z.object({
  temperature: Amount.pipe(z.number().max(2)),
  seed: Whole,
  thinking: z.union([
    Whole,
    z.coerce.string().trim().toLowerCase().regex(/^[a-z]+$/, THINKING_FORMS)
      .transform((word) => Object.hasOwn(SWITCH, word) ? SWITCH[word] : word),
  ], THINKING_FORMS),
  max_tokens: Whole.pipe(z.int().min(1)),
  /** A file's name as written, and its text once read. */
  prompt: Text,
  mode: Word.pipe(z.enum(["tools", "text"])),
  base_url: Text,
  extra: z.record(z.string(), z.json()),
  random: Amount.pipe(z.number().max(1)),
}).partial();

/** What decides only how it is reached and paid for, and so may change when a duel resumes. */
const Access = z.object({
  key_env: Text.regex(/^OPENAI_\w+$/, "must be a variable whose name begins with OPENAI_"),
  concurrency: Whole.pipe(z.int().min(1).max(256)),
  requests_per_minute: Amount.pipe(z.number().positive()),
  daily_quota: Whole,
  allow_net: listOf(
    Text.regex(/^([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/i, "must be HOST or HOST:PORT"),
  ),
  allow_env: listOf(
    Text.regex(/^(OPENAI|ANTHROPIC)_\w+$/, "must begin with OPENAI_ or ANTHROPIC_"),
  ),
  price_in: Amount,
  price_out: Amount,
}).partial();

const Settings = z.object({ name: Text.max(60).optional(), ...Play.shape, ...Access.shape });

/** The minds that take each setting. A setting that is not listed is for `MODELS`. */
const TAKEN_BY: Readonly<Record<string, readonly Backend[]>> = {
  name: [...MODELS, "solver", "random", "module"],
  concurrency: [...MODELS, "module"],
  random: ["solver"],
  seed: ["ollama", "openai"],
  base_url: ["ollama", "openai"],
  key_env: ["openai"],
  extra: ["openai"],
  allow_net: ["module"],
  allow_env: ["module"],
};

export type PlaySettings = z.infer<typeof Play>;

export interface MindSpec {
  /** As the plan and the transcripts have it. */
  readonly mind: MindName;
  readonly play: PlaySettings;
  readonly access: z.infer<typeof Access>;
  /** A module's full path. */
  readonly path?: string;
}

/** Reads `--minds`, or throws a `UserError`. */
export function parseMinds(list: string): MindSpec[] {
  const specs = list.split(",").map((typed) => typed.trim()).filter((typed) => typed !== "")
    .flatMap((typed) => /\.toml$/i.test(typed) ? mindsInFile(typed) : mindTyped(typed));
  if (specs.length === 0 || specs.length > MAX_MINDS) {
    throw new UserError(`--minds must list 1 to ${MAX_MINDS} minds, but got ${specs.length}.`);
  }
  const labels = specs.map(({ mind }) => labelOf(mind));
  const twice = labels.find((label, index) => labels.indexOf(label) < index);
  if (twice === undefined) return specs;
  throw new UserError(
    `--minds lists ${twice} twice. For more games use --games, or add +name=NAME.`,
  );
}

function mindTyped(typed: string): MindSpec {
  const [mind, ...pairs] = typed.split(/\+(?=\s*[\w-]+\s*=)/);
  const written = pairs.map((pair) => pair.split(/=(.*)/s).map((part) => part.trim()));
  return specOf(mind, Object.fromEntries(written), ".");
}

/** Each table is a mind, and its heading the mind's name. */
function mindsInFile(path: string): MindSpec[] {
  const text = readText(path, MAX_FILE_BYTES);
  try {
    return Object.entries(parseToml(text)).map(([name, table]) => {
      const { mind, ...written } = Object(table) as Record<string, unknown>;
      if (typeof mind === "string") return specOf(mind, { name, ...written }, dirname(path));
      throw new Error(`"${name}" must be a table with a line such as mind = "openai:gpt-5".`);
    });
  } catch (error) {
    // The parser's message goes on to quote the file, where a key may have been pasted.
    const { line } = error as { line?: number }, [cause] = messageOf(error).split("\n");
    throw new UserError(`${path}${line ? `, line ${line}` : ""}: ${cause}`);
  }
}

function specOf(typed: string, written: Record<string, unknown>, folder: string): MindSpec {
  const base = baseOf(typed.trim()), settings = settingsOf(base, written);
  const play = Play.parse(settings), access = Access.parse(settings);
  const shown = Object.entries(play).map(([key, value]) =>
    key === "base_url"
      ? `@${URL.parse(`${value}`)?.host || value}`
      : `+${key}=${key === "prompt" ? basename(`${value}`) : value}`
  );
  const name = settings.name ?? (shown.length > 0 ? labelOf(base) + shown.join("") : undefined);
  if (play.prompt !== undefined) {
    play.prompt = readText(resolve(folder, play.prompt), MAX_PROMPT_BYTES)
      .replaceAll("\r\n", "\n").trim();
  }
  const path = base.backend === "module" ? resolve(folder, base.model!) : undefined;
  const decisive = path ? { sha256: hash("sha256", readText(path, 16 * MAX_FILE_BYTES)) } : play;
  const mind = {
    ...base,
    ...name !== undefined && { name },
    ...Object.keys(decisive).length > 0 && { settings: decisive },
  };
  return { mind, play, access, path };
}

function baseOf(typed: string): MindName {
  // Ollama's own names hold colons, as in gemma3:4b.
  const [kind, ...rest] = typed.split(":");
  const backend = kind.trim().toLowerCase() as Backend, model = rest.join(":").trim() || null;
  const builtIn = backend === "solver" || backend === "random";
  if (model === null ? builtIn : MODELS.includes(backend)) return { backend, model };
  if (/\.m?[jt]s$/i.test(typed)) return { backend: "module", model: typed };
  throw new UserError(
    "A mind is solver, random, anthropic:MODEL, ollama:MODEL, openai:MODEL or a module's file, " +
      `but got "${printable(typed, 60)}".`,
  );
}

function settingsOf(base: MindName, written: Record<string, unknown>): z.infer<typeof Settings> {
  const refuse = (complaint: string): never => {
    throw new UserError(`${labelOf(base)} ${complaint}.`);
  };
  const given = Object.entries(written)
    .map(([key, value]) => [key.toLowerCase().replaceAll("-", "_"), value] as const);
  const known = Object.keys(Settings.shape)
    .filter((key) => (TAKEN_BY[key] ?? MODELS).includes(base.backend));
  const [unknown] = given.find(([key]) => !known.includes(key)) ?? [];
  if (unknown !== undefined) {
    const meant = suggestionFor(unknown, known);
    const advice = meant ? `It may be ${meant}` : `Its settings are: ${known.join(", ")}`;
    refuse(`has no setting "${printable(unknown, 40)}". ${advice}`);
  }
  const { data, error } = Settings.safeParse(Object.fromEntries(given));
  if (error) {
    return refuse(`has a bad ${error.issues[0].path.join(".")}: ${error.issues[0].message}`);
  }
  if (typeof data.thinking === "number" && base.backend !== "anthropic") {
    refuse("takes thinking as on, off or an effort such as low. Only anthropic takes a number");
  }
  if ((data.price_in === undefined) !== (data.price_out === undefined)) {
    refuse("needs both price_in and price_out, or neither");
  }
  if (/\/\/[^/]*@/.test(data.base_url ?? "")) {
    refuse("has a password in base_url, which would be saved with the duel. Use key_env");
  }
  return data;
}
