import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 240_000;

/** Starts a command whose whole environment is `env`. */
export function spawn([command, ...args], { cwd, env }) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const pipes = { stdin: "null", stdout: "piped", stderr: "piped" };
  return new Deno.Command(command, { args, cwd, env, clearEnv: true, signal, ...pipes }).spawn();
}

/** Runs a command, which must end with `status`. */
export async function run(command, place, status = 0) {
  const output = await spawn(command, place).output();
  const [stdout, stderr] = [output.stdout, output.stderr].map((b) => new TextDecoder().decode(b));
  assert.equal(output.code, status, `${command.join(" ")}\n${stdout}\n${stderr}`);
  return { stdout, stderr };
}

/** Reads a stream until its text matches. */
export async function awaitText(stream, pattern) {
  let text = "";
  for await (const bytes of stream.values({ preventCancel: true })) {
    if (pattern.test(text += new TextDecoder().decode(bytes))) return;
  }
  assert.fail(`Never saw ${pattern} in: ${text}`);
}

/** The parent of each living process, by its id. */
function parents() {
  const { stdout } = new Deno.Command("ps", { args: ["-A", "-o", "pid=,ppid=,stat="] })
    .outputSync();
  const rows = new TextDecoder().decode(stdout).matchAll(/(\d+) +(\d+) +[^Z\s]/g);
  return new Map(rows.map(([, pid, parent]) => [Number(pid), Number(parent)]));
}

export function descendantsOf(pid) {
  const family = new Set([pid]), all = parents();
  for (const member of family) all.forEach((parent, id) => parent === member && family.add(id));
  return [...family].slice(1);
}

/** Those of the processes that do not end within half a minute. */
export async function survivorsOf(pids) {
  for (let tries = 300; tries > 0 && pids.length > 0; tries--) {
    await sleep(100);
    const living = parents();
    pids = pids.filter((pid) => living.has(pid));
  }
  return pids;
}
