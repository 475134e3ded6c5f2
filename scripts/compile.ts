/** Compiles a binary into dist/ for each target named, for `all`, or else for this machine. */
import { globSync } from "node:fs";
import { join } from "node:path";
import { binaryPermissions } from "../lib/cli/permissions.ts";
import { BUNDLE, bundle } from "./bundle.ts";
import { deno } from "./deno.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

const targets = Deno.args.flatMap((target) => target === "all" ? TARGETS : target);
const unknown = targets.find((target) => !TARGETS.includes(target));
if (unknown !== undefined) {
  console.error(`There is no target "${unknown}". Choose from: all, ${TARGETS.join(", ")}.`);
  Deno.exit(2);
}

await bundle();
// Deno cannot see that Workers and plug-ins will load these.
const includes = globSync(["*.js", "lib/**/*.js", "NOTICES.txt"], { cwd: BUNDLE })
  .map((path) => `--include=${join(BUNDLE, path)}`);

for (const target of targets.length > 0 ? targets : [null]) {
  const name = target === null ? "gridlock" : `gridlock-${target}`;
  const platform = target ?? Deno.build.target;
  const output = join("dist", platform.includes("windows") ? `${name}.exe` : name);
  await deno([
    ...["compile", "-q", "--no-check", `--target=${platform}`, `--output=${output}`],
    ...[...binaryPermissions(platform), ...includes],
    ...["--config", join(BUNDLE, "deno.json"), join(BUNDLE, "main.js")],
  ]);
  console.log(output);
}
