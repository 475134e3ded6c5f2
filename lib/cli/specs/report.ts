import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Show or send the e-mail for a finished series",
  operands: "PATH",
  options: {
    send: { type: "flag", help: "Mail it. PATH is a result file, or a folder that holds one" },
    counted: { type: "flag", help: "Confirm that the series is counted and goes to the league" },
    agreed: {
      type: "flag",
      help: "Both teams agreed in writing to results that the audits did not confirm",
    },
    "missing-from-sent": {
      type: "flag",
      help: "An attempt that got no answer is not in Gmail's Sent folder, so try again",
    },
    "sign-in": {
      type: "flag",
      help: "Let Gridlock send mail as you. PATH is Google's client file (credentials.json)",
    },
    config: { type: "text", value: "DIR", help: "The settings folder (default: config/police)" },
    group: { type: "text", value: "ID", help: "Our group id, if it is not the settings'" },
  },
  examples: [
    "report --sign-in credentials.json",
    "report logs/ourteam1",
    "report logs/ourteam1 --config team --send --counted",
  ],
} as const satisfies CommandSpec;
