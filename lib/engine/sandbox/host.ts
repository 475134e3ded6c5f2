/** For a Worker that runs a plug-in: what its permissions alone do not guard against. */
import { Console } from "node:console";
import Module from "node:module";
import process from "node:process";
import { unescape } from "node:querystring";
import { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { createContext, Script } from "node:vm";
import { ownCode, ownFile } from "../../platform/installation.ts";
import { messageOf } from "../../platform/text.ts";

export const OVERRAN: unique symbol = Symbol("overran");

const THINK = new Script("think()"), scope = createContext();

const LIBRARY = ownFile("mod.ts").href;

/** Of Node's modules a plug-in gets only these. Others can start a thread or reach the loader. */
const PLAIN_BUILTINS =
  /^node:(assert|buffer|crypto|events|fs|path|perf_hooks|timers|url|util|zlib)(\/\w+)?$/;

/**
 * Ends the module URL of each of a plug-in's files. Deno hides from hooks an import of `node:module`
 * by any file that it might take for CommonJS, as it does under such a package.json.
 */
const AS_ESM = ".plugin.mjs";

/** Only Deno's own compiler takes these. Stripping types puts each at the start of a line. */
const DECORATOR = /^\s*@[\w$(]/m;

/**
 * Confines this Worker for good, and imports the plug-in at `url`, a real path. `onStray` gets
 * errors from outside any call of ours.
 */
export async function importConfined(
  url: string,
  print: (line: string) => void,
  onStray: (error: unknown) => void,
): Promise<{ default?: unknown }> {
  // The terminal belongs to the screen, or to JSON.
  const write = (text: unknown, _encoding: string, done: () => void): void => {
    print(String(text).replace(/\n$/, ""));
    done();
  };
  globalThis.console = new Console(new Writable({ write }));
  // Left alone, these would end the Worker and print a stack trace over the screen.
  Deno.exit = (): never => {
    throw new Error("A plug-in may not exit");
  };
  addEventListener("error", (event) => (event.preventDefault(), onStray(event.error)));
  addEventListener(
    "unhandledrejection",
    (event) => (event.preventDefault(), onStray(event.reason)),
  );
  // Our own code cannot be trusted with later imports: a plug-in can have it call `eval`.
  await import(LIBRARY);
  confineImports(new URL(".", url).href);
  return import(url).catch((error) => Promise.reject(reworded(error, new URL(".", url).href)));
}

/** A failure to load, in the terms of the plug-in's author. */
function reworded(error: unknown, folder: string): unknown {
  if (!(error instanceof Error)) return error;
  // The column is left out, as `namedAs` moves those of the first line.
  const message = error.message.replaceAll(AS_ESM, "")
    .replace(
      /file:\/\/\/\S+/g,
      (url) => unescape(url.replace(folder, "").replace(/(:\d+):\d+$/, "$1")),
    )
    .replace(/object is not extensible$/, "$& (as are the built-in prototypes, for a plug-in)");
  return Object.assign(new Error(message), { stack: error.stack });
}

/**
 * A compiled binary imports any file without a permission check, so every import passes here.
 * Resolving never fails, as Deno would then link a built-in module anyway. It gives a URL that only
 * the load hook can load, and that one refuses.
 */
function confineImports(folderUrl: string): void {
  const folder = fileURLToPath(folderUrl);
  // The hooks run among the plug-in's objects, so their checks may use nothing that it can replace.
  // Deno's own part keeps the hooks in an array, which an inherited setter would take over.
  const { URL, encodeURIComponent } = globalThis, { realPathSync } = Deno;
  const builtinIn = RegExp.prototype.exec.bind(PLAIN_BUILTINS);
  for (const { prototype } of [String, URL]) Object.freeze(prototype);
  for (const { prototype } of [Object, Array]) Object.seal(prototype);

  const isShared = (href: string): boolean => href === LIBRARY || builtinIn(href) !== null;
  const refusal = (what: string): string => `A plug-in may not import ${what}`;

  function ownFileAt(href: string): URL {
    const url = new URL(href);
    if (url.protocol !== "file:") throw refusal(decodeURIComponent(url.pathname));
    url.pathname = url.pathname.slice(0, -AS_ESM.length);
    try {
      if (realPathSync(url).startsWith(folder)) return url;
    } catch {
      // Beside a link that leads out, Deno will not say whether a file is missing or withheld.
      if (url.href.startsWith(folderUrl)) {
        throw `There is no ${url} (an import needs the file's whole name, with its extension, ` +
          "and follows no link out of the folder)";
      }
    }
    throw refusal(url.href);
  }

  Module.registerHooks({
    resolve(specifier, _context, next) {
      try {
        const url = new URL(next(specifier).url);
        if (isShared(url.href)) return { url: url.href };
        if (!url.pathname.endsWith(AS_ESM)) url.pathname += AS_ESM;
        if (url.protocol === "file:") return { url: url.href };
      } catch {
        // What cannot be resolved is refused too.
      }
      return { url: `refused:${encodeURIComponent(specifier)}`, shortCircuit: true };
    },
    load(url, _context, next) {
      const { href } = new URL(url);
      if (isShared(href)) return next(href);
      const file = ownFileAt(href);
      const script = /\.[cm]?[jt]s$/.test(file.pathname) ? scriptIn(file) : null;
      // Without a source, Deno loads the file that `next` was given, whatever its type.
      return script === null || /\.m?ts$/.test(file.pathname) && DECORATOR.test(script)
        ? { format: next(file.href).format }
        : { format: "module", source: namedAs(file, script), shortCircuit: true };
    },
  });
  Reflect.deleteProperty(Module, "registerHooks");
  Reflect.deleteProperty(process, "getBuiltinModule");
  Reflect.deleteProperty(globalThis, "Worker");
  Reflect.deleteProperty(Deno, Reflect.get(Deno, "internal"));
}

/** Deno would compile TypeScript too, but lose its source map with the change of URL. */
function scriptIn(file: URL): string {
  const bytes = Deno.readFileSync(file), { href } = file;
  const source = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  if (!file.pathname.endsWith("ts")) return source;
  const named = (text: string): string => text.replaceAll("file:///stripTypeScriptTypes.ts", href);
  try {
    const options = { mode: "transform", sourceMap: true } as const;
    return Module.stripTypeScriptTypes(source, options)
      .replace(/(?<=base64,)[\w+/=]+$/, (map) => btoa(named(atob(map))));
  } catch (error) {
    throw named(messageOf(error));
  }
}

/** Gives `import.meta` the file's true name, on the first line so that no line moves. */
function namedAs(file: URL, script: string): string {
  const names = JSON.stringify([file.href, fileURLToPath(file)]);
  return `[import.meta.url, import.meta.filename] = ${names};${script.replace(/^#!/, "//")}`;
}

/** The innermost line of a plug-in's files under `folder` that an error names, as " at FILE:LINE". */
export function placeOf(error: unknown, folder: string): string {
  const stack = error instanceof Error ? String(error.stack) : "", inside = unescape(folder);
  for (const [, written, line] of stack.matchAll(/(file:\/\/\/.+?):(\d+):\d+/g)) {
    // Deno writes some of these URLs with their escapes, and some without.
    const url = unescape(written.replace(AS_ESM, ""));
    if (url.startsWith(inside) && !isOwnCode(url)) return ` at ${url.slice(inside.length)}:${line}`;
  }
  return "";
}

function isOwnCode(url: string): boolean {
  return ownCode().map(({ href }) => unescape(href))
    .some((own) => url === own || url.startsWith(own.replace(/\/?$/, "/")));
}

/** Deno cannot terminate a Worker that is in a loop, but a script's timeout does break into one. */
export async function inTime<T>(
  limitMs: number,
  think: () => T,
): Promise<Awaited<T> | typeof OVERRAN> {
  const late = Promise.withResolvers<typeof OVERRAN>();
  const timer = setTimeout(() => late.resolve(OVERRAN), limitMs);
  try {
    return await Promise.race<T | typeof OVERRAN>([cutOffAfter(limitMs, think), late.promise]);
  } finally {
    clearTimeout(timer);
  }
}

/** As `inTime`, but only until the first `await`. */
function cutOffAfter<T>(limitMs: number, think: () => T): T | typeof OVERRAN {
  try {
    scope.think = think;
    return THINK.runInContext(scope, { timeout: limitMs });
  } catch (error) {
    if ((error as { code?: string })?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return OVERRAN;
    throw error;
  }
}
