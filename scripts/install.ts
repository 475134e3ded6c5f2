/** Installs the `gridlock` command. Arguments, such as `--root DIR`, go to `deno install`. */
import { join } from "node:path";
import { PERMISSIONS } from "../lib/cli/permissions.ts";
import { BUNDLE, bundle } from "./bundle.ts";
import { deno } from "./deno.ts";

await bundle();
await deno([
  ...["install", "--global", "--force", "--name=gridlock", ...PERMISSIONS, ...Deno.args],
  ...["--config", join(BUNDLE, "deno.json"), join(BUNDLE, "main.js")],
], "inherit");
