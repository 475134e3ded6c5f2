import "./lib/cli/loader_variables.ts";
import type { Arguments, CommandSpec, ExitStatus } from "./lib/cli/command.ts";
import { commandHelp, programHelp } from "./lib/cli/help.ts";
import { parseArguments, unknownWord } from "./lib/cli/parse.ts";
import { spec as arena } from "./lib/cli/specs/arena.ts";
import { spec as doctor } from "./lib/cli/specs/doctor.ts";
import { spec as duel } from "./lib/cli/specs/duel.ts";
import { spec as init } from "./lib/cli/specs/init.ts";
import { spec as mcp } from "./lib/cli/specs/mcp.ts";
import { spec as play } from "./lib/cli/specs/play.ts";
import { spec as replay } from "./lib/cli/specs/replay.ts";
import { spec as report } from "./lib/cli/specs/report.ts";
import { spec as solve } from "./lib/cli/specs/solve.ts";
import { spec as verify } from "./lib/cli/specs/verify.ts";
import { UserError } from "./lib/errors.ts";
import { printableLines } from "./lib/text.ts";
import { VERSION } from "./lib/version.ts";

type Command = { run(args: Arguments<never>): Promise<ExitStatus> };

const SPECS: Readonly<Record<string, CommandSpec>> = {
  play,
  verify,
  replay,
  doctor,
  solve,
  arena,
  report,
  init,
  mcp,
  duel,
};

// Loaded on demand, so that no command pays for another's imports. Without `lazy-dynamic-imports`
// in deno.json, Deno would still read them all before starting.
const COMMANDS: Readonly<Record<string, () => Promise<Command>>> = {
  play: () => import("./lib/cli/play.ts"),
  verify: () => import("./lib/cli/verify.ts"),
  replay: () => import("./lib/cli/replay.ts"),
  doctor: () => import("./lib/cli/doctor.ts"),
  solve: () => import("./lib/cli/solve.ts"),
  arena: () => import("./lib/cli/arena.ts"),
  report: () => import("./lib/cli/report.ts"),
  init: () => import("./lib/cli/init.ts"),
  mcp: () => import("./lib/cli/mcp.ts"),
  duel: () => import("./lib/cli/duel.ts"),
};

async function main([name = "--help", ...args]: readonly string[]): Promise<ExitStatus> {
  if (["--version", "-V", "-v", "version"].includes(name)) return print(VERSION);
  if (name === "help" && args.length > 0) return main([args[0], "--help"]);
  if (name === "help" || asksForHelp(name)) return print(programHelp(SPECS));
  // The sparring partner that `play` starts, which is no command for users.
  if (name === "spar") return (await import("./lib/cli/spar.ts")).run();
  if (!Object.hasOwn(SPECS, name)) {
    throw await unknownWord("There is no command", name, Object.keys(SPECS), "gridlock --help");
  }
  if (args.some(asksForHelp)) return print(commandHelp(name, SPECS[name]));
  const parsed = await parseArguments(name, SPECS[name], args);
  return (await COMMANDS[name]()).run(parsed as Arguments<never>);
}

function asksForHelp(arg: string): boolean {
  return arg === "--help" || arg === "-h";
}

function print(text: string): ExitStatus {
  console.log(text);
  return 0;
}

try {
  Deno.exit(await main(Deno.args));
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(printableLines(error.message));
  Deno.exit(2);
}
