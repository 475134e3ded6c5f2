import assert from "node:assert/strict";
import * as fc from "fast-check";
import { actionsOf, newGame, play } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { analyse } from "../../lib/league/replay/analysis.ts";
import { playGame, script } from "../support/games.ts";
import { replayOf } from "./games.ts";

/** Without barriers and with few steps, so that the whole game tree can be walked. */
const SHORT = {
  ...LEAGUE_TERMS,
  max_steps: 4,
  barriers_max: 0,
  cop_start: [1, 1],
  thief_start: [0, 2],
};

function marksOf(options) {
  const replay = replayOf(playGame({ terms: SHORT, ...options }).police);
  return [...analyse(replay)].flatMap(({ mark }, at) => mark ? { at, ...mark } : []);
}

/** By the plain rules: whether the police forces a capture within `moves` of its own. */
function forced(rules, game, moves) {
  if (game.ending !== null) return game.ending.result === "capture";
  if (moves === 0) return false;
  const next = actionsOf(rules, game.board, game.turn, game[game.turn])
    .map((action) => play(rules, game, action).game);
  return game.turn === "police"
    ? next.some((after) => forced(rules, after, moves - 1))
    : next.every((after) => forced(rules, after, moves));
}

Deno.test("walking into a capture and letting it go are both marked, with the better move", () => {
  const [walked, missed] = marksOf({ thief: script([0, 1], [0, 2]), police: script([2, 1]) });
  assert.deepEqual(walked, {
    at: 1,
    kind: "walked_in",
    moves: 1,
    better: { kind: "move", cell: 2 },
  });
  assert.deepEqual(missed, { at: 2, kind: "let_go", moves: 1, better: { kind: "move", cell: 1 } });
});

Deno.test("in a lost game, a hastened end and a delayed capture get the milder mark", () => {
  const thief = script([2, 3], [1, 3], [1, 3]), police = script([1, 0], [1, 1], [1, 2], [0, 2]);
  const marks = marksOf({ terms: LEAGUE_TERMS, thief, police, stopAfter: 9 });
  assert.deepEqual(
    marks.filter(({ at }) => at >= 7).slice(0, 2).map(({ at, kind, moves }) => [at, kind, moves]),
    [[7, "hastened", 1], [8, "delayed", 1]],
  );
});

Deno.test("a capture that is taken at once earns the police no mark", () => {
  const marks = marksOf({ thief: script([0, 1]), police: script([0, 1]) });
  assert.deepEqual(marks.map(({ kind }) => kind), ["walked_in"]);
});

Deno.test("every forecast and every mark holds under the plain rules", async () => {
  let marked = 0;
  const property = fc.property(fc.nat(), (seed) => {
    const replay = replayOf(playGame({ terms: { ...SHORT, barriers_max: 2 }, seed }).police);
    const { rules, positions } = replay;
    let game = newGame(rules);
    [...analyse(replay)].forEach(({ forecast, mark }, at) => {
      const before = game;
      if (at > 0 && game.ending === null) game = play(rules, game, positions[at].turn.action).game;
      if (forecast !== null) assert.ok(forced(rules, game, forecast));
      if (mark === null) return;
      marked++;
      const better = play(rules, before, mark.better).game;
      if (before.turn === "police") assert.ok(forced(rules, better, mark.moves - 1));
      else assert.ok(forced(rules, game, mark.moves) && !forced(rules, better, mark.moves));
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
  assert.ok(marked > 10);
});
