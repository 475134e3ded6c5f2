import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Show or send the e-mail for a finished series",
  options: {},
  examples: ["report"],
} as const satisfies CommandSpec;
