/** Honest play in every form that the league has been seen to give it. None may be accused. */
import assert from "node:assert/strict";
import { rival, ROLES } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { keptTurns } from "../../lib/league/audit/evidence.ts";
import {
  auditSubGame,
  joined,
  judge,
  recordOf,
  stepsOf,
  subGameOf,
} from "../../lib/league/audit/mod.ts";
import { canonical, parseExact } from "../../lib/league/protocol/json.ts";
import { seal, sha256 } from "../../lib/league/protocol/seal.ts";
import { auditLog } from "../../lib/league/saved/mod.ts";
import { script } from "../support/games.ts";
import { LEAGUE_DATA, leagueTest } from "../support/shared.ts";
import {
  assertVerdict,
  at,
  audited,
  CAPTURES,
  CLOSE,
  resealed,
  savedLog,
  scene,
} from "./scenes.ts";

const flip = (point) => point && [point[1], point[0]];
const MIRRORED = { N: "W", S: "E", E: "S", W: "N", STAY: "STAY" };
const heading = ({ position: [row, col], barrier_placed: [r, c] }) =>
  r < row ? "N" : r > row ? "S" : c > col ? "E" : "W";

/** Each team's step 0, and its record of a turn. */
const DIALECTS = {
  SMNGRP05: [{ step: 0, type: "system_spec", spec: { vram_gb: JSON.rawJSON("8.0") } }, (turn) => ({
    ...turn,
    action: turn.barrier_placed
      ? `BARRIER:${heading(turn)}`
      : turn.move === "STAY"
      ? "HOLD:-"
      : `MOVE:${turn.move}`,
  })],
  reference: [{ step: 0, type: "system_spec" }, ({ step, state, position, move }) => (
    { step, state, position, move: move === "STAY" ? "HOLD:-" : `MOVE:${move}` }
  )],
  kit: [{ step: 0, type: "system_spec" }, ({ step, state, position, move, barrier_placed }) => (
    {
      step,
      state,
      position,
      move: move === "STAY" ? move : `MOVE:${move}`,
      verdict: barrier_placed ? "placed_barrier" : "truth",
    }
  )],
  "state alone": [{ step: 0 }, ({ step, state }) => ({ step, state })],
  vibecode: [{ step: 0, type: "step_zero" }, (turn) => ({
    step: turn.step,
    position: turn.position,
    move: turn.barrier_placed ? `PLACE_${MIRRORED[heading(turn)]}` : MIRRORED[turn.move],
    ...turn.barrier_placed && { barrier_placed: turn.barrier_placed },
  })],
  "[col, row] in records only": [{ step: 0, type: "step_zero" }, (turn) => ({
    step: turn.step,
    position: flip(turn.position),
    move: turn.barrier_placed ? `PLACE_${heading(turn)}` : turn.move,
    ...turn.barrier_placed && { barrier_placed: flip(turn.barrier_placed) },
  })],
  "[col, row] and no move": [
    { step: 0 },
    ({ step, position }) => ({ step, position: flip(position) }),
  ],
  yamanagh: [{ type: "system_spec" }, ({ move }, { timestamp: _, ...live }) => ({ ...live, move })],
  anrbj666: [{ step: 0, type: "step_zero" }, ({ step, move, barrier_placed: cell }) => (
    { step, action: cell ? { type: "barrier", cell } : { type: "move", move } }
  )],
  best2934: [{ step: 0, type: "system_spec" }, ({ step, move, position, barrier_placed }) => (
    { step, move: barrier_placed ? `BARRIER:${barrier_placed}` : `MOVE:${move}`, state: position }
  )],
  "ali-ahm1": [
    { type: "step0", git_commit: "abc" },
    ({ step, position }) => ({ step, state: JSON.stringify({ position }) }),
  ],
};

function speaking(role, [opening, record]) {
  return (payload, turn) =>
    payload.role !== role ? payload : turn ? record(payload, turn) : opening;
}

