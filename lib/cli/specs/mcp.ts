import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Serve board games and a cipher lock to a language model",
  options: {},
  examples: ["mcp"],
} as const satisfies CommandSpec;
