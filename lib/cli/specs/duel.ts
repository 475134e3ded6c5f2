import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Compare minds on identical games",
  options: {},
  examples: ["duel"],
} as const satisfies CommandSpec;
