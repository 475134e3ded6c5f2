import { archiveSeries, writeSeries, writeSubGame } from "../../lib/league/artifacts/mod.ts";
import { safeName } from "../../lib/league/artifacts/shared.ts";
import { canonical } from "../../lib/league/protocol/json.ts";
import { seal } from "../../lib/league/protocol/seal.ts";
import { readLog } from "../../lib/league/saved/mod.ts";
import { CAPTURES, scene } from "../audit/scenes.ts";
import { scratch } from "../support/cli.ts";
import { reportOf, seriesOf, writeGames } from "../support/games.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";

const NO_EXCHANGE = { sent: null, received: null };
const namesIn = (folder) => Array.from(Deno.readDirSync(folder), ({ name }) => name).sort();
const filesIn = (folder) =>
  namesIn(folder).filter((name) => name !== "archive")
    .map((name) => [name, Deno.readTextFileSync(`${folder}/${name}`)]);

function resultOf(evidences, { consensus = NO_EXCHANGE, ...changes } = {}) {
  using folder = scratch();
  const series = { ...seriesOf(), ...changes };
  const summaries = evidences.map((evidence) =>
    writeSubGame(folder.path, series, reportOf(evidence))
  );
  const { path, result } = writeSeries(folder.path, series, structuredClone(summaries), consensus);
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(path)), result);
  return result;
}

Deno.test("both teams write the four artifacts, with one settlement hash, and the same bytes again", () => {
  using logs = scratch();
  const [alpha, beta] = writeGames(logs.path, { games: 1 }), first = filesIn(alpha);
  assert.deepEqual(namesIn(alpha), [
    "config_alpha-vs-beta_g01.json",
    "declaration_alpha-vs-beta.json",
    "log_alpha-vs-beta_g01.json",
    "result_alpha-vs-beta.json",
  ]);
  const agreementIn = (folder) => JSON.parse(filesIn(folder)[3][1]).mutual_agreement;
  assert.deepEqual(agreementIn(alpha), agreementIn(beta));
  assert.equal(agreementIn(alpha).confirmed, true);
  writeGames(logs.path, { games: 1 });
  assert.deepEqual(filesIn(alpha), first);
});

Deno.test("the result scores the series, and counts it only when it is counted", () => {
  const won = [scene(CAPTURES.claim).police, scene({ number: 2 }).thief];
  const friendly = resultOf(won).final_result,
    counted = resultOf(won, { counted: true }).final_result;
  assert.deepEqual(friendly.total_score, { alpha: 30, beta: 10 });
  assert.deepEqual(friendly.games_played_including_this, { alpha: 0, beta: 0 });
  assert.deepEqual(friendly.diversity_reward_applied, { alpha: false, beta: false });
  assert.deepEqual(counted.games_played_including_this, { alpha: 1, beta: 1 });
  assert.deepEqual(counted.diversity_reward_applied, { alpha: true, beta: false });
});

Deno.test("only tampering rewrites a result, and nothing short of agreement confirms one", () => {
  const outcome = (spoil) => {
    const { police } = scene();
    spoil(police);
    const { sub_games: [row], mutual_agreement } = resultOf([police]);
    return [row.result, row.audit.log_verified, row.audit.tampered, mutual_agreement.confirmed];
  };
  assert.deepEqual(outcome(() => {}), ["survival", true, false, true]);
  assert.deepEqual(outcome(({ reveal }) => reveal.records[1].nonce = "0"), [
    "tamper_forfeit",
    false,
    true,
    false,
  ]);
  for (const claim of ["capture", "timeout"]) {
    assert.deepEqual(outcome(({ reveal }) => reveal.result_claim = claim), [
      "survival",
      false,
      false,
      false,
    ]);
  }
  assert.deepEqual(outcome((evidence) => evidence.reveal = null), [
    "survival",
    false,
    false,
    false,
  ]);
});

Deno.test("the opponent's digest may be of either kind, and another unconfirms the series", () => {
  const games = [scene().police],
    { sha256, series_consensus_sha } = resultOf(games).mutual_agreement;
  const confirmedBy = (received) =>
    resultOf(games, { consensus: { sent: sha256, received } }).mutual_agreement.confirmed;
  assert.deepEqual([sha256, series_consensus_sha, null, "0"].map(confirmedBy), [
    true,
    true,
    true,
    false,
  ]);
  assert.equal(
    resultOf(games, { agreement: "series_digest" }).mutual_agreement.sha256,
    series_consensus_sha,
  );
});

Deno.test("the log keeps the opponent's exact numbers, and the config its own version", () => {
  using folder = scratch();
  const { police } = scene();
  police.reveal.records[0] = seal({
    step: 0,
    ram: JSON.rawJSON("8.0"),
    id: JSON.rawJSON("9007199254740993"),
  }, "n");
  const series = {
    ...seriesOf(),
    gameJson: '{"_note": "x", "schema_version": "1.3", "rate": 2.0}',
  };
  writeSubGame(folder.path, series, reportOf(police));
  const { subGame } = readLog(`${folder.path}/log_alpha-vs-beta_g01.json`);
  assert.equal(canonical(subGame.sides.thief.records), canonical(police.reveal.records));
  const [[, config]] = filesIn(folder.path);
  assert.match(config, /"schema_version": "1.3".*"rate": 2\.0/s);
  assert.doesNotMatch(config, /_note/);
});

Deno.test("no id steers a path, and no two ids share a name", async () => {
  for (const id of ["SMNGRP05-vs-uoh-ay26", "team_1.b"]) assert.equal(safeName(id), id);
  const hostile = fc.constantFrom(
    "",
    ".",
    "..",
    "../x",
    "/etc",
    "C:\\x",
    "NUL",
    "con.a",
    "-rf",
    "a.",
    "é".repeat(300),
  );
  const ids = fc.oneof(hostile, fc.string(), fc.string({ unit: "binary" }));
  await fc.assert(
    fc.property(ids, ids, (one, other) => {
      assert.match(safeName(one), /^(?!.*\.\.)(?!(nul|con)(\.|$))(?![.])[\w.-]{1,110}(?<!\.)$/i);
      assert.equal(safeName(one) === safeName(other), one === other);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a rerun archives each earlier set whole, and leaves other series alone", () => {
  using logs = scratch();
  const alpha = `${logs.path}/alpha`, archived = [];
  assert.equal(archiveSeries(alpha, "alpha-vs-beta"), null);
  writeGames(logs.path, { games: 1, ids: ["alpha", "beta2"] });
  const others = filesIn(alpha);
  for (const seed of [1, 2]) {
    writeGames(logs.path, { games: 1, seed });
    const set = filesIn(alpha).filter(([name]) => !name.includes("beta2"));
    archived.push([archiveSeries(alpha, "alpha-vs-beta"), set]);
  }
  for (const [folder, set] of archived) assert.deepEqual(filesIn(folder), set);
  assert.deepEqual(filesIn(alpha), others);
  assert.equal(archiveSeries(alpha, "alpha-vs-beta"), null);
});

Deno.test("an archiving that a crash cut short is finished by the next", () => {
  using logs = scratch();
  const [alpha] = writeGames(logs.path, { games: 1 }), set = filesIn(alpha);
  const staging = `${alpha}/archive/alpha-vs-beta.moving`;
  Deno.mkdirSync(staging, { recursive: true });
  Deno.renameSync(`${alpha}/${set[0][0]}`, `${staging}/${set[0][0]}`);
  assert.deepEqual(filesIn(archiveSeries(alpha, "alpha-vs-beta")), set);
});