for (const [team, dialect] of Object.entries(DIALECTS)) {
  Deno.test(`records shaped like ${team}'s are read to the cell, and cannot hide a cheat`, () => {
    for (const role of ROLES) {
      for (const game of [{}, ...Object.values(CAPTURES)]) {
        const evidence = scene({ ...game, dialect: speaking(role, dialect) })[rival(role)];
        assertVerdict(audited(evidence), "verified");
        const path = (seen) =>
          stepsOf(recordOf(seen))[role].map(({ cell, action }) => [cell, action]);
        assert.deepEqual(path(evidence), path(scene(game)[role]));
      }
    }
    const denial = scene({
      ...CAPTURES.claim,
      answer: () => false,
      dialect: speaking("thief", dialect),
    });
    assert.deepEqual([audited(denial.police).verdict.kind, audited(denial.police).verdict.by], [
      "illegal",
      "thief",
    ]);
  });
}

Deno.test("a barrier's cell and a bare state are read without the live turns", () => {
  for (const team of ["anrbj666", "best2934"]) {
    const { police } = scene({ dialect: speaking("police", DIALECTS[team]) });
    const actions = ({ subGame }) => stepsOf(subGame).police.map(({ action }) => action);
    assert.deepEqual(actions(asVibecodeSaves(police)), actions(savedLog(scene().police)), team);
  }
  const astray = (turn) => ({ ...DIALECTS.best2934[1](turn), state: [6, 6] });
  const { thief } = scene({ dialect: speaking("police", [{ step: 0 }, astray]) });
  assertVerdict(audited(thief), "illegal", "police", 1, /jumped/);
});

Deno.test("a breach is named in the axis order that explains the most", () => {
  const police = script([2, 1], { wall: [2, 2] }, [3, 1]);
  const [opening, record] = DIALECTS.vibecode;
  const walled = (turn, live) =>
    record(turn.step === 3 ? { ...turn, position: [2, 2], move: "E" } : turn, live);
  const { thief } = scene({ police, stopAfter: 6, dialect: speaking("police", [opening, walled]) });
  assertVerdict(audited(thief), "illegal", "police", 3, /stepped onto the barrier at \[2, 2\]/);
});

/** Both sides' records and an `outcome`, but none of the live turns. */
function asVibecodeSaves(evidence, edit = () => {}) {
  return savedLog(evidence, (log) => {
    for (const key of ["gridlock", "turns", "opponent_turns", "mutual_agreement"]) delete log[key];
    log.summary = { role: evidence.role, outcome: evidence.result };
    log.terms = evidence.terms;
    edit(log);
  });
}

Deno.test("a log with no answers, whose thief takes a step as it concedes, is verified", () => {
  const dialect = speaking("thief", [{ step: 0 }, ({ step, role, position }) => (
    { step, role, position: step === 3 ? [0, 3] : position }
  )]);
  const log = asVibecodeSaves(scene({ ...CAPTURES.claim, dialect }).thief);
  assert.equal(log.result, "capture");
  assertVerdict(auditLog(log), "verified");
});

/** A log that seals moves alone, so neither a claim nor an answer. A cell is a barrier. */
function movesOnly(role, outcome, police, thief) {
  const sealed = (moves) =>
    moves?.map((move, at) => {
      const action = Array.isArray(move) ? { type: "barrier", cell: move } : { type: "move", move };
      return seal({ step: at + 1, action }, `n${at}`);
    });
  const [own, theirs] = role === "police" ? [police, thief] : [thief, police];
  return auditLog(savedLog(scene().police, (log) => {
    for (const key in log) delete log[key];
    Object.assign(log, {
      terms: LEAGUE_TERMS,
      summary: { role, outcome },
      records: sealed(own),
      opponent_records: sealed(theirs),
    });
  }));
}

Deno.test("where no claim is sealed, a capture needs the two to have met, and the thief may step away", () => {
  const thief = [..."NWW"];
  for (const role of ROLES) {
    for (const last of [[], ["STAY"], ["E"]]) {
      const after = (...police) => movesOnly(role, "capture", police, [...thief, ...last]);
      assertVerdict(after(..."SSE"), "verified");
      assertVerdict(after(..."SS", [2, 1]), "verified");
      assert.match(after(..."SSS").verdict.reason, /records capture, but/);
      assert.match(after(..."SS", [3, 0]).verdict.reason, /records capture, but/);
    }
    // They met a turn earlier, and both played on.
    const late = movesOnly(role, "capture", [..."SSEN"], [...thief, "E"]);
    assert.match(late.verdict.reason, /records capture, but/);
  }
});

