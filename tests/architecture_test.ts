import assert from "node:assert/strict";
import { globSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { graphOf, PROJECT } from "../scripts/deno.ts";
import { scratch } from "./support/cli.ts";

/** A folder may import those before it, types included. `lib` is the files directly in lib/. */
const LAYERS = [
  "lib",
  "lib/chase",
  "lib/protocol",
  "lib/talk",
  "lib/engine",
  "lib/audit",
  "lib/arena",
  "lib/replay",
  "lib/records",
  "lib/settings",
  "lib/net",
  "lib/services",
  "lib/peer",
  "lib/table",
  "lib/doctor",
  "lib/scripting",
  "ui",
  "lib/cli",
];

/** These, and everything that they import at run time, only compute. */
const PURE = /^lib\/(chase|protocol|talk|engine|audit)\/|^lib\/peer\/(machine|loop|compose)\.ts$/;
const PURE_LIBRARIES = /^npm:\/?(zod|fastest-levenshtein)@|^node:crypto$/;
const IMPURE_GLOBALS = new Set([
  ...["Deno", "process", "globalThis", "self", "navigator", "console", "localStorage"],
  ...["fetch", "Worker", "WebSocket", "postMessage", "prompt"],
  ...["performance", "Temporal", "setTimeout", "setInterval", "setImmediate", "crypto"],
]);

/** Each source file's imports, as `{ to, atRunTime }` by its path. */
async function importsIn(folder) {
  const { modules } = await graphOf(globSync("{lib,ui}/**/*.{ts,tsx}", { cwd: folder }), folder);
  const pathOf = (url) => url.replace(pathToFileURL(join(folder, "/")).href, "");
  return new Map(
    modules.filter(({ specifier }) => /^file:.*\.tsx?$/.test(specifier)).map((module) => [
      pathOf(module.specifier),
      (module.dependencies ?? []).map(({ code, type, specifier }) => (
        { to: pathOf((code ?? type).specifier ?? specifier), atRunTime: code !== undefined }
      )),
    ]),
  );
}

function backwardImports(imports) {
  const layerOf = (path) => LAYERS.indexOf(path.match(/^lib\/[^/]+(?=\/)|^\w+/)[0]);
  return [...imports].flatMap(([from, edges]) =>
    layerOf(from) < 0
      ? [`${from} is in no layer`]
      : edges.filter(({ to }) => imports.has(to) && layerOf(to) > layerOf(from))
        .map(({ to }) => `${from} imports ${to}`)
  ).sort();
}

function impurities(imports, folder) {
  const files = new Set(imports.keys().filter((path) => PURE.test(path))), found = [];
  for (const from of files) {
    for (const { to } of imports.get(from).filter(({ atRunTime }) => atRunTime)) {
      if (imports.has(to)) files.add(to);
      else if (!PURE_LIBRARIES.test(to)) found.push(`${from} imports ${to}`);
    }
    const uses = Deno.lint.runPlugin(PURITY, from, Deno.readTextFileSync(join(folder, from)));
    found.push(...uses.map(({ message }) => `${from} uses ${message}`));
  }
  return [...new Set(found)].sort();
}

const PURITY = {
  name: "purity",
  rules: {
    "no-effects": {
      create(context) {
        const report = (node) =>
          context.report({ node, message: context.sourceCode.getText(node) });
        const isKey = (node) => {
          const { property, key, computed } = node.parent;
          return !computed && (property ?? key)?.range[0] === node.range[0];
        };
        return {
          Identifier: (node) => IMPURE_GLOBALS.has(node.name) && !isKey(node) && report(node),
          "MemberExpression[object.name='Math'][property.name='random']": report,
          "MemberExpression[object.name='Date'][property.name='now']": report,
          "NewExpression[callee.name='Date']": (node) => node.arguments.length > 0 || report(node),
          "ImportDeclaration[source.value='node:crypto']": ({ specifiers }) =>
            specifiers.filter(({ imported }) => imported?.name !== "hash").forEach(report),
          // The graph cannot follow an import that is computed.
          ImportExpression: (node) => node.source.type === "Literal" || report(node),
        };
      },
    },
  },
};

const imports = await importsIn(PROJECT);

Deno.test("imports point one way between folders", () => {
  assert.deepEqual(backwardImports(imports), []);
});

Deno.test("the pure folders and the peer's state machine touch no I/O, clock or randomness", () => {
  assert.ok(imports.has("lib/peer/machine.ts"));
  assert.deepEqual(impurities(imports, PROJECT), []);
});

Deno.test("both checks find what they look for", async () => {
  using project = scratch();
  const files = {
    "lib/chase/up.ts": `import type { T } from "../net/types.ts"; export type U = T;`,
    "lib/net/types.ts": `export type T = Deno.Conn; export const now = Date.now();`,
    "lib/stray/file.ts": ``,
    "lib/engine/indirect.ts": `import "../helper.ts"; export const roll = Math.random;`,
    "lib/helper.ts": `import "node:fs"; Deno.cwd();`,
    "lib/talk/time.ts": `Date.now(); new Date(); new Date(0); performance.now(); ({}).fetch;`,
    "lib/protocol/seal.ts": `import { hash, randomBytes } from "node:crypto"; hash; randomBytes;`,
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project.path, path)), { recursive: true });
    Deno.writeTextFileSync(join(project.path, path), text);
  }
  const faulty = await importsIn(project.path);
  assert.deepEqual(backwardImports(faulty), [
    "lib/chase/up.ts imports lib/net/types.ts",
    "lib/stray/file.ts is in no layer",
  ]);
  assert.deepEqual(impurities(faulty, project.path), [
    "lib/engine/indirect.ts uses Math.random",
    "lib/helper.ts imports node:fs",
    "lib/helper.ts uses Deno",
    "lib/protocol/seal.ts uses randomBytes",
    "lib/talk/time.ts uses Date.now",
    "lib/talk/time.ts uses new Date()",
    "lib/talk/time.ts uses performance",
  ]);
});
