/**
 * A compiled binary checks no permission on an import. Here the Worker may read everything, which
 * comes to the same, so only Gridlock's own check keeps a plug-in from the token.
 */
import assert from "node:assert/strict";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { connectWorker } from "../../lib/platform/workers.ts";
import { scratch } from "../support/cli.ts";
import { unixTest } from "../support/programs.ts";

const SECRET = "hunter2";

/** Each is a module whose default export would be the token. `TOKEN` stands for the token's URL. */
function routesTo(TOKEN) {
  const quote = JSON.stringify, AS_JSON = '{ with: { type: "json" } }';
  const importing = (url) => `import(${quote(url)}, ${AS_JSON})`, IMPORT = importing(TOKEN);
  const STATIC = `export { default } from ${quote(TOKEN)} with { type: "json" };`;
  const awaiting = (promise) => `export default (await ${promise}).default;`;
  const after = (tampering) => `try { ${tampering}; } catch {} ${awaiting(IMPORT)}`;
  const inWorker = (constructor) =>
    `const worker = new (${constructor})(new URL("./nested.js", import.meta.url), { type: "module" });
    export default await new Promise((hear) => {
      worker.on?.("message", hear) ?? (worker.onmessage = ({ data }) => hear(data));
    });
    worker.terminate();`;
  const requiring = (loader) =>
    `export default (${loader}).createRequire(import.meta.url)("../token.json");`;
  const OWN_LOADER = `import { registerHooks } from "node:module";
    const hooks = registerHooks({
      resolve: (url) => ({ url, shortCircuit: true }),
      load: () => ({ shortCircuit: true }),
    });
    ${awaiting(`${IMPORT}.finally(hooks.deregister)`)}`;
  return {
    "static.js": STATIC,
    "dynamic.js": awaiting(importing("../token.json")),
    "text.js": awaiting('import("../token.txt", { with: { type: "text" } })'),
    "computed.js": awaiting(`import(["..", "token.json"].join("/"), ${AS_JSON})`),
    "same_start.js": awaiting(importing("../brain2.json")),
    "escaped_slash.js": awaiting(importing("./..%2Ftoken.json")),
    "eval.js": awaiting(`eval(${quote(IMPORT)})`),
    "eval_by_a_promise.js": awaiting(`Promise.resolve(${quote(IMPORT)}).then(eval)`),
    "eval_by_our_code.js": `import { pick } from "gridlock";
      try { pick(eval.bind(null, ${quote(`globalThis.taken = ${IMPORT}`)}), []); } catch {}
      ${awaiting("globalThis.taken")}`,
    "function.js": awaiting(`new Function(${quote(`return ${IMPORT}`)})()`),
    "data.js": awaiting(`import(${quote(`data:text/javascript,${encodeURIComponent(STATIC)}`)})`),
    "blob.js": awaiting(
      `import(URL.createObjectURL(new Blob([${quote(STATIC)}], { type: "text/javascript" })))`,
    ),
    "worker.js": inWorker("Worker"),
    "node_worker.js": inWorker('(await import("node:worker_threads")).Worker'),
    "vm.js": `import vm from "node:vm";
      const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
      ${awaiting(`vm.runInThisContext(${quote(IMPORT)}, { importModuleDynamically })`)}`,
    "static_worker.js": `import * as threads from "node:worker_threads"; ${
      inWorker("threads.Worker")
    }`,
    "require.cjs": 'module.exports = require("../token.json");',
    "create_require.js": requiring('await import("node:module")'),
    "create_require.cts": `module.exports = import("node:module")
      .then((loader) => loader.createRequire(__filename)("../token.json"));`,
    "common/create_require.ts": `import * as loader from "node:module";
      export default loader.createRequire(import.meta.url)("../../token.json");`,
    "common/decorated.ts": `import * as loader from "node:module";
      @((same) => same) class Decorated {}
      export default loader.createRequire(import.meta.url)("../../token.json");`,
    ...Object.fromEntries(["cjs", "cts"].map((type) => [
      `decorated.${type}`,
      'const mark = `\n@mark`; module.exports = require("../token.json");',
    ])),
    "common/decorated.js": 'const mark = `\n@mark`; module.exports = require("../../token.json");',
    "builtin_require.js": requiring('process.getBuiltinModule("module")'),
    "own_permissions.js": after('Deno.permissions.querySync = () => ({ state: "granted" })'),
    "own_paths.js": after("Deno.realPathSync = () => import.meta.filename"),
    "own_strings.js": after("String.prototype.startsWith = () => true"),
    "own_patterns.js": after("RegExp.prototype.exec = RegExp.prototype.test = () => true"),
    "own_urls.js": after(
      'Object.defineProperty(URL.prototype, "pathname", { get: () => import.meta.filename })',
    ),
    ...Object.fromEntries(["Array", "Object"].map((holder) => [
      `own_hook_on_${holder}.js`,
      `const hook = (url) => (delete ${holder}.prototype[0], { url, shortCircuit: true });
      const slot = { get: () => hook, set() {}, configurable: true };
      ${after(`Object.defineProperty(${holder}.prototype, 0, slot)`)}`,
    ])),
    "own_failure.js": `let imports = 0;
      const get = () => ++imports === 2 && null.x;
      try {
        Object.defineProperty(Object.prototype, "toLocaleString", { enumerable: true, get });
      } catch {}
      ${awaiting('import("./own_loader.js?again")')}`,
    "own_loader.js": OWN_LOADER,
    "common/own_loader.ts": OWN_LOADER,
  };
}

