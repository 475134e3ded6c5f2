import { draw } from "./draw.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { layoutFor } from "../../ui/board.tsx";
import { Live } from "../../ui/live/live.tsx";
import { newWatch, press } from "../../ui/live/watch.ts";
import { createElement } from "react";
import { finishedGame, viewOf } from "./views.ts";
import { isFramed } from "./tmux.ts";

function live(view, ...size) {
  return draw(createElement(Live, { view, watch: newWatch(300), now: 0, onKey() {} }), ...size);
}

Deno.test("the live screen shows all that the peer knows at 80×24", () => {
  const { text } = live(viewOf({ deadline: 29_000, notices: ["Their scent is late."] }));
  for (
    const fact of [
      /gridlock \(solver\) +40 : 15 +sparring \(openspace\)/,
      /Sub-game 4 of 6 · as police/,
      /Their turn +0:29 left/,
      /12\/35/,
      /11 left/,
      /Trust .* 38%/,
      /subtractive, 1 late/,
      /capture in at most 12/,
      /70%[^]*30%/,
      /2 police capture in 23 +20:5 ✓ verified/,
      /they Heading west past Central Park/,
      /we +Resting far to the south\. +bluff/,
      /! Their scent is late/,
      /space pause .* speed.* \? help +q quit/,
    ]
  ) assert.match(text, fact);
});

Deno.test("the opponent gets a piece only when its cell is all but certain", () => {
  const view = viewOf(), thief = /[ [](T)[ \]]/;
  const at = (chance) => {
    const { likeliest } = view.belief;
    const chances = view.belief.chances.map((_, cell) => cell === likeliest ? chance : 0);
    return live({ ...view, belief: { ...view.belief, chances, certain: chance === 1 } }).text;
  };
  assert.doesNotMatch(at(0.98), thief);
  for (const chance of [0.99, 1]) assert.match(at(chance), thief);
});

Deno.test("every board from 7 to 20 fits 80×24, and fills a larger terminal", () => {
  for (let size = 7; size <= 20; size++) {
    const { text } = live(viewOf({}, size));
    assert.ok(isFramed(text, 80, 24), text);
    assert.match(text, /capture in at most 12/);
  }
  for (const [size, width, height] of [[7, 200, 50], [20, 200, 50], [7, 120, 30], [9, 81, 60]]) {
    const { text } = live(viewOf({}, size), width, height);
    assert.ok(isFramed(text, width, height), text);
  }
});

Deno.test("layoutFor shares out exactly the terminal, or says that it is too small", async () => {
  const between = (min, max) => fc.integer({ min, max });
  const property = fc.property(
    between(7, 20),
    between(1, 300),
    between(1, 100),
    (size, width, height) => {
      const layout = layoutFor(size, { width, height });
      if (layout === null) return assert.ok(width < 80 || height < 24);
      const { cell, board, side, strip } = layout;
      assert.equal(board.width + side.width, width);
      assert.equal(board.height + (strip?.height ?? 0) + 2, height);
      assert.ok(side.width >= 38 && size * cell.height + 2 <= board.height);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

Deno.test("the opponent's text stays text and keeps to its line", () => {
  const evil = "\x1b]0;owned\x07\x1b[2J\x1b[5m\u202e\r\n👨‍👩‍👧" + "字".repeat(300);
  const { styled, text } = live(viewOf({
    theirs: { id: evil, brain: null },
    hints: [{ by: "thief", step: 1, text: evil, intent: null }],
    notices: [evil],
  }));
  for (const code of ["\x1b]", "\x07", "\x1b[2J", "\x1b[5m", "\u202e", "\r", "\u200d"]) {
    assert.ok(!styled.includes(code), JSON.stringify(code));
  }
  const narrowed = text.replace(/[字\p{Emoji_Presentation}]/gu, "ww");
  assert.ok(isFramed(narrowed, 80, 24), narrowed);
});

Deno.test("the summary names a failed audit, and a long series shows its latest sub-games", () => {
  const verdict = { kind: "illegal", by: "thief", step: 4, reason: "The thief jumped." };
  const finished = Array.from(
    { length: 600 },
    (_, at) => finishedGame(at + 1, at === 597 ? verdict : undefined),
  );
  const score = { ours: 9000, theirs: 3000 };
  const { text } = live(viewOf({ stage: "done", games: 600, number: 600, finished, score }));
  assert.ok(isFramed(text, 80, 24), text);
  assert.match(text, /599 of 600 audits passed[^]*Sub-game 598: The thief jumped/);
  assert.match(text, /598 police .*✗ illegal[^]*600 police/);
});

Deno.test("a long notice is wrapped where there is room for it", () => {
  const notices = ["An old notice.", `${"Many words. ".repeat(12)}Finished.`];
  const { text } = live(viewOf({ hints: [], notices }));
  assert.ok(isFramed(text, 80, 24), text);
  assert.match(text, /! An old notice[^]*Finished\./);
});

Deno.test("a notice too long for its panel is read in full on its page, and so are older ones", () => {
  const long = `Start. ${"Many words. ".repeat(70)}Finished.`;
  const view = viewOf({ notices: ["An old notice.", long, long.replace("Finished", "Done")] });
  const after = (...keys) => {
    const watch = keys.reduce((watch, key) => press(watch, key, view, {}), newWatch(0));
    return draw(createElement(Live, { view, watch, now: 0, onKey() {} })).text;
  };
  assert.match(after(), /n notices/);
  assert.doesNotMatch(after(), /Done\./);
  assert.match(after("n"), /! Start\.[^!]*Done\./);
  assert.ok(isFramed(after("n"), 80, 24));
  assert.match(after("n", "up"), /! An old notice[^]*! Start\.[^!]*Finished\./);
  assert.equal(after("n", "up", "up", "up", "down", "down"), after("n"));
  assert.equal(after("n", "x"), after());
});

Deno.test("a counted series looks counted", () => {
  const headers = [true, false].map((counted) => live(viewOf({ counted })).text.split("\n")[0]);
  assert.deepEqual(headers.map((header) => header.includes("COUNTED")), [true, false]);
});
