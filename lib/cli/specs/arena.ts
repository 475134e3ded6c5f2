import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Play many games between brains and compare them",
  options: {},
  examples: ["arena"],
} as const satisfies CommandSpec;
