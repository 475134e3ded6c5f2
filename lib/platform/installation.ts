/** Where this program's own files are, in a checkout and in the bundle built from it. */
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "./errors.ts";
import { exists } from "./files.ts";

const BUNDLED = import.meta.url.endsWith(".js");

// The bundler moves this module into a shared chunk at the top of the bundle.
const ROOT = new URL(BUNDLED ? "./" : "../../", import.meta.url);

/** The file at `path` from the project's root. The bundle keeps entry files there, as `.js`. */
export function ownFile(path: string): URL {
  return new URL(BUNDLED ? path.replace(/\.ts$/, ".js") : path, ROOT);
}

/** All that `import "gridlock"` reads. A checkout's root will not do: it may hold credentials. */
export function ownCode(): URL[] {
  return BUNDLED ? [ROOT] : ["mod.ts", "deno.json", "lib"].map(ownFile);
}

/**
 * A page's script, with all that it imports, as one piece of JavaScript. An installation has it
 * ready. A checkout bundles it now, and not with `deno bundle`, which would need the network.
 */
export async function browserScript(path: `ui/${string}.browser.ts`): Promise<string> {
  if (BUNDLED) return Deno.readTextFile(ownFile(path));
  const cwd = fileURLToPath(ROOT);
  const args = [
    ...["run", "-q", "--allow-read", "--allow-env", "--allow-run", "--allow-sys", "esbuild", path],
    ...["--bundle", "--format=esm", "--target=es2022", "--log-level=error"],
  ];
  const { success, stdout, stderr } = await new Deno.Command(denoCommand(), { args, cwd }).output();
  const text = new TextDecoder().decode(success ? stdout : stderr);
  if (success) return text;
  throw new UserError(`Cannot build the page. ${text}`);
}

/** We may run `deno` only as the PATH names it, which is often a link to our own executable. */
export function denoCommand(): string {
  const own = Deno.execPath();
  if (Deno.permissions.querySync({ name: "run", command: own }).state === "granted") return own;
  const folders = Deno.env.get("PATH")?.split(delimiter) ?? [];
  const names = Deno.build.os === "windows" ? ["deno.exe", "deno.cmd"] : ["deno"];
  if (folders.some((folder) => names.some((name) => exists(join(folder, name))))) return "deno";
  throw new UserError(
    `This command starts a second Deno, which must be on the PATH: add the folder of ${own} to it.`,
  );
}
