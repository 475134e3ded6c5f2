import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";

export const TRANSCRIPT_FORMAT = "gridlock-transcript";

/** A blunder gives away half a draw, or in the chase this many moves of a proved capture. */
export const BLUNDER_REGRET = 0.25, BLUNDER_MOVES = 5;

export const Tally = z.int().min(0);
const Amount = z.number().min(0);

const Outcome = z.enum(["opened", "locked_out", "won", "lost", "draw", "gave_up", "error"]);

export const Meta = z.object({
  /** A model's service, a built-in mind's name, `module`, or `client` for someone's MCP client. */
  backend: z.string(),
  model: z.string().nullable(),
  /** Set if the backend and the model do not say enough. */
  name: z.string().optional(),
  settings: z.record(z.string(), z.unknown()).optional(),
  seed: z.number().nullable(),
  game: z.string().optional(),
  /** Whether `analyze_position` was offered. The lock has no such tool. */
  analysis: z.boolean().optional(),
  play_as: z.literal([1, 2]).optional(),
  /** A built-in opponent, or in a round robin the other mind's `entrantName`. */
  opponent: z.string().optional(),
  round_robin: z.literal(true).optional(),
  /** The lock's shape, for a mind that never asks for it. */
  lock: z.object({ alphabet: z.string(), length: z.int().min(1).max(12) }).optional(),
});

/** As `MoveGrade`. */
const Grade = z.object({
  regret: z.number().min(0).max(1),
  best: z.string(),
  exact: z.boolean(),
  moves_lost: Amount.optional(),
  mistake: z.literal(true).optional(),
  /** A blunder is a mistake too. */
  blunder: z.literal(true).optional(),
});

const ToolStep = z.object({
  kind: z.literal("tool"),
  tool: z.string(),
  input: z.unknown(),
  /** The structured result, or the text of a tool that gives none. */
  result: z.unknown(),
  error: z.literal(true).optional(),
  /** The rest are for a move or an attempt. */
  grade: Grade.optional(),
  /** Set if an analysis came before the move. */
  advice: z.enum(["followed", "ignored"]).optional(),
  /** The mind's own time since its last move. */
  seconds: Amount.optional(),
});

const TranscriptStep = z.discriminatedUnion("kind", [
  ToolStep,
  z.object({ kind: z.enum(["text", "thinking", "refusal"]), text: z.string() }),
  z.object({ kind: z.literal("final"), outcome: Outcome, reason: z.string().optional() }),
]);

const Summary = z.object({
  outcome: Outcome,
  /** Why a game was left unfinished. */
  reason: z.string().optional(),
  turns: Tally,
  tokens_in: Tally,
  tokens_out: Tally,
  seconds: Amount.optional(),
  /** In the currency of the prices given. */
  cost: Amount.optional(),
  refusals: Tally.optional(),
  illegal_moves: Tally.optional(),
  probes_used: Tally.optional(),
  submits_used: Tally.optional(),
  attempts_remaining: Tally.optional(),
  moves: Tally.optional(),
  /** Moves that the player itself set up through `opening`. Such a game counts in no results. */
  opening_moves: Tally.optional(),
  /** Moves made straight after an analysis, and how many of them were its best move. */
  advised_moves: Tally.optional(),
  advice_followed: Tally.optional(),
  graded_moves: Tally.optional(),
  exact_grades: Tally.optional(),
  mistakes: Tally.optional(),
  blunders: Tally.optional(),
  mean_regret: Amount.optional(),
  moves_lost: Amount.optional(),
});

/** What was hidden from the player. Only a duel knows it. */
const Truth = z.object({
  /** Both players' moves in order, with the opening and Phantom's hits. */
  moves: z.array(z.string()).optional(),
  secret: z.string().optional(),
});

export const Transcript = z.object({
  format: z.literal(TRANSCRIPT_FORMAT),
  version: z.literal(1, "it is not version 1, the one that this Gridlock reads"),
  meta: Meta,
  steps: z.array(TranscriptStep),
  truth: Truth.optional(),
  summary: Summary,
});

export type Outcome = z.infer<typeof Outcome>;
export type Meta = z.infer<typeof Meta>;
export type Grade = z.infer<typeof Grade>;
export type ToolStep = z.infer<typeof ToolStep>;
export type TranscriptStep = z.infer<typeof TranscriptStep>;
export type Summary = z.infer<typeof Summary>;
export type Truth = z.infer<typeof Truth>;
export type Transcript = z.infer<typeof Transcript>;

/** Undefined for a board game. */
export function attemptsIn({ probes_used, submits_used = 0 }: Summary): number | undefined {
  return probes_used === undefined ? undefined : probes_used + submits_used;
}

export function resultText({ content = [] }: CallToolResult): string {
  return content.flatMap((part) => "text" in part ? part.text : []).join("\n");
}

export function toolStep(tool: string, input: unknown, reply: CallToolResult): ToolStep {
  const result = reply.structuredContent ?? resultText(reply);
  return { kind: "tool", tool, input: input ?? {}, result, ...(reply.isError && { error: true }) };
}

export function finalStep({ outcome, reason }: Summary): TranscriptStep {
  return { kind: "final", outcome, reason };
}

/**
 * A transcript's file in three parts, one step a line. A step can be added by writing over
 * `closing` alone.
 */
export const layout = {
  opening: (meta: Meta): string =>
    `{"format":"${TRANSCRIPT_FORMAT}","version":1,\n"meta":${JSON.stringify(meta)},\n"steps":[\n`,
  step: (step: TranscriptStep): string => `${JSON.stringify(step)},\n`,
  closing: (summary: Summary, truth?: Truth): string =>
    `${JSON.stringify(finalStep(summary))}],\n` +
    (truth ? `"truth":${JSON.stringify(truth)},\n` : "") +
    `"summary":${JSON.stringify(summary)}}\n`,
};

/** The text of a transcript's file; the final step is taken from the summary. */
export function transcriptText(
  meta: Meta,
  steps: readonly TranscriptStep[],
  summary: Summary,
  truth?: Truth,
): string {
  return layout.opening(meta) + steps.map(layout.step).join("") + layout.closing(summary, truth);
}
