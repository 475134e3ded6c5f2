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

/**
 * Parses JSON, keeping whole floats and unsafe integers as `JSON.rawJSON` values in Python's
 * spelling. Those fail `z.number()` and cannot be posted to a Worker: see {@link plain}.
 */
export function parseExact(text: string): unknown {
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) => {
    if (typeof value !== "number" || !Number.isInteger(value)) return value;
    const token = context?.source ?? "";
    if (/[.eE]/.test(token)) return JSON.rawJSON(pythonFloat(value));
    return Number.isSafeInteger(value) ? value : JSON.rawJSON(token);
  });
}

/** A copy of an exactly parsed value with ordinary numbers throughout. */
export function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

/** The text of Python's `json.dumps` with sorted keys, no spaces and `ensure_ascii=False`. */
export function canonical(value: unknown): string {
  return dumps(value, ",", ":");
}

/** {@link canonical} with a space after each separator, which only the settlement hash uses. */
export function spaced(value: unknown): string {
  return dumps(value, ", ", ": ");
}

function dumps(value: unknown, comma: string, colon: string): string {
  if (typeof value === "number") {
    return Number.isInteger(value) ? String(value) : pythonFloat(value);
  }
  if (typeof value !== "object" || value === null || JSON.isRawJSON(value)) {
    return JSON.stringify(value);
  }
  if (Array.isArray(value)) {
    return `[${value.map((item) => dumps(item, comma, colon)).join(comma)}]`;
  }
  const fields = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .sort(([a], [b]) => byCodePoint(a, b))
    .map(([key, item]) => JSON.stringify(key) + colon + dumps(item, comma, colon));
  return `{${fields.join(comma)}}`;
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
