/**
 * JSON as Python reads and writes it. Peers hash `json.dumps` output, in which `6.0` differs from
 * `6` and integers have any length, so plain `JSON.parse` would make honest records look forged.
 */

declare global {
  interface JSON {
    rawJSON(text: string): { readonly rawJSON: string };
    isRawJSON(value: unknown): value is { readonly rawJSON: string };
  }
}

/** How deep arrays and objects may nest. League traffic stays under 10. */
export const MAX_DEPTH = 64;

// No number this large survives as a plain one, so the even numbers from here on are free to stand
// in for exact numbers while `JSON.parse` runs. A reviver would do the same ten times slower.
const FIRST_STAND_IN = 2 ** 53;

/**
 * Parses JSON, keeping whole floats and unsafe integers as `JSON.rawJSON` values in Python's
 * spelling. Those fail `z.number()` and cannot be posted to a Worker: see {@link plain}.
 * Throws a `SyntaxError` for text that is not JSON or nests deeper than {@link MAX_DEPTH}.
 */
export function parseExact(text: string): unknown {
  return parseExactTo(MAX_DEPTH, text);
}

/** {@link parseExact} under another limit of nesting. */
export function parseExactTo(maxDepth: number, text: string): unknown {
  const exact = exactNumbersIn(text, maxDepth);
  if (exact.length === 0) return JSON.parse(text);
  let marked = "", from = 0;
  exact.forEach(({ start, end }, index) => {
    marked += text.slice(from, start) + (FIRST_STAND_IN + 2 * index);
    from = end;
  });
  try {
    return restored(JSON.parse(marked + text.slice(from)), exact);
  } catch (error) {
    JSON.parse(text); // Throws the same error, with the position that the author would see.
    throw error;
  }
}

/** `JSON.parse` that refuses at once what {@link parseExact} would refuse later. */
export function parsePlain(text: string): unknown {
  exactNumbersIn(text, MAX_DEPTH);
  return JSON.parse(text);
}

interface ExactNumber {
  readonly start: number;
  readonly end: number;
  readonly spelling: string;
}

const QUOTE = 34, PLUS = 43, MINUS = 45, POINT = 46, ZERO = 48, NINE = 57, BACKSLASH = 92;
const LOWER_CASE = 32, LETTER_E = 101, OPEN_BRACE = 123, CLOSE_BRACE = 125;

/** One pass that skips strings, enforces the depth limit and finds the numbers to keep exact. */
function exactNumbersIn(text: string, maxDepth: number): ExactNumber[] {
  const found: ExactNumber[] = [];
  let depth = 0;
  for (let at = 0; at < text.length;) {
    const start = at, code = text.charCodeAt(at++);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === MINUS || (code >= ZERO && code <= NINE)) {
      let point = false, exponent = false;
      for (; at < text.length; at++) {
        const next = text.charCodeAt(at);
        if (next === POINT) point = true;
        else if ((next | LOWER_CASE) === LETTER_E) exponent = true;
        else if ((next < ZERO || next > NINE) && next !== PLUS && next !== MINUS) break;
      }
      if (exponent || at - start > 15 || (point && text.charCodeAt(at - 1) === ZERO)) {
        const spelling = exactSpelling(text.slice(start, at), point || exponent);
        if (spelling !== null) found.push({ start, end: at, spelling });
      }
    } else if ((code | LOWER_CASE) === OPEN_BRACE) { // Brackets differ from braces by that one bit.
      if (++depth > maxDepth) throw new SyntaxError(`JSON nests deeper than ${maxDepth} levels`);
    } else if ((code | LOWER_CASE) === CLOSE_BRACE) depth--;
  }
  return found;
}

