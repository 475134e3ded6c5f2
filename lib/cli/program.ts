/** From a command line to a command's exit status. */
import { parseArgs } from "node:util";
import type { Command } from "commander";
import { UserError } from "../platform/errors.ts";
import { unknownWord } from "../platform/spelling.ts";
import { keepLoopbackOffProxies } from "../platform/network.ts";
import { printableLines, systemCause } from "../platform/text.ts";
import { VERSION } from "../platform/version.ts";
import type { Arguments, CommandSpec, ExitStatus, OptionSpec } from "./command.ts";

export interface CommandEntry {
  readonly summary: string;
  load(): Promise<{
    readonly spec: CommandSpec;
    run(args: Arguments<never>): ExitStatus | Promise<ExitStatus>;
  }>;
}

type Commands = Readonly<Record<string, CommandEntry>>;

export async function runProgram(commands: Commands, args: readonly string[]): Promise<ExitStatus> {
  // A process that may run only named programs can start none while a variable such as
  // LD_LIBRARY_PATH is set, as it is wherever CUDA is installed.
  for (const name of Object.keys(Deno.env.toObject())) {
    if (/^(DY)?LD_/.test(name)) Deno.env.delete(name);
  }
  keepLoopbackOffProxies();
  const lostOutput = surviveFailedPrints();
  try {
    const status = await dispatch(commands, args);
    if (lostOutput.cause === null) return status;
    throw new UserError(`Cannot write to standard output: ${lostOutput.cause}.`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(printableLines(error.message));
    return 2;
  }
}

/** A line that cannot be printed, as on a full disk, must not end a match or stop a save. */
function surviveFailedPrints(): { readonly cause: string | null } {
  const lost = { cause: null as string | null };
  for (const name of ["log", "error"] as const) {
    const print = console[name];
    console[name] = (...values): void => {
      try {
        print(...values);
      } catch (error) {
        if (name === "log") lost.cause = systemCause(error);
      }
    };
  }
  return lost;
}

async function dispatch(
  commands: Commands,
  [name = "help", ...args]: readonly string[],
): Promise<ExitStatus> {
  if (["--version", "-V", "-v", "version"].includes(name)) return print(VERSION);
  if (name === "help" && args.length > 0) return dispatch(commands, [args[0], "--help"]);
  // The sparring partner that `play` starts, which is no command for users.
  if (name === "spar" && args.length === 0) return (await import("./spar.ts")).run();
  if (name === "help" || asksForHelp(name)) return print(await programHelp(commands));
  if (!Object.hasOwn(commands, name)) {
    throw unknownWord("There is no command", name, Object.keys(commands), "gridlock --help");
  }
  const { spec, run } = await commands[name].load();
  if (args.some(asksForHelp)) return print(await commandHelp(name, commands[name].summary, spec));
  return run(parse(name, spec, args) as Arguments<never>);
}

async function helpWriter(): Promise<Command> {
  const { Command } = await import("commander");
  return new Command("gridlock").helpOption("--help", "Show this text");
}

async function programHelp(commands: Commands): Promise<string> {
  const program = await helpWriter();
  program.usage("COMMAND [options]   (in a checkout: deno task COMMAND)").helpCommand(false)
    .description("Gridlock plays league cops and robbers, peer to peer over MCP.")
    .option("--version", "Show this build's version");
  for (const [name, { summary }] of Object.entries(commands)) {
    program.command(name).summary(summary);
  }
  return `${program.helpInformation()}\nExample:\n  gridlock play --role thief\n\n` +
    "gridlock COMMAND --help describes a command.";
}

async function commandHelp(name: string, summary: string, spec: CommandSpec): Promise<string> {
  const command = (await helpWriter()).command(name).description(`${summary}.`)
    .usage(`[options] ${spec.operands ?? ""}`.trim());
  for (const [flag, option] of Object.entries(spec.options)) {
    const value = option.type === "choice" ? "NAME" : option.type !== "flag" && option.value;
    const shown = command.createOption(value ? `--${flag} <${value}>` : `--${flag}`, option.help);
    command.addOption(option.type === "choice" ? shown.choices(option.choices) : shown);
  }
  const examples = spec.examples.map((example) => `  gridlock ${example}`);
  return [command.helpInformation(), "Examples:", ...examples].join("\n");
}

function parse(name: string, spec: CommandSpec, args: readonly string[]): Arguments {
  const valued = Object.keys(spec.options).filter((key) => spec.options[key].type !== "flag");
  // Not strict, so that each mistake gets our own words.
  const { tokens, positionals: operands } = parseArgs({
    args: [...args],
    options: Object.fromEntries(valued.map((key) => [key, { type: "string" as const }])),
    strict: false,
    tokens: true,
  });
  const options: Record<string, unknown> = {};
  for (const token of tokens.filter((token) => token.kind === "option")) {
    const [flag] = args[token.index].split("=");
    if (!flag.startsWith("--") || !Object.hasOwn(spec.options, token.name)) {
      const known = Object.keys(spec.options).map((key) => `--${key}`);
      throw unknownWord(`${name} has no option`, flag, known, `${name} --help`);
    }
    const option = spec.options[token.name];
    const value = valueOf(flag, option, token.value);
    const earlier = option.type === "list" && options[token.name];
    options[token.name] = earlier ? `${earlier},${value}` : value;
  }
  if (spec.operands === undefined && operands.length > 0) {
    // npm wants a "--" before a script's options, and `deno task` passes it on.
    const advice = operands[0].startsWith("--") ? 'Drop the "--" before it' : `See ${name} --help`;
    throw new UserError(`${name} takes only options, but got "${operands[0]}". ${advice}.`);
  }
  return { options, operands } as Arguments;
}

function valueOf(name: string, spec: OptionSpec, given?: string): string | number | true {
  if (spec.type === "flag") {
    if (given === undefined) return true;
    throw new UserError(`${name} takes no value, but got "${given}".`);
  }
  if (!given?.trim() || given.startsWith("--")) {
    const placeholder = spec.type === "choice" ? spec.choices.join("|") : spec.value;
    throw new UserError(`${name} needs a value: ${name} ${placeholder}.`);
  }
  if (spec.type === "text" || spec.type === "list") return given;
  if (spec.type === "choice") {
    const choice = given.trim().toLowerCase();
    if (spec.choices.includes(choice)) return choice;
    throw new UserError(`${name} must be one of ${spec.choices.join(", ")}, but got "${given}".`);
  }
  const value = Number(given), whole = spec.type === "integer";
  if (value >= spec.min && value <= spec.max && (!whole || Number.isInteger(value))) return value;
  const kind = whole ? "whole number" : "number";
  throw new UserError(
    `${name} must be a ${kind} from ${spec.min} to ${spec.max}, but got "${given}".`,
  );
}

function asksForHelp(arg: string): boolean {
  return arg === "--help" || arg === "-h";
}

function print(text: string): ExitStatus {
  console.log(text);
  return 0;
}
