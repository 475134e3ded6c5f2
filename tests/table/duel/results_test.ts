import assert from "node:assert/strict";
import { seededRandom } from "../../../lib/platform/random.ts";
import { meanEstimate, ratings, resultsOf } from "../../../lib/table/duel/results.ts";
import { csvOf, standings } from "../../../lib/table/duel/standings.ts";

function runsOf(model, outcomes, more = {}) {
  return outcomes.map((outcome, seed) => ({
    meta: {
      backend: "ollama",
      model,
      game: "tictactoe",
      analysis: true,
      seed,
      play_as: 1 + seed % 2,
    },
    summary: { outcome, tokens_in: 400, tokens_out: 50, ...more },
  }));
}

Deno.test("a draw is half a win, giving up a loss, and a failed run nothing", () => {
  const advice = { advised_moves: 4, advice_followed: 3 };
  const [results] = resultsOf([
    ...runsOf("weak", ["lost", "lost", "lost", "draw"]),
    ...runsOf("m", ["won", "draw", "won", "gave_up", "error"], advice),
  ]);
  assert.deepEqual(standings(results).map((table) => table.map((row) => row.join("|"))), [[
    "Mind|Won|Drawn|Lost|Gave up|Failed|Score (95% CI)|As 1|As 2",
    "ollama:m|2|1|0|1|1|63% (22-91)|100%|25%",
    "ollama:weak|0|1|3|-|-|13% (1-60)|0%|25%",
  ], [
    "Mind|Advised|Followed|Ignored|Tokens",
    "ollama:m|16|12|4|2,250",
    "ollama:weak|-|-|-|1,800",
  ], [
    "Difference|Seeds|Score (95% CI)",
    "ollama:m less ollama:weak|4|50 (-95 to 100)",
  ]]);
});

Deno.test("a few equal games prove no regret exactly, and a wide interval is still shown", () => {
  const graded = (mistakes) => ({ graded_moves: 4, mistakes, mean_regret: mistakes / 8 });
  const [results] = resultsOf([
    ...runsOf("a", ["draw", "draw"], graded(0)),
    ...runsOf("b", ["lost", "lost"], graded(1)),
  ]);
  // Student's t for two seeds, on the doubt of one blunder in a game of four moves.
  const reach = 12.706 * (0.25 / 4) / Math.SQRT2, { low, high } = results.differences[0].regret;
  assert.ok(Math.abs(results.minds[0].regret.high - reach) < 1e-9);
  assert.ok(low < 0 && high > 0);
  assert.equal(standings(results)[1][1][1], "0.0% (0.0-100.0)");
});

Deno.test("meanEstimate gives Student's interval", () => {
  // From a table: t is 2.571 at 5 degrees of freedom, and 2.045 at 29.
  for (const [length, t] of [[6, 2.571], [30, 2.045]]) {
    const { mean, high } = meanEstimate(Array.from({ length }, (_, at) => at % 2 * 0.2), 0);
    assert.ok(Math.abs((high - mean) / (0.1 / Math.sqrt(length - 1)) - t) < 0.01);
  }
});

Deno.test("ratings match the closed form for two, and stay finite for an unbeaten player", () => {
  const games = (won, lost) =>
    [...Array(won).fill(1), ...Array(lost).fill(0)].map((score) => ({
      first: 0,
      second: 1,
      score,
    }));
  const [a, b] = ratings(2, games(3000, 1000));
  assert.ok(
    Math.abs(a.mean - b.mean - 400 * Math.log10(3)) < 0.1 && Math.abs(a.mean + b.mean) < 1e-6,
  );
  const [unbeaten] = ratings(2, games(10_000, 0));
  assert.ok(unbeaten.low > 0 && unbeaten.high < 2000);
});

Deno.test("the true ratings lie within 95% of the intervals", () => {
  const random = seededRandom(1), truth = [250, 50, -100, -200];
  let covered = 0;
  for (let trial = 0; trial < 500; trial++) {
    const games = [];
    for (let game = 0; game < 10 * 16; game++) {
      const first = game % 4, second = (game >> 2) % 4;
      const score = Number(random() < 1 / (1 + 10 ** ((truth[second] - truth[first]) / 400)));
      if (first !== second) games.push({ first, second, score });
    }
    covered += ratings(4, games).filter(({ low, high }, at) =>
      low < truth[at] && truth[at] < high
    ).length;
  }
  assert.ok(Math.abs(covered / 2000 - 0.95) < 0.02, `${covered / 2000}`);
});

Deno.test("text stays text in the CSV", () => {
  const [run] = runsOf("m", ["error"], { reason: '=cmd("x"),\ny' });
  assert.ok(csvOf([{ ...run, path: "p" }]).includes(`,error,"'=cmd(""x""),\ny",`));
});
