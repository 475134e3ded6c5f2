import type { CommandSpec } from "../command.ts";

const SCENTS = [
  "current",
  "multiplicative",
  "late",
  "late1",
  "late2",
  "multiplicative-late",
  "none",
] as const;

export const spec = {
  summary: "Play many games between brains and compare them",
  options: {
    police: {
      type: "text",
      value: "NAME",
      help: "Brains or modules, separated by commas, or all (default: the four main brains)",
    },
    thief: { type: "text", value: "NAME", help: "Likewise. Every police plays every thief" },
    games: {
      type: "integer",
      value: "N",
      min: 1,
      max: 100_000_000,
      help:
        "Games for each pairing (default: 100; 20 with no brain named; with --starts all, one a pair)",
    },
    seed: {
      type: "integer",
      value: "N",
      min: 0,
      max: Number.MAX_SAFE_INTEGER,
      help: "The same seed gives the same games (default: 1)",
    },
    config: { type: "text", value: "DIR", help: "The settings folder that holds the terms" },
    scent: { type: "choice", choices: SCENTS, help: "What the thief sends (default: current)" },
    "police-scent": { type: "choice", choices: SCENTS, help: "What the police sends" },
    starts: {
      type: "choice",
      choices: ["agreed", "random", "all"],
      help: "The start cells: those of the terms (default), drawn, or every pair in turn",
    },
    hints: {
      type: "choice",
      choices: ["off", "banked", "honest", "liar"],
      help: "How the thief talks (default: off)",
    },
    "belief-lock": { type: "flag", help: "Both sides treat scent as a noisy reading" },
    budget: {
      type: "integer",
      value: "MS",
      min: 1,
      max: 60_000,
      help: "Thinking time for a move (default: that of the settings)",
    },
    jobs: {
      type: "integer",
      value: "N",
      min: 1,
      max: 256,
      help: "Games played at once (default: one for each core)",
    },
    save: {
      type: "text",
      value: "GAMES",
      help: "Write logs: game numbers separated by commas, or the first five escapes or captures",
    },
    logs: { type: "text", value: "DIR", help: "Saved games go under DIR/arena (default: logs)" },
    list: { type: "flag", help: "List the built-in brains" },
    json: { type: "flag", help: "Print one JSON object for each pairing" },
  },
  examples: [
    "arena",
    "arena --police solver --thief openspace,greedy --scent late1 --games 1000",
    "arena --police solver --thief greedy --starts all",
    "arena --police architect --thief ./mine.ts --save captures",
  ],
} as const satisfies CommandSpec;