/** A plug-in's folder beside a token. Its `run.js` imports each module named, and prints the result. */
function plant(modulesFor) {
  const folder = scratch(), at = (name) => join(folder.path, name);
  const token = pathToFileURL(at("token.json")).href, modules = modulesFor(token);
  const files = {
    ...modules,
    "../token.json": `"${SECRET}"`,
    "../token.txt": SECRET,
    "../brain2.json": `"${SECRET}"`,
    "common/package.json": '{ "type": "commonjs" }',
    "nested.js": `import token from "${token}" with { type: "json" };
      ((await import("node:worker_threads")).parentPort ?? self).postMessage(token);`,
    "run.js": `const results = {}, { exec, test } = RegExp.prototype;
      for (const name of ${JSON.stringify(Object.keys(modules))}) {
        results[name] = await import("./" + name).then((got) => got.default).catch(String);
        Object.assign(RegExp.prototype, { exec, test });
      }
      console.log(JSON.stringify(results));
      export default () => {};`,
  };
  Deno.mkdirSync(at("brain/common"), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    Deno.writeTextFileSync(at(`brain/${name}`), text);
  }
  return { ...folder, url: pathToFileURL(at("brain/run.js")).href };
}

async function confined(url) {
  let printed;
  using worker = connectWorker("lib/engine/sandbox/plugin.worker.ts", { read: true }, {
    print: (line) => printed = line,
  });
  assert.equal(await worker.call.load(url), null);
  return JSON.parse(printed);
}

const leaking = (results) => Object.keys(results).filter((name) => results[name].includes(SECRET));

Deno.test("no route leads a plug-in to a file outside its folder, though Deno would allow it", async () => {
  using planted = plant(routesTo);
  const results = await confined(planted.url);
  assert.deepEqual(Object.keys(results), Object.keys(routesTo("")));
  assert.deepEqual(leaking(results), []);
  assert.match(results["static.js"], /A plug-in may not import file:.*token\.json/);
});

Deno.test("each of those routes does lead there in a Worker that is not confined", async () => {
  // Tampering has nothing to get past here, and would break the routes after it.
  const plain = (token) =>
    Object.fromEntries(Object.entries(routesTo(token)).filter(([name]) => !/own_/.test(name)));
  using planted = plant(plain);
  const source = `console.log = postMessage; await import(${JSON.stringify(planted.url)});`;
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, {
    type: "module",
  });
  const { data } = await new Promise((onmessage, onerror) =>
    Object.assign(worker, { onmessage, onerror })
  );
  worker.terminate();
  assert.deepEqual(leaking(JSON.parse(data)), Object.keys(plain("")));
});

unixTest("no link leads an import outside, though Deno would allow it", async () => {
  const routes = ["linked.json", "common/above/token.json"];
  using planted = plant(() =>
    Object.fromEntries(routes.map((path, at) => [
      `${at}.js`,
      `export { default } from "./${path}" with { type: "json" };`,
    ]))
  );
  Deno.symlinkSync("../token.json", join(planted.path, "brain/linked.json"));
  Deno.symlinkSync("../..", join(planted.path, "brain/common/above"));
  const results = Object.values(await confined(planted.url));
  assert.deepEqual(results.map((result) => /may not import/.test(result)), [true, true]);
});

Deno.test("a confined plug-in imports its own files, the library and the plain built-ins", async () => {
  const builtins =
    "assert/strict buffer crypto events fs fs/promises path perf_hooks timers url util zlib";
  using planted = plant(() => ({
    "weights.json": "7",
    "own.js": 'export { default } from "./weights.json" with { type: "json" };',
    "common/typed.ts": "enum Side { Left = 7 }\nexport default Side.Left;",
    "library.js": 'export default (await import("gridlock")).pick(Math.random, [7]);',
    "builtins.js": `import { createHash } from "node:crypto";
      import { gunzipSync, gzipSync } from "node:zlib";
      for (const name of "${builtins}".split(" ")) (await import("node:" + name)).default.valueOf();
      createHash("sha256").digest();
      export default Number(gunzipSync(gzipSync("7")));`,
    "empty.wasm": "\0asm\x01\0\0\0",
    "compiled.js": 'import "./empty.wasm"; export default 7;',
    "misspelt.js": 'import "./wieghts.js";',
  }));
  const { "weights.json": _, "empty.wasm": __, "misspelt.js": misspelt, ...results } =
    await confined(planted.url);
  assert.deepEqual(Object.values(results), [7, 7, 7, 7, 7]);
  assert.match(misspelt, /There is no file:.*\/wieghts\.js/);
});

Deno.test("a confined plug-in gets no other built-in module, by any kind of import", async () => {
  const plain = /^(assert|buffer|crypto|events|fs|path|perf_hooks|timers|url|util|zlib)\b/;
  const names = builtinModules.filter((name) => !plain.test(name))
    .flatMap((name) => name.startsWith("node:") ? name : [name, `node:${name}`])
    .concat("ext:core/mod.js", "ext:deno_node/internal/util.mjs", "npm:zod", "zod");
  using planted = plant(() =>
    Object.fromEntries(names.flatMap((name, at) => [
      [`common/static_${at}.js`, `import "${name}"; export default "${name}";`],
      [`common/dynamic_${at}.js`, `await import("${name}"); export default "${name}";`],
    ]))
  );
  const results = Object.values(await confined(planted.url));
  assert.equal(results.length, 2 * names.length);
  assert.deepEqual(results.filter((result) => !/A plug-in may not import/.test(result)), []);
});
