/** Reads what an opponent sends. Unknown keys and junk in optional fields are let through. */
import { z } from "zod";
import { ROLES } from "../../chase/mod.ts";
import { plain } from "./json.ts";
import type { Reveal, SmellGrid, Turn } from "./wire.ts";

export const MAX_TEXT_LENGTH = 10_000;
export const MAX_SCENT_CELLS = 2_000;

export type Read<T> =
  | { readonly kind: "read"; readonly message: T }
  | { readonly kind: "malformed"; readonly reason: string };

/** `schema`, or null where the value is absent or does not fit. */
export function optional<T>(schema: z.ZodType<T>): z.ZodType<T | null> {
  return schema.nullable().default(null).catch(null);
}

/** A whole number, also when it is sent as `"3"`. */
export const countSchema: z.ZodType<number> = z.preprocess(
  (value) => typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value,
  z.int().min(0),
);

/** Settings and maps call the police `cop`, and some peers do so on the wire too. */
export const roleSchema: z.ZodType<typeof ROLES[number]> = z.string().trim().toLowerCase()
  .transform((role) => role === "cop" ? "police" : role).pipe(z.enum(ROLES));

export const textSchema: z.ZodType<string> = z.string().max(MAX_TEXT_LENGTH);
const point = z.tuple([z.int(), z.int()]);

/** By hand, because `z.record` takes longer over these cells than over the rest of a turn. */
function isSmellGrid(grid: unknown): boolean {
  if (typeof grid !== "object" || grid === null || Array.isArray(grid)) return false;
  let cells = 0;
  for (const key in grid) {
    if (key.length > 32 || !Number.isFinite((grid as SmellGrid)[key])) return false;
    cells++;
  }
  return cells <= MAX_SCENT_CELLS;
}

/** Compiled, as it reads every turn. A turn that fails still gets zod's own words. */
const turnSchema: z.ZodType<Turn> = z.compile(z.object({
  step: countSchema.refine((step) => step >= 1, "steps count from 1"),
  sender: roleSchema,
  commit: z.string().min(1).max(256),
  hint: textSchema.nullish().transform((hint) => hint ?? ""),
  smell_grid: z.custom<SmellGrid>(isSmellGrid).catch({}),
  timestamp: z.string().max(100).catch(""),
  barrier_placed: point.nullable().default(null),
  capture_claim: point.nullable().default(null),
  claim_response: z.object({ claim: optional(point), caught: z.boolean() }).nullable()
    .default(null),
  win_claim: z.object({ type: z.string().max(100) }).nullable().default(null),
}));

export function read<T>(schema: z.ZodType<T>, value: unknown): Read<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return { kind: "read", message: parsed.data };
  const [{ path, message }] = parsed.error.issues;
  return { kind: "malformed", reason: `${path.join(".") || "the argument"}: ${message}` };
}

export function readTurn(body: unknown): Read<Turn> {
  return read(turnSchema, plain(body ?? null));
}

/** Some peers number the envelope. We never do, since that crashes others. */
export interface NumberedReveal extends Reveal {
  readonly sub_game_number?: number;
}

export type AuditMessage =
  | { readonly kind: "reveal"; readonly reveal: NumberedReveal }
  | { readonly kind: "consensus"; readonly digest: string };

/** il-nv-ai claims the kind of capture. */
const CAPTURES = ["police_capture", "barrier_on_thief", "thief_boxed_in"];

/** yanell11 sends its whole result, with the claim as its `type`. */
const claimSchema = z.preprocess(
  (claim) => claim === Object(claim) ? Object(claim).type ?? "" : claim,
  z.string().max(256),
)
  .transform((claim) => CAPTURES.includes(claim) ? "capture" : claim);

const auditSchema: z.ZodType<AuditMessage> = z.object({
  sender: z.string().max(256).catch(""),
  result_claim: claimSchema,
  records: z.array(z.unknown()).default([]),
  sub_game_number: optional(countSchema),
  consensus_sha: z.string().max(256).catch(""),
}).transform(({ sub_game_number: number, consensus_sha: digest, ...reveal }) =>
  reveal.result_claim === "series_consensus"
    ? { kind: "consensus", digest }
    : { kind: "reveal", reveal: { ...reveal, ...number !== null && { sub_game_number: number } } }
);

/** The records keep their exact numbers, since they are hashed as they came. */
export function readAudit(body: unknown): Read<AuditMessage> {
  return read(auditSchema, body);
}