Deno.test("a thief's lone log may end before the capture, and its last move is still checked", () => {
  assertVerdict(movesOnly("thief", "capture", undefined, [..."NWW"]), "verified");
  assertVerdict(movesOnly("thief", "capture", undefined, [..."WWWW"]), "illegal", "thief", 4);
});

Deno.test("one record may close a finished sub-game, and it neither wins nor loses it", () => {
  const standing = (steps) => Array(steps).fill("STAY");
  for (const role of ROLES) {
    assertVerdict(movesOnly(role, "survival", standing(36), standing(36)), "verified");
    const tooMany = movesOnly(role, "survival", standing(34), standing(37));
    assertVerdict(tooMany, "illegal", "thief", 37, /sealed a step 37 in a game of 35/);
  }
  const late = movesOnly("police", "capture", [...standing(30), ..."SSSEEE"], standing(36));
  assert.match(late.verdict.reason, /records capture, but/);
});

Deno.test("a result is checked however it is spelt, and one that the league lacks is not called checked", () => {
  const recording = (outcome) => movesOnly("thief", outcome, [..."SS"], [..."NWW"]);
  assertVerdict(recording("SURVIVAL "), "illegal", "thief", 3, /records survival, but/);
  const { checked, unchecked } = recording("escaped");
  assert.ok(!checked.includes("result"));
  assert.match(unchecked.join(), /no result "escaped"/);
});

Deno.test("a placement that came to nothing is no barrier, with or without the live turns", () => {
  const [opening, record] = DIALECTS.vibecode;
  const fumbling = (turn) => ({ ...record(turn), ...turn.step === 5 && { move: "PLACE_S" } });
  const police = script([2, 1], { wall: [2, 2] });
  const game = scene({ police, dialect: speaking("police", [opening, fumbling]) });
  assertVerdict(audited(game.thief), "verified");
  assertVerdict(auditLog(asVibecodeSaves(game.police)), "verified");
});

Deno.test("another team's empty list of opposing records is excused by a timeout alone", () => {
  const emptied = (game) =>
    auditLog(asVibecodeSaves(scene(game).police, (log) => log.opponent_records = []));
  assertVerdict(emptied({ stopAfter: 4 }), "verified");
  assertVerdict(emptied({}), "incomplete", "thief", 1, /no records/);
});

Deno.test("a lone log's breach is named as the other team's live turns show it", () => {
  const police = script([2, 1], { wall: [3, 1] }, [3, 1]);
  const game = scene({
    police,
    stopAfter: 6,
    dialect: speaking("police", DIALECTS.vibecode),
  });
  const { verdict } = auditLog(asVibecodeSaves(game.police), savedLog(game.thief));
  assert.match(verdict.reason, /onto the barrier at \[3, 1\]/);
});

Deno.test("of two legal axis orders, the one that gives the recorded capture is taken", () => {
  const game = {
    terms: { ...CLOSE, cop_start: [1, 3], thief_start: [2, 2] },
    police: script([2, 3]),
    thief: script([2, 3]),
    dialect: speaking("thief", DIALECTS.vibecode),
  };
  const log = asVibecodeSaves(scene(game).thief);
  const audit = auditLog(log);
  assertVerdict(audit, "verified");
  assert.match(audit.notes.join(), /thief names its moves with rows and columns exchanged/);
});

