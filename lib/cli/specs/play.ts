import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Play a series against another team, or against a sparring partner",
  options: {},
  examples: ["play"],
} as const satisfies CommandSpec;