/** Just past the first quote from `at` on that no backslash escapes. */
function endOfString(text: string, at: number): number {
  while ((at = text.indexOf('"', at) + 1) > 0) {
    let backslashes = 0;
    while (text.charCodeAt(at - 2 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Python's spelling of a number that a plain one would misspell, else null. */
function exactSpelling(token: string, isFloat: boolean): string | null {
  const value = Number(token);
  if (isFloat ? value % 1 !== 0 && Number.isFinite(value) : Number.isSafeInteger(value)) {
    return null;
  }
  if (!/^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(token)) return null;
  // A float too large for a double stays as it came, so that it can be written down again.
  return isFloat && Number.isFinite(value) ? pythonFloat(value) : token;
}

function restored(value: unknown, exact: readonly ExactNumber[]): unknown {
  if (typeof value === "number" && value >= FIRST_STAND_IN) {
    return JSON.rawJSON(exact[(value - FIRST_STAND_IN) / 2].spelling);
  }
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) value[at] = restored(value[at], exact);
  } else if (typeof value === "object" && value !== null) {
    const fields = value as Record<string, unknown>;
    for (const key in fields) {
      const item = restored(fields[key], exact);
      if (item !== fields[key]) fields[key] = item;
    }
  }
  return value;
}

/** An exactly parsed value with ordinary numbers throughout. Only what must change is copied. */
export function plain(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (JSON.isRawJSON(value)) return Number(value.rawJSON);
  const fields = value as Record<string, unknown>;
  let copy: Record<string, unknown> | undefined;
  for (const key in fields) {
    const item = plain(fields[key]);
    if (item === fields[key]) continue;
    copy ??= Array.isArray(value) ? Object(value.slice()) : { ...fields };
    copy![key] = item;
  }
  return copy ?? value;
}

/** The text of Python's `json.dumps` with sorted keys, no spaces and `ensure_ascii=False`. */
export function canonical(value: unknown): string {
  return stringifiesAlike(value) ? JSON.stringify(value ?? null) : dumps(value, ",", ":");
}

/** Whether the keys are in order already, and every number is one that both languages spell alike. */
function stringifiesAlike(value: unknown): boolean {
  if (typeof value === "number") {
    return Number.isInteger(value) || (Number.isFinite(value) && Math.abs(value) >= 1e-4);
  }
  if (typeof value !== "object" || value === null) return true;
  if (Array.isArray(value)) return value.every(stringifiesAlike);
  let previous = "";
  for (const key in value) {
    if (byCodePoint(previous, key) > 0) return false;
    if (!stringifiesAlike((value as Record<string, unknown>)[previous = key])) return false;
  }
  return true;
}

/** {@link canonical} with a space after each separator, which only the settlement hash uses. */
export function spaced(value: unknown): string {
  return dumps(value, ", ", ": ");
}

function dumps(value: unknown, comma: string, colon: string): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "number") {
    return Number.isInteger(value) ? String(value) : pythonFloat(value);
  }
  if (typeof value !== "object" || value === null) return String(value ?? null);
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += (text && comma) + dumps(item, comma, colon);
    return `[${text}]`;
  }
  if ("rawJSON" in value && JSON.isRawJSON(value)) return value.rawJSON;
  for (const { key, quoted } of layoutOf(Object.keys(value))) {
    const item = (value as Record<string, unknown>)[key];
    if (item !== undefined) text += (text && comma) + quoted + colon + dumps(item, comma, colon);
  }
  return `{${text}}`;
}

type Layout = readonly { readonly key: string; readonly quoted: string }[];

// The records of a game share a handful of shapes, so their keys are sorted and quoted once.
const recentLayouts: { readonly keys: readonly string[]; readonly layout: Layout }[] = [];
const LAYOUTS_KEPT = 32;

function layoutOf(keys: readonly string[]): Layout {
  for (const known of recentLayouts) {
    if (known.keys.length === keys.length && known.keys.every((key, at) => key === keys[at])) {
      return known.layout;
    }
  }
  const layout = keys.toSorted(byCodePoint).map((key) => ({ key, quoted: JSON.stringify(key) }));
  if (recentLayouts.unshift({ keys, layout }) > LAYOUTS_KEPT) recentLayouts.pop();
  return layout;
}

/** Python's string order. JavaScript's own compares UTF-16 units, which differs past U+FFFF. */
export function byCodePoint(a: string, b: string): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    const difference = a.codePointAt(at)! - b.codePointAt(at)!;
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

function pythonFloat(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return "-0.0";
  const magnitude = Math.abs(value);
  if (magnitude !== 0 && (magnitude < 1e-4 || magnitude >= 1e16)) {
    return value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
  }
  return Number.isInteger(value) ? `${value}.0` : String(value);
}
