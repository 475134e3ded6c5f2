import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Check that everything is ready for a match",
  options: {},
  examples: ["doctor"],
} as const satisfies CommandSpec;
