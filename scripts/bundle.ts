/** Builds the program that every installation runs. It needs Deno and nothing else. */
import { globSync, rmSync } from "node:fs";
import { join } from "node:path";
import manifest from "../deno.json" with { type: "json" };
import { deno, PROJECT } from "./deno.ts";
import { notices } from "./notices.ts";

export const BUNDLE: string = join(PROJECT, "dist", "bundle");

export async function bundle(): Promise<void> {
  rmSync(BUNDLE, { recursive: true, force: true });
  const workers = globSync("{lib,ui}/**/*.worker.ts", { cwd: PROJECT });
  await deno([
    // Not with `--keep-names`, which leaves CommonJS libraries without a working `require`.
    ...["bundle", "-q", "--code-splitting", "--format=esm", "--minify"],
    // Ink loads this only for React's developer tools, and does not install it.
    "--external=react-devtools-core",
    ...[`--outdir=${BUNDLE}`, "main.ts", "mod.ts", "bin/tethered.ts", ...workers],
  ]);
  const { permissions, nodeModulesDir } = manifest;
  // Otherwise Deno reads every chunk before it starts, whichever command is run.
  const unstable = [...new Set([...manifest.unstable, "lazy-dynamic-imports"])];
  const imports = { gridlock: "./mod.js" };
  const config = { imports, permissions, unstable, nodeModulesDir, lock: false };
  Deno.writeTextFileSync(join(BUNDLE, "deno.json"), `${JSON.stringify(config, null, 2)}\n`);
  Deno.writeTextFileSync(join(BUNDLE, "NOTICES.txt"), await notices());
}
