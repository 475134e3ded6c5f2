/** The files of Two Minds, One Lock, read as our own transcripts. */
import { z } from "zod";
import {
  finalStep,
  Meta,
  Tally,
  type Transcript,
  TRANSCRIPT_FORMAT,
  type TranscriptStep,
} from "./transcript.ts";

const Step = z.looseObject({
  kind: z.string(),
  text: z.string().nullish(),
  thinking: z.string().nullish(),
  tool: z.string().default(""),
  input: z.record(z.string(), z.unknown()).nullish(),
  result: z.record(z.string(), z.unknown()).nullish(),
});

/** What its harness writes for a model that called a tool and said nothing. */
const NO_WORDS = /^\(no text\b.*\)$/;

/** How a transcript or a manifest of its begins. Neither names its format. */
export const TWO_MINDS_START =
  /^\s*\{\s*("meta"\s*:\s*\{\s*"backend"|"seed"\s*:\s*-?\d+\s*,\s*"runs")/;

export const TwoMindsManifest = z.object({
  seed: z.number(),
  runs: z.record(z.string(), z.string()),
})
  .transform(({ runs }) => ({ runs: Object.values(runs) }));

export const TwoMindsTranscript = z.object({
  meta: Meta.pick({ backend: true, model: true, seed: true }),
  steps: z.array(Step),
  summary: z.object({
    // It also writes `in_progress` and `unknown`.
    outcome: z.enum(["opened", "locked_out", "gave_up", "error"]).catch("gave_up"),
    turns: Tally,
    tokens_in: Tally,
    tokens_out: Tally,
    probes_used: Tally,
    submits_used: Tally,
    attempts_remaining: Tally.nullish().transform((left) => left ?? undefined),
    wall_seconds: z.number().min(0).optional(),
  }),
}).transform(({ meta, steps, summary: { wall_seconds: seconds, ...rest } }): Transcript => {
  const summary = { ...rest, seconds };
  return {
    format: TRANSCRIPT_FORMAT,
    version: 1,
    meta: { ...meta, game: "lock" },
    steps: [...steps.flatMap(stepsOf), finalStep(summary)],
    summary,
  };
});

function stepsOf(
  { kind, text, thinking, tool, input, result }: z.infer<typeof Step>,
): TranscriptStep[] {
  if (kind !== "tool") {
    return [
      ...thinking ? [{ kind: "thinking", text: thinking } as const] : [],
      ...text && !NO_WORDS.test(text) ? [{ kind: "text", text } as const] : [],
    ];
  }
  // Its server's own log leaves the guess out of the result.
  const guess = input?.approach ?? input?.answer;
  const answer = {
    ...typeof guess === "string" && { guess: guess.trim().toUpperCase() },
    ...result,
  };
  return [{
    kind,
    tool,
    input: input ?? {},
    result: answer,
    ...Boolean(result?.error) && { error: true },
  }];
}
