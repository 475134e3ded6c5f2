import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { analyse } from "../../lib/league/replay/analysis.ts";
import { seriesReplayOf } from "../../lib/league/replay/series.ts";
import { findRuns, judgeRun } from "../../lib/league/saved/mod.ts";
import { subGamePlayback } from "../../ui/replay/league/playback.ts";
import { seriesHeading } from "../../ui/replay/league/series.ts";
import { scene } from "../audit/scenes.ts";
import { scratch } from "../support/cli.ts";
import { LEAGUE_DATA, leagueTest } from "../support/shared.ts";
import { edit, logIn, oneSided, resultIn, saved, savedSeries } from "./games.ts";

const seriesAt = (...paths) => findRuns(paths).runs.map((run) => seriesReplayOf(judgeRun(run)));

function told(...paths) {
  const [series, ...others] = seriesAt(...paths),
    { headline, badge, alerts } = seriesHeading(series);
  assert.equal(others.length, 0);
  return [headline, badge.text, ...alerts.map(({ title, text }) => `${title} ${text}`)].join("\n");
}

Deno.test("both teams' folders give each sub-game once, and the result's score", () => {
  using logs = scratch();
  const folders = savedSeries(logs.path);
  assert.deepEqual(seriesAt(...folders)[0].subGames.map(({ number }) => number), [1, 2, 3]);
  assert.equal(told(...folders), "beta beat alpha 25–20\n✓ verified");
});

Deno.test("a fault in the second team's copy is not hidden by the first team's", () => {
  using logs = scratch();
  const folders = savedSeries(logs.path);
  edit(logIn(folders[1], 2), (log) => log.records[3].payload.intent = "forged");
  for (const order of [folders, folders.toReversed()]) {
    assert.match(
      told(...order),
      /unconfirmed\n✗ tampered\nSub-game 2 is tampered: beta \(police\) is at fault/,
    );
  }
});

Deno.test("a sub-game that is incomplete leaves the score unconfirmed", () => {
  using logs = scratch();
  const log = saved(logs.path, { ...scene().police, reveal: null });
  assert.match(told(log), /unconfirmed\n✗ incomplete/);
});

Deno.test("an empty graph gives its true reason", () => {
  const titleAfter = (change) => {
    using logs = scratch();
    const [folder] = savedSeries(logs.path);
    change(folder);
    const [subGame] = seriesAt(folder)[0].subGames;
    return subGamePlayback(subGame, [...analyse(subGame.replay)]).graph.title;
  };
  const forge = (folder) => edit(logIn(folder, 1), (log) => log.records[1].payload.intent = "x");
  assert.equal(titleAfter(forge), "No analysis: the audit failed at the start");
  assert.equal(titleAfter(oneSided), "No analysis: it needs both players' moves");
});

Deno.test("a deleted log, a cut log, a missing result and an altered result are each named", () => {
  const after = (change) => {
    using logs = scratch();
    const [folder] = savedSeries(logs.path);
    change(folder);
    return told(folder);
  };
  assert.match(
    after((folder) => Deno.removeSync(logIn(folder, 3))),
    /25–20\n◐ 1 log missing\nNo log of sub-game 3\./,
  );
  assert.match(
    after((folder) => Deno.truncateSync(logIn(folder, 2), 900)),
    /unconfirmed\n✗ unreadable\nlog_alpha-vs-beta_g02.json cannot be read\. The file is cut short[^\n]*$/,
  );
  assert.match(
    after((folder) => Deno.removeSync(resultIn(folder))),
    /^beta leads alpha 25–20\n◐ .*\nNo result file/,
  );
  assert.match(
    after((folder) =>
      edit(resultIn(folder), (result) => result.final_result.total_score.alpha = 99)
    ),
    /^beta 25–20 alpha, unconfirmed\n✗ illegal\nThe series is illegal in the files of alpha\..*99/,
  );
});

Deno.test("where the two reports differ, the other's is named without the folders above it", () => {
  using logs = scratch();
  const folders = savedSeries(logs.path);
  edit(resultIn(folders[1]), (result) => result.final_result.total_score.alpha = 99);
  assert.match(told(...folders), / in beta\/result_alpha-vs-beta\.json/);
  assert.ok(!JSON.stringify(seriesAt(...folders)).includes(logs.path));
});

Deno.test("one-sided logs say whose moves are missing, until the other team's are named", () => {
  using logs = scratch();
  const folders = savedSeries(logs.path).map(oneSided);
  assert.match(
    told(folders[0]),
    /◐ one side verified\n[^]*the moves of beta are missing\..*name both folders/,
  );
  assert.doesNotMatch(told(...folders), /one side/i);
});

Deno.test("a team's logs saved in two folders are shown and scored once", () => {
  using logs = scratch();
  const folder = oneSided(savedSeries(logs.path)[0]);
  cpSync(folder, `${logs.path}/copy`, { recursive: true });
  for (const series of seriesAt(folder, `${logs.path}/copy`)) {
    assert.deepEqual([series.subGames.length, series.totals], [3, [["beta", 25], ["alpha", 20]]]);
  }
});

leagueTest("other teams' series have their result's score, and no plain tick", () => {
  const headings = seriesAt(`${LEAGUE_DATA}/series`).map(seriesHeading);
  assert.equal(headings.length, 5);
  assert.ok(headings.some(({ headline }) => headline === "imreeyal beat SMNGRP05 90–30"));
  assert.ok(headings.every(({ badge }) => badge.tone === "warn"));
});
