import assert from "node:assert/strict";
import * as fc from "fast-check";
import { conditionsOf } from "../../../lib/arena/conditions.ts";
import { playGame } from "../../../lib/arena/game.ts";
import { breachOf, ROLES } from "../../../lib/chase/mod.ts";
import { brainFor, BRAINS } from "../../../lib/engine/brains/mod.ts";
import { erring } from "../../../lib/engine/brains/sparring.ts";
import { Engine } from "../../../lib/engine/solver/mod.ts";
import { UserError } from "../../../lib/platform/errors.ts";
import { seededRandom } from "../../../lib/platform/random.ts";
import { drawn, LEAGUE, positions, viewOf } from "../search/positions.ts";

const engine = new Engine();

/** Games through the real rules and tracker. */
async function bouts(police, thief, games, { size = 7, policeScent = "current" } = {}) {
  const middle = Math.floor(size / 2);
  const conditions = conditionsOf({
    rules: { ...LEAGUE, size, start: { police: 0, thief: middle * size + middle } },
    seed: 11,
    scent: { police: policeScent, thief: "current" },
  });
  const contenders = { police: brainFor(police, "police"), thief: brainFor(thief, "thief") };
  const played = [];
  for (let game = 1; game <= games; game++) {
    played.push(await playGame(conditions, contenders, game, engine));
  }
  return played;
}

async function captures(...pairing) {
  return (await bouts(...pairing)).filter((bout) => bout.captured).length;
}

function choices(name, view) {
  return new Set(Array.from({ length: 20 }, (_, seed) => {
    const context = { rules: view.rules, random: seededRandom(seed), budgetMs: 1000, engine };
    return brainFor(name, view.role)(context).choose(view).cell;
  }));
}

Deno.test("brainFor leaves a role that a brain does not play to solver", async () => {
  const turns = async (police, thief) => (await bouts(police, thief, 1))[0].turns;
  const solvers = await turns("solver", "solver");
  assert.deepEqual(await turns(" OpenSpace ", "architect"), solvers);
  assert.notDeepEqual(await turns("architect", "solver"), solvers);
  assert.deepEqual(BRAINS.find(({ name }) => name === "greedy").roles, ROLES);
});

Deno.test("brainFor refuses an unknown name, and lists the known ones", () => {
  for (const name of ["constructor", "", "\x1b[2Jx"]) {
    assert.throws(
      () => brainFor(name, "thief"),
      (error) =>
        error instanceof UserError && !error.message.includes("\x1b") &&
        BRAINS.every((brain) => error.message.includes(brain.name)),
    );
  }
  assert.throws(() => brainFor("archtect", "police"), /Did you mean architect\?/);
});

Deno.test("every brain plays legally on any board, whatever it believes", async () => {
  const suspicions = fc.array(fc.nat(), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(positions(20), suspicions, ({ rules, game }, numbers) => {
      const { board, turn } = game;
      const open = board.exits.map((_, cell) => cell).filter((c) => !board.barriers.includes(c));
      const view = viewOf(rules, game, [...new Set(numbers.map((n) => open[n % open.length]))]);
      for (const { name, factories } of BRAINS) {
        const brain = factories[turn]?.({ rules, random: seededRandom(1), budgetMs: 4 });
        if (brain) {
          assert.equal(breachOf(rules, board, turn, game[turn], brain.choose(view)), null, name);
        }
      }
    }),
    { seed: 4, numRuns: 80 },
  );
});

Deno.test("the solver thief survives every police that has no proof", async () => {
  const games = {
    architect: 5,
    greedy: 2,
    trapper: 5,
    lookahead4: 5,
    lookahead6: 5,
    lookahead8: 8,
  };
  for (const [police, count] of Object.entries(games)) {
    assert.equal(await captures(police, "solver", count), 0, police);
  }
});

Deno.test("the solver thief survives a police whose scent is late or missing", async () => {
  for (const policeScent of ["late2", "none"]) {
    assert.equal(await captures("lookahead6", "solver", 3, { policeScent }), 0, policeScent);
  }
});

Deno.test("the solver thief keeps clear of every cell that the police may be on", () => {
  const rows = [".......", ".......", "..P....", "...T...", ".......", ".......", "......."];
  const view = viewOf(LEAGUE, drawn("thief", 9, ...rows), [16, 32, 30]);
  assert.deepEqual(choices("solver", view), new Set([24]));
});

Deno.test("the solver thief takes a way out of the proof whenever a wall leaves one", () => {
  const rows = ["...#...", "...#...", "...#...", ".......", ".......", "...#...", "...#..."];
  const { board } = drawn("thief", 1, ...rows), proof = engine.proof(LEAGUE);
  let chances = 0;
  for (const police of [23, 24, 30, 31]) {
    for (const thief of [8, 12, 15, 18, 19, 22, 26, 29, 33, 36, 39, 40]) {
      const needs = (cell) => proof.movesToCapture(board, police, cell);
      const longest = Math.max(...[thief, ...board.exits[thief]].map(needs));
      // One move short of what the best defence needs.
      const game = { board, police, thief, turn: "thief", step: LEAGUE.maxSteps - longest + 1 };
      const brain = brainFor("solver", "thief")({
        rules: LEAGUE,
        random: seededRandom(thief),
        engine,
        budgetMs: 1000,
      });
      assert.equal(needs(brain.choose(viewOf(LEAGUE, game)).cell), longest, `${police} ${thief}`);
      if (board.exits[thief].some((cell) => needs(cell) < longest)) chances++;
    }
  }
  assert.ok(chances >= 10, `only ${chances} positions offer a way to go wrong`);
});

Deno.test("the solver thief varies its play, and a seed repeats it", async () => {
  const paths = async () =>
    (await bouts("greedy", "solver", 4)).map(({ turns }) =>
      turns.filter((_, index) => index % 2 === 0).map(({ action }) => action.cell).join()
    );
  const first = await paths();
  assert.equal(new Set(first).size, 4);
  assert.deepEqual(await paths(), first);
});

Deno.test("planner catches openspace and greedy on 8x8 and 9x9", async () => {
  for (const size of [8, 9]) {
    for (const thief of ["openspace", "greedy"]) {
      assert.equal(await captures("planner", thief, 5, { size }), 5, `${thief} on ${size}`);
    }
  }
});

Deno.test("the sparring police catch a thief that runs, and openspace does not run", async () => {
  for (const police of ["architect", "trapper", "lookahead4"]) {
    assert.equal(await captures(police, "greedy", 10), 10, police);
    assert.equal(await captures(police, "openspace", 10), 0, police);
  }
});

Deno.test("erring leaves its share of the moves to the other brain", () => {
  const always = (cell) => () => ({ choose: () => ({ kind: "move", cell }) });
  const brain = erring(always(0), always(1), 1 / 5)({ random: seededRandom(5) });
  const slips = Array.from({ length: 5000 }, () => brain.choose().cell).filter(Boolean).length;
  assert.ok(Math.abs(slips - 1000) < 100, `${slips} slips`);
});
