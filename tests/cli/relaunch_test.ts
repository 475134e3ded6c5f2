import assert from "node:assert/strict";
import { globSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import manifest from "../../deno.json" with { type: "json" };
import npm from "../../package.json" with { type: "json" };
import { PERMISSIONS, relaunch } from "../../lib/cli/relaunch.ts";
import { PROJECT } from "../../scripts/deno.ts";
import { gridlock, scratch } from "../support/cli.ts";
import { unixTest } from "../support/programs.ts";

const ONE_GAME = ["play", "--games", "1", "--json"];

async function evaluate(flags, code) {
  using folder = scratch();
  const script = join(folder.path, "script.js");
  Deno.writeTextFileSync(script, code);
  const args = ["run", "-q", "-c", join(PROJECT, "deno.json"), ...flags, script];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  return JSON.parse(new TextDecoder().decode(stdout));
}

Deno.test("the permission flags grant what deno.json's permission set grants", async () => {
  const queries = [
    ...["net", "read", "write", "ffi", "sys", "run", "env"].map((name) => ({ name })),
    ...["cpus", "hostname"].map((kind) => ({ name: "sys", kind })),
    ...["deno", "sh"].map((command) => ({ name: "run", command })),
    ...["GRIDLOCK_X", "AWS_SECRET_ACCESS_KEY"].map((variable) => ({ name: "env", variable })),
  ];
  const code = `console.log(JSON.stringify(${JSON.stringify(queries)}
    .filter((query) => Deno.permissions.querySync(query).state === "granted")
    .map((query) => Object.values(query).join(" ").trim())))`;
  const granted = ["net", "read", "write", "sys cpus", "run deno", "env GRIDLOCK_X"];
  assert.deepEqual(await evaluate(["-P"], code), granted);
  assert.deepEqual(await evaluate(PERMISSIONS, code), granted);
});

Deno.test("every task that runs the program has that set and no more", () => {
  const tasks = Object.entries(manifest.tasks).filter(([, line]) =>
    /^deno run .*main\.ts/.test(line)
  );
  assert.ok(tasks.length > 10);
  for (const [name, line] of tasks) {
    assert.equal(line, `deno run -q --no-prompt -P main.ts ${name}`.replace(/ gridlock$/, ""));
  }
});

Deno.test("package.json has the program's version, and nothing that Deno would install", () => {
  assert.equal(npm.version, manifest.version);
  assert.deepEqual([npm.dependencies, npm.devDependencies], [undefined, undefined]);
});

Deno.test("a first run downloads nothing that only tests use, and tests run on the same versions", () => {
  const [program, tests] = ["deno.lock", "tests/deno.lock"]
    .map((path) => JSON.parse(Deno.readTextFileSync(join(PROJECT, path))));
  const forTests = Object.keys(manifest.scopes["./tests/"]);
  const locked = Object.keys(program.npm);
  assert.deepEqual(forTests.filter((name) => locked.some((id) => id.startsWith(`${name}@`))), []);
  for (const [wanted, version] of Object.entries(program.specifiers)) {
    assert.equal(tests.specifiers[wanted], version, wanted);
  }
});

unixTest("the sparring partner starts through a link, and with LD_LIBRARY_PATH set", async () => {
  using folder = scratch();
  symlinkSync(Deno.execPath(), join(folder.path, "deno"));
  const env = { PATH: ["/nowhere", folder.path].join(delimiter), LD_LIBRARY_PATH: "/opt/cuda/lib" };
  const { code, stderr } = await gridlock(ONE_GAME, { cwd: folder.path, env });
  assert.equal(code, 0, stderr);
});

Deno.test("a Deno that is not on the PATH is told so", async () => {
  using folder = scratch();
  const { code, stderr } = await gridlock(ONE_GAME, {
    cwd: folder.path,
    env: { PATH: "/nowhere" },
  });
  assert.equal(code, 2);
  assert.match(
    stderr,
    /^This command starts a second Deno, which must be on the PATH: add .*\.\n$/,
  );
});

Deno.test({
  name: "a full stdout is one sentence, and the series is still saved (Linux)",
  ignore: Deno.build.os !== "linux",
  async fn() {
    using folder = scratch();
    const { command, args } = relaunch(["play", "--games", "2", "--headless"]);
    const { code, stderr } = await new Deno.Command("sh", {
      args: ["-c", '"$@" >/dev/full', "sh", command, ...args],
      cwd: folder.path,
    }).output();
    assert.equal(code, 2);
    assert.match(
      new TextDecoder().decode(stderr),
      /^Cannot write to standard output: No space left on device\.\n$/m,
    );
    assert.equal(globSync("logs/*/result_*.json", { cwd: folder.path }).length, 1);
  },
});
