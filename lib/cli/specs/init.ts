import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Write a settings folder for a new team",
  options: {},
  examples: ["init"],
} as const satisfies CommandSpec;
