/** From a command line to a command's exit status. */
import type { Command, Option } from "commander";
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
  if (name === "spar") return (await import("./spar.ts")).run();
  const { Command } = await import("commander");
  const program = new Command("gridlock").helpOption("--help", "Show this text");
  if (name === "help" || asksForHelp(name)) return print(programHelp(program, commands));
  if (!Object.hasOwn(commands, name)) {
    throw unknownWord("There is no command", name, Object.keys(commands), "gridlock --help");
  }
  const { spec, run } = await commands[name].load();
  const command = program.command(name).description(`${commands[name].summary}.`);
  const options = declare(command, spec);
  if (!args.some(asksForHelp)) return run(parse(command, options, spec, args) as Arguments<never>);
  const examples = spec.examples.map((example) => `  gridlock ${example}`);
  return print([command.helpInformation(), "Examples:", ...examples].join("\n"));
}

function programHelp(program: Command, commands: Commands): string {
  program.usage("COMMAND [options]   (in a checkout: deno task COMMAND)").helpCommand(false)
    .description("Gridlock plays league cops and robbers, peer to peer over MCP.")
    .option("--version", "Show this build's version");
  for (const [name, { summary }] of Object.entries(commands)) {
    program.command(name).summary(summary);
  }
  return `${program.helpInformation()}\nExample:\n  gridlock play --role thief\n\n` +
    "gridlock COMMAND --help describes a command.";
}

function declare(command: Command, { operands = "", options }: CommandSpec): Option[] {
  command.usage(`[options] ${operands}`.trim());
  return Object.entries(options).map(([name, spec]) => {
    const value = spec.type === "flag" ? "" : ` <${spec.type === "choice" ? "NAME" : spec.value}>`;
    const option = command.createOption(`--${name}${value}`, spec.help);
    if (spec.type === "choice") option.choices(spec.choices);
    if (spec.type !== "flag") {
      option.argParser((given, earlier: unknown) => {
        const value = valueOf(`--${name}`, spec, given);
        return spec.type === "list" ? [earlier ?? [], value].flat() : value;
      });
    }
    command.addOption(option);
    return option;
  });
}

function parse(
  command: Command,
  options: readonly Option[],
  spec: CommandSpec,
  args: readonly string[],
): Arguments {
  const name = command.name();
  command.configureOutput({ outputError(): void {} }).exitOverride(({ message }) => {
    throw new UserError(`${message.replace(/^error: o/, "O")}. See ${name} --help.`);
  });
  const { operands, unknown: [unknown] } = command.parseOptions([...args]);
  if (unknown !== undefined) {
    const [flag, value] = unknown.split(/=(.*)/s);
    if (value !== undefined && Object.hasOwn(spec.options, flag.slice(2))) {
      throw new UserError(`${flag} takes no value, but got "${value}".`);
    }
    const known = options.map(({ long }) => long!);
    throw unknownWord(`${name} has no option`, flag, known, `${name} --help`);
  }
  if (spec.operands === undefined && operands.length > 0) {
    throw new UserError(
      `${name} takes only options, but got "${operands[0]}". See ${name} --help.`,
    );
  }
  const given = options.map((option) => [
    option.name(),
    command.getOptionValue(option.attributeName()),
  ]).filter(([, value]) => value !== undefined);
  return { options: Object.fromEntries(given), operands };
}

function valueOf(
  name: string,
  spec: OptionSpec & { type: Valued },
  given: string,
): string | number {
  if (given.trim() === "" || given.startsWith("--")) {
    throw new UserError(`${name} needs a value: ${name} ${placeholder(spec)}.`);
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

type Valued = Exclude<OptionSpec["type"], "flag">;

function placeholder(spec: OptionSpec & { type: Valued }): string {
  return spec.type === "choice" ? spec.choices.join("|") : spec.value;
}

function asksForHelp(arg: string): boolean {
  return arg === "--help" || arg === "-h";
}

function print(text: string): ExitStatus {
  console.log(text);
  return 0;
}
