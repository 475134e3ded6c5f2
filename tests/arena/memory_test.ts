import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { playBatch } from "../../lib/arena/batch.ts";
import { conditionsOf } from "../../lib/arena/conditions.ts";
import { scentSource } from "../../lib/arena/scent.ts";
import { Engine } from "../../lib/engine/solver/mod.ts";
import { earlierGames } from "../../lib/league/history.ts";
import { PeerPlayer } from "../../lib/league/peer/player.ts";
import { arena, brainFor, LEAGUE_TERMS, rulesOf } from "../../mod.ts";
import { PROJECT } from "../../scripts/deno.ts";
import { scratch } from "../support/cli.ts";

const rules = rulesOf(LEAGUE_TERMS), SAMPLE = join(PROJECT, "logs/sample");

/** A built-in brain that notes the context of each sub-game. */
const noting =
  (name, role, contexts) => (context) => (contexts.push(context), brainFor(name, role)(context));

async function gamesOf(police, thief, games, conditions = {}) {
  const brains = { police: brainFor(police, "police"), thief: brainFor(thief, "thief") };
  const batch = { first: 1, games, wanted: Array.from({ length: games }, (_, at) => at + 1) };
  const { kept } = await playBatch(
    conditionsOf({ seed: 9, ...conditions }),
    brains,
    batch,
    new Engine(),
  );
  return kept.map(({ turns }) => ({
    thief: turns.filter((_, at) => at % 2 === 0),
    police: turns.filter((_, at) => at % 2 === 1),
  }));
}

const actionsIn = (turns) => turns.map(({ action }) => action);

Deno.test("in the arena each side remembers what the other really did, for one series", async () => {
  const police = [], thief = [], scent = { police: "none", thief: "forged" };
  const result = await arena({
    police: noting("wall2", "police", police),
    thief: noting("walker", "thief", thief),
    games: 7,
    series: 3,
    scent,
  });
  assert.deepEqual(thief.map(({ memory }) => memory.length), [0, 1, 2, 0, 1, 2, 0]);
  assert.equal(thief[1].memory[0], thief[2].memory[0]);
  const [hunter, hunted] = [police[2].memory[1], thief[2].memory[1]];
  assert.ok(hunter.played.some(({ kind }) => kind === "barrier"));
  assert.deepEqual([hunter.revealed, hunted.revealed], [hunted.played, hunter.played]);
  assert.deepEqual([hunter.forgedScent, hunted.forgedScent], [true, false]);
  assert.equal(result.series, 2);
  assert.equal(result.capturesByPlace.reduce((a, b) => a + b), result.captures);
  assert.equal(result.points.police, (20 * result.captures + 5 * (7 - result.captures)) / 7);
});

Deno.test("a wall builder is one program through a series, and builds either wall", async () => {
  const games = await gamesOf("wall2", "repeater", 16, { series: 2 }), walls = new Set();
  for (let at = 0; at < games.length; at += 2) {
    assert.deepEqual(games[at + 1], games[at]);
    const barriers = actionsIn(games[at].police).filter(({ kind }) => kind === "barrier");
    if (barriers.length >= 7) walls.add(barriers.slice(0, 7).map(({ cell }) => cell).join());
  }
  assert.deepEqual([...walls].sort(), ["21,22,23,24,25,26,27", "3,10,17,24,31,38,45"]);
});

Deno.test("a sitter keeps one cell through a series", async () => {
  const games = await gamesOf("greedy", "sitter", 12, {
    series: 2,
    scent: { police: "current", thief: "none" },
  });
  const paths = games.map(({ thief }) => thief.slice(0, 2).map(({ action }) => action.cell).join());
  paths.forEach((path, at) => assert.equal(path, paths[at ^ 1]));
  assert.ok(new Set(paths).size > 1);
  for (const { thief } of games) {
    assert.ok(new Set(thief.slice(5).map(({ action }) => action.cell)).size <= 1);
  }
});

Deno.test("the police claims on every turn, on its moves, or only a hit", async () => {
  const claimed = async (claims) =>
    [
      ...await gamesOf("architect", "walker", 3, { claims }),
      ...await gamesOf("greedy", "random", 3, { claims }),
    ].map(({ police }) => police);
  assert.ok((await claimed("all")).flat().every(({ signal }) => signal.claim !== null));
  const moves = (await claimed("moves")).flat();
  assert.ok(moves.some(({ action }) => action.kind === "barrier"));
  for (const { action, signal } of moves) {
    assert.equal(signal.claim, action.kind === "move" ? action.cell : null);
  }
  const hits = await claimed("hits");
  assert.ok(hits.some((turns) => turns.at(-1).signal.claim !== null));
  assert.ok(
    hits.flatMap((turns) => turns.slice(0, -1)).every(({ signal }) => signal.claim === null),
  );
});

Deno.test("saturating scent adds up, is capped, fades and drops what is faint", () => {
  const [first, second] = [24, 24].map(scentSource(rules, "saturating"));
  const outwards = (frame) => [24, 25, 26].map((cell) => +frame[cell].toFixed(3));
  assert.deepEqual([outwards(first), outwards(second)], [[0.81, 0.567, 0], [0.9, 0.9, 0]]);
});

Deno.test("earlierGames reads a team's logs and archive, past a damaged file", () => {
  using folder = scratch();
  cpSync(SAMPLE, join(folder.path, "archive/old"), { recursive: true });
  Deno.writeTextFileSync(join(folder.path, "log_sparring_g01.json"), "{");
  const games = earlierGames(folder.path, "sparring", rules);
  assert.deepEqual(
    games.map(({ role, result, played, heard, revealed }) =>
      `${role} ${result} ${played.length} ${heard.length} ${revealed.length}`
    ),
    Array(3).fill(["thief survival 35 34 34", "police capture 24 24 24"]).flat(),
  );
  assert.deepEqual(earlierGames(folder.path, "spar", rules), []);
  assert.deepEqual(earlierGames(folder.path, "sparring", { ...rules, maxSteps: 40 }), []);
  assert.deepEqual(earlierGames(join(folder.path, "absent"), "sparring", rules), []);
});

Deno.test("a resumed player remembers its own sub-game once, after the earlier series", () => {
  const [own, older] = earlierGames(SAMPLE, "sparring", rules), contexts = [];
  const brains = {
    police: noting("greedy", "police", contexts),
    thief: noting("greedy", "thief", contexts),
  };
  const player = new PeerPlayer({
    rules,
    seed: 1,
    budgetMs: 1,
    brains,
    recall: () => [older, own],
  });
  player.learn({ kind: "opened", number: 1, role: "thief" });
  player.learn({ kind: "met", id: "sparring" });
  own.played.forEach((action, at) => {
    player.learn({ kind: "played", action, hint: "", tokens: 0 });
    if (at in own.heard) player.learn({ kind: "heard", signal: own.heard[at] });
  });
  let cell = rules.start.police;
  const theirPath = own.revealed.map((action) =>
    cell = action.kind === "move" ? action.cell : cell
  );
  player.learn({ kind: "filed", finished: { result: own.result, audit: {} }, theirPath });
  player.learn({ kind: "opened", number: 2, role: "police" });
  assert.deepEqual(contexts.at(-1).memory, [older, { ...own, earlierSeries: false }]);
});
