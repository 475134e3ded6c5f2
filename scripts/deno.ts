/** The build scripts' way of running Deno's own tools. */
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const PROJECT: string = fileURLToPath(new URL("..", import.meta.url));

/** Runs Deno in the project's folder and returns its output. A failure ends the script. */
export async function deno(args: string[]): Promise<string> {
  const options = { args, cwd: PROJECT, stderr: "inherit" } as const;
  const { success, code, stdout } = await new Deno.Command(Deno.execPath(), options).output();
  if (!success) Deno.exit(code);
  return new TextDecoder().decode(stdout);
}

interface Resolved {
  readonly specifier?: string;
}

export interface Graph {
  readonly modules: readonly {
    readonly specifier: string;
    readonly npmPackage?: string;
    readonly dependencies?: readonly { readonly code?: Resolved; readonly type?: Resolved }[];
  }[];
  readonly npmPackages: Readonly<
    Record<string, { readonly dependencies: readonly string[]; readonly localPath: string }>
  >;
}

/** Everything that these files of the project import, directly or not, and the files themselves. */
export async function graphOf(paths: readonly string[], folder: string = PROJECT): Promise<Graph> {
  const entry = Deno.realPathSync(Deno.makeTempFileSync({ suffix: ".ts" }));
  try {
    const urls = paths.map((path) => JSON.stringify(pathToFileURL(join(folder, path))));
    Deno.writeTextFileSync(entry, urls.map((url) => `import ${url};`).join("\n"));
    // As a URL, or Deno would take a Windows drive letter for a scheme.
    const own = pathToFileURL(entry).href;
    const graph: Graph = JSON.parse(await deno(["info", "--json", "--config=deno.json", own]));
    return { ...graph, modules: graph.modules.filter(({ specifier }) => specifier !== own) };
  } finally {
    Deno.removeSync(entry);
  }
}
