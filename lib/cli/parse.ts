import { parseArgs } from "node:util";
import { UserError } from "../errors.ts";
import type { Arguments, CommandSpec, OptionSpec } from "./command.ts";

/** Reads a command's arguments, or throws a `UserError` that names the faulty one. */
export async function parseArguments(
  name: string,
  spec: CommandSpec,
  args: readonly string[],
): Promise<Arguments> {
  const kinds = Object.entries(spec.options).map(([option, { type }]) =>
    [option, { type: type === "flag" ? "boolean" : "string" }] as const
  );
  // Not strict, so that the errors below can be worded for users.
  const { tokens, positionals: operands } = parseArgs({
    args: [...args],
    options: Object.fromEntries(kinds),
    strict: false,
    tokens: true,
  });
  const options: Record<string, string | number | boolean> = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    if (!Object.hasOwn(spec.options, token.name)) {
      const known = Object.keys(spec.options).map((option) => `--${option}`);
      throw await unknownWord(`${name} has no option`, token.rawName, known, `${name} --help`);
    }
    options[token.name] = valueOf(token.rawName, spec.options[token.name], token.value);
  }
  if (spec.operands === undefined && operands.length > 0) {
    throw new UserError(
      `${name} takes only options, but got "${operands[0]}". See ${name} --help.`,
    );
  }
  return { options, operands } as Arguments;
}

/** The error for a mistyped command or option, with the nearest known one if any is near. */
export async function unknownWord(
  complaint: string,
  word: string,
  known: readonly string[],
  help: string,
): Promise<UserError> {
  const { nearMiss } = await import("../spelling.ts");
  const meant = nearMiss(word, known);
  return new UserError(
    `${complaint} "${word}". ${meant ? `Did you mean ${meant}?` : `See ${help}.`}`,
  );
}

function valueOf(name: string, spec: OptionSpec, given?: string): string | number | boolean {
  if (spec.type === "flag") {
    if (given !== undefined) throw new UserError(`${name} takes no value, but got "${given}".`);
    return true;
  }
  if (given === undefined || given.trim() === "" || given.startsWith("--")) {
    throw new UserError(`${name} needs a value: ${name} ${placeholder(spec)}.`);
  }
  if (spec.type === "text") return given;
  if (spec.type === "choice") {
    const choice = given.trim().toLowerCase();
    if (spec.choices.includes(choice)) return choice;
    throw new UserError(`${name} must be one of ${spec.choices.join(", ")}, but got "${given}".`);
  }
  const value = Number(given);
  const whole = spec.type === "integer";
  if (value >= spec.min && value <= spec.max && (!whole || Number.isInteger(value))) return value;
  throw new UserError(
    `${name} must be a ${
      whole ? "whole " : ""
    }number from ${spec.min} to ${spec.max}, but got "${given}".`,
  );
}

export function placeholder(spec: OptionSpec): string {
  return spec.type === "flag" ? "" : spec.type === "choice" ? spec.choices.join("|") : spec.value;
}
