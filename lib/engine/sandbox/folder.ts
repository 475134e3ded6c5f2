/** What a plug-in may read. Deno's permission for a folder follows its links, wherever they lead. */
import { dirname, join } from "node:path";

/** Bounds the search for links when a module is kept in, say, a home folder. */
const MAX_ENTRIES = 100_000;

/**
 * The paths to grant for `folder`, a real path: itself, or else the largest parts of it from which
 * no link leads out. The nearest folders are searched first, and one that is not is withheld.
 */
export function readableIn(folder: string, maxEntries: number = MAX_ENTRIES): string[] {
  const found = new Set([folder]), folders = [folder], links: string[] = [];
  const withheld = new Set<string>();
  // To grant a folder is to grant all that is in it, so the ones above are withheld too.
  const withhold = (path: string): void => {
    for (; found.has(path) && !withheld.has(path); path = dirname(path)) withheld.add(path);
  };

  for (const parent of folders) {
    const entries = found.size <= maxEntries ? orNull(() => [...Deno.readDirSync(parent)]) : null;
    if (entries === null) withhold(parent);
    for (const { name, isDirectory, isSymlink } of entries ?? []) {
      const path = join(parent, name);
      found.add(path);
      // Such a name was not Unicode, so `path` is not the entry's.
      if (name.includes("\uFFFD")) withhold(path);
      else if (isSymlink) links.push(path);
      else if (isDirectory) folders.push(path);
    }
  }

  // A link to nothing may lead to a file later. One to a folder leads on through the links in it.
  const targets = links.map((link) => orNull(() => Deno.realPathSync(link)) ?? "");
  for (let before = -1; before < withheld.size;) {
    before = withheld.size;
    links.filter((_, at) => !found.has(targets[at]) || withheld.has(targets[at])).forEach(withhold);
  }
  if (withheld.size === 0) return [folder];
  return [...found].filter((path) => !withheld.has(path) && withheld.has(dirname(path)));
}

function orNull<T>(look: () => T): T | null {
  try {
    return look();
  } catch {
    return null;
  }
}
