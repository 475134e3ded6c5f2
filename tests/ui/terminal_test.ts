import assert from "node:assert/strict";
import { PERMISSIONS } from "../../lib/cli/relaunch.ts";
import { terminal } from "./tmux.ts";
import { terminalTest } from "../support/programs.ts";

const APP = [Deno.execPath(), "run", "-q", ...PERMISSIONS, import.meta.resolve("./ending_app.ts")];

const ENDINGS = {
  "Ctrl-C": { end: (term) => term.press("C-c"), status: 0 },
  "Deno.exit": { end: (term) => term.press("x"), status: 7 },
  "SIGTERM": { end: (term) => term.signal("SIGTERM"), status: 143 },
  "an uncaught error": { end: (term) => term.press("t"), status: 1, says: true },
  "a rejection": { end: (term) => term.press("r"), status: 1, says: true },
  "a broken component": { end: (term) => term.press("c"), status: 1, says: true },
};

for (const [name, { end, status, says = false }] of Object.entries(ENDINGS)) {
  terminalTest(`showScreen restores the terminal after ${name}`, async () => {
    await using term = await terminal(APP, { width: 200, height: 60 });
    assert.doesNotMatch(await term.shows(/ready/), /before/);
    await end(term);
    const ended = await term.ended();
    assert.equal(ended.status, status, ended.screen);
    assert.ok(ended.restored, ended.screen);
    assert.equal(ended.screen.includes(`Error: ${name}`), says, ended.screen);
  });
}
