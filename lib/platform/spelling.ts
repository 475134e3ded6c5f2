// The package's main entry is CommonJS, which takes ten times as long to load.
// @ts-types="fastest-levenshtein"
import { closest, distance } from "fastest-levenshtein/esm/mod.js";
import { UserError } from "./errors.ts";

/** The known word that `word` is probably a slip for, if there is one. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const typed = word.toLowerCase();
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= (nearest.length > 3 ? 2 : 1) ? nearest : undefined;
}

/** What to offer for a word that is refused anyway: the one name that it begins, or a near miss. */
export function suggestionFor(word: string, known: readonly string[]): string | undefined {
  const begun = known.filter((name) => name.startsWith(word.toLowerCase()));
  return begun.length === 1 ? begun[0] : nearMiss(word, known);
}

/** The error for a mistyped name, with the nearest known one if any is near. */
export function unknownWord(
  complaint: string,
  word: string,
  known: readonly string[],
  help: string,
): UserError {
  const meant = suggestionFor(word, known);
  return new UserError(
    `${complaint} "${word}". ${meant ? `Did you mean ${meant}?` : `See ${help}.`}`,
  );
}
