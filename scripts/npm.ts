/** Builds what the npm package holds: the bundle, and type declarations for mod.ts. */
import { globSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { BUNDLE, bundle } from "./bundle.ts";
import { deno, graphOf, PROJECT } from "./deno.ts";

const TYPES = join(BUNDLE, "types");

await bundle();

const { modules } = await graphOf(["mod.ts"]);
const sources = modules
  .filter(({ specifier }) => /^file:.*\.ts$/.test(specifier))
  .map(({ specifier }) => relative(PROJECT, fileURLToPath(specifier)));
await deno(["transpile", "-q", "--declaration", `--outdir=${TYPES}`, ...sources]);

// Deno writes JavaScript beside the declarations, and this machine's paths into them.
for (const path of globSync(join("**", "*.{js,ts}"), { cwd: TYPES })) {
  const file = join(TYPES, path), text = Deno.readTextFileSync(file);
  if (path.endsWith(".js")) Deno.removeSync(file);
  else Deno.writeTextFileSync(file, text.replace(/^\/\/\/ <amd-module .*\n/m, ""));
}