Deno.test("records with nothing readable are bound to play, and the path is read from the scent", () => {
  const opaque = [
    { step: 0, type: "step_zero" },
    ({ step }) => ({ step, state_digest: "ab", action: { go: 1 } }),
  ];
  for (const game of [{}, ...Object.values(CAPTURES)]) {
    const audit = audited(scene({ ...game, dialect: speaking("thief", opaque) }).police);
    assertVerdict(audit, "verified");
    assert.ok(audit.checked.includes("commitments") && audit.checked.includes("captures"));
    assert.match(audit.notes.join(), /thief's records do not give its path/);
  }
});

function honest(name, role, game, after = () => {}, note) {
  Deno.test(`verified: ${name}`, () => {
    const evidence = scene(game)[role];
    after(evidence, evidence.reveal);
    const audit = audited(evidence);
    assertVerdict(audit, "verified");
    if (note !== undefined) assert.match(audit.notes.join("\n"), note);
  });
}

const conceded = (evidence) => evidence.result = evidence.reveal.result_claim = "capture";
for (const kind of ["enclosure", "barrier"]) {
  for (
    const [stopAfter, then] of [[4, "nothing"], [5, "caught: false"], [
      6,
      "caught: false, and we played on",
    ]]
  ) {
    honest(`a thief caught by ${kind} sent ${then}`, "police", {
      ...CAPTURES[kind],
      answer: () => false,
      stopAfter,
    }, conceded);
  }
}
const repeating = { ...CAPTURES.claim, dialect: at("thief", 3, { step: 2 }) };
honest(
  "a concession under the previous step's number",
  "police",
  repeating,
  ({ received }) => received[2].step = 2,
);
honest(
  "that concession, overtaken by the audit",
  "police",
  repeating,
  ({ received }) => received.pop(),
);
honest("a thief steps onto the police, who walks off", "police", {
  thief: script([1, 2], [1, 1]),
  police: script([1, 1], [2, 1]),
});
honest("the police lands on the thief and claims nothing", "thief", {
  ...CAPTURES.claim,
  rewrite: (payload) => ({ ...payload, capture_claim: null }),
});
honest("the police walls its own cell and walks off", "thief", {
  police: script({ wall: [1, 1] }, [1, 1], [2, 1]),
});
honest(
  "a distant claim that misses",
  "thief",
  { rewrite: at("police", 2, { capture_claim: [6, 6] }) },
  undefined,
  /distant cell 1 time, first at step 2/,
);
honest(
  "a police record after the survival",
  "thief",
  {},
  (_, { records }) => records.push(resealed(records.at(-1), { step: 8 })),
);
honest("step 0 comes last", "thief", {}, (_, { records }) => records.push(records.shift()));
honest("no step 0", "thief", {}, (_, { records }) => records.shift());
honest(
  "a survival audited as a timeout",
  "thief",
  {},
  (_, reveal) => reveal.result_claim = "timeout",
  /police claims timeout/,
);
honest("a restart gave the opponent a new nonce of its own", "thief", {
  dialect: (payload) =>
    payload.step === 0 && payload.role === "police"
      ? { ...payload, greeting_nonces: { ...payload.greeting_nonces, police: "new" } }
      : payload,
});
honest("flat records", "thief", {}, (_, reveal) => {
  reveal.records = reveal.records.map(({ payload, nonce }) => ({ ...payload, nonce }));
});
honest("non-ASCII text escaped before hashing", "thief", {}, ({ received }, { records }) => {
  received[0].hint = records[1].payload.hint = "é";
  const escaped = canonical(records[1].payload).replace("é", "\\u00e9");
  received[0].commit = records[1].commit = sha256(`${escaped}|${records[1].nonce}`);
}, /escapes non-ASCII/);

Deno.test("a timeout names who fell silent, accuses nobody and is not verified", () => {
  for (const role of ROLES) {
    for (const stopAfter of [0, 1, 2, 7]) {
      const evidence = { ...scene({ stopAfter })[role], reveal: null }, audit = audited(evidence);
      assertVerdict(audit, "incomplete", rival(role), evidence.received.length + 1, /fell silent/);
      assert.equal(audit.provenResult, null);
    }
  }
  const { police } = scene();
  police.received.pop();
  police.result = "timeout";
  assertVerdict(audited(police), "incomplete", "thief", 8, /fell silent after its step 7\.$/);
  assert.match(audited(police).notes.join(), /thief claims survival/);
});

honest(
  "scent by the other model",
  "police",
  { scentModel: "multiplicative" },
  undefined,
  /matched its path \(multiplicative model\)/,
);
honest("scent one step late", "police", {}, ({ received }) => {
  const grids = [{}, ...received.map((turn) => turn.smell_grid)];
  received.forEach((turn, index) => turn.smell_grid = grids[index]);
}, /subtractive model, 1 step late/);
honest(
  "a loser's scent that fits no model",
  "thief",
  {},
  ({ received }) => received[4].smell_grid = { "6,6": 0.8 },
  /fits neither league model in 2 of 7 frames, first at step 5/,
);
honest(
  "hints that lie",
  "police",
  {
    rewrite: (payload) => ({
      ...payload,
      hint: payload.step <= 3 ? "I moved east." : "Good luck.",
    }),
  },
  undefined,
  /thief's hints were true in 2 of the 3/,
);

Deno.test("joining two accounts accuses nobody of a last turn that was lost on the way", () => {
  const oneSided = (subGame) => {
    const { holder, sides } = subGame, unseen = { records: null, turns: null, claim: null };
    return {
      ...subGame,
      sides: { [holder]: { ...sides[holder], turns: null }, [rival(holder)]: unseen },
    };
  };
  for (const game of [{}, CAPTURES.claim]) {
    const { police, thief } = scene(game);
    police.received.pop();
    police.result = thief.reveal.result_claim = "timeout";
    const views = (evidence) => [recordOf(evidence), oneSided(recordOf(evidence))];
    for (const ours of views(police)) {
      for (const theirs of views(thief)) {
        const { verdict } = judge(joined(ours, theirs));
        if (ours.sides.thief.turns === null) assert.equal(verdict.kind, "verified");
        else assert.match(`${verdict.kind} ${verdict.reason}`, /^incomplete The thief fell silent/);
        assertVerdict(judge(joined(theirs, ours)), "verified");
      }
    }
  }
});

Deno.test("when every record fails, the notes point at serialisation", () => {
  const { police } = scene();
  for (const record of police.reveal.records) record.nonce += "0";
  assertVerdict(audited(police), "tampered", "thief", 0);
  assert.match(audited(police).notes.join(), /serialise/);
});

Deno.test("subGameOf finds the sealed number under either name", () => {
  assert.equal(subGameOf(scene({ number: 4 }).police.records.slice(1)), 4);
  assert.equal(subGameOf([null, 7, seal({ sub_game_number: "3" }, "n")]), 3);
  assert.equal(subGameOf([seal({ step: 1 }, "n")]), null);
});

Deno.test("a tampered step is shown as revealed, and marked", () => {
  const { police } = scene();
  police.reveal.records[2].payload.position = [5, 5];
  police.reveal.records.pop();
  const { thief } = stepsOf(recordOf(police));
  assert.deepEqual([thief[1].cell, thief[1].commit], [
    5 * CLOSE.board_size + 5,
    police.received[1].commit,
  ]);
  assert.deepEqual([0, 1, 7].map((index) => thief[index].seal), [
    "intact",
    "tampered",
    "unrevealed",
  ]);
  assert.equal(auditSubGame(police).verdict.step, 2);
});

leagueTest("SMNGRP05's recorded turns and reveals are verified", () => {
  const lines = Deno.readTextFileSync(`${LEAGUE_DATA}/wire/smngrp05-sent.jsonl`).trim().split("\n");
  let turns = [], audits = 0;
  for (const { tool, arguments: { message, payload } } of lines.map(parseExact)) {
    if (tool === "receive_turn") turns.push(message);
    if (tool !== "submit_audit" || payload.records.length === 0) continue;
    const { sender, records, result_claim: claim } = payload;
    const sides = {
      [sender]: { records, turns: keptTurns(LEAGUE_TERMS, turns), claim },
      [rival(sender)]: { records: null, turns: null, claim: null },
    };
    const audit = judge({
      terms: LEAGUE_TERMS,
      number: ++audits,
      holder: sender,
      gameUid: null,
      greetingNonces: null,
      sides,
    });
    assertVerdict(audit, "verified");
    assert.match(audit.notes.join(), /scent matched/);
    turns = [];
  }
  assert.equal(audits, 6);
});
