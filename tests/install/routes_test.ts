import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  globSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  symlinkSync,
} from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { VERSION } from "../../lib/platform/version.ts";
import { PROJECT } from "../../scripts/deno.ts";
import manifest from "../../deno.json" with { type: "json" };
import { CACHES, scratch } from "../support/cli.ts";
import { blocksIn } from "../support/manual.ts";
import { run } from "./commands.ts";
import { exercise } from "./exercise.ts";

/** The npm that builds a git dependency reads these too, and would wait on the registry for each. */
const QUIET_NPM = {
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

const room = scratch(), OURS = { ...Deno.env.toObject(), ...QUIET_NPM, DENO_DIR: CACHES.DENO_DIR };
addEventListener("unload", () => room[Symbol.dispose]());

function folder(name) {
  mkdirSync(join(room.path, name));
  return join(room.path, name);
}

/** A folder for PATH that holds the programs on ours whose names are `wanted`. */
function programs(name, wanted) {
  const bin = folder(name), cwds = OURS.PATH.split(delimiter).filter((path) => existsSync(path));
  for (const cwd of cwds) {
    for (const program of readdirSync(cwd).filter(wanted)) {
      const link = join(bin, program);
      if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync(resolve(cwd, program), link);
    }
  }
  return bin;
}

/** The working tree as a repository of its own, so that no build touches the real one. */
async function clone() {
  const cwd = folder("a clone"), git = (...args) => run(["git", ...args], { cwd, env: OURS });
  const { stdout } = await git("-C", PROJECT, "ls-files", "-zco", "--exclude-standard");
  for (const path of stdout.split("\0").filter((path) => path && existsSync(join(PROJECT, path)))) {
    cpSync(join(PROJECT, path), join(cwd, path));
  }
  await git("init", "-q");
  await git("add", "-A");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "All");
  return { cwd, env: OURS };
}

const source = await clone();
const NODE = programs("only node", (name) => name === "node");
const NPM = programs("all but deno", (name) => name !== "deno");

async function npmInstall(name, ...args) {
  const place = { cwd: folder(name), env: { ...OURS, PATH: NPM } };
  await run([join(NPM, "npm"), "install", "--prefix=.", ...args], place);
  return { place, bin: (name) => join(place.cwd, "node_modules", ".bin", name) };
}

Deno.test("npm: the tarball, with install scripts forbidden", async (t) => {
  await run(["npm", "pack"], source);
  const tarball = join(source.cwd, `gridlock-${VERSION}.tgz`);
  const { place, bin } = await npmInstall("from tarball", "--ignore-scripts", tarball);
  await exercise(t, bin("gridlock"), NODE);

  await t.step("gives a script the library, with its types", async () => {
    const { ts: script, text: printed } = blocksIn("brains.md");
    const deno = (status, ...args) => run([bin("deno"), ...args], place, status);
    Deno.writeTextFileSync(join(place.cwd, "script.ts"), script);
    await run([bin("gridlock"), "play", "--games", "1"], place);
    const logs = globSync("logs/*/log_*.json", { cwd: place.cwd });
    assert.equal((await deno(0, "run", "--check", "-R", "script.ts", ...logs)).stdout, printed);
    Deno.writeTextFileSync(join(place.cwd, "script.ts"), script.replace(".likeliest", ".best"));
    assert.match((await deno(1, "check", "script.ts")).stderr, /'best' does not exist .*'Belief'/);
    const { stderr } = await run([join(NODE, "node"), "-e", "import('gridlock')"], place, 1);
    assert.match(stderr, /runs on Deno/);
  });

  await t.step("holds every file that its docs link to", () => {
    const docs = join(place.cwd, "node_modules", "gridlock", "docs");
    const links = readdirSync(docs).filter((page) => page.endsWith(".md")).flatMap((page) =>
      [...Deno.readTextFileSync(join(docs, page)).matchAll(/\]\(([^:#)]+)[#)]/g)].map(([, to]) =>
        to
      )
    );
    assert.ok(links.some((link) => link.startsWith("../examples")));
    assert.ok(existsSync(join(docs, "..", "CHANGELOG.md")));
    assert.deepEqual(links.filter((link) => !existsSync(join(docs, link))), []);
  });

  await t.step("holds its libraries' licences, and no path of this machine", () => {
    const cwd = join(place.cwd, "node_modules", "gridlock", "dist", "bundle");
    const read = (path) => Deno.readTextFileSync(join(cwd, path));
    assert.match(read("NOTICES.txt"), /^== ink .*\n\nMIT License/m);
    const telling = (path) =>
      [basename(room.path), OURS.DENO_DIR].some((p) => read(path).includes(p));
    assert.deepEqual(globSync("**/*.{js,ts,json,txt}", { cwd }).filter(telling), []);
  });
});

Deno.test("npm: a git URL, on a machine without Deno", async (t) => {
  const { bin } = await npmInstall("from git", `git+file://${source.cwd}`);
  await exercise(t, bin("gridlock"), NODE);
});

Deno.test("npm: a git URL installs globally with --install-links, and says so without", async () => {
  const place = { cwd: folder("global"), env: { ...OURS, PATH: NPM } };
  const install = [join(NPM, "npm"), "install", "-g", "--prefix", place.cwd];
  const url = `git+file://${source.cwd}`;
  assert.match((await run([...install, url], place, 2)).stderr, /add --install-links/);
  await run([...install, "--install-links", url], place);
  const { stdout } = await run([join(place.cwd, "bin", "gridlock"), "--version"], place);
  assert.equal(stdout, `${VERSION}\n`);
});

Deno.test("deno install", async (t) => {
  const root = folder("deno root");
  await run([Deno.execPath(), "task", "install", "--root", root], source);
  const onlyDeno = folder("only deno");
  symlinkSync(Deno.execPath(), join(onlyDeno, "deno"));
  await exercise(t, join(root, "bin", "gridlock"), onlyDeno);
});

// With Deno itself in place of the runtime that it would download, the result cannot be run.
Deno.test("deno compile embeds the program, its Workers and its permissions", async () => {
  const env = { ...OURS, DENORT_BIN: Deno.execPath() };
  await run([Deno.execPath(), "task", "compile"], { ...source, env });
  const binary = Deno.readFileSync(join(source.cwd, "dist", "gridlock"));
  const text = new TextDecoder("latin1").decode(binary);

  const settings = JSON.parse(text.match(/\{"argv":\[\].*?"app_name":"gridlock"\}/)[0]);
  const { env: { allow }, sys } = manifest.permissions.default;
  const { allow_env, allow_sys, allow_run, allow_ffi, prompt } = settings.permissions;
  assert.deepEqual([allow_env, allow_sys, allow_ffi, prompt], [allow, sys, null, false]);
  assert.deepEqual(allow_run, Deno.build.os === "linux" ? ["/proc/self/exe", "git", "claude"] : []);
  assert.ok(settings.unstable_config.features.includes("worker-options"));
  assert.deepEqual([settings.entrypoint_key, settings.node_modules], ["main.js", null]);

  const embedded = new Set(text.matchAll(/\{"File":\{"n":"([^"]+)"/g).map(([, name]) => name));
  const workers = globSync("lib/**/*.worker.ts", { cwd: PROJECT });
  const chunks = globSync("*.js", { cwd: join(source.cwd, "dist", "bundle") });
  const needed = [...workers.map((path) => `${basename(path, ".ts")}.js`), ...chunks];
  assert.ok(workers.length > 0 && chunks.includes("mod.js"));
  assert.deepEqual(needed.filter((name) => !embedded.has(name)), []);
});
