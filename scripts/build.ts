/** Builds the bundle, and then one way of installing it: `npm`, `install` or `compile`. */
import { globSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { binaryPermissions, PERMISSIONS } from "../lib/cli/relaunch.ts";
import { BUNDLE, bundle } from "./bundle.ts";
import { deno, graphOf, PROJECT } from "./deno.ts";

const PROGRAM = ["--config", join(BUNDLE, "deno.json"), join(BUNDLE, "main.js")];

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

/** What the npm package holds besides the bundle: type declarations for mod.ts. */
async function npm(): Promise<void> {
  await bundle();
  const types = join(BUNDLE, "types");
  const sources = (await graphOf(["mod.ts"])).modules
    .filter(({ specifier }) => /^file:.*\.ts$/.test(specifier))
    .map(({ specifier }) => relative(PROJECT, fileURLToPath(specifier)));
  await deno(["transpile", "-q", "--declaration", `--outdir=${types}`, ...sources]);
  // Deno writes JavaScript beside the declarations, and this machine's paths into them.
  for (const path of globSync("**/*.{js,ts}", { cwd: types })) {
    const file = join(types, path), text = Deno.readTextFileSync(file);
    if (path.endsWith(".js")) Deno.removeSync(file);
    else {
      const up = `./${"../".repeat(path.split(sep).length - 1)}`;
      const bare = text.replace(/^\/\/\/ <amd-module .*\n/m, "");
      Deno.writeTextFileSync(file, bare.replaceAll(pathToFileURL(PROJECT).href, up));
    }
  }
}

/** Installs the `gridlock` command. `args`, such as `--root DIR`, go to `deno install`. */
async function install(args: readonly string[]): Promise<void> {
  await bundle();
  // The command inherits `-q`, without which Deno would remark on every program it cannot find.
  const options = ["-q", "--global", "--force", "--name=gridlock", ...PERMISSIONS, ...args];
  await deno(["install", ...options, ...PROGRAM]);
  console.log(
    "Installed gridlock. Deno's bin folder, by default ~/.deno/bin, must be on your PATH.",
  );
}

/** Compiles a binary into dist/ for each target named, for `all`, or else for this machine. */
async function compile(args: readonly string[]): Promise<void> {
  const targets = args.flatMap((target) => target === "all" ? TARGETS : target);
  const unknown = targets.find((target) => !TARGETS.includes(target));
  if (unknown !== undefined) {
    console.error(`There is no target "${unknown}". Choose from: all, ${TARGETS.join(", ")}.`);
    Deno.exit(2);
  }
  await bundle();
  // Deno cannot see that Workers, plug-ins and pages will load these.
  const includes = globSync(["*.js", "{lib,ui}/**/*.js", "NOTICES.txt"], { cwd: BUNDLE })
    .map((path) => `--include=${join(BUNDLE, path)}`);
  for (const target of targets.length > 0 ? targets : [null]) {
    const name = target === null ? "gridlock" : `gridlock-${target}`;
    const platform = target ?? Deno.build.target;
    const output = join("dist", platform.includes("windows") ? `${name}.exe` : name);
    await deno([
      ...["compile", "-q", "--no-check", `--target=${platform}`, `--output=${output}`],
      ...[...binaryPermissions(platform), ...includes, ...PROGRAM],
    ]);
    console.log(output);
  }
}

const ROUTES: Record<string, typeof install> = { npm, install, compile };
const [route, ...args] = Deno.args;
await ROUTES[route](args);
