import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Prove a forced capture for the agreed terms",
  options: {
    config: { type: "text", value: "DIR", help: "The settings folder that holds the terms" },
    within: {
      type: "integer",
      value: "MOVES",
      min: 1,
      max: 999,
      help: "Stop at the first proof that is this short, and fail without one",
    },
    seconds: {
      type: "number",
      value: "N",
      min: 0.01,
      max: 86_400,
      help: "Stop searching after this long (default: 20, or 50 with --within)",
    },
    memory: {
      type: "integer",
      value: "MB",
      min: 16,
      max: 4096,
      help: "Give up a family whose tables outgrow this (default: 1000)",
    },
    certificate: { type: "text", value: "FILE", help: "Write the strategy, for anyone to check" },
    check: { type: "text", value: "FILE", help: "Check a certificate with the plain rules alone" },
    prepare: {
      type: "flag",
      help: "Also cache what the police needs for late or no scent, or for a larger board",
    },
    json: { type: "flag", help: "Print the result as one JSON object" },
  },
  examples: [
    "solve",
    "solve --within 23 --certificate proof.json",
    "solve --check proof.json",
    "solve --config config/police --prepare",
  ],
} as const satisfies CommandSpec;
