import { tmpdir } from "node:os";
import { relaunch } from "../../lib/cli/relaunch.ts";

const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();

/** Keeps our cache out of the home folder, without moving Deno's own along with it. */
export const CACHES = {
  DENO_DIR: JSON.parse(new TextDecoder().decode(info.stdout)).denoDir,
  XDG_CACHE_HOME: `${tmpdir()}/gridlock-test-cache`,
};

/** Starts the real program with its real permissions. `done` resolves when it has exited. */
export function start(args, options = {}) {
  const launch = relaunch(args);
  const child = new Deno.Command(launch.command, {
    args: launch.args,
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
    // A test that fails must not leave a peer waiting out its deadlines.
    signal: AbortSignal.timeout(120_000),
    ...options,
    env: { ...CACHES, ...options.env },
  }).spawn();
  const decoder = new TextDecoder();
  const done = child.output().then(({ code, stdout, stderr }) => ({
    code,
    stdout: decoder.decode(stdout),
    stderr: decoder.decode(stderr),
  }));
  return { child, done };
}

export function gridlock(args, options = {}) {
  return start(args, options).done;
}

/** A temporary folder that `using` removes. */
export function scratch() {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "gridlock-" }));
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

export function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}
