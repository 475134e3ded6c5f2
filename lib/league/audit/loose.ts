/**
 * Readers for JSON of any shape. Each answers null for what it cannot read, because in an audit an
 * unknown shape is a check that cannot run, and never an error.
 */
import { type Cell, cellAt, type ClaimResponse, type Point, type Role } from "../../chase/mod.ts";

export type Fields = Readonly<Record<string, unknown>>;

export function asFields(value: unknown): Fields | null {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? value as Fields : null;
}

export function asList(value: unknown): readonly unknown[] | null {
  return Array.isArray(value) ? value : null;
}

export function asText(value: unknown): string | null {
  return typeof value === "string" ? value : null;
}

/** Also reads `"3"`, and the `3.0` that `parseExact` keeps raw. */
export function asNumber(value: unknown): number | null {
  if (typeof value === "number") return value;
  const text = asText(value) ?? asText(asFields(value)?.rawJSON);
  return text?.trim() && !Number.isNaN(Number(text)) ? Number(text) : null;
}

/** Only a safe one, since a larger comes back from the journal as something other than a number. */
export function asInteger(value: unknown): number | null {
  const number = asNumber(value);
  return Number.isSafeInteger(number) ? number : null;
}

/** `[row, col]`, or an object with those keys. */
export function asPoint(value: unknown): Point | null {
  const isPair = Array.isArray(value) && value.length === 2;
  const row = asInteger(isPair ? value[0] : asFields(value)?.row);
  const col = asInteger(isPair ? value[1] : asFields(value)?.col);
  return row === null || col === null ? null : [row, col];
}

export function asRole(value: unknown): Role | null {
  const word = asText(value)?.trim().toLowerCase();
  return word === "police" || word === "cop" ? "police" : word === "thief" ? word : null;
}

export function asResponse(value: unknown): ClaimResponse | null {
  const fields = asFields(value);
  if (typeof fields?.caught !== "boolean") return null;
  return { claim: asPoint(fields.claim), caught: fields.caught };
}

/** The array or object that a text spells in JSON. */
export function parsed(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}

export function samePoint(a: Point | null | undefined, b: Point | null | undefined): boolean {
  return a && b ? a[0] === b[0] && a[1] === b[1] : !a && !b;
}

export function cellIn(size: number, point: Point | null | undefined): Cell | null {
  return point ? cellAt(size, point) : null;
}

export function withinStep(from: Point, to: Point): boolean {
  return Math.abs(from[0] - to[0]) + Math.abs(from[1] - to[1]) <= 1;
}

export function spelled(point: Point): string {
  return `[${point[0]}, ${point[1]}]`;
}

const KEPT = 2000, LONGEST_KEPT = 300;

/** Remembers what `read` made of short texts, which logs repeat endlessly. Its memory is bounded. */
export function memoized<T>(read: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let value = known.get(text);
    if (value !== undefined) return value;
    value = read(text);
    if (known.size >= KEPT) known.clear();
    if (text.length <= LONGEST_KEPT) known.set(text, value);
    return value;
  };
}
