import assert from "node:assert/strict";
import { simulator } from "../../../bench/solver_thieves.ts";
import { conditionsOf } from "../../../lib/arena/conditions.ts";
import { playGame } from "../../../lib/arena/game.ts";
import {
  actionsOf,
  advanceScent,
  emptyFrame,
  newGame,
  play,
  SCENT_MODELS,
} from "../../../lib/chase/mod.ts";
import { brainFor } from "../../../lib/engine/brains/mod.ts";
import { halver, solverPolice } from "../../../lib/engine/brains/police.ts";
import { repeating } from "../../../lib/engine/brains/sparring.ts";
import { Player } from "../../../lib/engine/player.ts";
import { Engine } from "../../../lib/engine/solver/mod.ts";
import { seededRandom } from "../../../lib/platform/random.ts";
import { nameOf, rulesOn } from "../../support/solver.ts";

const league = rulesOn(7), engine = new Engine();

for (const model of SCENT_MODELS) {
  Deno.test(`solverPolice leaves no thief reply an escape, with ${model} scent`, () => {
    const random = seededRandom(1),
      brain = solverPolice({
        rules: league,
        random,
        budgetMs: 1000,
        engine,
        memory: [],
      });
    const walked = new Set();
    let longest = 0;

    function tryEveryReply(before, trail, history, promised) {
      for (const reply of actionsOf(league, before.board, "thief", before.thief)) {
        const { game } = play(league, before, reply);
        const scent = advanceScent(league, model, trail, game.thief);
        const signal = { scent, hint: "", barrier: null, claim: null };
        const player = new Player({ rules: league, role: "police", random });
        for (const turn of history) player.hear(turn.signal), player.played(turn.action, "");
        player.hear(signal);
        const view = player.view(), forecast = brain.forecast(view);
        assert.equal(view.belief.likeliest, game.thief);
        assert.ok(forecast !== null && forecast <= promised, `${nameOf(game)}: ${forecast}`);
        if (walked.has(nameOf(game))) continue;
        walked.add(nameOf(game));

        const action = brain.choose(view), { game: after } = play(league, game, action);
        longest = Math.max(longest, game.step);
        if (after.ending?.result === "capture") continue;
        tryEveryReply(after, scent, [...history, { signal, action }], forecast - 1);
      }
    }
    tryEveryReply(newGame(league), emptyFrame(7), [], 22);
    assert.equal(longest, 22);
  });
}

async function playGames(
  games,
  thief,
  { rules = league, scent = "current", police = solverPolice, series = 1 } = {},
) {
  const conditions = conditionsOf({
    rules,
    setting: "New York",
    seed: 5,
    scent: { police: "current", thief: scent },
    series,
  });
  const brains = { police, thief: typeof thief === "string" ? brainFor(thief, "thief") : thief },
    played = [];
  while (played.length < games) {
    const { learned } = played.at(-1) ?? {};
    played.push(await playGame(conditions, brains, played.length + 1, engine, learned));
  }
  return played;
}

const captures = (played) => played.filter((game) => game.captured).length;

/** The solver, with its view and its action passed through `meddle`. */
function meddled(meddle) {
  return (context) => {
    const brain = solverPolice(context);
    return { choose: (view) => meddle(view, (seen) => brain.choose(seen)) };
  };
}

Deno.test("solverPolice takes a careless thief before the wall is up", async () => {
  const played = await playGames(30, "random");
  const walls = played.map(({ turns }) => turns.filter(({ signal }) => signal.barrier !== null));
  assert.equal(captures(played), 30);
  assert.ok(walls.filter(({ length }) => length < 7).length >= 15);
});

Deno.test("solverPolice varies its play against the same thief", async () => {
  const routes = (await playGames(10, "greedy")).map(({ turns }) =>
    turns.map(({ signal }) => signal.claim).join()
  );
  assert.ok(new Set(routes).size >= 5);
});

Deno.test("solverPolice recovers from a barrier that it did not choose", async () => {
  const police = meddled((view, choose) =>
    view.step === 3 ? { kind: "barrier", cell: view.board.exits[view.cell][0] } : choose(view)
  );
  assert.equal(captures(await playGames(5, "openspace", { police })), 5);
});

Deno.test("solverPolice wins with late scent, and with none", async () => {
  for (const scent of ["late1", "late2", "none"]) {
    assert.ok(captures(await playGames(10, "evader", { scent })) >= 9, scent);
  }
});

