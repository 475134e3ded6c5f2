/** Builds the program that every installation runs. It needs Deno and nothing else. */
import { globSync, readdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import manifest from "../deno.json" with { type: "json" };
import { writeAtomically } from "../lib/platform/files.ts";
import { browserScript } from "../lib/platform/installation.ts";
import { deno, graphOf, PROJECT } from "./deno.ts";

export const BUNDLE: string = join(PROJECT, "dist", "bundle");

export async function bundle(): Promise<void> {
  rmSync(BUNDLE, { recursive: true, force: true });
  const workers = globSync("{lib,ui}/**/*.worker.ts", { cwd: PROJECT });
  await deno([
    // Never `--minify`: it inlines a `using` variable that is read once, and so never disposes of it.
    ...["bundle", "-q", "--code-splitting", "--format=esm"],
    // Ink loads this only for React's developer tools, and does not install it.
    "--external=react-devtools-core",
    ...[`--outdir=${BUNDLE}`, "main.ts", "mod.ts", "bin/tethered.ts", ...workers],
  ]);
  for (const path of globSync("ui/**/*.browser.ts", { cwd: PROJECT })) {
    const script = await browserScript(path as Parameters<typeof browserScript>[0]);
    writeAtomically(join(BUNDLE, path.replace(/\.ts$/, ".js")), script);
  }
  await tidy();
  const { permissions, unstable, nodeModulesDir } = manifest;
  const imports = { gridlock: "./mod.js" };
  const config = { imports, permissions, unstable, nodeModulesDir, lock: false };
  Deno.writeTextFileSync(join(BUNDLE, "deno.json"), `${JSON.stringify(config, null, 2)}\n`);
  Deno.writeTextFileSync(join(BUNDLE, "NOTICES.txt"), await notices());
}

async function tidy(): Promise<void> {
  const { npmCache } = JSON.parse(await deno(["info", "--json"]));
  const cache = relative(PROJECT, npmCache).replaceAll("\\", "/");
  // Each library's code is labelled with its path in this machine's cache, registry included.
  const localPath = new RegExp(`${RegExp.escape(cache)}/[^/]+/`, "g");
  for (const path of globSync("**/*.js", { cwd: BUNDLE })) {
    const file = join(BUNDLE, path);
    Deno.writeTextFileSync(file, Deno.readTextFileSync(file).replace(localPath, ""));
  }
}

/** The licences of the libraries that go into the bundle, which must travel with it. */
async function notices(): Promise<string> {
  const graph = await graphOf(globSync("{lib,ui}/**/*.{ts,tsx}", { cwd: PROJECT }));
  const used = new Set(graph.modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  // A Set visits what is added during the loop, so this reaches every depth.
  for (const name of used) graph.npmPackages[name].dependencies.forEach((next) => used.add(next));
  return [...used].sort().map((name) => noticeOf(graph.npmPackages[name].localPath)).join("\n\n");
}

function noticeOf(folder: string): string {
  const read = (file: string): string => Deno.readTextFileSync(join(folder, file));
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file)).map(read);
  return [`== ${name} ${version} (${license}) ==`, ...texts].join("\n\n");
}
