import { hashOf } from "../../lib/league/artifacts/shared.ts";
import { stepsOf } from "../../lib/league/audit/mod.ts";
import { parseExact } from "../../lib/league/protocol/json.ts";
import { MAX_LOG_MEGABYTES } from "../../lib/league/saved/file.ts";
import { auditLog, readLog, readLogs } from "../../lib/league/saved/mod.ts";
import { assertVerdict, CAPTURES, resealed, savedLog, scene } from "../audit/scenes.ts";
import { scratch } from "../support/cli.ts";
import { playGame } from "../support/games.ts";
import { LEAGUE_DATA, leagueTest } from "../support/shared.ts";

/** Logs by themselves: ours after an edit, and other teams' with one side only. */
import assert from "node:assert/strict";

function withFile(content, use) {
  using folder = scratch();
  const path = `${folder.path}/log_x_g01.json`;
  Deno.writeFileSync(
    path,
    typeof content === "string" ? new TextEncoder().encode(content) : content,
  );
  return use(path);
}

Deno.test("an edit to what our log says of itself is found", () => {
  const edits = [
    [(log) => log.summary.result = "survival", "illegal", /records survival/],
    [(log) => log.summary.result = "timeout", "illegal", /records timeout/],
    [(log) => log.summary.result = "tamper_forfeit", "illegal", /every record holds/],
    [(log) => delete log.summary.result, "illegal", /no result/],
    [(log) => log.summary.winner_role = "thief", "illegal", /names the thief/],
    [(log) => log.summary.steps = 9, "illegal", /counts 9 steps/],
    [(log) => log.summary.sub_game_number = 2, "illegal", /sub-game 1, not 2/],
    [(log) => log.game_uid = "other", "illegal", /another game_uid/],
    [(log) => log.gridlock.greeting_nonces.thief = "other", "illegal", /another run/],
    [(log) => log.records.shift(), "incomplete", /summary counts 3/],
    [(log) => log.opponent_records.shift(), "incomplete", /summary counts 4/],
    [(log) => delete log.opponent_records, "incomplete", /no records/],
    [(log) => log.opponent_turns.splice(1, 1), "incomplete", /live turn 2 is missing/],
    [(log) => log.records[0] = resealed(log.records[0], { model: "x" }), "tampered", /sha256/],
  ];
  for (const [edit, kind, reason] of edits) {
    const { verdict } = auditLog(savedLog(scene(CAPTURES.claim).police, edit));
    assert.equal(verdict.kind, kind, String(edit));
    assert.match(verdict.reason, reason);
  }
});

Deno.test("an edit to what our log kept of the opponent, or of a timeout, is found", () => {
  const [survived, timedOut] = [scene().police, scene({ stopAfter: 6 }).police];
  const resealOpening = ({ opponent_records: all }) => all[0] = resealed(all[0], { model: "x" });
  const resealTurn = ({ opponent_records: all, opponent_turns: turns }) => {
    all[2] = resealed(all[2], { intent: "lie" });
    turns[1].commit = all[2].commit;
  };
  const edits = [
    [survived, resealOpening, "tampered", "police", /other records of the thief/],
    [survived, resealTurn, "tampered", "police", /other records of the thief/],
    [survived, (log) => log.opponent_turns.pop(), "illegal", "police", /records survival/],
    [
      survived,
      (log) => log.opponent_turns[2].claim_response.claim[0]++,
      "illegal",
      "thief",
      /answered a claim at \[4, 1\] but sealed \[3, 1\]/,
    ],
    [
      timedOut,
      (log) => log.opponent_records = [],
      "tampered",
      "police",
      /other records of the thief/,
    ],
    [timedOut, (log) => log.summary.result = "technical_loss", "illegal", "police", /timeout/],
  ];
  const found = edits.map(([evidence, edit]) => auditLog(savedLog(evidence, edit)).verdict);
  assert.deepEqual(found.map(({ kind, by }) => [kind, by]), edits.map((edit) => edit.slice(2, 4)));
  found.forEach(({ reason }, at) => assert.match(reason, edits[at][4]));
});

Deno.test("taking a block out of our log does not switch its checks off", () => {
  for (const block of ["summary", "gridlock"]) {
    assert.throws(() => savedLog(scene().police, (log) => delete log[block]), /but no/);
  }
});

Deno.test("a file that is not a log is refused with the cause", () => {
  const text = JSON.stringify(savedLog(scene().police).document, null, 2);
  const files = [
    ["", /is empty/],
    [" \r\n", /is empty/],
    ...[1, 40, 41, 900, 5000, text.length - 1].map((
      length,
    ) => [text.slice(0, length), /cut short/]),
    ["<html>", /not JSON/],
    ["[1]", /not a JSON object/],
    ['{"records": 3}', /no list of records/],
    ['{"records": [1]}', /says whose its records are/],
    ['{"event": 1}\n{"event": 2}\n', /event stream/],
    ['{"records": [,]}', /not valid JSON/],
    ["[".repeat(1e6), /nests deeper than 64/],
    [new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]), /save it as UTF-8/],
    [text.replace('"format": 1', '"format": 2'), /Update Gridlock/],
    [text.replace('"board_size": 7', '"board_size": 1e9'), /board of 1000000000/],
  ];
  for (const [content, cause] of files) assert.throws(() => withFile(content, readLog), cause);
  withFile("", (path) => {
    Deno.truncateSync(path, MAX_LOG_MEGABYTES * 2 ** 20 + 1);
    assert.throws(() => readLog(path), /larger than the limit/);
  });
  assertVerdict(auditLog(withFile(`\ufeff${text.replaceAll("\n", "\r\n")}`, readLog)), "verified");
});

