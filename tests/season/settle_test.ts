import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { readSeries } from "../../lib/league/season/result.ts";
import { disputesOf } from "../../lib/league/season/settle.ts";
import { evidencePage } from "../../ui/web/evidence.tsx";
import { scratch } from "../support/cli.ts";
import { script, stand } from "../support/games.ts";
import { unixTest } from "../support/programs.ts";
import { edit, runAs, savePlayed } from "./played.ts";
import { COUNTED, team } from "./report_support.ts";

const STILL = { police: stand, thief: stand };
const walkToThief = script([1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [3, 3]);
/** Their thief denies all three captures, so the series is recorded as level. */
const each = (number) =>
  number % 2 === 1 ? { ...STILL, police: walkToThief, answer: () => false } : STILL;

async function cheated(options) {
  const us = await team(COUNTED),
    [result, theirResult] = savePlayed(join(us.home, "logs"), { each, ...options });
  const settle = (...args) => runAs(us, "settle", result, ...args);
  const send = (...args) => runAs(us, "report", result, "--send", "--counted", ...args);
  const log = (number) => join(dirname(result), `log_them-vs-us_g0${number}.json`);
  return Object.assign(us, { result, theirResult, settle, send, log });
}

const read = (path) => JSON.parse(Deno.readTextFileSync(path));

Deno.test("settle shows the record, the evidence and the culprit, and changes nothing", async () => {
  await using us = await cheated();
  const before = read(us.result), { code, stdout } = await us.settle();
  assert.equal(code, 0);
  assert.deepEqual(stdout.match(/^Sub-game \d/gm), ["Sub-game 1", "Sub-game 3", "Sub-game 5"]);
  assert.match(stdout, /Recorded +survival\n +Evidence +capture\n +At fault +them\. The thief/);
  assert.match(stdout, /As recorded: us 47, them 47/);
  assert.deepEqual(read(us.result), before);
});

Deno.test("two teams that settle alike get one hash, which verifies and is mailed once agreed", async () => {
  await using us = await cheated();
  const original = Deno.readTextFileSync(us.result);
  const ours = JSON.parse((await us.settle("--by-evidence", "--json")).stdout);
  const conceded = [
    "--game",
    "1=capture",
    "--game",
    "3=Capture, 5=capture",
    "--group",
    "them",
    "--json",
  ];
  const theirs = JSON.parse((await runAs(us, "settle", us.theirResult, ...conceded)).stdout);
  assert.deepEqual([ours, theirs], [read(us.result), read(us.theirResult)]);
  assert.partialDeepStrictEqual(ours.final_result, {
    total_score: { us: 90, them: 30 },
    winner_group: "us",
    series_tie: false,
    diversity_reward_applied: { us: true, them: false },
  });
  assert.deepEqual(ours.mutual_agreement, theirs.mutual_agreement);
  assert.notEqual(ours.mutual_agreement.sha256, JSON.parse(original).mutual_agreement.sha256);

  await us.settle("--game", "2=survival");
  const kept = join(dirname(us.result), ours.settlement.original);
  assert.equal(Deno.readTextFileSync(kept), original);
  for (const path of [us.result, kept]) {
    assert.match((await runAs(us, "verify", path)).stdout, /Series that add up: 1 of 1/);
  }
  assert.match((await us.send()).stderr, /settled after play.*--agreed/);
  assert.equal((await us.send("--agreed")).code, 0);
  assert.deepEqual(JSON.parse(us.google.mails[0].parts[0].body), read(us.result));
  for (const change of [["--game", "1=survival"], ["--void"]]) {
    assert.match(
      (await us.settle(...change)).stderr,
      /has been mailed, so it can no longer change/,
    );
  }
});

Deno.test("an agreement wins over the evidence in either order, and keeps the digest that the teams use", async () => {
  await using us = await cheated({ agreement: "series_digest" });
  await us.settle("--by-evidence");
  await us.settle("--game", "3=technical_loss");
  const { settlement, mutual_agreement: hashes, final_result } = JSON.parse(
    (await us.settle("--by-evidence", "--json")).stdout,
  );
  assert.deepEqual(settlement.sub_games[1], {
    sub_game_number: 3,
    recorded: "survival",
    result: "technical_loss",
    basis: "agreement",
  });
  assert.deepEqual([final_result.total_score, hashes.sha256], [
    { us: 70, them: 25 },
    hashes.series_consensus_sha,
  ]);
});

Deno.test("settle refuses what makes no sense, and leaves the result alone", async () => {
  await using us = await cheated();
  const before = read(us.result);
  const cases = [
    [[us.result, "--game", "7=capture"], /no sub-game 7/],
    [[us.result, "--game", "1=won"], /N=RESULT/],
    [[us.result, "--game", "1=capture,1=survival"], /two results/],
    [[us.result, "--void", "--by-evidence"], /either settled or void/],
    [[us.theirResult, "--by-evidence"], /the result of them/],
    [["nobody", "--void"], /no series against/],
  ];
  for (const [args, cause] of cases) {
    const { code, stderr } = await runAs(us, "settle", ...args);
    assert.deepEqual([code, cause.test(stderr)], [2, true], stderr);
  }
  assert.deepEqual(read(us.result), before);
});

Deno.test("an edited log stops report and settle, agreed or not", async () => {
  await using us = await cheated({ each: () => STILL });
  assert.match((await runAs(us, "report", us.result)).stderr, /--send --counted mails this/);
  const intact = Deno.readTextFileSync(us.log(2));
  for (
    const change of [['"move":"STAY"', '"move":"N"'], [
      /("opponent_records"[^]*?"move":)"STAY"/,
      '$1"N"',
    ], [/[^]{9}$/, ""]]
  ) {
    edit(us.log(2), ...change);
    assert.match(
      (await runAs(us, "report", us.result)).stderr,
      /would be refused. The saved files do not verify/,
    );
    assert.equal((await us.send("--agreed")).code, 1);
    assert.match((await us.settle("--by-evidence")).stderr, /Nothing was settled/);
    Deno.writeTextFileSync(us.log(2), intact);
  }
  assert.deepEqual(us.google.mails, []);
});

Deno.test("a void series is never mailed, and its replay takes its number", async () => {
  await using us = await cheated();
  assert.match(
    (await runAs(us, "doctor", "--json")).stdout,
    /"report","ok":false.*is a counted series/,
  );
  assert.equal((await runAs(us, "settle", "them", "--void")).code, 0);
  assert.match((await us.send("--agreed")).stderr, /was voided/);
  assert.deepEqual([us.settings().team.counted_games_played, us.settings().league.firstMeeting], [
    0,
    true,
  ]);
  savePlayed(join(us.home, "logs"), { day: 2 });
  assert.equal((await us.send()).code, 0);
  assert.deepEqual(us.ledger().map(({ number, mail }) => [number, mail]), [[1, "void"], [
    1,
    "sent",
  ]]);
});

Deno.test("a team's name means its series that counts, beside a void one or a folder of that name", async () => {
  await using us = await cheated();
  Deno.mkdirSync(join(us.home, "them"));
  assert.equal((await runAs(us, "settle", "them", "--void")).code, 0);
  savePlayed(join(us.home, "logs"), { day: 2, gameId: "them-vs-us-2" });
  assert.equal((await runAs(us, "report", "them", "--send", "--counted")).code, 0);
  assert.equal(JSON.parse(us.google.mails[0].parts[0].body).game_id, "them-vs-us-2");
});

Deno.test("each tie rule gives its totals, in play or by settling, and verifies", async () => {
  for (const [tieRule, total] of [["series_add", 47], ["series_replace", 2], ["per_subgame", 45]]) {
    await using played = await cheated({ each: () => STILL, tieRule });
    await using settled = await cheated({ each: () => STILL });
    await settled.settle("--tie-rule", tieRule);
    for (const us of [played, settled]) {
      assert.deepEqual(read(us.result).final_result.total_score, { us: total, them: total });
      const { code, stdout } = await runAs(us, "verify", us.result);
      assert.equal(code, 0, stdout);
    }
    assert.equal(
      read(played.result).mutual_agreement.sha256,
      read(settled.result).mutual_agreement.sha256,
    );
  }
});

unixTest(
  "the evidence page shows the denied claim, and an opponent's text stays text",
  async () => {
    await using us = await cheated({ theirs: "<img src=x>" });
    assert.equal((await us.settle("--html", "evidence.html")).code, 0);
    const page = Deno.readTextFileSync(join(us.home, "evidence.html")).replace(/\s+/g, " ");
    assert.equal(page.match(/<section/g).length, 3);
    for (const part of ["claims [3, 3]", "not caught", "<svg", "&#60;img src=x&#62;", "nonce"]) {
      assert.ok(page.includes(part), part);
    }
    assert.match(
      page.replace(/ ?<[^>]*> ?/g, "|"),
      /\|1\|+us\|+survival\|+capture\|+survival\|+10\|+5\|/,
    );
    assert.ok(!page.includes("<img"));
  },
);

Deno.test("--html does not overwrite a log, and nothing is settled when it is refused", async () => {
  await using us = await cheated();
  const before = [us.log(1), us.result].map(read);
  const { code, stderr } = await us.settle("--by-evidence", "--html", us.log(1));
  assert.equal(code, 2);
  assert.match(stderr, /--html would overwrite .*g01.json, which is not a web page/);
  assert.deepEqual([us.log(1), us.result].map(read), before);
});

Deno.test("the evidence's board has a player that is yet to move on its start", () => {
  using home = scratch();
  const jump = { ...STILL, rewrite: (payload) => ({ ...payload, position: [6, 6] }) };
  const [path] = savePlayed(home.path, { each: (number) => number === 1 ? jump : STILL });
  const series = readSeries(path, "us"), page = evidencePage(series, disputesOf(series));
  assert.match(page, /The board before the thief&#39;s step 1</);
  assert.deepEqual(page.match(/class="piece \w+" transform="[^"]*"/g), [
    `class="piece police" transform="translate(50 50)"`,
    `class="piece thief" transform="translate(350 350)"`,
  ]);
});
