import assert from "node:assert/strict";
import { scene } from "../audit/scenes.ts";
import { gridlock, scratch } from "../support/cli.ts";
import { isFramed, program, terminal } from "../ui/tmux.ts";
import { saved, tampered } from "./games.ts";
import { terminalTest } from "../support/programs.ts";

Deno.test("without a terminal, replay prints the latest series in plain lines", async () => {
  using home = scratch();
  Deno.utimeSync(saved(`${home.path}/logs/old`, scene().police, "gamma"), 0, 0);
  const rewrite = (payload) => ({ ...payload, hint: "\x1b[2JI am heading east." });
  saved(`${home.path}/logs/alpha`, scene({ rewrite }).police);
  const { code, stdout } = await gridlock(["replay"], { cwd: home.path });
  assert.equal(code, 0);
  assert.match(stdout, /^Sub-game 1: survival, ✓ verified/);
  assert.match(
    stdout,
    /1 +Thief moves east to \[0,3\] +[0-9a-f]{8} +✓ holds .*heading east\." +✓ true/,
  );
  assert.match(stdout, /3 +Police walls \[3,2\]/);
  assert.ok(!stdout.includes("gamma") && !stdout.includes("\x1b"));
});

Deno.test("an unreadable file is named with its cause, and the others are still replayed", async () => {
  using home = scratch();
  const log = saved(home.path, scene().police);
  Deno.writeTextFileSync(`${home.path}/cut.json`, Deno.readTextFileSync(log).slice(0, 900));
  const { code, stdout, stderr } = await gridlock(["replay", log, `${home.path}/cut.json`]);
  assert.equal(code, 2);
  assert.match(stderr, /Cannot read .*cut\.json\. The file is cut short/);
  assert.match(stdout, /Sub-game 1: survival/);
});

Deno.test("--html does not overwrite a log given as its value", async () => {
  using home = scratch();
  const log = saved(home.path, scene().police), before = Deno.readTextFileSync(log);
  const { code, stderr } = await gridlock(["replay", "--html", log, log]);
  assert.deepEqual([code, Deno.readTextFileSync(log)], [2, before]);
  assert.match(stderr, /would overwrite/);
});

Deno.test("--html says which log failed", async () => {
  using home = scratch();
  const log = saved(home.path, tampered(scene(), 3));
  const { code, stderr } = await gridlock(["replay", log, "--html", `${home.path}/page.html`]);
  assert.equal(code, 1);
  assert.match(stderr, /_g01\.json is tampered\. .*step 3/);
});

terminalTest(
  "the replay screen opens at the offence, steps, plays and changes sub-game",
  async () => {
    using logs = scratch();
    saved(logs.path, scene().police);
    saved(logs.path, tampered(scene({ number: 2 }), 3));
    await using term = await terminal(program("replay", logs.path));
    const opened = await term.shows((screen) => isFramed(screen, 80, 24));
    assert.match(opened, /✗ tampered[^]*Sub-game 2 \(2\/2\).*Step 3 of 8[^]*✗ The thief/);
    assert.match(opened, /\(thief\)[\s│]+is[\s│]+at[\s│]+fault[^]*more notes?: press e/);
    await term.press("e");
    await term.shows(/Evidence[^]*[0-9a-f]{64}[^]*forged[^]*No result file/);
    await term.press("e", "Left");
    await term.shows(/Police moves south to \[3,1\]/);
    await term.press("[");
    await term.shows(
      /✓ verified[^]*Sub-game 1 \(1\/2\).*Start[^]*unconfirmed.*\n.*Sub-game 2 is tampered/,
    );
    await term.press("8", "+", "+", "Space");
    await term.shows(/Step 8 of 8[^]*space play/);
    await term.resize(200, 50);
    await term.shows((screen) => isFramed(screen, 200, 50));
    await term.press("q");
    const { status, restored, screen } = await term.ended();
    assert.deepEqual({ status, restored }, { status: 1, restored: true }, screen);
  },
);
