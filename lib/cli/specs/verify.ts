import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Audit saved logs and series, ours or any team's",
  operands: "[PATH...]",
  options: {
    json: {
      type: "flag",
      help: "Print one JSON object for each log, and for each series that does not add up",
    },
  },
  examples: [
    "verify",
    "verify logs/alpha/log_alpha-vs-beta_g01.json",
    "verify logs/alpha their-logs/beta",
  ],
} as const satisfies CommandSpec;
