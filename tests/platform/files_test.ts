import assert from "node:assert/strict";
import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeFile, writeAtomically } from "../../lib/platform/files.ts";
import { scratch } from "../support/cli.ts";
import { unixTest } from "../support/programs.ts";

Deno.test("a write clears away what a killed write left, and nothing else", () => {
  using folder = scratch();
  const [abandoned, underWay] = [0, 1].map(() => `.${crypto.randomUUID()}.tmp`);
  for (const name of [abandoned, underWay, ".notes.tmp"]) {
    writeFileSync(join(folder.path, name), "half");
    if (name !== underWay) utimesSync(join(folder.path, name), 0, Date.now() / 1000 - 3600);
  }
  writeAtomically(join(folder.path, "log.json"), "{}");
  assert.deepEqual(readdirSync(folder.path).sort(), [underWay, ".notes.tmp", "log.json"].sort());
});

Deno.test("a write replaces a file that another program is reading", async () => {
  using folder = scratch();
  const path = join(folder.path, "ledger.json");
  writeFileSync(path, "old");
  const code = 'Deno.openSync(Deno.args[0]); console.log("open"); setTimeout(() => {}, 200);';
  const options = { args: ["eval", "--no-config", code, path], stdout: "piped" };
  await using reader = new Deno.Command(Deno.execPath(), options).spawn();
  await reader.stdout.values().next();
  writeAtomically(path, "new");
  assert.equal(Deno.readTextFileSync(path), "new");
  await reader.status;
});

unixTest(
  "a file that is missing counts as removed, and one that cannot be reached does not",
  () => {
    using folder = scratch();
    const loop = join(folder.path, "loop");
    removeFile(loop);
    Deno.symlinkSync(loop, loop);
    assert.throws(() => removeFile(join(loop, "file")), { code: "ELOOP" });
  },
);
