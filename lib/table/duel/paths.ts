/** Where duels are kept. It loads nothing heavy, because `replay` asks it about every path. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export const DUELS_FOLDER = "duels";
export const MANIFEST_FILE = "duel.json";

const SNIFFED_BYTES = 256;

/**
 * The manifest or the transcripts that `path` stands for: a file itself, a duel's folder, a folder
 * of transcripts, or the newest duel in a folder that holds nothing else. Empty for other paths.
 */
export function duelFilesAt(path: string): string[] {
  try {
    if (!statSync(path).isDirectory()) return isDuelFile(path) ? [path] : [];
    if (existsSync(join(path, MANIFEST_FILE))) return [join(path, MANIFEST_FILE)];
    const names = readdirSync(path).filter((name) => !name.startsWith(".")).sort();
    if (names.length === 1 && names[0] === DUELS_FOLDER) return duelFilesAt(join(path, names[0]));
    const inside = names.map((name) => join(path, name));
    const transcripts = inside.filter((file) => file.endsWith(".json") && isDuelFile(file));
    if (transcripts.length > 0) return transcripts;
    return inside.map((folder) => join(folder, MANIFEST_FILE)).filter(existsSync)
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs).slice(0, 1);
  } catch {
    // Whoever goes on to read the path reports what is wrong with it.
    return [];
  }
}

function isDuelFile(path: string): boolean {
  if (!statSync(path).isFile()) return false;
  using file = Deno.openSync(path);
  const start = new Uint8Array(SNIFFED_BYTES);
  file.readSync(start);
  return /"format"\s*:\s*"gridlock-(duel|transcript)"/.test(new TextDecoder().decode(start));
}
