// The package's main entry is CommonJS, which takes ten times as long to load.
// @ts-types="fastest-levenshtein"
import { closest, distance } from "fastest-levenshtein/esm/mod.js";

/** The known word that `word` is probably a slip for, if there is one. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const typed = word.toLowerCase();
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= (nearest.length > 3 ? 2 : 1) ? nearest : undefined;
}
