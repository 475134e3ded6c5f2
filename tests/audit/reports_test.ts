/** Results in each shape that a league team saves: honest ones add up, and every single edit is found. */
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { LEAGUE_SCORING, pointsFor, rival, ROLES, winnerOf } from "../../lib/chase/mod.ts";
import { hashOf } from "../../lib/league/artifacts/shared.ts";
import { sum } from "../../lib/platform/statistics.ts";
import { scratch } from "../support/cli.ts";
import { stand, writeGames } from "../support/games.ts";
import { edit, failures, findings, keepOneSide } from "./folders.ts";
import { CAPTURES, CLOSE } from "./scenes.ts";

const RESULT = "result_alpha-vs-beta.json", DECLARATION = "declaration_alpha-vs-beta.json";
const total = (games, whose) => sum(games.map((game) => game[whose]));
const leader = (games) => total(games, "police") > total(games, "thief") ? "police" : "thief";
const sealed = (body, key = "sha256") => ({ ...body, [key]: hashOf(body) });

/** Each gives the files that a team writes of these sub-games. */
const SHAPES = {
  "totals by role": (games) => ({
    [RESULT]: {
      sub_games: games.map(({ number, result, police, thief }) => (
        {
          index: number,
          ending: result,
          winner: winnerOf(result),
          cop_score: police,
          thief_score: thief,
        }
      )),
      totals: { police: total(games, "police"), thief: total(games, "thief") },
      my_role: "police",
      my_total: total(games, "police"),
      opponent_total: total(games, "thief"),
      series_winner: leader(games),
    },
  }),
  "ours and theirs": (games) => ({
    [RESULT]: {
      sub_games: games.map(({ number, role, result, police, thief, ours, theirs }) => ({
        sub_game: number,
        role: role === "police" ? "cop" : role,
        verdict: result.toUpperCase(),
        cop_points: police,
        thief_points: thief,
        our_points: ours,
        their_points: theirs,
      })),
      totals: {
        ours: total(games, "ours"),
        theirs: total(games, "theirs"),
        sub_games_played: games.length,
      },
      series: { our_points: total(games, "ours"), their_points: total(games, "theirs") },
    },
  }),
  "a role as the final result": (games) => ({
    [RESULT]: {
      num_sub_games: games.length,
      sub_games: games.map(({ number, result, police, thief }) => (
        { sub_game: number, outcome: result, scores: { police, thief } }
      )),
      final_result: leader(games),
    },
  }),
  "the last sub-game alone": (games) => {
    const { number, role, result, police, thief } = games.at(-1);
    const score = { cop: police, thief };
    return { [RESULT]: { sub_game_number: number, reported_by: role, outcome: result, score } };
  },
  "a file for each sub-game": (games) =>
    Object.fromEntries(games.map(({ number, result, police, thief }) => [
      RESULT.replace(".", `_g0${number}.`),
      { sub_game_number: number, outcome: result, cop_score: police, thief_score: thief },
    ])),
};

const write = (path, document) => Deno.writeTextFileSync(path, JSON.stringify(document));

/** Both teams' folders, alpha's with nothing of Gridlock in it and its result in `shape`. */
function series(root, shape, options) {
  const [alpha, beta] = writeGames(root, { games: 3, terms: CLOSE, ...options });
  const games = JSON.parse(Deno.readTextFileSync(`${alpha}/${RESULT}`)).sub_games.map((row) => {
    const { sub_game_number: number, roles: { alpha: role }, result } = row;
    const [police, thief, ours, theirs] = ["police", "thief", role, rival(role)]
      .map((whose) => pointsFor(LEAGUE_SCORING, result, whose));
    return { number, role, result, police, thief, ours, theirs };
  });
  keepOneSide(alpha);
  for (const name of [RESULT, DECLARATION]) Deno.removeSync(`${alpha}/${name}`);
  const files = SHAPES[shape](games);
  for (const [name, document] of Object.entries(files)) write(`${alpha}/${name}`, document);
  return { alpha, beta, files };
}

