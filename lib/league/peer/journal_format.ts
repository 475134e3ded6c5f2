/**
 * What the lines of a journal hold. A change here must keep tests/released/journal opening. The
 * large schemas are built on first use, as only a resumed series needs them.
 */
import { z } from "zod";
import { RESULTS, ROLES, SCENT_MODELS } from "../../chase/mod.ts";
import { commitmentTo, type Sealed } from "../protocol/seal.ts";
import { type LeagueTool, TOOL_ARGUMENTS } from "../protocol/wire.ts";
import type { TimedEvent } from "./events.ts";
import type { Plan } from "./plan.ts";

export const JOURNAL_VERSION = 2;
/** Format 2 only adds to format 1. */
export const READABLE_VERSIONS: readonly unknown[] = [1, 2];

const count = z.int().min(0), text = z.string(), role = z.enum(ROLES), result = z.enum(RESULTS);
const point = z.tuple([z.int(), z.int()]);
const byRole = z.object({ police: z.number(), thief: z.number() });
const digestKind = z.enum(["series_digest", "settlement_hash"]);
const verdict = z.looseObject({ kind: z.enum(["verified", "tampered", "illegal", "incomplete"]) });

/** The timeouts are not stored, so that a resumed series obeys the present settings. */
export const planFormat = z.lazy(() =>
  z.object({
    terms: z.object({
      board_size: count,
      thief_start: point,
      cop_start: point,
      axis_origin_corner: text,
      axis_start_index: count,
      setting: text,
      hint_max_words: count,
      barriers_max: count,
      max_steps: count,
      emit_intensity: z.number(),
      decay_per_step: z.number(),
      smell_grid_size: count,
      min_center_intensity: z.number(),
      num_games: count,
    }),
    scoring: z.looseObject({ capture: byRole, survival: byRole, tie: z.number() }),
    gameJson: text,
    tokenBudget: z.number(),
    identity: z.object({
      group_id: text,
      group_name: text.nullable(),
      members: z.array(text),
      repos: z.record(text, text),
      mcp_servers: z.record(text, text),
      llm_model: text.nullable(),
      counted_games_played: count.nullable(),
      github_commit: text.nullable(),
      spec: z.record(text, z.union([text, z.number(), z.null()])),
    }),
    codeVersion: text,
    games: count,
    firstRole: role,
    roleOrder: z.enum(["odd_even", "first_half"]),
    only: role.nullable().default(null),
    runId: text.nullable().default(null),
    opponentId: text.nullable(),
    gameId: text.nullable(),
    gameUid: text.nullable(),
    locks: z.record(text, text),
    beliefLock: z.boolean(),
    counted: z.boolean(),
    firstMeeting: z.boolean(),
    met: z.array(text),
    consensus: digestKind.nullable(),
    agreement: digestKind.nullable(),
    scentModel: z.enum(SCENT_MODELS),
  })
) satisfies z.ZodType<Omit<Plan, "timeouts">>;

/** Also what each process of `--only` tells the other. */
export const resultsFormat = z.array(z.object({ number: count, role, result }));

/** Also what Gridlock says of itself in its answer to a greeting. */
export const runsFormat = z.object({ police: text.nullish(), thief: text.nullish() });

const sealed = z.custom<Sealed>(
  (record) => {
    const { payload, nonce, commit } = Object(record);
    return commit === commitmentTo(payload, nonce);
  },
  "does not match its commitment",
);

const summary = z.lazy(() =>
  z.looseObject({
    number: count,
    role,
    result,
    steps: count,
    verdict,
    confirmed: z.boolean(),
    startedAt: z.number(),
    endedAt: z.number(),
    tokens: z.number(),
    theirClaim: text.nullable(),
    theirCommit: text.nullable(),
    recordsSha256: text,
  }).nullable()
);

function event<const Kind extends TimedEvent["kind"], Shape extends z.ZodRawShape>(
  kind: Kind,
  shape: Shape,
): z.ZodObject<Shape & { kind: z.ZodLiteral<Kind>; at: z.ZodNumber }> {
  return z.object({ ...shape, kind: z.literal(kind), at: z.number() });
}

export const eventFormat = z.lazy(() =>
  z.discriminatedUnion("kind", [
    event("received", {
      tool: z.enum(Object.keys(TOOL_ARGUMENTS) as LeagueTool[]),
      body: z.unknown(),
      source: z.object({
        session: text.nullable(),
        client: text,
        gridlock: z.boolean(),
        namesOpponentUrl: z.boolean().optional(),
      }).optional(),
    }),
    event("delivered", {
      id: text,
      answeredBy: text.optional(),
      withheld: z.boolean().optional(),
      reachedAt: z.number().optional(),
    }),
    event("named", { runs: runsFormat }),
    event("closed", { session: text }),
    event("waited", {}),
    event("otherHalf", { results: resultsFormat }),
    event("greeted", { greeting: z.looseObject({ nonce: text }) }),
    event("reminded", {}),
    event("moved", {
      action: z.object({ kind: z.enum(["move", "barrier"]), cell: count }),
      opening: sealed.optional(),
      record: sealed,
      turn: z.object({
        step: count,
        sender: role,
        commit: text,
        hint: text,
        smell_grid: z.record(text, z.number()),
        timestamp: text,
        barrier_placed: point.nullable(),
        capture_claim: point.nullable(),
        claim_response: z.object({ claim: point.nullable(), caught: z.boolean() }).nullable(),
        win_claim: z.object({ type: text }).nullable(),
      }),
      tokens: z.number(),
      remarks: z.array(text),
    }),
    event("declared", { record: sealed }),
    event("archived", {}),
    event("filed", {
      finished: z.object({
        number: count,
        role,
        result,
        steps: count,
        points: z.object({ ours: z.number(), theirs: z.number() }),
        audit: z.looseObject({
          verdict,
          checked: z.array(text),
          notes: z.array(text),
          unchecked: z.array(text).default([]),
          provenResult: result.nullable().default(null),
          scentForged: z.boolean().default(false),
        }),
      }),
      summary,
      earlier: z.array(summary).optional(),
      theirPath: z.array(count),
    }),
    event("expired", {}),
    event("resumed", { lastAt: z.number(), downMs: z.number().optional() }),
  ])
) as z.ZodType as z.ZodType<TimedEvent>;
