/** A team's settings folder: finding it, reading its files, and the opponents saved in it. */
import { basename, join } from "node:path";
import type { Role } from "../../chase/mod.ts";
import { UserError } from "../../platform/errors.ts";
import { exists, isFolder, listFolder, writeAtomically } from "../../platform/files.ts";
import { printable } from "../../platform/text.ts";
import { sameGroup } from "./fields.ts";
import { layered, parseSource, readSource, type Source } from "./source.ts";
import { valueAt } from "./terms.ts";

/**
 * Keys of the team's `game.toml` that are about one opponent. A saved opponent does not inherit
 * them.
 */
const ABOUT_ONE_OPPONENT = {
  game: ["series_id", "series_uid"],
  network: ["opponent_url", "opponent_urls"],
  league: ["opponent_id", "first_meeting"],
};

export function stockFolder(role: Role): string | null {
  return exists(join("config", role)) ? join("config", role) : null;
}

/** The working folder and those directly in it, if they hold a team's settings. */
export function teamFolders(): string[] {
  return [".", ...foldersIn(".")]
    .filter((folder) => ["game.toml", "game.json"].every((name) => exists(join(folder, name))));
}

/** One of a folder's files, or null if it is left out. */
export function fileIn(folder: string | null, name: string): Source | null {
  if (folder === null) return null;
  if (!exists(folder)) {
    throw new UserError(
      `There is no settings folder ${folder}. "gridlock init ${folder}" writes one.`,
    );
  }
  if (!isFolder(folder)) {
    throw new UserError(`${folder} is a file. --config takes the folder that holds game.json.`);
  }
  if (exists(join(folder, name))) return readSource(join(folder, name));
  // Windows hides extensions and ignores case, so a file can look right and go unread.
  const misnamed = listFolder(folder).map((entry) => entry.name)
    .find((found) => [name, `${name}.txt`].includes(found.toLowerCase()));
  if (misnamed) throw new UserError(`Rename ${join(folder, misnamed)} to ${name}.`);
  return null;
}

/** The folder of each saved opponent. */
export function savedOpponents(folder: string | null): string[] {
  if (folder === null) return [];
  return foldersIn(join(folder, "opponents")).map((name) => join(folder, "opponents", name));
}

/** The saved opponent with this name, or else with this group id. */
export function findOpponent(folder: string | null, name: string): string | null {
  const saved = savedOpponents(folder);
  return saved.find((path) => sameGroup(basename(path), name)) ??
    saved.find((path) => sameGroup(opponentIdIn(path), name)) ?? null;
}

/** The group id that a user means by `name`, which may be a saved opponent's. */
export function groupIdOf(folder: string | null, name: string): string {
  const saved = findOpponent(folder, name);
  return saved === null ? name : opponentIdIn(saved);
}

function opponentIdIn(opponent: string): string {
  const written = valueAt(fileIn(opponent, "game.toml")?.data, "league.opponent_id");
  return typeof written === "string" && written.trim() || basename(opponent);
}

export function opponentNamed(folder: string | null, name: string): string {
  const found = findOpponent(folder, name);
  if (found !== null) return found;
  const saved = savedOpponents(folder).map((path) => basename(path)).join(", ");
  throw new UserError(
    "--opponent must be a URL such as https://team.example/mcp, or a saved opponent " +
      `(${printable(saved) || "there is none"}), but got "${printable(name, 80)}". ` +
      '"gridlock init DIR --opponent NAME --url URL" saves one.',
  );
}

/** The team's `game.toml` with a saved opponent's laid over it. */
export function withOpponent(team: Source, opponent: string): Source {
  const data = structuredClone(Object(team.data));
  for (const [table, keys] of Object.entries(ABOUT_ONE_OPPONENT)) {
    for (const key of keys) delete data[table]?.[key];
  }
  data.league = { ...data.league, opponent_id: basename(opponent) };
  const own = fileIn(opponent, "game.toml") ?? parseSource("game.toml", "");
  return layered({ ...team, data }, own);
}

/** Sets `league.counted` back to false, and leaves every comment in `game.toml` as it is. */
export function unsetCounted(folder: string): void {
  const source = fileIn(folder, "game.toml");
  const isCounted = ({ data }: Source): boolean => valueAt(data, "league.counted") === true;
  if (source === null || !isCounted(source)) return;
  const { path, text } = source;
  // Comments may say `counted = true` too, so the parser decides which match is the setting.
  for (const { index, 0: match } of text.matchAll(/(?<=counted["']?\s*=\s*)true/g)) {
    const edited = `${text.slice(0, index)}false${text.slice(index + match.length)}`;
    if (!isCounted(parseSource(path, edited))) return writeAtomically(path, edited);
  }
}

function foldersIn(folder: string): string[] {
  return listFolder(folder).filter(({ isFile, name }) => !isFile && !name.startsWith("."))
    .map(({ name }) => name).sort();
}
