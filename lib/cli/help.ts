import type { CommandSpec } from "./command.ts";
import { placeholder } from "./parse.ts";

const WIDTH = 80;

export function programHelp(specs: Readonly<Record<string, CommandSpec>>): string {
  return [
    "Gridlock plays league cops and robbers, peer to peer over MCP.",
    "Usage: gridlock COMMAND [options]   (in a checkout: deno task COMMAND)",
    `Commands:\n${columns(Object.entries(specs).map(([name, spec]) => [name, spec.summary]))}`,
    "Example:\n  gridlock play --role thief",
    "gridlock COMMAND --help describes a command, and gridlock --version this build.",
  ].join("\n\n");
}

export function commandHelp(name: string, spec: CommandSpec): string {
  const options = Object.entries(spec.options).map((
    [option, details],
  ): [string, string] => [`--${option} ${placeholder(details)}`.trim(), details.help]);
  return [
    `${spec.summary}.`,
    `Usage: gridlock ${name} [options] ${spec.operands ?? ""}`.trim(),
    `Options:\n${columns([...options, ["--help", "Show this text"]])}`,
    `Examples:\n${spec.examples.map((example) => `  gridlock ${example}`).join("\n")}`,
  ].join("\n\n");
}

function columns(rows: readonly (readonly [string, string])[]): string {
  const indent = Math.min(26, Math.max(...rows.map(([term]) => term.length)) + 4);
  const line = new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S+`, "g");
  const newLine = `\n${" ".repeat(indent)}`;
  return rows.map(([term, text]) => {
    const head = term.length + 4 > indent ? `  ${term}${newLine}` : `  ${term}`.padEnd(indent);
    return head + text.match(line)!.join(newLine);
  }).join("\n");
}
