import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pick, seededRandom } from "../../lib/platform/random.ts";
import { chase } from "../../lib/table/games/chase.ts";
import { sizeOf } from "../../lib/table/games/grid.ts";
import { GAMES } from "../../lib/table/games/mod.ts";
import { phantom, PhantomSample } from "../../lib/table/games/phantom.ts";
import { TicTacToe } from "../../lib/table/games/tictactoe.ts";
import { Ultimate, ultimate } from "../../lib/table/games/ultimate.ts";
import { FastRandom, legalMovesOf, UNDECIDED } from "../../lib/table/search/search.ts";
import { plainPhantom, plainUltimate } from "./plain_rules.ts";
import { legalMoves, stateAfter } from "./support.ts";

/** Calls `leaf` for each position that is finished or `depth` moves deep. */
function walk(Kind, depth, leaf) {
  const stack = Array.from({ length: depth + 1 }, () => new Kind());
  (function visit(ply) {
    if (ply === depth || stack[ply].result !== UNDECIDED) return leaf(stack[ply]);
    for (const move of legalMovesOf(stack[ply])) {
      stack[ply + 1].copyFrom(stack[ply]);
      stack[ply + 1].play(move);
      visit(ply + 1);
    }
  })(0);
}

Deno.test("tic-tac-toe has 255,168 games, split as is known", () => {
  const results = [0, 0, 0];
  walk(TicTacToe, 9, ({ result }) => results[result]++);
  assert.deepEqual(results, [131_184, 77_904, 46_080]);
});

Deno.test("Ultimate's move tree has the known counts", () => {
  const counts = [1, 2, 3, 4, 5].map((depth) => {
    let leaves = 0;
    walk(Ultimate, depth, () => leaves++);
    return leaves;
  });
  assert.deepEqual(counts, [81, 720, 6336, 55_080, 473_256]);
});

for (
  const [name, newPosition, newPlain] of [
    ["Ultimate", () => new Ultimate(), plainUltimate],
    ["Phantom", (rng) => new PhantomSample(phantom.view([], 0), rng), plainPhantom],
  ]
) {
  Deno.test(`${name} agrees with a plain statement of its rules through whole games`, () => {
    const results = new Set();
    for (let seed = 0; seed < 150; seed++) {
      const rng = new FastRandom(seededRandom(seed)),
        position = newPosition(rng),
        plain = newPlain();
      while (plain.result() === UNDECIDED) {
        assert.deepEqual(legalMovesOf(position), plain.legalMoves());
        const move = position.randomMove(rng);
        assert.ok(plain.legalMoves().includes(move));
        position.play(move);
        plain.play(move);
        assert.equal(position.result, plain.result());
      }
      results.add(position.result);
    }
    assert.equal(results.size, 3);
  });
}

Deno.test("Ultimate names a move by board, then cell, each as column and row", () => {
  const state = stateAfter(ultimate, ["C1:a2"]);
  assert.deepEqual(legalMoves(ultimate, state).slice(0, 2), ["A2:a1", "A2:b1"]);
  assert.equal(
    ultimate.scene(ultimate.view(state, 1)).board.split("\n")[3],
    "1  2 . . . | . . . | X . .",
  );
});

Deno.test("in Phantom a hit reveals the stone to the mover alone, who moves again", () => {
  const before = stateAfter(phantom, ["b2"]), after = phantom.play(before, "b2");
  assert.equal(phantom.standing(after).turn, 1);
  assert.match(phantom.scene(phantom.view(after, 1)).board, /2 \. o \. \./);
  assert.ok(!legalMoves(phantom, after).includes("b2"));
  assert.deepEqual(phantom.view(after, 0), phantom.view(before, 0));
});

Deno.test("Phantom shows the whole board at the end", () => {
  const state = stateAfter(phantom, ["d1", "a1", "c2", "a2", "b3", "a3", "a4"]);
  assert.equal(phantom.standing(state).result, 0);
  assert.match(phantom.scene(phantom.view(state, 1)).notes.at(-1), /1 2 \. \. 1\n2 2 \. 1 \./);
});

Deno.test("Phantom's samples are every layout that fits the view, and no finished game", () => {
  // Player 2 holds a1, a2 and b3, has found d1, and faces three stones more.
  const state = stateAfter(phantom, ["d1", "d1", "a1", "b1", "a2", "c1", "b3", "c3"]);
  const rng = new FastRandom(seededRandom(1)),
    sample = new PhantomSample(phantom.view(state, 1), rng);
  const layouts = new Set();
  for (let draw = 0; draw < 5000; draw++) {
    sample.resample(rng);
    const [theirs, ours] = sample.stones;
    assert.deepEqual([sizeOf(theirs), theirs & ours, theirs & 8], [4, 0, 8]);
    layouts.add(theirs);
  }
  // Three of the twelve unknown cells, less the one choice that completes column d.
  assert.equal(layouts.size, 220 - 1);
});

Deno.test("the chase offers the league's moves and ends by its rules", () => {
  assert.deepEqual(legalMoves(chase, chase.start()), ["STAY", "N", "S", "E", "W"]);
  assert.deepEqual(legalMoves(chase, stateAfter(chase, ["N"])), [
    "STAY",
    "S",
    "E",
    "wall:S",
    "wall:E",
  ]);
  const approach = ["N", "E", "N", "E", "N"];
  assert.equal(chase.standing(stateAfter(chase, [...approach, "E"])).result, 1);
  assert.equal(chase.standing(stateAfter(chase, [...approach, "wall:E"])).result, 1);
  assert.equal(chase.standing(stateAfter(chase, Array(68).fill("STAY"))).result, UNDECIDED);
  assert.equal(chase.standing(stateAfter(chase, Array(69).fill("STAY"))).result, 0);
});

Deno.test("in every game a view is plain data, and its history only grows", async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...GAMES), fc.nat(), fc.constantFrom(0, 1), (game, seed, seat) => {
      const random = seededRandom(seed);
      let state = game.start(), history = [];
      while (game.standing(state).result === UNDECIDED) {
        state = game.play(state, pick(random, legalMoves(game, state)));
        const view = game.view(state, seat), scene = game.scene(view);
        assert.deepEqual(scene.history.slice(0, history.length), history);
        history = scene.history;
      }
      assert.deepEqual(structuredClone(game.view(state, seat)), game.view(state, seat));
    }),
    { seed: 1, numRuns: 40 },
  );
});
