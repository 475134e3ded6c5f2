import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Write a settings folder for a new team",
  operands: "DIR",
  options: {
    group: { type: "text", value: "ID", help: "Your group id (default: the folder's name)" },
    port: {
      type: "integer",
      value: "N",
      min: 1,
      max: 65535,
      help: "The port that your peer listens on (default: 8802)",
    },
  },
  examples: ["init team --group ourteam1"],
} as const satisfies CommandSpec;
