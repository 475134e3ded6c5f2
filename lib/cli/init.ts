import { basename, dirname, join, resolve, sep } from "node:path";
import { groupId, parseTyped, peerUrl, sameGroup, shellWord } from "../league/settings/fields.ts";
import { fileIn, findOpponent } from "../league/settings/folder.ts";
import { readAgreement } from "../league/settings/game_json.ts";
import { STOCK_TEAMS } from "../league/settings/settings.ts";
import { readSource } from "../league/settings/source.ts";
import {
  JOURNAL_GITIGNORE,
  KEYS_GITIGNORE,
  opponentToml,
  settingsFiles,
} from "../league/settings/template.ts";
import { termsIn, valueAt } from "../league/settings/terms.ts";
import { UserError } from "../platform/errors.ts";
import { exists, isFolder } from "../platform/files.ts";
import { printable, systemCause } from "../platform/text.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./command.ts";

export const spec = {
  operands: "DIR",
  options: {
    group: { type: "text", value: "ID", help: "Your group id (default: the folder's name)" },
    port: {
      type: "integer",
      value: "N",
      min: 1,
      max: 65535,
      help: "The port that your peer listens on (default: 8802)",
    },
    opponent: { type: "text", value: "ID", help: "Save an opponent in the team folder DIR" },
    url: { type: "text", value: "URL", help: "That opponent's MCP address" },
    terms: { type: "text", value: "FILE", help: "That opponent's game.json (default: the team's)" },
  },
  examples: [
    "init team --group ourteam1",
    "init team --opponent rivals01 --url https://their-tunnel.example/mcp --terms their-game.json",
  ],
} as const satisfies CommandSpec;

type InitOptions = Arguments<typeof spec>["options"];

export function run({ options, operands }: Arguments<typeof spec>): ExitStatus {
  const [folder] = operands;
  if (operands.length !== 1 || folder.trim() === "") {
    throw new UserError("init takes the one folder to write, as in: gridlock init team");
  }
  if (exists(folder) && !isFolder(folder)) {
    throw new UserError(`${folder} is a file. init takes the folder to write.`);
  }
  const name = options.opponent && parseTyped(groupId, options.opponent, "--opponent");
  const target = name ? findOpponent(folder, name) ?? join(folder, "opponents", name) : folder;
  const files = name ? opponentFiles(folder, name, options) : teamFiles(folder, options);
  if (exists(join(target, "game.toml"))) {
    throw new UserError(`${target} already holds a game.toml, and init overwrites nothing.`);
  }
  try {
    for (const [file, text] of Object.entries(files)) {
      console.log(printable(place(join(target, file), text)));
    }
    // Journals and Google's client file lie outside the team's folder, and so outside its .gitignore.
    if (!name && resolve(folder).startsWith(Deno.cwd() + sep)) {
      console.log(place(join("logs", ".gitignore"), JOURNAL_GITIGNORE));
      console.log(place(".gitignore", KEYS_GITIGNORE));
    }
  } catch (error) {
    throw new UserError(`Cannot write to ${folder}: ${systemCause(error)}.`);
  }
  const doctor = `gridlock doctor --config ${shellWord(folder)}${
    name ? ` --opponent ${name}` : ""
  }`;
  const next = `Edit ${shellWord(join(target, "game.toml"))}, then run: ${doctor}`;
  console.log(`\n${printable(next, 4096)}`);
  return 0;
}

function teamFiles(folder: string, options: InitOptions): Record<string, string> {
  if (options.url || options.terms) throw new UserError("--url and --terms need --opponent ID.");
  const stock = STOCK_TEAMS.police;
  return settingsFiles({
    groupId: options.group === undefined
      ? groupId.safeParse(basename(resolve(folder))).data ?? stock.groupId
      : parseTyped(groupId, options.group, "--group"),
    port: options.port ?? stock.port,
  });
}

function opponentFiles(folder: string, name: string, options: InitOptions): Record<string, string> {
  if (options.group || options.port || !exists(join(folder, "game.json"))) {
    const init = `gridlock init ${shellWord(folder)}`;
    throw new UserError(`Write the team's folder first, and then add --opponent to "${init}".`);
  }
  const ours = valueAt(fileIn(folder, "game.toml")?.data, "game.group_id");
  if (typeof ours === "string" && sameGroup(name, ours.trim())) {
    throw new UserError(`--opponent takes the other team's group id, and ${name} is our own.`);
  }
  const terms = readSource(options.terms ?? join(folder, "game.json"));
  // A term that is left out takes its default, so any other file would pass for the league's terms.
  if (options.terms && (terms.path.endsWith(".toml") || termsIn(Object(terms.data)) === null)) {
    throw new UserError(`--terms takes their game.json, and ${terms.path} is not one.`);
  }
  readAgreement(terms, false);
  const url = options.url && parseTyped(peerUrl, options.url, "--url");
  return { "game.json": terms.text, "game.toml": opponentToml(name, url) };
}

/** An agreed `game.json` may be there already and stays. A `.gitignore` gains what it lacks. */
function place(path: string, text: string): string {
  if (!exists(path)) {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text, { createNew: true });
    return `Wrote ${path}`;
  }
  if (basename(path) !== ".gitignore") return `Kept  ${path}`;
  const present = Deno.readTextFileSync(path).split(/\r?\n/);
  const missing = text.split("\n").filter((line) => /^[^#]/.test(line) && !present.includes(line));
  if (missing.length === 0) return `Kept  ${path}`;
  Deno.writeTextFileSync(path, `\n${missing.join("\n")}\n`, { append: true });
  return `Added ${missing.join(", ")} to ${path}`;
}