/** Each value of a document, as the keys that lead to it. */
function leaves(value) {
  if (typeof value !== "object") return [[]];
  return Object.entries(value).flatMap(([key, inner]) =>
    leaves(inner).map((keys) => [key, ...keys])
  );
}

const OPPOSITES = {
  capture: "survival",
  survival: "capture",
  police: "thief",
  cop: "thief",
  thief: "cop",
};

for (const shape of Object.keys(SHAPES)) {
  Deno.test(`a result with ${shape} adds up, and no single edit of a fact passes`, () => {
    for (const options of [{ seed: 1 }, { seed: 2 }, { police: stand, thief: stand }]) {
      using logs = scratch();
      const { alpha, files } = series(logs.path, shape, options), honest = findings(alpha);
      assert.deepEqual([honest.length, failures(honest)], [4, []]);
      assert.deepEqual(honest[3].checked, ["config hashes", "rows against logs", "scores"]);
      for (const [name, document] of Object.entries(files)) {
        // A changed number makes it another sub-game's row, which may be just as true.
        for (
          const keys of leaves(document).filter((keys) =>
            !/^(index|sub_game(_number)?)$/.test(keys.at(-1))
          )
        ) {
          edit(`${alpha}/${name}`, (edited) => {
            const parent = keys.slice(0, -1).reduce((value, key) => value[key], edited),
              was = parent[keys.at(-1)];
            parent[keys.at(-1)] = typeof was === "number" ? was + 1 : OPPOSITES[was.toLowerCase()];
          });
          assert.deepEqual(
            failures(findings(alpha)).map(({ verdict }) => verdict),
            ["illegal"],
            `${keys}`,
          );
          write(`${alpha}/${name}`, document);
        }
      }
    }
  });
}

