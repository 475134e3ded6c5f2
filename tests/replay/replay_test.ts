import assert from "node:assert/strict";
import { analyse } from "../../lib/league/replay/analysis.ts";
import { replaysOf } from "../../lib/league/replay/replay.ts";
import { openingOf } from "../../lib/league/replay/series.ts";
import { judgeFiles } from "../../lib/league/saved/mod.ts";
import { at, scene } from "../audit/scenes.ts";
import { scratch } from "../support/cli.ts";
import { playGame, script, writeGames } from "../support/games.ts";
import { LEAGUE_DATA, leagueTest } from "../support/shared.ts";
import { replayOf, tampered } from "./games.ts";

Deno.test("a replay has a position for each turn, the thief's first, with cells and barriers", () => {
  const { positions, beliefs, offence } = replayOf(scene().police);
  assert.equal(positions.length, 1 + 8 + 7);
  assert.deepEqual(
    positions.slice(0, 7).map((
      { turn, cells, board },
    ) => [turn?.role, cells.thief, cells.police, ...board.barriers]),
    [
      [undefined, 2, 8],
      ["thief", 3, 8],
      ["police", 3, 15],
      ["thief", 4, 15],
      ["police", 4, 22],
      ["thief", 11, 22],
      ["police", 11, 22, 23],
    ],
  );
  assert.deepEqual(
    beliefs.map(({ likeliest }) => likeliest),
    positions.map(({ cells }) => cells.thief),
  );
  assert.equal(offence, null);
});

Deno.test("belief comes from what was heard in play, never from the reveal", () => {
  const { police } = playGame({ thief: script([3, 4], [3, 5]), police: script(), stopAfter: 4 });
  police.received = police.received.map((turn) => ({ ...turn, smell_grid: {}, hint: "" }));
  const belief = replayOf(police).beliefs.at(-1);
  assert.equal(belief.certain, false);
  assert.ok(belief.chances[3 * 7 + 1] > 0);
});

Deno.test("hints are marked by the revealed path", () => {
  const hints = ["I am heading east.", "I am heading west.", "Lovely weather."];
  const rewrite = (payload) => ({ ...payload, hint: hints[payload.step - 1] ?? "" });
  const { positions } = replayOf(scene({ rewrite }).police);
  assert.deepEqual([1, 3, 5].map((index) => positions[index].turn.truthful), [true, false, null]);
});

Deno.test("a failed log opens at the offending turn, where analysis stops", () => {
  const forged = replayOf(tampered(scene(), 3));
  assert.equal(openingOf([{ replay: replayOf(scene().police) }, { replay: forged }]), 1);
  assert.equal(forged.offence, 5);
  assert.equal(forged.positions[5].turn.seal, "tampered");
  assert.equal([...analyse(forged)].length, 5);

  const jumped = replayOf(
    scene({ police: script([2, 1], [5, 5]), dialect: at("police", 2, { move: "S" }) }).thief,
  );
  const { turn, cells } = jumped.positions[jumped.offence];
  assert.deepEqual([turn.role, turn.step, cells.police], ["police", 2, 40]);
});

Deno.test("an opponent that reveals nothing has no cells, but its hints and scent remain", () => {
  const replay = replayOf({ ...scene().police, reveal: null });
  const { cells, scent, turn } = replay.positions[3];
  assert.deepEqual([cells.thief, turn.seal, scent.thief[4]], [null, "unrevealed", 0.8]);
  assert.equal(replay.beliefs[3].likeliest, 4);
  assert.deepEqual([...analyse(replay)], []);
});

Deno.test("two one-sided logs of a sub-game show both players", () => {
  using logs = scratch();
  const folders = writeGames(logs.path, { games: 1, stopAfter: 9 });
  for (const folder of folders) {
    const path = `${folder}/log_alpha-vs-beta_g01.json`;
    const { summary, records, game_uid } = JSON.parse(Deno.readTextFileSync(path));
    Deno.writeTextFileSync(path, JSON.stringify({ summary, records, game_uid }));
  }
  const last = (paths) => replaysOf(judgeFiles(paths).series[0])[0].positions.at(-1).cells;
  assert.equal(last([folders[0]]).thief, null);
  assert.deepEqual(last(folders), {
    police: last([folders[0]]).police,
    thief: last([folders[1]]).thief,
  });
});

leagueTest("other teams' one-sided logs replay with their own player and the barriers", () => {
  const replays = judgeFiles([`${LEAGUE_DATA}/series`]).series.flatMap(replaysOf);
  assert.equal(replays.length, 26);
  assert.ok(replays.every(({ offence, beliefs }) => offence === null && beliefs.length === 0));
  const { cells, board } = replays.find(({ name }) => name.endsWith("imreeyal_g02.json")).positions
    .at(-1);
  assert.deepEqual([cells, board.barriers.toSorted()], [{ police: null, thief: 42 }, [35, 43]]);
});
