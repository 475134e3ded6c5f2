import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Prove a forced capture for the agreed terms",
  options: {},
  examples: ["solve"],
} as const satisfies CommandSpec;
