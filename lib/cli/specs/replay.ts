import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Step through a saved game, series or duel; by default the latest series in logs",
  operands: "[PATH...]",
  options: {
    html: {
      type: "text",
      value: "FILE",
      help: "Write the replay as one self-contained web page instead of showing it",
    },
  },
  examples: [
    "replay",
    "replay logs/alpha/log_alpha-vs-beta_g01.json",
    "replay logs/alpha --html alpha-vs-beta.html",
    "replay logs/duels",
  ],
} as const satisfies CommandSpec;
