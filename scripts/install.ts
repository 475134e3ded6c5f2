/** Installs the `gridlock` command. Arguments, such as `--root DIR`, go to `deno install`. */
import { join } from "node:path";
import { PERMISSIONS } from "../lib/cli/permissions.ts";
import { BUNDLE, bundle } from "./bundle.ts";
import { deno } from "./deno.ts";

await bundle();
// The command inherits `-q`, without which Deno would remark on every program it cannot find.
await deno([
  ...["install", "-q", "--global", "--force", "--name=gridlock", ...PERMISSIONS, ...Deno.args],
  ...["--config", join(BUNDLE, "deno.json"), join(BUNDLE, "main.js")],
]);
console.log("Installed gridlock. Deno's bin folder, by default ~/.deno/bin, must be on your PATH.");
