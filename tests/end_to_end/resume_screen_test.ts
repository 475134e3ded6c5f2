import assert from "node:assert/strict";
import { freePort, scratch, start } from "../support/cli.ts";
import { terminalTest } from "../support/programs.ts";
import { linesIn } from "../support/two_peers.ts";
import { program, terminal } from "../ui/tmux.ts";

terminalTest("an interrupted series resumes on the screen", async () => {
  using logs = scratch();
  const ports = { police: freePort(), thief: freePort() };
  const side = (role, other) => [
    ...["play", "--role", role, "--group", role, "--games", "1", "--logs", logs.path],
    ...["--port", `${ports[role]}`, "--opponent", `http://127.0.0.1:${ports[other]}/mcp`],
  ];
  const steady = start([...side("police", "thief"), "--pace", "50"]);
  const first = start(side("thief", "police"));
  await linesIn(`${logs.path}/thief/series.journal`, 12);
  first.child.kill("SIGKILL");
  await first.done;
  await using screen = await terminal(program(...side("thief", "police"), "--pace", "0"));
  assert.match(await screen.shows(/Series over|^exit/m), /Series over/);
  assert.equal((await steady.done).code, 0);
});
