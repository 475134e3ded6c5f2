import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MatrixGame, MAX_COLUMNS } from "../../../lib/engine/solver/matrix_game.ts";

function solve(rows) {
  const game = new MatrixGame();
  rows.forEach((row, at) => game.payoffs.set(row, at * MAX_COLUMNS));
  return { value: game.solve(rows.length, rows[0].length), mix: [...game.mix] };
}

const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-9, `${actual}`);

Deno.test("MatrixGame mixes against the odds, and never plays a dominated row", () => {
  const { value, mix } = solve([[1, 0], [0, 0.5], [0, 0.25]]);
  near(value, 1 / 3);
  [1 / 3, 2 / 3, 0].forEach((chance, row) => near(mix[row], chance));
});

Deno.test("MatrixGame gives the two players guarantees that meet", async () => {
  const side = fc.integer({ min: 1, max: 5 }), payoff = fc.nat(4).map((quarters) => quarters / 4);
  const exactly = (item, length) => fc.array(item, { minLength: length, maxLength: length });
  const games = fc.tuple(side, side).chain(([rows, cols]) => exactly(exactly(payoff, cols), rows));
  const meet = fc.property(games, (rows) => {
    const opponents = rows[0].map((_, col) => rows.map((row) => 1 - row[col]));
    near(solve(rows).value + solve(opponents).value, 1);
  });
  await fc.assert(meet, { seed: 1, numRuns: 1000 });
});
