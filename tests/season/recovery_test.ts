/** What the ledger and the files say between two commands. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { awaitFolder, claimFolder, friendlyFolder } from "../../lib/league/season/folders.ts";
import { claimLedger, entriesOf, proveWritable, record } from "../../lib/league/season/ledger.ts";
import { holdNumber, unreportedSeries } from "../../lib/league/season/report/mod.ts";
import { changedFiles, startObjection } from "../../lib/league/season/report/rules.ts";
import { entryFor, readSeries } from "../../lib/league/season/result.ts";
import { settle } from "../../lib/league/season/settle.ts";
import { loadSettings } from "../../lib/league/settings/load.ts";
import { writeSettings } from "../settings/support.ts";
import { scratch } from "../support/cli.ts";
import { script, stand } from "../support/games.ts";
import { edit, savePlayed } from "./played.ts";

function season() {
  const home = scratch(), logs = join(home.path, "logs"), ledger = join(home.path, "ledger.json");
  const against = (opponent, more = "") => {
    const toml =
      `game.group_id = "us"\ngame.members = ["A"]\nleague.opponent_id = "${opponent}"\n${more}`;
    return loadSettings({
      config: writeSettings(home.path, { "game.toml": toml }),
      logs,
      opponent: "http://127.0.0.1:1",
    });
  };
  // Test files share one environment, so this one gets a view of its own.
  const { get } = Deno.env;
  Deno.env.get = (key) => key === "XDG_STATE_HOME" ? home.path : get(key);
  return {
    against,
    ledger,
    play: (options) => readSeries(savePlayed(logs, options)[0], "us"),
    [Symbol.dispose]() {
      Deno.env.get = get;
      home[Symbol.dispose]();
    },
  };
}

Deno.test("a series holds its number for others, and not against its own resumption", () => {
  using us = season();
  holdNumber(us.against("them"));
  const counts = ["them", "next"].map((name) => us.against(name).team.counted_games_played);
  assert.deepEqual([counts, startObjection(us.against("them"))], [[0, 1], null]);
  holdNumber(us.against("next"));
  assert.deepEqual(
    ["them", "next", "third"].map((name) => us.against(name).team.counted_games_played),
    [0, 1, 2],
  );
});

Deno.test("only the two roles of one counted series use a ledger at once", () => {
  using us = season();
  const claim = (...args) => claimLedger(us.ledger, ...args)[Symbol.dispose]();
  {
    using _police = claimLedger(us.ledger, "them", "police");
    claim("THEM", "thief");
    for (const other of [["them"], ["them", "police"], ["next"], ["next", "thief"]]) {
      assert.throws(() => claim(...other), /Another counted series is being played/);
    }
  }
  claim("next");
});

Deno.test("checking a ledger neither makes one nor changes its version", () => {
  using us = season();
  proveWritable(us.ledger);
  assert.ok(!existsSync(us.ledger));
  const released = '{"version": 1, "series": []}\r\n';
  Deno.writeTextFileSync(us.ledger, released);
  proveWritable(us.ledger);
  assert.equal(Deno.readTextFileSync(us.ledger), released);
});

Deno.test("a run that waited for a folder has it to itself", async () => {
  using folder = scratch();
  const first = claimFolder(folder.path), second = awaitFolder(folder.path);
  first[Symbol.dispose]();
  using _claim = await second;
  assert.throws(() => claimFolder(folder.path), /Another peer is playing/);
});

Deno.test("a finished series is taken up again until it is mailed or void", () => {
  using us = season();
  const series = us.play();
  record(us.ledger, { ...entryFor(series, "sent"), opponent_id: "earlier", fingerprint: "f" });
  assert.equal(unreportedSeries(us.against("next")), undefined);
  for (const mail of ["pending", "unsent", "unknown", "sent", "void"]) {
    record(us.ledger, entryFor(series, mail));
    assert.equal(
      unreportedSeries(us.against("them"))?.path,
      /^(sent|void)/.test(mail) ? undefined : series.path,
      mail,
    );
  }
});

Deno.test("a counted result that the ledger lacks keeps its opponent, its name and its number", () => {
  using us = season();
  const series = us.play(), one = "game.counted_games_played = 1\n";
  for (
    const settings of [
      us.against("THEM", one),
      us.against("next"),
      us.against("next", `${one}game.series_id = "them-vs-us"`),
    ]
  ) {
    assert.match(startObjection(settings), /is a counted series/);
  }
  assert.equal(startObjection(us.against("next", one)), null);
  record(us.ledger, entryFor(series, "void"));
  assert.equal(startObjection(us.against("them")), null);
});

Deno.test("a void frees a number, though a later series in the ledger still bears it", () => {
  using us = season();
  const first = us.play(), second = us.play({ theirs: "next", before: 1 });
  for (const series of [first, second]) record(us.ledger, entryFor(series, "pending"));
  record(us.ledger, entryFor(first, "void"));
  const replay = us.against("them");
  assert.deepEqual([replay.team.counted_games_played, startObjection(replay)], [1, null]);
});

Deno.test("a friendly goes apart only if it could touch a counted series", () => {
  using us = season();
  const folders = () =>
    ["them", "", "next"].map((name) => basename(friendlyFolder(us.against(name))));
  us.play({ counted: false });
  assert.deepEqual(folders(), ["us", "us", "us"]);
  us.play();
  assert.deepEqual(folders(), ["friendly", "friendly", "us"]);
  holdNumber(us.against("third"));
  assert.deepEqual(folders(), ["friendly", "friendly", "friendly"]);
});

Deno.test("a dispute over one sub-game excuses no edit, of that log or of another", () => {
  const police = script([1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [3, 3]);
  const each = (number) => ({
    police: number === 1 ? police : stand,
    thief: stand,
    answer: () => false,
  });
  const edits = [
    [1, /("opponent_records"[^]*?"move":)"STAY"/, '$1"N"'],
    [3, /("opponent_turns"[^]*?"claim_response":\{[^}]*?"caught":)false/, "$1true"],
  ];
  for (const [number, from, to] of edits) {
    using us = season();
    const series = us.play({ each }), changed = () => changedFiles(series, ["tampered", "illegal"]);
    assert.equal(changed(), null);
    edit(series.path.replace(/result_(.*)\.json$/, `log_$1_g0${number}.json`), from, to);
    assert.match(changed(), new RegExp(`_g0${number}`));
  }
});

Deno.test("a log that has lost a turn holds up the report until that sub-game is settled", () => {
  using us = season();
  const series = us.play({ each: () => ({ police: stand, thief: stand }) });
  const log = series.path.replace(/result_(.*)\.json$/, "log_$1_g01.json");
  edit(log, /("opponent_turns"[^]*?"step":)2,/, '$1"lost",');
  const settled = (number) =>
    settle(us.against("them"), series, { agreed: new Map([[number, "survival"]]) });
  const changed = (series) => changedFiles(series, ["tampered", "illegal", "incomplete"]);
  assert.match(changed(settled(2)), /_g01.*live turn 2 is missing/);
  assert.equal(changed(settled(1)), null);
});

Deno.test("a result with a wrong kind of score, or between two other teams, is refused", () => {
  using us = season();
  const { path, text } = us.play(), result = JSON.parse(text);
  for (const total_score of [7, { us: 1, them: "2" }]) {
    Deno.writeTextFileSync(
      path,
      JSON.stringify({ ...result, final_result: { ...result.final_result, total_score } }),
    );
    assert.throws(() => readSeries(path, "us"), /final_result.total_score: it has no valid value/);
  }
  Deno.writeTextFileSync(path, JSON.stringify({ ...result, gridlock: undefined }));
  assert.throws(() => readSeries(path, "third"), /between them and us, and we are third/);
});

Deno.test("a fault in the ledger is found on its own entry's line", () => {
  using home = scratch();
  const path = join(home.path, "ledger.json");
  for (const number of [1, 2]) {
    const ids = { group_id: "us", opponent_id: `team${number}`, game_id: "game" };
    record(path, { ...ids, number, fingerprint: `${number}`, mail: "sent" });
  }
  const lines = Deno.readTextFileSync(path).split("\n");
  const at = lines.findLastIndex((line) => line.includes("sent"));
  Deno.writeTextFileSync(path, lines.with(at, '"mail": "posted"').join("\n"));
  assert.throws(() => entriesOf(path, "us"), new RegExp(`json:${at + 1}: series.mail must be one`));
});
