#!/usr/bin/env node
// The npm package's command. It runs the bundle on the Deno that npm installed beside it.
const { spawn } = require("node:child_process");
const { existsSync } = require("node:fs");
const { delimiter, dirname, join } = require("node:path");
const process = require("node:process");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const BUNDLE = join(__dirname, "..", "dist", "bundle");

function fail(message) {
  console.error(message);
  process.exit(2);
}

function findDeno() {
  try {
    // This works whether or not npm let that package's install script run.
    return require("deno/install_api.cjs").runInstall();
  } catch (error) {
    fail(
      `Gridlock cannot find its Deno (${error.message.split("\n")[0]}). Install it again with ` +
        "optional dependencies, on Windows, macOS or a Linux with glibc.",
    );
  }
}

if (!existsSync(BUNDLE)) {
  fail("Gridlock was not built. Install it again with scripts allowed, or from a tarball.");
}

const deno = findDeno();
// Deno looks up the programs that we may run, itself included, in the PATH.
process.env.PATH = [dirname(deno), process.env.PATH].filter(Boolean).join(delimiter);
process.env.DENO_NO_UPDATE_CHECK = "1";
process.env.GRIDLOCK_LAUNCHER = String(process.pid);

const child = spawn(deno, [
  ...["run", "-q", "--no-prompt", "-P", "--config", join(BUNDLE, "deno.json")],
  ...[join(BUNDLE, "bin", "tethered.js"), ...process.argv.slice(2)],
], { stdio: "inherit" });

// On Windows the console tells the child itself, and `kill` would end it without a word.
const passOn = (signal) => process.platform === "win32" || child.kill(signal);
for (const signal of SIGNALS) process.on(signal, passOn);

child.on("error", (error) => fail(`Gridlock cannot start ${deno}: ${error.message}`));
child.on("exit", (status, signal) => {
  for (const name of SIGNALS) process.off(name, passOn);
  process.exitCode = status ?? 1;
  if (signal !== null) process.kill(process.pid, signal);
});
