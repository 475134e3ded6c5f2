import type { CommandSpec } from "../command.ts";

export const spec = {
  summary: "Check that everything is ready for a match",
  options: {
    role: { type: "choice", choices: ["police", "thief"], help: "Whose default settings to check" },
    config: { type: "text", value: "DIR", help: "The settings folder (default: config/<role>)" },
    port: { type: "integer", value: "N", min: 1, max: 65535, help: "The port to listen on" },
    opponent: { type: "text", value: "URL", help: "The other team's peer" },
    logs: { type: "text", value: "DIR", help: "The logs folder" },
    json: { type: "flag", help: "Print each check as a line of JSON" },
  },
  examples: ["doctor", "doctor --config team --opponent https://their-tunnel.example/mcp"],
} as const satisfies CommandSpec;
