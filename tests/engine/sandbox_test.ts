import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LEAGUE_TERMS, rulesOf } from "../../lib/chase/terms.ts";
import { Player } from "../../lib/engine/player.ts";
import { moveTo } from "../../lib/engine/position.ts";
import { readableIn } from "../../lib/engine/sandbox/folder.ts";
import { loadPlugin } from "../../lib/engine/sandbox/mod.ts";
import { seededRandom } from "../../lib/platform/random.ts";
import { scratch } from "../support/cli.ts";
import { unixTest } from "../support/programs.ts";

const STAY = { kind: "action", action: { kind: "move", cell: 24 } };
const viewAt = (step) => ({
  ...new Player({ rules: rulesOf(LEAGUE_TERMS), role: "thief", random: Math.random }).view(),
  step,
});

/** The module as a brain whose `choose` gives its action or its fault. Step 1 begins a sub-game. */
async function load(
  source,
  { budgetMs = 60_000, memory = [], files = {}, links = {}, ...options } = {},
) {
  const folder = scratch(), path = join(folder.path, "brain", "my brain.ts");
  for (const [name, text] of Object.entries({ ...files, "brain/my brain.ts": source })) {
    mkdirSync(dirname(join(folder.path, name)), { recursive: true });
    writeFileSync(join(folder.path, name), text);
  }
  for (const [name, target] of Object.entries(links)) {
    symlinkSync(target.replace(/^\//, `${folder.path}/`), join(dirname(path), name));
  }
  try {
    const plugin = await loadPlugin(path, { loadMs: 60_000, ...options });
    const factory = plugin.backedBy(() => ({ choose: () => null }));
    let brain, fault;
    return {
      async choose(view, random = Math.random) {
        if (view.step === 1 || !brain) {
          brain = factory({ random, budgetMs, memory }, (words) => fault = words);
        }
        const action = await brain.choose(view);
        return action ? { kind: "action", action } : { kind: "fault", fault };
      },
      [Symbol.dispose]: () => (plugin.close(), folder[Symbol.dispose]()),
    };
  } catch (error) {
    folder[Symbol.dispose]();
    throw error;
  }
}

const choosing = (body) => `export default (context) => ({ async choose(view) { ${body} } });`;

Deno.test("loadPlugin makes one brain for each sub-game, with a seeded generator", async () => {
  using plugin = await load(`export default ({ random }) => {
    let turn = Math.floor(random() * 1000);
    return { choose: (view) => view.actions[turn++ % 5] };
  };`);
  const cells = [];
  for (const step of [1, 2, 3, 1, 2, 3]) {
    cells.push((await plugin.choose(viewAt(step), seededRandom(4))).action.cell);
  }
  assert.equal(new Set(cells).size, 3);
  assert.deepEqual(cells.slice(3), cells.slice(0, 3));
});

Deno.test("loadPlugin words each kind of fault, and asks the brain again next turn", async () => {
  const faults = {
    "throw new Error('boom\\x1b[2J\\n!')": 'threw "boom !" at my brain.ts:1',
    "Deno.exit(1)": 'threw "A plug-in may not exit" at my brain.ts:2',
    "return undefined": "returned undefined, which is not an action",
    "return 'N'": "returned 'N', which is not an action",
    "return { kind: 'move', cell: 99 }": "chose cell 99, which is off the board",
    "return { kind: 'move', cell: 0 }": "chose an illegal move at [0,0]: not a single step",
    "return { kind: 'barrier', cell: 25 }":
      "chose an illegal barrier at [3,4]: barrier by the thief",
  };
  const cases = Object.keys(faults).map((body, at) => `if (view.step === ${at + 1}) { ${body}; }`);
  using plugin = await load(choosing(`${cases.join("\n")} return view.actions[0];`));
  for (const [at, fault] of Object.values(faults).entries()) {
    assert.deepEqual(await plugin.choose(viewAt(at + 1)), { kind: "fault", fault });
  }
  assert.deepEqual(await plugin.choose(viewAt(20)), STAY);
});

Deno.test("loadPlugin survives an endless loop and a promise that never settles", async () => {
  const body = "if (view.step === 3) return new Promise(() => {}); while (view.step > 1);";
  using plugin = await load(choosing(`${body} return view.actions[0];`), { budgetMs: 200 });
  const faults = [];
  for (const step of [2, 3, 4, 5]) faults.push((await plugin.choose(viewAt(step))).fault);
  assert.deepEqual(faults, [...Array(3).fill("overran its 200 ms"), "sat out after 3 overruns"]);
  assert.deepEqual(await plugin.choose(viewAt(1)), STAY);
});

Deno.test("loadPlugin replaces a Worker that has gone silent, but only once", async () => {
  const body = "if (view.step % 2 === 0) { close(); await new Promise(() => {}); }";
  using plugin = await load(choosing(`${body} return view.actions[0];`), { budgetMs: 200 });
  assert.equal((await plugin.choose(viewAt(2))).fault, "hung");
  assert.deepEqual(await plugin.choose(viewAt(3)), STAY);
  assert.equal((await plugin.choose(viewAt(4))).fault, "hung");
  assert.equal((await plugin.choose(viewAt(5))).fault, "was retired because it kept hanging");
});

for (const role of ["police", "thief"]) {
  Deno.test(`a blocking ${role}'s new Worker sees the whole sub-game so far`, async () => {
    const known = ({ step, cell, board, played, heard }) =>
      JSON.stringify([step, cell, board, played, heard]);
    const lines = [], expected = [];
    using plugin = await load(
      choosing(`
        if (view.step === 3) { close(); await new Promise(() => {}); }
        console.log((${known})(view));
        return view.actions[0];`),
      { budgetMs: 200, blocking: true, print: (line) => lines.push(line) },
    );
    const player = new Player({ rules: rulesOf(LEAGUE_TERMS), role, random: Math.random });
    for (const barrier of [1, null, 8, null, 7]) {
      const quiet = { scent: null, hint: "Hello.", barrier: null, claim: null };
      if (role === "police") player.hear(quiet);
      const view = player.view();
      await plugin.choose(view);
      if (view.step !== 3) expected.push(known(view));
      const walls = role === "police" && barrier !== null;
      player.played(walls ? { kind: "barrier", cell: barrier } : moveTo(view.cell), "");
      if (role === "thief") player.hear({ ...quiet, barrier });
    }
    assert.deepEqual(lines, expected);
  });
}

Deno.test("loadPlugin grants nothing but reading the brain's folder, and relays its console", async () => {
  const lines = [];
  using plugin = await load(
    choosing(`
      const granted = (asked) => Deno.permissions.querySync(asked).state === "granted";
      const names = ["read", "write", "net", "env", "run", "sys", "ffi", "import"];
      console.log(names.filter((name) => granted({ name })), "\\x1b[2J");
      const folder = import.meta.dirname;
      console.error([folder, folder + "/.."].map((path) => granted({ name: "read", path })).join());
      console.count("move");
      return view.actions[0];`),
    { print: (line) => lines.push(line) },
  );
  await plugin.choose(viewAt(1));
  assert.deepEqual(lines, ["[]  [2J", "true,false", "move: 1"]);
});

Deno.test("loadPlugin refuses a module that cannot be loaded, and says why", async () => {
  const refused = (message) => ({ name: "UserError", message });
  await assert.rejects(
    loadPlugin("./no-such-brain.ts"),
    refused(/no-such-brain.ts: there is no such file/),
  );
  await assert.rejects(load("export default ("), refused(/my brain.ts: it threw "SyntaxError/));
  await assert.rejects(
    load("export const brain = 1;"),
    refused(/no function as its default export/),
  );
  await assert.rejects(
    load("await new Promise((done) => setTimeout(done, 1e9));", { loadMs: 100 }),
    refused(/took more than 100 ms to load/),
  );
});

Deno.test("loadPlugin names the file and line of an error, in a helper and in bad syntax", async () => {
  const files = {
    "brain/helper.ts": "interface Unused {\n  a: 1;\n}\nexport const fail = (): void => null.x;",
  };
  using plugin = await load(`import { fail } from "./helper.ts";\n${choosing("fail();")}`, {
    files,
  });
  assert.match((await plugin.choose(viewAt(1))).fault, /^threw "Cannot read .*" at helper.ts:4$/);
  const plain = { "brain/plain.js": "\nnull.x;" };
  await assert.rejects(load('import "./plain.js";', { files: plain }), {
    message: /plain.js:2\.$/,
  });
  await assert.rejects(load("\n\nexport default (;"), { message: / at my brain.ts:3\.$/ });
});

Deno.test("loadPlugin takes TypeScript as it is saved, in a CommonJS package too", async () => {
  const source = `import { Plugin } from "gridlock";\r\n${choosing("return view.actions[0];")}`;
  for (const saved of [`\uFEFF${source}`, Buffer.from(`\uFEFF${source}`, "utf16le")]) {
    using plugin = await load(saved, { files: { "package.json": '{"type":"commonjs"}' } });
    assert.deepEqual(await plugin.choose(viewAt(1)), STAY);
  }
  await assert.rejects(
    load('import "./old.cjs";', { files: { "brain/old.cjs": "exports.a = 1;" } }),
    { message: /must be an ES module/ },
  );
});

Deno.test("loadPlugin gives a brain its true name, and compiles its decorators", async () => {
  const files = {
    "brain/my brain.json": "0",
    "brain/twice.ts": `const twice = (method) => (n) => 2 * method(n);
      export class Sums { @twice static same(n: number) { return n; } }`,
  };
  using plugin = await load(
    `#!/usr/bin/env -S deno run
    import { Sums } from "./twice.ts";
    const first = Number(Deno.readTextFileSync(new URL(import.meta.url.replace(/ts$/, "json"))));
    Deno.statSync(import.meta.filename);
    ${choosing("return view.actions[first + Sums.same(1) - 2];")}`,
    { files },
  );
  assert.deepEqual(await plugin.choose(viewAt(1)), STAY);
});

Deno.test("loadPlugin names a file that fails to load as its author wrote it", async () => {
  const files = { "brain/עזר #1.js": "\nArray.prototype.last = () => 0;", "brain/bad.js": "a b" };
  const refusals = {
    "./עזר %231.js": /not extensible \(as are the built-in prototypes.*" at עזר #1.js:2\.$/,
    "./עזר": /"There is no עזר \(an import needs the file's whole name/,
    "./bad.js": /"Unexpected identifier 'b' at bad.js:1" at bad.js:1\.$/,
  };
  for (const [name, message] of Object.entries(refusals)) {
    await assert.rejects(load(`import "${name}";`, { files }), { message });
  }
});

/** What a brain gets of each path, by every way of reading and importing: texts, or errors. */
async function readings(paths, options) {
  const lines = [];
  using _plugin = await load(
    `import fs from "node:fs";
    const ways = [
      (path) => Deno.readTextFile(path),
      (path) => fs.readFileSync(path, "utf8"),
      (path) => fs.promises.open(path).then((file) => file.readFile("utf8").finally(() => file.close())),
      (path) => fetch("file://" + path).then((response) => response.text()),
      (path) => import("file://" + path, { with: { type: "json" } }).then((got) => got.default),
    ];
    for (const name of ${JSON.stringify(paths)}) {
      const path = import.meta.dirname + "/" + name;
      const got = await Promise.all(ways.map((way) => Promise.try(way, path).then(String, () => "no")));
      console.log([...new Set(got)].join());
    }
    export default () => {};`,
    { ...options, print: (line) => lines.push(line) },
  );
  return lines;
}

const LINKED_FILES = {
  "secrets/token.json": "666",
  "brain2/token.json": "666",
  "brain/own.json": "7",
  "brain/data/own.json": "7",
  "brain/deep/er/own.json": "7",
};

unixTest("no link in a brain's folder leads it to a file outside", async () => {
  const links = {
    "file.json": "../secrets/token.json",
    "absolute.json": "/secrets/token.json",
    "chain.json": "file.json",
    "folder": "../secrets",
    "above": "..",
    "same_start": "../brain2",
    "deep/er/file.json": "../../../secrets/token.json",
    "deep/er/folder": "/secrets",
    "inner": "deep",
    "itself": ".",
    "loop": "loop",
    "data_again": "data",
    "own_again.json": "own.json",
  };
  const outside = [
    ...["file.json", "absolute.json", "chain.json", "deep/er/file.json", "inner/er/file.json"],
    ...["folder", "above/secrets", "same_start", "deep/er/folder", "itself/folder"]
      .map((folder) => `${folder}/token.json`),
    "itself/../secrets/token.json",
  ];
  const inside = ["own.json", "own_again.json", "data_again/own.json", "deep/er/own.json"];
  assert.deepEqual(
    await readings([...outside, ...inside], { files: LINKED_FILES, links }),
    [...outside.map(() => "no"), ...inside.map(() => "7")],
  );
});

unixTest("links within a brain's folder work, and `..` after one does not lead out", async () => {
  const links = { "itself": ".", "data/up": "..", "again.json": "data/own.json" };
  const paths = ["again.json", "data/up/itself/own.json", "itself/../secrets/token.json"];
  assert.deepEqual(await readings(paths, { files: LINKED_FILES, links }), ["7", "7", "no"]);
  using _listing = await load("Deno.readDirSync(import.meta.dirname); export default () => {};", {
    files: LINKED_FILES,
    links,
  });
});

unixTest("a brain that needs a link out of its folder is told why it fails", async () => {
  const options = { files: { "shared.js": "" }, links: { "shared.js": "../shared.js" } };
  await assert.rejects(load('import "./shared.js";', options), /no link out of the folder/);
  await assert.rejects(
    load('Deno.readFileSync(import.meta.dirname + "/shared.js");', options),
    /shared\.js", but a brain may only read its own folder, and no link out of it/,
  );
});

unixTest("readableIn withholds what it has not seen to be safe", () => {
  using folder = scratch();
  const root = Deno.realPathSync(folder.path), at = (name) => join(root, name);
  const readable = (limit) =>
    readableIn(root, limit).map((path) => path.slice(root.length + 1)).sort();
  mkdirSync(at("a/b"), { recursive: true });
  for (const name of ["own", "a/own", "a/b/own"]) writeFileSync(at(name), "");
  assert.deepEqual(readable(), [""]);
  assert.deepEqual(readable(3), ["a/own", "own"]);
  symlinkSync("../../../not_signed_in_yet.json", at("a/b/later"));
  assert.deepEqual(readable(), ["a/b/own", "a/own", "own"]);
  Deno.removeSync(at("a/b/later"));
  mkdirSync(at("a/\uFFFD"));
  assert.deepEqual(readable(), ["a/b", "a/own", "own"]);
});
