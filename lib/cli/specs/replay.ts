import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Step through a saved game or duel",
  options: {},
  examples: ["replay"],
} as const satisfies CommandSpec;