Deno.test("yamanagh's two layouts are read: a series in one file, and both players merged", () => {
  const dialect = ({ role, move, step }, turn) =>
    turn ? { ...turn, move } : { type: "system_spec", sender: role, step };
  const games = [1, 2].map((number) => playGame({ number, dialect }));
  const records = games.flatMap(({ thief }) =>
    thief.records.slice(1).map((record) => ({
      sub_game_number: thief.number,
      payload: record,
      commit: record.commit,
    }))
  );
  const logs = withFile(JSON.stringify({ records, protocol: "std_v1" }), readLogs);
  assert.deepEqual(logs.map((log) => [log.subGame.number, auditLog(log).verdict.kind]), [[
    1,
    "verified",
  ], [2, "verified"]]);

  const merged = ["thief", "police"].flatMap((role, parity) =>
    games[0][role].records.slice(1).map((record) => {
      const { payload, nonce, commit } = resealed(record, {
        step: 2 * record.payload.step - 1 + parity,
      });
      return { ...payload, nonce, live_commit: commit };
    })
  );
  const log = withFile(JSON.stringify({ records: merged }), readLog);
  assertVerdict(auditLog(log), "verified");
  assert.equal(stepsOf(log.subGame).police.length, games[0].police.sent.length);
});

/** A real log away from its config, edited by a forger who also repairs its digest. */
function forged(name, edit = () => {}) {
  const log = parseExact(Deno.readTextFileSync(`${LEAGUE_DATA}/series/${name}.json`));
  edit(log, log.records);
  log.mutual_agreement.sha256 = hashOf(log.records);
  return auditLog(withFile(JSON.stringify(log), readLog));
}

const POLICE = "yamanagh/log_SMNGRP05-vs-yamanagh_g01",
  THIEF = "yamanagh/log_SMNGRP05-vs-yamanagh_g02";
const CAUGHT = "imreeyal/log_SMNGRP05-vs-imreeyal_g02";
const CATCHER = "segal-thief-team/log_SMNGRP05-vs-segal-thief-team_g01";

leagueTest("a lone log is verified, and says what it could not show", () => {
  for (const name of [POLICE, THIEF, CAUGHT, CATCHER, "short-game/log_rival-01-vs-uoh-ag12_g01"]) {
    const audit = forged(name);
    assertVerdict(audit, "verified");
    assert.match(audit.notes.join(), /One side only.*No config artifact/);
    assert.ok(!audit.checked.includes("commitments"));
  }
});

leagueTest("cheats that one side of a log can show", () => {
  const reseal = (step, change) => (_, records) =>
    records[step] = resealed(records[step], change(records));
  const cutTo = (steps) => ({ summary }, records) => {
    summary.audit.self_check.total_steps = records.length = (summary.steps = steps) + 1;
  };
  const cheats = [
    [POLICE, (_, records) => records[5].payload.hint = "x", "tampered", "police", 5],
    [POLICE, (_, records) => records.splice(5, 1), "incomplete", "police", 5],
    [CATCHER, (_, records) => records.pop(), "incomplete", "police", 11],
    [THIEF, (_, records) => records.length = 0, "incomplete", "thief", 1],
    [THIEF, (_, records) => records.splice(4, 2, records[5], records[4]), "illegal", "thief", 4],
    [
      THIEF,
      (_, records) => records.splice(6, 0, resealed(records[5], { hint: "x" })),
      "illegal",
      "thief",
      5,
    ],
    [THIEF, reseal(1, () => ({ position: [6, 6] })), "illegal", "thief", 1],
    [THIEF, reseal(35, () => ({ step: 1e9 })), "illegal", "thief", 1e9],
    [POLICE, reseal(2, () => ({ barrier_placed: [6, 6] })), "illegal", "police", 2],
    [THIEF, cutTo(20), "illegal", "thief", 20],
    [THIEF, ({ summary }) => summary.result = "capture", "illegal", "thief", 35],
    [THIEF, ({ summary }) => summary.result = "timeout", "illegal", "thief", 35],
    [CAUGHT, ({ summary }) => summary.result = "survival", "illegal", "thief", 15],
    [POLICE, ({ summary }) => summary.result = "capture", "illegal", "police", null],
    [
      THIEF,
      reseal(
        9,
        (records) => ({ claim_response: { claim: records[8].payload.position, caught: false } }),
      ),
      "illegal",
      "thief",
      9,
    ],
    [
      THIEF,
      reseal(9, () => ({ claim_response: { claim: [9, 9], caught: true } })),
      "illegal",
      "thief",
      9,
    ],
  ];
  for (const [name, edit, ...verdict] of cheats) assertVerdict(forged(name, edit), ...verdict);
});
