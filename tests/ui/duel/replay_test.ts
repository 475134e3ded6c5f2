import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { relaunch } from "../../../lib/cli/relaunch.ts";
import { transcriptText } from "../../../lib/table/duel/transcript.ts";
import { roundText } from "../../../ui/duel/lines.ts";
import { gridlock, scratch } from "../../support/cli.ts";
import { browserTest, terminalTest } from "../../support/programs.ts";

const HOSTILE = "</script><img src=x onerror=document.title='hacked'> \x1b]0;hacked\x07\u202e";
const tool = (tool, result) => ({ kind: "tool", tool, input: {}, result });
const probe = (guess, aligned, displaced) => tool("probe", { guess, aligned, displaced });

// The code is EEC.
function transcript(model, steps, lock = { alphabet: "ABCDE", length: 3 }) {
  const summary = { outcome: "gave_up", turns: 1, tokens_in: 0, tokens_out: 0 };
  const observed = tool("observe_system", {
    glyph_alphabet: lock.alphabet,
    code_length: lock.length,
  });
  return { meta: { backend: "ollama", model, seed: 42 }, steps: [observed, ...steps], summary };
}

function saved(folder) {
  const talk = { kind: "text", text: `${HOSTILE}\n${"blah\n".repeat(30)}Here goes.` };
  return [
    transcript("<b>wild</b>", [talk, probe("AAA", 0, 0), probe("EEE", 2, 0)]),
    transcript("calm", [probe("ABC", 1, 0)]),
  ].map(({ meta, steps, summary }, index) => {
    Deno.writeTextFileSync(`${folder}/${index}.json`, transcriptText(meta, steps, summary));
    return `${folder}/${index}.json`;
  });
}

Deno.test("each probe is set against the best one", () => {
  const text = roundText([transcript("m", [
    probe("AAA", 0, 0),
    tool("submit_solution", { guess: "ABC", opened: false }),
    probe("EEC", 3, 0),
    probe("BBB", 0, 0),
  ])]);
  // With no A, four glyphs fill three slots in 64 ways.
  assert.match(text, /AAA.*\n +64 codes left, at worst 64\n +best probe ABC: at worst 30\n/);
  assert.match(text, /submit ABC: wrong\n +already ruled out\n.*\n +1 code left/);
  assert.match(text, /BBB.*\n +the code was already known/);
});

Deno.test("a lock too large to list is replayed without hindsight", () => {
  const huge = transcript("m", [probe("AAAAAAAAAAAA", 1, 0)], { alphabet: "ABCDE", length: 12 });
  assert.match(roundText([huge]), /1 aligned, 0 displaced$/);
});

Deno.test("no step, however odd, breaks the replay or reaches the terminal raw", async () => {
  const text = fc.string({ unit: "binary-ascii" });
  const step = fc.record({
    kind: fc.constantFrom("tool", "text", "final"),
    tool: fc.oneof(text, fc.constantFrom("probe", "play_move", "new_game", "analyze_position")),
    input: fc.jsonValue({ maxDepth: 2 }),
    result: fc.oneof(fc.jsonValue({ maxDepth: 2 }), text),
    error: fc.boolean(),
    outcome: fc.constant("error"),
    reason: text,
    text,
  });
  await fc.assert(
    fc.property(text, fc.array(step), (model, steps) => {
      assert.doesNotMatch(roundText([transcript(model, steps)]).replaceAll("\n", ""), /\p{Cc}/u);
    }),
    { seed: 1 },
  );
});

terminalTest("the terminal shows minds side by side, steps, scrolls and quits", async () => {
  using folder = scratch();
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", `${folder.path}/tmux`, ...args], { encoding: "utf8" });
  async function shows(pattern) {
    let screen;
    for (let tries = 0; tries < 600; tries++, await sleep(100)) {
      if (pattern.test(screen = tmux("capture-pane", "-p"))) return;
    }
    assert.match(screen, pattern);
  }
  const { command, args } = relaunch(["replay", ...saved(folder.path)]);
  const thenWait = ["sh", "-c", '"$@"; echo "status $?"; read _', "sh", command, ...args];
  tmux("new-session", "-d", "-x", "80", "-y", "24", ...thenWait);
  try {
    await shows(/ollama:<b>wild<\/b>.*ollama:calm[^]*125 of 125 codes[^]*q quit/);
    tmux("send-keys", "Right");
    await shows(/64 of 125 codes possible.*27 of 125 codes possible[^]*Here goes/);
    tmux("send-keys", "k".repeat(20));
    await shows(/▏<\/script><img src=x/);
    assert.notEqual(tmux("display", "-p", "#{pane_title}").trim(), "hacked");
    tmux("send-keys", "q");
    await shows(/status 0/);
  } finally {
    tmux("kill-server");
  }
});

browserTest("the page steps through both minds, and a model's markup stays text", async () => {
  using folder = scratch();
  const file = `${folder.path}/duel.html`;
  assert.equal((await gridlock(["replay", ...saved(folder.path), "--html", file])).code, 0);
  // The page's policy admits no script of ours, so another page holds it and presses the key.
  const driver = `<iframe src="duel.html"></iframe><script>onload = () => {
    const texts = (selector) =>
      [...frames[0].document.querySelectorAll(selector)].map((node) => node.textContent);
    frames[0].dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    document.title = encodeURIComponent(JSON.stringify([".codes", "h3", ".said", "img, b"].map(texts)));
  }</script>`;
  Deno.writeTextFileSync(`${folder.path}/driver.html`, driver);
  const dom = execFileSync("chromium", [
    ...["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"],
    ...["--allow-file-access-from-files", `--user-data-dir=${folder.path}/profile`],
    `file://${folder.path}/driver.html`,
  ], { encoding: "utf8", stdio: "pipe" });
  const [codes, names, said, injected] = JSON.parse(
    decodeURIComponent(/<title>(.*?)</.exec(dom)[1]),
  );
  assert.deepEqual(codes, ["64 of 125 codes possible", "27 of 125 codes possible"]);
  assert.deepEqual(names, ["ollama:<b>wild</b>", "ollama:calm"]);
  assert.match(said[0], /^<\/script><img src=x/);
  assert.deepEqual(injected, []);
});
