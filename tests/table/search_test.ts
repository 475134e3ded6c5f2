import assert from "node:assert/strict";
import { pick, seededRandom } from "../../lib/platform/random.ts";
import { GAMES } from "../../lib/table/games/mod.ts";
import { phantom } from "../../lib/table/games/phantom.ts";
import { tictactoe } from "../../lib/table/games/tictactoe.ts";
import { Ultimate, ultimate } from "../../lib/table/games/ultimate.ts";
import {
  DRAW,
  Effort,
  legalMovesOf,
  SharedProgress,
  UNDECIDED,
  WIN_SCORE,
} from "../../lib/table/search/search.ts";
import { legalMoves, ranked, stateAfter } from "./support.ts";

const known = new Map();

/** Tic-tac-toe's result under best play, by brute force. */
function truth(state) {
  const { turn, result, marks } = tictactoe.standing(state);
  if (result !== UNDECIDED) return result;
  return known.getOrInsertComputed(marks.join(), () => {
    const results = legalMoves(tictactoe, state).map((move) => truth(tictactoe.play(state, move)));
    return [turn, DRAW, 1 - turn].find((best) => results.includes(best));
  });
}

function playedAtRandom(game, seed, plies) {
  const random = seededRandom(seed);
  let state = game.start();
  for (let ply = 0; ply < plies; ply++) {
    const next = game.play(state, pick(random, legalMoves(game, state)));
    if (game.standing(next).result !== UNDECIDED) break;
    state = next;
  }
  return state;
}

/** The points of `first` over games in which it takes each seat in turn. */
function score(game, games, first, second) {
  let points = 0;
  for (let seed = 0; seed < games; seed++) {
    let state = game.start(), standing;
    for (let ply = 0; (standing = game.standing(state)).result === UNDECIDED; ply++) {
      const [algorithm, iterations] = standing.turn === seed % 2 ? first : second;
      const { moves } = ranked(game, state, algorithm, { iterations, seed: seed * 100 + ply });
      state = game.play(state, moves[0].move);
    }
    points += standing.result === DRAW ? 0.5 : Number(standing.result === seed % 2);
  }
  return points;
}

for (const depth of [4, 5, 6, 7, 8, 9]) {
  Deno.test(`minimax at depth ${depth} never loses tic-tac-toe, however its ties fall`, () => {
    for (const seat of [0, 1]) {
      const seen = new Set();
      (function explore(state) {
        const { turn, result, marks } = tictactoe.standing(state);
        assert.notEqual(result, 1 - seat, `lost after ${state}`);
        if (result !== UNDECIDED || seen.has(marks.join())) return;
        seen.add(marks.join());
        const options = turn === seat
          ? ranked(tictactoe, state, "minimax", { depth }).moves
            .filter(({ value }, _, all) => value === all[0].value).map(({ move }) => move)
          : legalMoves(tictactoe, state);
        for (const move of options) explore(tictactoe.play(state, move));
      })([]);
    }
  });
}

Deno.test("alpha-beta gives each move the score that plain minimax does", () => {
  function plain(position, move, ply) {
    const next = new Ultimate();
    next.copyFrom(position);
    next.play(move);
    if (next.result !== UNDECIDED) return next.result === DRAW ? 0 : WIN_SCORE - ply;
    if (ply === 3) return 0 - next.evaluate();
    return 0 - Math.max(...legalMovesOf(next).map((reply) => plain(next, reply, ply + 1)));
  }
  for (let seed = 0; seed < 20; seed++) {
    const state = playedAtRandom(ultimate, seed, 10 + 3 * seed);
    for (const { move, value } of ranked(ultimate, state, "minimax", { depth: 3 }).moves) {
      assert.equal(value, plain(ultimate.standing(state), ultimate.play(state, move).at(-1), 1));
    }
  }
});

Deno.test("what MCTS proves of tic-tac-toe is true, and it stops there with a best move", () => {
  for (let seed = 0; seed < 80; seed++) {
    const state = playedAtRandom(tictactoe, seed, seed === 0 ? 0 : 2 + seed % 6);
    const { turn } = tictactoe.standing(state);
    const { moves, iterations } = ranked(tictactoe, state, "mcts", { iterations: 1e6, seed });
    assert.ok(iterations < 1e6);
    assert.equal(truth(tictactoe.play(state, moves[0].move)), truth(state));
    assert.ok(moves[0].proven);
    for (const { move, value, proven } of moves.filter(({ proven }) => proven)) {
      const result = truth(tictactoe.play(state, move));
      const expected = result === DRAW ? ["draw", 0.5] : result === turn ? ["win", 1] : ["loss", 0];
      assert.deepEqual([proven, value], expected);
    }
  }
});

Deno.test("more iterations win Ultimate", () => {
  assert.ok(score(ultimate, 4, ["mcts", 8000], ["mcts", 200]) >= 3.5);
});

for (const algorithm of phantom.analysts) {
  Deno.test(`${algorithm} completes its own line, and beats random play`, () => {
    const state = stateAfter(phantom, ["a1", "a2", "b1", "c3", "c1", "b4"]);
    assert.equal(ranked(phantom, state, algorithm).moves[0].move, "d1");
    assert.ok(score(phantom, 40, [algorithm, 500], ["random"]) >= 28);
  });
}

const SEARCHES = [[ultimate, "mcts"], [phantom, "mo-ismcts"], [phantom, "so-ismcts"]];

Deno.test("an iteration budget is spent exactly, and a seed repeats", () => {
  for (const [game, algorithm] of SEARCHES) {
    const run = (seed) => ranked(game, game.start(), algorithm, { iterations: 3001, seed });
    assert.equal(run(5).moves.reduce((sum, { visits }) => sum + visits, 0), 3001);
    assert.deepEqual(run(5), run(5));
    assert.notDeepEqual(run(5), run(6));
  }
});

Deno.test("every analysis ranks every legal move, even with one iteration", async () => {
  for (const game of GAMES) {
    for (const algorithm of game.analysts) {
      const state = playedAtRandom(game, 3, 5);
      const { moves } = await ranked(game, state, algorithm, { iterations: 1 });
      assert.deepEqual(moves.map(({ move }) => move).sort(), [...legalMoves(game, state)].sort());
      assert.ok(moves.every(({ value }) => Number.isFinite(value)));
    }
  }
});

Deno.test("a search goes on soundly in a full tree", () => {
  for (const [game, algorithm] of SEARCHES) {
    const limits = { budget: { iterations: 10_000 }, depth: 4, seeds: [1] };
    const { moves } = game.rank(
      game.view([], 0),
      algorithm,
      new Effort(limits, new SharedProgress(), 8000),
    );
    assert.equal(moves.reduce((sum, { visits }) => sum + visits, 0), 10_000);
    assert.ok(moves[0].value > 0.45 && moves[0].value < 0.75);
  }
});

Deno.test("a stop ends every search", () => {
  for (const [game, algorithm] of [...SEARCHES, [ultimate, "minimax"]]) {
    const progress = new SharedProgress(),
      limits = { budget: { iterations: 1e6 }, depth: 9, seeds: [1] };
    progress.stop();
    assert.ok(
      game.rank(game.view([], 0), algorithm, new Effort(limits, progress)).iterations < 5000,
    );
  }
});
