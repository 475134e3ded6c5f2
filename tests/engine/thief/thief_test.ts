import assert from "node:assert/strict";
import { hasSurvivingLine } from "../../../bench/surviving_line.ts";
import { conditionsOf } from "../../../lib/arena/conditions.ts";
import { playGame } from "../../../lib/arena/game.ts";
import { brainFor } from "../../../lib/engine/brains/mod.ts";
import { PLAIN_SENDER } from "../../../lib/engine/player.ts";
import { learn } from "../../../lib/engine/thief/habits.ts";
import { decisionsIn, Mazes } from "../../../lib/engine/thief/police_models.ts";
import { STRANGER } from "../../../lib/engine/tracker/mod.ts";
import { LEAGUE } from "../search/positions.ts";

/** Consecutive games of one series against a police that claims only its hits. */
async function series(police, games, { scent = "current", met, thief, ...conditions } = {}) {
  const brains = {
    police: typeof police === "string" ? brainFor(police, "police") : police,
    thief: thief ?? brainFor("solver", "thief"),
  };
  const all = conditionsOf({
    rules: LEAGUE,
    seed: 3,
    scent: { police: scent, thief: "current" },
    claims: "hits",
    series: games + 1,
    ...conditions,
  });
  const played = [], first = { thief: { reputation: met } };
  for (let number = 1; number <= games; number++) {
    played.push(await playGame(all, brains, number, undefined, played.at(-1)?.learned ?? first));
  }
  return played;
}

const escapes = (games) => games.map(({ captured }) => !captured);
const pathOf = ({ turns }) =>
  turns.filter((_, at) => at % 2 === 0).map(({ action }) => action.cell);

/** Closes the rows first and then the columns, without fail. */
const orderlyChaser = () => ({
  choose({ cell, belief: { likeliest } }) {
    const down = Math.sign(Math.floor(likeliest / 7) - Math.floor(cell / 7));
    return { kind: "move", cell: cell + (7 * down || Math.sign(likeliest - cell)) };
  },
});

Deno.test("the thief survives a quiet police whose scent saturates, or is under the lock", async () => {
  const cases = [{ scent: "saturating" }, { scent: "saturating-flat" }, { beliefLock: true }];
  for (const conditions of cases) {
    for (const police of ["architect", "lookahead6"]) {
      assert.deepEqual(escapes(await series(police, 1, conditions)), [true], police);
    }
  }
});

Deno.test("the thief survives a quiet architect whose scent is late or missing", async () => {
  for (const scent of ["late1", "late2", "none"]) {
    assert.deepEqual(escapes(await series("architect", 1, { scent })), [true], scent);
  }
});

Deno.test("the thief survives a quiet stranger whichever order of the axes it took its scent for", async () => {
  for (const mirrored of [0.005, 0.995]) {
    const met = { ...PLAIN_SENDER, scent: { police: { mirrored, hiddenLag: null } } };
    for (const police of ["greedy", "lookahead6"]) {
      assert.deepEqual(escapes(await series(police, 1, { met })), [true], `${police} ${mirrored}`);
    }
  }
});

Deno.test("the thief does not take a quiet stranger that waits a turn for a late one", async () => {
  const waiting = (context) => {
    const brain = brainFor("lookahead6", "police")(context);
    return {
      choose: (view) => view.step === 1 ? { kind: "move", cell: view.cell } : brain.choose(view),
    };
  };
  for (const seed of [1, 2, 3]) {
    const met = { ...PLAIN_SENDER, ...STRANGER };
    assert.deepEqual(escapes(await series(waiting, 1, { met, seed })), [true], `seed ${seed}`);
  }
});

Deno.test("one audit teaches the thief to outlast an unseen chaser that keeps an order", async () => {
  assert.deepEqual(escapes(await series(orderlyChaser, 3, { scent: "none" })).slice(1), [
    true,
    true,
  ]);
});

Deno.test("audits tell a police that draws lots from one that does not", async () => {
  const determinismOf = async (police) => {
    const mazes = new Mazes(LEAGUE), { memory } = (await series(police, 2)).at(-1).learned.thief;
    mazes.allow(1000);
    return learn(mazes, memory.flatMap((game) => decisionsIn(mazes, game))).determinism;
  };
  assert.ok(await determinismOf("greedy") < 0.1);
  assert.ok(await determinismOf(orderlyChaser) > 0.5);
});

Deno.test("the thief stops believing forged scent after one audit", async () => {
  const games = await series("architect", 2, { scent: "forged" });
  assert.equal(games[0].learned.thief.reputation.forged, true);
  assert.equal(games[1].captured, false);
});

Deno.test("the thief finds a line past a wall and a minimax, and repeats only that", async () => {
  for (const seed of [1, 2, 3]) {
    let context;
    const wall = (given) => brainFor("wall2", "police")(context = given);
    const games = await series(wall, 3, { seed }), first = escapes(games).indexOf(true);
    assert.equal(first >= 0, hasSurvivingLine(LEAGUE, wall(context)), `seed ${seed}`);
    const distinct = new Set(games.map((game) => String(pathOf(game))));
    assert.equal(distinct.size, first < 0 ? 3 : first + 1);
  }
});

Deno.test("the thief never walks again a line that was caught", async () => {
  const games = await series("wall4", 2, { seed: 5 });
  assert.deepEqual(escapes(games), [false, false]);
  assert.notDeepEqual(pathOf(games[1]), pathOf(games[0]));
});

Deno.test("a thief made anew in mid-game, as after a resume, plays on against an unseen police", async () => {
  const rules = { ...LEAGUE, size: 9, maxSteps: 46, start: { police: 0, thief: 40 } };
  const conditions = conditionsOf({
    rules,
    seed: 3,
    budgetMs: 200,
    scent: { police: "late1", thief: "current" },
    claims: "hits",
  });
  const thief = (context) => {
    const [before, after] = [0, 1].map(() => brainFor("solver", "thief")(context));
    return { choose: (view) => (view.step < 43 ? before : after).choose(view) };
  };
  const game = await playGame(conditions, { police: brainFor("trapper", "police"), thief }, 1);
  assert.equal(game.captured, false);
});

Deno.test("pondering changes no game, whether or not the police does as the proof says", async () => {
  function thief(context) {
    const brain = brainFor("solver", "thief")(context);
    return {
      choose(view) {
        const action = brain.choose(view), played = [...view.played, action];
        brain.ponder({ ...view, step: view.step + 1, cell: action.cell, played });
        return action;
      },
    };
  }
  for (const police of ["solver", "erring", "wall2"]) {
    const [pondered, plain] = [{ thief }, {}].map((given) =>
      series(police, 2, { budgetMs: 200, ...given })
    );
    assert.deepEqual((await pondered).map(pathOf), (await plain).map(pathOf), police);
  }
});
