/** What a Gridlock process may do, and how it starts another. The one list is in deno.json. */
import { fileURLToPath } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { denoCommand, ownFile } from "../platform/installation.ts";

/** On Linux every process finds its own executable here, whatever that is called. */
const OWN_EXECUTABLE = "/proc/self/exe";

const { run, sys, env } = manifest.permissions.default;

/** The set as flags, for where Deno does not read it from the file. `true` is any program. */
function flagsWith(programs: readonly string[] | true): string[] {
  return [
    "--no-prompt",
    "--allow-net",
    "--allow-read",
    "--allow-write",
    `--allow-sys=${sys}`,
    programs === true ? "--allow-run" : `--allow-run=${programs}`,
    `--allow-env=${env.allow}`,
    "--ignore-env",
  ];
}

export const PERMISSIONS: readonly string[] = flagsWith(run);

/**
 * A compiled binary starts itself instead of Deno. Its permissions are fixed before its path is
 * known, and only Linux has a way to name it in advance.
 */
export function binaryPermissions(target: string): readonly string[] {
  const others = run.filter((program) => program !== "deno");
  return flagsWith(target.includes("linux") ? [OWN_EXECUTABLE, ...others] : true);
}

/** The command line that starts this same program again with `args`, however it was installed. */
export function relaunch(args: readonly string[]): { command: string; args: string[] } {
  if (Deno.build.standalone) {
    const command = Deno.build.os === "linux" ? OWN_EXECUTABLE : Deno.execPath();
    return { command, args: [...args] };
  }
  const [config, main] = ["deno.json", "main.ts"].map((path) => fileURLToPath(ownFile(path)));
  return {
    command: denoCommand(),
    args: ["run", "-q", ...PERMISSIONS, "-c", config, main, ...args],
  };
}