Deno.test("solverPolice searches on when the scent stops in mid-game", async () => {
  const police = meddled((view, choose) => {
    if (view.step <= 4) return choose(view);
    const heard = view.heard.map((signal, at) => at < 4 ? signal : { ...signal, scent: null });
    const open = view.belief.chances.map((_, cell) => +!view.board.barriers.includes(cell));
    const chances = open.map((weight) => weight / (49 - view.board.barriers.length));
    return choose({
      ...view,
      heard,
      belief: { chances, likeliest: 48, certain: false, scent: null },
    });
  });
  assert.equal(captures(await playGames(2, "greedy", { police })), 2);
});

Deno.test("solverPolice wins with late scent on a small board, even in a longer game", async () => {
  const rules = rulesOn(5, { maxSteps: 60 });
  for (const scent of ["late1", "late2"]) {
    assert.equal(captures(await playGames(20, "alphabeta", { rules, scent })), 20, scent);
  }
});

Deno.test("solverPolice plays legally on odd terms, with any scent", async () => {
  const odd = [[2, 14, 5], [3, 0, 12], [4, 1, 2], [6, 3, 40], [20, 14, 4]];
  for (const [size, barrierQuota, maxSteps] of odd) {
    for (const scent of ["current", "late1", "none"]) {
      const rules = rulesOn(size, { barrierQuota, maxSteps });
      await assert.doesNotReject(playGames(1, "walker", { rules, scent }));
    }
  }
});

for (
  const [name, thief] of Object.entries({
    repeats: repeating(brainFor("walker", "thief")),
    sits: "sitter",
  })
) {
  Deno.test(`solverPolice without scent never twice misses a thief that ${name}`, async () => {
    const played = await playGames(60, thief, { scent: "none", series: 3 });
    const firsts = played.filter((_, at) => at % 3 === 0);
    assert.ok(captures(firsts) < 18, "too few got away to learn from");
    assert.equal(captures(played) - captures(firsts), 40);
  });
}

Deno.test("solverPolice without scent does not repeat a search that failed", async () => {
  const played = await playGames(45, "walker", { scent: "none", series: 3 });
  const route = ({ turns }) =>
    turns.filter((_, at) => at % 2).map(({ action }) => action.kind + action.cell).join();
  const failures = played.filter((game, at) => !game.captured && at % 3 < 2);
  assert.ok(failures.length >= 5);
  for (const failed of failures) {
    for (const later of played.slice(failed.number, Math.ceil(failed.number / 3) * 3)) {
      assert.notEqual(route(later), route(failed));
    }
  }
});

Deno.test("solverPolice ignores scent once it has proved forged", async () => {
  const played = await playGames(9, "sitter", { scent: "forged", series: 3 });
  assert.equal(captures(played.filter((_, at) => at % 3 > 0)), 6);
});

Deno.test("with scent two steps late, it is solverPolice's draws that beat a simulator", async () => {
  const fixed = (factory) => (context) => factory({ ...context, random: () => 0.5 });
  const foreseen = await playGames(1, fixed(simulator), {
    scent: "late2",
    police: fixed(solverPolice),
  });
  assert.equal(captures(foreseen), 0);
  assert.ok(captures(await playGames(3, simulator, { scent: "late2" })) >= 2);
});

Deno.test("solverPolice wins on 8×8 with late scent, and with none", async () => {
  const rules = rulesOn(8);
  assert.equal(captures(await playGames(10, "openspace", { rules, scent: "late1" })), 10);
  assert.equal(captures(await playGames(3, "openspace", { rules, scent: "none" })), 3);
});

Deno.test("solverPolice without scent or a plan catches a thief that flees", async () => {
  assert.equal(captures(await playGames(3, "greedy", { rules: rulesOn(9), scent: "none" })), 3);
});

Deno.test("solverPolice wins on 9×9 with late scent and room to halve", async () => {
  const rules = rulesOn(9, { barrierQuota: 22, maxSteps: 60 });
  for (const scent of ["late1", "late2"]) {
    assert.equal(captures(await playGames(5, "openspace", { rules, scent })), 5, scent);
  }
});

Deno.test("solverPolice and halver halve a board that no book covers", async () => {
  const rules = rulesOn(13, { barrierQuota: 32, maxSteps: 110 });
  for (
    const [police, scent] of [[solverPolice, "current"], [solverPolice, "late1"], [
      halver,
      "current",
    ]]
  ) {
    assert.equal(captures(await playGames(2, "openspace", { rules, police, scent })), 2, scent);
  }
});
