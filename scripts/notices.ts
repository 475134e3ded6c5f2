/** The licences of the libraries that go into the bundle, which must travel with it. */
import { globSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { graphOf, PROJECT } from "./deno.ts";

export async function notices(): Promise<string> {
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
