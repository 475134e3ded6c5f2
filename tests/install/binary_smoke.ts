/** For a compiled binary: `deno task test:binary dist/gridlock`. */
import { extname, join } from "node:path";
import { scratch } from "../support/cli.ts";
import { exercise } from "./exercise.ts";

Deno.test("the binary works under another name, with nothing on the PATH", async (t) => {
  using folder = scratch(), nothing = scratch();
  const [binary] = Deno.args, copy = join(folder.path, `renamed copy${extname(binary)}`);
  Deno.copyFileSync(binary, copy);
  await exercise(t, copy, nothing.path);
});