Deno.test("a result in a team's own shape is held against its logs and against the other report", () => {
  for (const shape of Object.keys(SHAPES).slice(0, 4)) {
    using logs = scratch();
    const { alpha, beta } = series(`${logs.path}/1`, shape, CAPTURES.claim);
    const other = series(`${logs.path}/2`, shape, { police: stand, thief: stand });
    const together = findings(alpha, beta);
    assert.deepEqual(failures(together), []);
    assert.equal(together.filter(({ checked }) => checked.includes("both reports")).length, 2);
    assert.match(together[3].notes.join(), /not in the league's shape, and covers [13] sub-game/);

    const mailed = `${logs.path}/mailed.json`;
    write(mailed, { ...other.files[RESULT], game_id: "alpha-vs-beta" });
    assert.match(
      failures(findings(`${beta}/${RESULT}`, mailed))[0].reason,
      /result is "capture" here and "survival" in/,
    );
    write(`${alpha}/${RESULT}`, other.files[RESULT]);
    assert.match(
      failures(findings(alpha))[0].reason,
      /"survival" in the result and "capture" in its log/,
    );
  }
});

Deno.test("Gridlock's own result cannot escape its checks by taking another team's shape", () => {
  using logs = scratch();
  const { beta, files } = series(logs.path, "totals by role");
  write(`${beta}/${RESULT}`, files[RESULT]);
  assert.match(failures(findings(beta))[0].reason, /not a result in this shape/);
});

Deno.test("a result's hash of itself binds where another file of the series shows the recipe", () => {
  using logs = scratch();
  const { alpha, files } = series(logs.path, "totals by role");
  const after = (result) => {
    write(`${alpha}/${RESULT}`, result);
    const { verdict, checked, notes } = findings(alpha).at(-1);
    return [verdict, checked.includes("result hash"), /by any recipe/.test(notes.join())];
  };
  for (const key of ["sha256", "result_sha256"]) {
    const honest = sealed(files[RESULT], key), edited = { ...honest, tokens_used: 1 };
    write(`${alpha}/${DECLARATION}`, { teams: [], digest: hashOf({ teams: [] }) });
    assert.deepEqual([after(honest), after(edited)], [["verified", true, false], [
      "verified",
      false,
      true,
    ]]);
    write(`${alpha}/${DECLARATION}`, sealed({ teams: [] }, "declaration_sha256"));
    assert.deepEqual([after(honest), after(edited)], [["verified", true, false], [
      "tampered",
      true,
      false,
    ]]);
  }
});

Deno.test("an ending that the league does not score is a note, and a row without its facts is unreadable", () => {
  using logs = scratch();
  const path = `${logs.path}/${RESULT}`;
  const after = (change, more) => {
    const row = {
      index: 1,
      ending: "technical_loss",
      winner: "thief",
      cop_score: 0,
      thief_score: 0,
    };
    write(path, {
      sub_games: [{ ...row, ...change }],
      my_role: "thief",
      my_total: 2,
      opponent_total: 2,
      ...more,
    });
    return findings(path)[0];
  };
  assert.deepEqual([after({}).verdict, after({}).checked], ["verified", ["scores"]]);
  assert.match(
    after({ ending: "tie" }).notes.join(),
    /ends in "tie", so the result's scores were not checked/,
  );
  for (const key of ["index", "ending", "cop_score", "thief_score"]) {
    assert.equal(after({ [key]: undefined }).verdict, "unreadable", key);
  }
  assert.equal(after({}, { sub_games: [] }).verdict, "unreadable");
  assert.equal(after({}, { series_winner: ROLES[0] }).verdict, "illegal");
});

Deno.test("a sub-game's own result stands for its series, and a broken one is named", () => {
  using logs = scratch();
  const { alpha, files } = series(logs.path, "a file for each sub-game"),
    [first] = Object.keys(files);
  assert.deepEqual(findings(join(alpha, first)), findings(alpha));
  write(`${alpha}/${first}`, {});
  assert.deepEqual(
    failures(findings(alpha)).map(({ path, verdict }) => [basename(path), verdict]),
    [
      [first, "unreadable"],
    ],
  );
});

Deno.test("a report of one sub-game is compared with that sub-game of the other team's", () => {
  using logs = scratch();
  const { beta } = series(logs.path, "totals by role", CAPTURES.claim);
  edit(`${beta}/${RESULT}`, ({ sub_games: [row] }) => row.result = "survival");
  const differs = (sub_game_number) => {
    const score = { cop: 20, thief: 5 }, mailed = `${logs.path}/mailed.json`;
    write(mailed, { game_id: "alpha-vs-beta", sub_game_number, outcome: "capture", score });
    return findings(`${beta}/${RESULT}`, mailed).find(({ path }) => path === mailed).verdict;
  };
  assert.deepEqual([1, 3].map(differs), ["illegal", "verified"]);
});

Deno.test("a result that does not say whose it is, or has totals and no rows, is not misread", () => {
  using logs = scratch();
  const row = { sub_game: 1, outcome: "survival", cop_score: 5, thief_score: 10 };
  const reports = [
    ...[5, 10].map((opponent_total) => ({ sub_games: [row], opponent_total })),
    { ...row, final_result: { note: "one sub-game" } },
  ];
  for (const report of reports) {
    write(`${logs.path}/${RESULT}`, report);
    const [{ verdict, checked }] = findings(logs.path);
    assert.deepEqual([verdict, checked], ["verified", ["scores"]]);
  }
});

Deno.test("two reports that differ only in their hash are said to agree in the rest", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(logs.path, { games: 1, terms: CLOSE, ...CAPTURES.claim });
  const told = () =>
    failures(findings(alpha, beta)).some(({ notes }) => /only their hashes differ/.test(notes));
  edit(join(beta, RESULT), ({ mutual_agreement }) => delete mutual_agreement.sha256);
  assert.equal(told(), true);
  edit(join(beta, RESULT), ({ final_result }) => final_result.ties = 1);
  assert.equal(told(), false);
});
