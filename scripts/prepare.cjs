// npm runs this before it packs or installs from git, where there may be Node and nothing else.
const { spawnSync } = require("node:child_process");
const { existsSync, writeFileSync } = require("node:fs");
const process = require("node:process");
const { optionalDependencies } = require("../package.json");

// npm would report success, and leave the command linked to a clone that it has deleted.
if (process.env.npm_config_global === "true" && process.env.npm_config_install_links !== "true") {
  console.error("To install Gridlock globally from git or a folder, add --install-links.");
  process.exit(2);
}

// npm prepares its own clone of a git URL twice: to install in it, and then to pack it.
const BUILT = "dist/built-in-npm-clone";
if (existsSync(BUILT)) process.exit(0);

// For a global install npm has not put our dependencies here, so npx may have to fetch Deno.
const build = `npx --global=false --yes deno@${optionalDependencies.deno} task -q build`;
const { status } = spawnSync(build, { shell: true, stdio: "inherit" });
if (status === 0 && process.env._PACOTE_NO_PREPARE_) writeFileSync(BUILT, "");
process.exit(status ?? 1);
