import assert from "node:assert/strict";
import * as fc from "fast-check";
import { seededRandom } from "../../lib/platform/random.ts";
import { chase } from "../../lib/table/games/chase.ts";
import { cellNames } from "../../lib/table/games/grid.ts";
import { phantom } from "../../lib/table/games/phantom.ts";
import { Match } from "../../lib/table/match.ts";
import { SharedProgress, UNDECIDED } from "../../lib/table/search/search.ts";
import { SearchPool } from "../../lib/table/search_pool.ts";
import { inProcess, stateAfter } from "./support.ts";

const CELLS = cellNames(4);

/** All that a client can learn of a game without making a legal move. */
async function transcript(seat, opening, playAs) {
  const started = await seat.raw("new_game", {
    game: "phantom",
    opening,
    play_as: playAs,
    seed: 3,
  });
  const { game_id } = started.structuredContent, results = [started];
  for (
    const [tool, args] of [
      ["get_state", {}],
      ["play_move", { move: "z9" }],
      ["play_move", { move: opening[playAs - 1] }],
      ["analyze_position", { algorithm: "mcts" }],
      ["analyze_position", { algorithm: "minimax" }],
      ["analyze_position", { top_k: 16 }],
      ["analyze_position", { top_k: 16, algorithm: "so-ismcts", seed: 4 }],
      ["end_game", {}],
    ]
  ) results.push(await seat.raw(tool, { game_id, ...args }));
  return JSON.stringify(results).replaceAll(game_id, "ID").replace(/(seconds\\?"):[\d.]+/g, "$1");
}

Deno.test("Phantom boards that look alike give the same results, errors and analyses", async () => {
  await using seat = await inProcess();
  const order = fc.shuffledSubarray(CELLS, { minLength: 16 });
  await fc.assert(
    fc.asyncProperty(order, fc.constantFrom(1, 2), async (cells, playAs) => {
      // Both worlds have our three stones and one that we hit. In the second, the opponent's other
      // stones are elsewhere, and it has also hit one of ours.
      const [a, b, c, hit, ...rest] = cells, lead = (cell) => playAs === 2 ? [cell] : [];
      const one = [...lead(rest[0]), a, hit, hit, b, rest[1], c, rest[2]];
      const two = [...lead(rest[3]), a, hit, hit, b, a, rest[4], c, rest[5]];
      fc.pre(
        [one, two].every((tries) =>
          phantom.standing(stateAfter(phantom, tries)).result === UNDECIDED
        ),
      );
      assert.equal(await transcript(seat, one, playAs), await transcript(seat, two, playAs));
    }),
    { seed: 1, numRuns: 12 },
  );
});

Deno.test("Phantom boards that look different are told apart by that same comparison", async () => {
  await using seat = await inProcess();
  const [one, two] = [["a1", "b1", "b1", "c1", "d4"], ["a1", "b2", "b2", "c1", "d4"]];
  assert.notEqual(await transcript(seat, one, 1), await transcript(seat, two, 1));
});

Deno.test("the Phantom opponent's choice does not depend on stones hidden from it", async () => {
  using searches = new SearchPool();
  const choices = [];
  for (const hidden of ["a1", "b2", "d3"]) {
    const tries = [];
    const game = {
      ...phantom,
      play: (state, move) => (tries.push(move), phantom.play(state, move)),
    };
    const limits = { budget: { iterations: 500 }, depth: 4, seeds: [2] };
    const setup = { game, seat: 0, opponent: "mo-ismcts", limits, opening: [hidden] };
    await new Match(setup, searches).look(new AbortController().signal);
    choices.push(tries[1]);
  }
  assert.deepEqual(choices, Array(3).fill(choices[0]));
});

// True scent pins the opponent down, so no two legal games look alike. The second world is forged:
// the same signals, with the opponent's cell and moves changed.
Deno.test("chases with the same signals give the same results, errors and analyses", async () => {
  using searches = new SearchPool();
  const { signal } = new AbortController(), random = seededRandom(1);
  const limits = { budget: { iterations: 2000 }, depth: 4, seeds: [1] };
  for (const [seat, opponent] of ["police", "thief"].entries()) {
    const real = stateAfter(chase, ["E", "S", "S", "wall:E", ...seat === 1 ? ["N"] : []]);
    const anywhere = () => 35 + Math.floor(random() * 14);
    const forged = {
      position: { ...real.position, [opponent]: anywhere() },
      turns: real.turns.map((turn) =>
        turn.role === opponent
          ? { ...turn, from: anywhere(), action: { kind: "move", cell: anywhere() } }
          : turn
      ),
    };
    const seen = [];
    for (const state of [real, forged]) {
      const game = { ...chase, start: () => state };
      const match = new Match({ game, seat, opponent: "solver", limits, opening: [] }, searches);
      seen.push([
        chase.view(state, seat),
        await match.look(signal),
        await match.move("up", signal).catch((error) => error.message),
        { ...await match.analyse("solver", limits, signal, new SharedProgress()), seconds: 0 },
      ]);
    }
    assert.deepEqual(seen[0], seen[1]);
  }
});

Deno.test("a cancelled move stands, so cancelling is no free look at a cell", async () => {
  await using seat = await inProcess({ iterations: undefined });
  const { game_id } = await seat.call("new_game", { game: "phantom", opponent_seconds: 1 });
  const stop = new AbortController();
  const options = { signal: stop.signal, onprogress: () => stop.abort() };
  await seat.raw("play_move", { game_id, move: "b2" }, options).catch(() => {});
  assert.deepEqual((await seat.call("get_state", { game_id })).history, [
    "You played b2.",
    "Your opponent placed a stone where you cannot see it.",
  ]);
});

Deno.test("no result shows the server's seed", async () => {
  await using seat = await inProcess({ seed: 918_273_645 });
  const results = [
    seat.tools,
    await seat.raw("observe_system"),
    await seat.raw("new_game", { game: "phantom", play_as: 2 }),
    await seat.raw("analyze_position", { game_id: "game-1" }),
  ];
  assert.ok(results.every(({ isError }) => !isError));
  assert.doesNotMatch(JSON.stringify(results), /918273645/);
});
