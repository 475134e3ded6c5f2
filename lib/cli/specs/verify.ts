import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Audit saved logs and series",
  options: {},
  examples: ["verify"],
} as const satisfies CommandSpec;
