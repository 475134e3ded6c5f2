import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { readRounds } from "../../lib/table/duel/store.ts";
import { movesOf } from "../../ui/replay/duel/moves.ts";
import { duelPage } from "../../ui/replay/duel/page.ts";
import { duelPlayback, gamesIn, roundText } from "../../ui/replay/duel/playback.ts";
import { drawingAt } from "../../ui/replay/playback.ts";
import { smallBoard } from "../../ui/squares.ts";
import { gridlock, scratch } from "../support/cli.ts";
import { terminalTest } from "../support/programs.ts";
import { program, terminal } from "../ui/tmux.ts";
import { blunder, boardRun, lockRun, probe, savedRuns, tool, ULTIMATE_WIN } from "./transcripts.ts";

Deno.test("each probe is set against the best one", () => {
  const text = roundText([lockRun("m", [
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
  const huge = lockRun("m", [probe("AAAAAAAAAAAA", 1, 0)], { alphabet: "ABCDE", length: 12 });
  assert.match(
    roundText([huge]),
    /1 aligned, 0 displaced\n +ollama:m gives up[^]*too many to follow$/,
  );
});

Deno.test("no step, however odd, breaks the replay or reaches the terminal raw", async () => {
  const text = fc.string({ unit: "binary-ascii" });
  const step = fc.record({
    kind: fc.constantFrom("tool", "text", "thinking", "refusal", "final"),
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
      assert.doesNotMatch(roundText([lockRun(model, steps)]).replaceAll("\n", ""), /\p{Cc}/u);
    }),
    { seed: 1 },
  );
});

Deno.test("plain lines name the blunder and the ignored advice, and end on the drawn board", () => {
  const marks = { 1: { grade: blunder("b2"), advised: "c3", said: "Hmm." } };
  const text = roundText([boardRun("tictactoe", "a1 b1 a2 b3 a3", { marks })]);
  assert.match(
    text,
    /> Hmm\.\n.*c3 50%\n.*plays a2\n +\?\? Blunder.* 50% .*Better: b2\.\n +≠ .*advised c3/,
  );
  assert.match(text, /ollama:m wins as X\.\n +a +b +c\n +1 =X= O +·\n +2 =X= · +·\n +3 =X= O +·$/);
});

Deno.test("a won board of Ultimate is filled with its winner's mark", () => {
  const rows = roundText([boardRun("ultimate", ULTIMATE_WIN)]).split("\n").slice(-11);
  assert.deepEqual(rows.slice(0, 3).map((row) => row.replace(/[^XO·]/g, "")), [
    "···OOOXXX",
    "·O·OOOXXX",
    "O·OOOOXXX",
  ]);
});

Deno.test("a game with no drawing of its own is shown as the mind read it", () => {
  const frames = [{ player: null, move: null, position: { kind: "text", lines: ["a b", ". X"] } }];
  const moves = movesOf([{ game: "new", player: 1, frames, steps: [], rest: [] }], []);
  assert.deepEqual(smallBoard(drawingAt({ moves }, 0, {})), [["a b"], [". X"]]);
});

Deno.test("a round robin's two transcripts of a game are replayed as one, with both minds' grades", async () => {
  using logs = scratch();
  const minds = ["--round-robin", "--minds", "solver,random", "--grading", "200"];
  await gridlock(["duel", "--game", "tictactoe", ...minds, "--logs", logs.path]);
  const [round] = readRounds([logs.path]), games = gamesIn(round).map(duelPlayback);
  assert.equal(round.length, 4);
  assert.deepEqual(games.map(({ title }) => title).sort(), ["random v solver", "solver v random"]);
  for (const { moves } of games) assert.ok(moves.slice(1).every(({ level }) => level !== null));
  const blunders = games.flatMap(({ moves }) => moves).filter(({ annotations: [first] }) =>
    first?.glyph === "??"
  );
  assert.equal(blunders.length, round.reduce((sum, { summary }) => sum + summary.blunders, 0));
});

Deno.test("in a round robin, the mind that gives up has its last words shown, and the other wins", async () => {
  using folder = scratch();
  const code =
    `export default ({ state }) => state.history.length < 2 ? state.legal_moves[0] : "z9";`;
  Deno.writeTextFileSync(`${folder.path}/quitter.js`, code);
  const minds = ["--round-robin", "--minds", "quitter.js,random", "--grading", "0"];
  await gridlock(["duel", "--game", "tictactoe", ...minds], { cwd: folder.path });
  const [round] = readRounds([`${folder.path}/logs`]), games = gamesIn(round).map(duelPlayback);
  assert.equal(games.length, 2);
  for (const { moves, sides, ending } of games) {
    assert.equal(moves.at(-1).remarks.filter(({ text }) => /^play_move z9/.test(text)).length, 12);
    assert.deepEqual(sides.filter(({ won }) => won).map(({ name }) => name), ["random"]);
    assert.match(ending.text, /^module:quitter.js gives up: looped/);
  }
});

Deno.test("a recording in which nothing was played is not taken for the lock", async () => {
  const { summary } = lockRun("m", []), meta = { backend: "client", model: null, seed: null };
  const page = await duelPage([[{ meta, steps: [tool("list_games", {})], summary }]]);
  const groups = page.match(/H4sI[\w+/=]+/g).map((text) => gunzipSync(Buffer.from(text, "base64")));
  assert.deepEqual(groups.map((group) => JSON.parse(group).headline), ["Recorded play"]);
  assert.doesNotMatch(page, /The lock/);
});

terminalTest(
  "the terminal shows minds side by side, steps, reveals, scrolls and quits",
  async () => {
    using folder = scratch();
    const hostile = "</script><img src=x> \x1b]0;hacked\x07\u202e";
    const talk = { kind: "text", text: `${hostile}\n${"blah\n".repeat(30)}Here goes.` };
    const files = savedRuns(folder.path, [
      lockRun("<b>wild</b>", [talk, probe("AAA", 0, 0), probe("EEE", 2, 0)]),
      lockRun("calm", [probe("ABC", 1, 0), probe("EEC", 3, 0)]),
      boardRun("chase", "N E", { outcome: "gave_up", seed: 43 }),
    ]);
    await using term = await terminal(program("replay", ...files));
    await term.shows(
      /ollama:<b>wild<\/b>.*ollama:calm[^]*\? +\? +\?[^]*125 of 125 codes[^]*q quit/,
    );
    await term.press("Right", "v");
    await term.shows(
      /E +E +C[^]*●[^]*64 of 125 codes possible.*27 of 125 codes possible[^]*Here goes/,
    );
    await term.press("k".repeat(20));
    await term.shows(/▏<\/script><img src=x> +\]0;hacked/);
    await term.press("Tab");
    await term.shows(/As thief: ✗ Gave up/);
    await term.press("q");
    assert.equal((await term.ended()).status, 0);
  },
);
