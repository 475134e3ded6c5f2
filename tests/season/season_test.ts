import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { advanceScent, emptyFrame } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS, rulesOf } from "../../lib/chase/terms.ts";
import { relaunch } from "../../lib/cli/relaunch.ts";
import { claimFolder } from "../../lib/league/season/folders.ts";
import { holdNumber } from "../../lib/league/season/report/mod.ts";
import { scentHabit, scout } from "../../lib/league/season/scouting.ts";
import { scratch } from "../support/cli.ts";
import { script, stand } from "../support/games.ts";
import { LEAGUE_DATA, leagueTest } from "../support/shared.ts";
import { edit, runAs, savePlayed } from "./played.ts";
import { COUNTED, team } from "./report_support.ts";

import assert from "node:assert/strict";

const walkToThief = script([1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [3, 3]);
const weWin = (number) => ({ police: number % 2 === 1 ? walkToThief : stand, thief: stand });
const linesOf = ({ stdout }) => stdout.trim().split("\n").map((line) => JSON.parse(line));

Deno.test("season lists each series once, with the totals and what is owed", async () => {
  await using us = await team(COUNTED);
  const logs = join(us.home, "logs");
  savePlayed(logs, { each: weWin, counted: false });
  const [sent] = savePlayed(logs, { each: weWin, day: 2 });
  await runAs(us, "report", sent, "--send", "--counted");
  savePlayed(logs, {
    theirs: "next",
    each: () => ({ police: stand, thief: stand }),
    day: 3,
    before: 1,
  });
  cpSync(sent, join(logs, "us", "backup", "result_copy.json"));
  Deno.writeTextFileSync(join(logs, "us", "result_broken.json"), "{");

  const listed = await runAs(us, "season", "--json"), rows = linesOf(listed);
  assert.deepEqual(
    rows.map((
      row,
    ) => [
      row.opponent,
      row.status,
      row.number,
      row.points,
      row.their_points,
      row.diversity_reward,
    ]),
    [["them", "friendly", null, 90, 30, 0], ["them", "sent", 1, 90, 30, 10], [
      "next",
      "pending",
      2,
      47,
      47,
      0,
    ]],
  );
  assert.equal(join(us.home, rows[1].path), sent);
  assert.match(listed.stderr, /Left out .*result_broken/);
  const { stdout } = await runAs(us, "season");
  assert.match(stdout, /1 +them +2026-01-02 +90-30 +10 +sent/);
  assert.match(
    stdout,
    /2 counted series: 1 won, 1 level, 0 lost.\n137 points for and 77 against, and 10 in/,
  );
  assert.match(
    stdout,
    /8 of 10 counted series remain.\nOwed: the report of series 2, against next/,
  );
  assert.deepEqual(
    linesOf(await runAs(us, "season", "NEXT", "--json")).map((row) => row.scouting.sub_games),
    [6],
  );
  assert.match(
    (await runAs(us, "season", "nobody")).stderr,
    /No log shows nobody. We have played them, next/,
  );
});

Deno.test("a team's name means its last friendly, but never while a counted series is in play", async () => {
  await using us = await team(COUNTED);
  const logs = join(us.home, "logs");
  savePlayed(join(logs, "earlier"), { each: weWin, counted: false });
  savePlayed(logs, { each: () => ({ police: stand, thief: stand }), counted: false, day: 2 });
  assert.match((await runAs(us, "report", "them")).stdout, /^Subject: .* winner tie /m);
  assert.match((await runAs(us, "settle", "them")).stdout, /As recorded: us 47, them 47/);

  holdNumber(us.settings());
  for (const command of ["report", "settle"]) {
    const { code, stderr } = await runAs(us, command, "them");
    assert.equal(code, 2);
    assert.match(stderr, /^The counted series against them has no result .* same play command/);
  }
});

Deno.test("a file in place of the logs or the opponents folder is named", async () => {
  await using us = await team(COUNTED);
  for (const path of [join(us.home, "notes"), join(us.config, "opponents")]) {
    Deno.writeTextFileSync(path, "");
  }
  for (const [args, name] of [[["--logs", "notes"], "notes"], [[], "opponents"]]) {
    const { code, stderr } = await runAs(us, "season", ...args);
    assert.equal(code, 2);
    assert.match(stderr, new RegExp(`^Cannot read the folder .*${name}: `));
  }
});

Deno.test("scouting finds a team's scent, claims, hints, habits and cells", () => {
  using logs = scratch();
  const play = {
    police: script([0, 1], { wall: [0, 2] }),
    thief: script([2, 3], [1, 3]),
    scentModel: "multiplicative",
    rewrite: (turn) => ({
      ...turn,
      hint: turn.step === 1 ? "I am heading north." : "",
      capture_claim: null,
    }),
  };
  savePlayed(logs.path, { each: () => play });
  const { heatmaps, dialect, ...found } = scout("them", { logs: logs.path });
  const scent = { model: "multiplicative", lag: 0, mirrored: false };
  assert.deepEqual(found, {
    sub_games: 6,
    scent: { police: scent, thief: scent },
    declared_scent: null,
    claims: "never",
    hints: { sent: 6, checkable: 6, truthful: 3 },
    faults: [],
    repeats: {
      police: { sub_games: 3, different: 1, same_opening: 34 },
      thief: { sub_games: 3, different: 1, same_opening: 35 },
    },
  });
  assert.deepEqual([heatmaps.barriers[0][2], heatmaps.police[0][1], heatmaps.thief[1][3]], [
    3,
    3 * 34,
    3 * 34,
  ]);
  assert.deepEqual(dialect.moves, ["E", "N", "STAY"]);
});

leagueTest("scouting reads another program's own logs", () => {
  const found = scout("SMNGRP05", {
    logs: "none",
    theirLogs: [join(LEAGUE_DATA, "series", "yamanagh")],
  });
  assert.deepEqual([found.sub_games, found.faults, found.declared_scent], [6, [], "subtractive"]);
  assert.equal(found.heatmaps.thief.flat().reduce((a, b) => a + b), 3 * 35);
});

Deno.test("a second run in one folder is refused, and leaves nothing behind", async () => {
  await using us = await team("");
  const folder = join(us.home, "logs", "us"),
    practise = () => runAs(us, "play", "--sparring", "random", "--brain", "random", "--games", "1");
  {
    using _claim = claimFolder(folder);
    assert.match((await practise()).stderr, /Another peer is playing from/);
  }
  assert.equal((await practise()).code, 0);
  assert.ok(!existsSync(join(folder, ".play.lock")));
});

Deno.test(
  { name: "a full stdout does not stop the report", ignore: Deno.build.os !== "linux" },
  async () => {
    await using us = await team(COUNTED);
    savePlayed(join(us.home, "logs"));
    const { command, args } = relaunch(["play", "--counted"]);
    await new Deno.Command("sh", {
      args: ["-c", '"$@" >/dev/full 2>&1', "sh", command, ...args],
      cwd: us.home,
      env: us.env,
    }).output();
    assert.deepEqual([us.google.mails.length, us.ledger()[0].mail], [1, "sent"]);
  },
);

Deno.test("a mailed series stays mailed however its times are respelt", async () => {
  await using us = await team(COUNTED);
  const [path] = savePlayed(join(us.home, "logs"), { each: weWin, day: 2 });
  await runAs(us, "report", path, "--send", "--counted");
  const text = Deno.readTextFileSync(path);
  const listed = async () => linesOf(await runAs(us, "season", "--json"));
  const rows = await listed();
  assert.deepEqual(rows.map(({ status }) => status), ["sent"]);
  for (const timeZone of ["UTC", "America/New_York"]) {
    const respelt = (time) => Temporal.Instant.from(time).toString({ timeZone });
    Deno.writeTextFileSync(path, text);
    edit(path, /2026-01-02T[^"]+/g, respelt);
    assert.deepEqual(await listed(), rows);
  }
});

Deno.test("scouting tells how late a team's scent is, and when its police claims", () => {
  const habits = {
    "every turn": (turn) => turn,
    "after moves": (turn) => turn.barrier_placed ? { ...turn, capture_claim: null } : turn,
    "hits only": (turn) =>
      String(turn.capture_claim) === "3,3" ? turn : { ...turn, capture_claim: null },
    "sometimes": (turn) => turn.step % 2 === 1 ? turn : { ...turn, capture_claim: null },
  };
  const police = script([1, 0], { wall: [1, 1] }, [2, 0], [3, 0], [3, 1], [3, 2], [3, 3]);
  for (const [habit, rewrite] of Object.entries(habits)) {
    using logs = scratch();
    const [result] = savePlayed(logs.path, { each: () => ({ police, thief: stand, rewrite }) });
    for (const number of [2, 4, 6]) {
      const path = result.replace(/result_(.*)\.json$/, `log_$1_g0${number}.json`);
      const log = JSON.parse(Deno.readTextFileSync(path)), turns = log.opponent_turns;
      const empty = turns[0].scent.replace(/[\d.]+/g, "0");
      log.opponent_turns = turns.map((turn, at) => ({
        ...turn,
        scent: turns[at - 1]?.scent ?? empty,
      }));
      Deno.writeTextFileSync(path, JSON.stringify(log));
    }
    const { claims, scent } = scout("them", { logs: join(logs.path, "us") });
    assert.deepEqual([claims, scent.police.lag, scent.thief.lag], [habit, 1, 0]);
  }
});

Deno.test("scouting times scent that is mirrored, or of a team's own making", () => {
  const rules = rulesOf(LEAGUE_TERMS), path = [25, 26, 19, 12, 11, 10, 9, 16, 23, 30, 37, 38];
  const book = (frame, cell) => advanceScent(rules, "multiplicative", frame, cell);
  const kinds = [
    ["multiplicative", true, (frame, cell) => book(frame, cell % 7 * 7 + Math.floor(cell / 7))],
    // It decays after the deposit, and not before.
    [
      "other",
      false,
      (frame, cell) => book(frame.map((value) => value / 0.9), cell).map((value) => 0.9 * value),
    ],
  ];
  for (const [model, mirrored, advance] of kinds) {
    for (const lag of [0, 1, 2]) {
      const frames = Array(lag + 1).fill(emptyFrame(7));
      for (const cell of path) frames.push(advance(frames.at(-1), cell));
      const steps = path.map((cell, at) => ({ cell, scent: frames[at + 1] }));
      assert.deepEqual(scentHabit([{ role: "thief", rules, steps }]), { model, lag, mirrored });
    }
  }
});

Deno.test("a team whose game.toml has lost its id does not play as gridblue", async () => {
  await using us = await team("");
  const play = (toml, ...args) => {
    Deno.writeTextFileSync(join(us.config, "game.toml"), toml);
    return runAs(us, "play", "--opponent", us.google.url, ...args);
  };
  assert.match((await play("\uFEFF# nothing\r\n")).stderr, /game.toml is empty/);
  assert.match(
    (await play(`game.members = ["A"]\n${COUNTED}`, "--counted")).stderr,
    /Set group_id under/,
  );
});
