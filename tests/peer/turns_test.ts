import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { ScriptedPeer } from "../support/scripted_peer.ts";

const SHORT = { ...LEAGUE_TERMS, max_steps: 3 };
const CLOSE = { ...LEAGUE_TERMS, thief_start: [0, 1], cop_start: [1, 1] };
const CORNERED = { ...LEAGUE_TERMS, thief_start: [0, 0], cop_start: [1, 1] };

function begun(role, terms = LEAGUE_TERMS) {
  const ours = new ScriptedPeer(role, { terms });
  ours.greet();
  return ours;
}

function outcomeOf({ reports: [{ result, audit }] }) {
  return [result, audit.verdict.kind];
}

Deno.test("a turn has all ten keys and no secret, and each side counts its own steps", () => {
  const ours = begun("police");
  ours.turn([3, 3]);
  ours.move("E");
  assert.deepEqual(Object.keys(ours.lastTurn).sort(), [
    ...["barrier_placed", "capture_claim", "claim_response", "commit", "hint", "sender"],
    ...["smell_grid", "step", "timestamp", "win_claim"],
  ]);
  assert.deepEqual([ours.lastTurn.step, ours.lastTurn.smell_grid["0,1"]], [1, 0.8]);
  assert.match(ours.lastTurn.timestamp, /^\d{4}-.*\+00:00$/);
});

Deno.test("the police claims its own cell on every turn, and seals a barrier as STAY", () => {
  const ours = begun("police");
  const claims = ["S", "STAY", [2, 0]].map((move) => {
    ours.turn([3, 3]);
    ours.move(move);
    return [ours.lastTurn.capture_claim, ours.lastTurn.barrier_placed];
  });
  assert.deepEqual(claims, [[[1, 0], null], [[1, 0], null], [[1, 0], [2, 0]]]);
  const { payload } = ours.peer.game.records.at(-1);
  assert.deepEqual([payload.move, "type" in payload], ["STAY", false]);
  assert.equal(payload.state, "grid=7x7;self=[1, 0];barriers=[[2, 0]]");
});

Deno.test("the thief answers a miss, and needs no claim at all", () => {
  const ours = begun("thief");
  ours.move("STAY");
  ours.turn([0, 1], { capture_claim: [0, 1] });
  ours.move("STAY");
  assert.deepEqual(ours.lastTurn.claim_response, { claim: [0, 1], caught: false });
  ours.turn([0, 2], { capture_claim: null });
  ours.move("STAY");
  assert.equal(ours.lastTurn.claim_response, null);
});

Deno.test("the thief concedes all three kinds of capture under the next step number", () => {
  const captures = [
    [CLOSE, [[[0, 1], { capture_claim: [0, 1] }]]],
    [CLOSE, [[[1, 1], { barrier_placed: [0, 1] }]]],
    [CORNERED, [[[1, 1], { barrier_placed: [0, 1] }], [[1, 1], { barrier_placed: [1, 0] }]]],
  ];
  for (const [terms, turns] of captures) {
    const ours = begun("thief", terms);
    for (const turn of turns) {
      ours.move("STAY");
      ours.turn(...turn);
    }
    const { step, hint, claim_response, win_claim } = ours.lastTurn;
    assert.deepEqual([step, hint, win_claim], [turns.length + 1, "You got me.", null]);
    assert.deepEqual(claim_response, { claim: terms.thief_start, caught: true });
    ours.audit("capture");
    assert.deepEqual(outcomeOf(ours), ["capture", "verified"]);
  }
});

Deno.test("an unclaimed landing on the thief is no capture", () => {
  const ours = begun("thief", CLOSE);
  ours.move("STAY");
  ours.turn([0, 1]);
  assert.equal(ours.phase, "thinking");
});

Deno.test("a capture on the police's last move makes the last step a concession", () => {
  const ours = begun("thief", { ...CLOSE, max_steps: 2 });
  ours.move("STAY");
  ours.turn([0, 1], { capture_claim: [0, 1] });
  assert.deepEqual([ours.lastTurn.win_claim, ours.peer.phase.result], [null, "capture"]);
});

Deno.test("the police accepts a concession in every dialect", () => {
  const caught = { claim: [0, 1], caught: true };
  const dialects = [
    { claim_response: caught },
    { claim_response: { claim: [6, 6], caught: true } },
    { claim_response: caught, step: 1 },
    { claim_response: caught, win_claim: { type: "survival" } },
  ];
  for (const dialect of dialects) {
    const ours = begun("police", CLOSE);
    ours.turn([0, 1]);
    ours.move("N");
    ours.turn([0, 1], dialect);
    ours.audit("capture");
    assert.deepEqual(outcomeOf(ours), ["capture", "verified"], JSON.stringify(dialect));
    assert.equal(ours.bodies("receive_turn").length, 1);
  }
});

Deno.test("an enclosed thief that answers no and then audits has conceded", () => {
  const ours = begun("police", CORNERED);
  for (const barrier of [[0, 1], [1, 0]]) {
    ours.turn([0, 0]);
    ours.move(barrier);
  }
  ours.turn([0, 0], { hint: "You got me.", claim_response: { claim: [1, 0], caught: false } });
  assert.equal(ours.phase, "hesitating");
  ours.audit("capture");
  assert.deepEqual(outcomeOf(ours), ["capture", "verified"]);
});

Deno.test("a thief that only says it is caught is played on", () => {
  const ours = begun("police");
  ours.turn([3, 3], { hint: "You got me." });
  ours.wait(2000);
  assert.equal(ours.phase, "thinking");
});

Deno.test("the last step is a survival even unclaimed, and the police does not answer it", () => {
  const ours = begun("police", SHORT);
  for (let step = 1; step <= 3; step++) {
    ours.turn([3, 3]);
    ours.move("STAY");
  }
  assert.deepEqual([ours.bodies("receive_turn").length, ours.peer.phase.result], [2, "survival"]);
});

Deno.test("survival claimed early and two commits for one step end the sub-game as illegal", () => {
  for (const cheat of [{ win_claim: { type: "survival" } }, { step: 1 }]) {
    const ours = begun("police");
    ours.turn([3, 3]);
    ours.move("STAY");
    ours.turn([3, 4], cheat);
    assert.equal(ours.bodies("submit_audit")[0].result_claim, "technical_loss");
    ours.wait(60_000);
    assert.deepEqual(outcomeOf(ours), ["technical_loss", "illegal"]);
    assert.equal(ours.reports[0].audit.verdict.by, "thief");
    assert.equal(ours.peer.game.number, 2);
  }
});

Deno.test("a turn needs only a step, a sender and a commit", () => {
  const ours = begun("police");
  const turn = { step: "1", sender: "thief", commit: "c", timestamp: "", smell_grid: 3, novel: 1 };
  assert.equal(ours.receive("receive_turn", turn), null);
  assert.equal(ours.phase, "thinking");
});

Deno.test("a repeat changes nothing, not even the deadline", () => {
  const ours = begun("police");
  ours.turn([3, 3]);
  ours.move("STAY");
  ours.wait(100_000);
  const { peer } = ours, { length } = ours.journal;
  assert.equal(ours.receive("receive_turn", ours.theirLast), null);
  assert.equal(ours.receive("receive_turn", ours.lastTurn), null);
  assert.ok(ours.peer === peer && ours.journal.length === length);
  ours.wait(80_000);
  assert.deepEqual(outcomeOf(ours), ["timeout", "incomplete"]);
});

Deno.test("early turns wait for their time, and those far ahead are refused", () => {
  const ours = new ScriptedPeer("police");
  ours.turn([3, 3], { step: 2 });
  ours.turn([3, 3], { step: 1 });
  assert.match(ours.turn([3, 3], { step: 5 }), /too far ahead/);
  ours.greet();
  assert.equal(ours.peer.game.received.length, 1);
  ours.move("STAY");
  assert.deepEqual(ours.peer.game.received.map(({ step }) => step), [1, 2]);
});

Deno.test("a straggler from the last sub-game is dropped", () => {
  const ours = new ScriptedPeer("police", { terms: SHORT, roleOrder: "first_half" });
  ours.playSubGame();
  ours.greet();
  ours.receive("receive_turn", ours.reports[0].evidence.received[0]);
  assert.deepEqual([ours.peer.game.role, ours.phase], ["police", "listening"]);
});

Deno.test("a barrier over the quota stays off our board and is named by the audit", () => {
  const ours = begun("thief", { ...CLOSE, barriers_max: 1, max_steps: 3 });
  for (const barrier of [[1, 0], [0, 1]]) {
    ours.move("STAY");
    ours.turn([1, 1], { barrier_placed: barrier });
  }
  ours.move("STAY");
  ours.audit("survival");
  const { result, audit: { verdict } } = ours.reports[0];
  assert.deepEqual([result, verdict.kind, verdict.by, verdict.step], [
    "survival",
    "illegal",
    "police",
    2,
  ]);
});

Deno.test("a move that is illegal or never comes becomes a stay, never a forfeit", () => {
  const ours = begun("police");
  ours.turn([3, 3]);
  ours.move([5, 5]);
  ours.turn([3, 3]);
  ours.wait(28_000);
  assert.deepEqual(ours.peer.game.records.map(({ payload }) => payload.move), ["STAY", "STAY"]);
  assert.match(ours.notices, /step 1 was illegal \(barrier out of reach\)[^]*step 2 came too late/);
});

Deno.test("no JSON sent to any tool disturbs a game", async () => {
  const ours = begun("police"), { peer } = ours;
  const field = fc.constantFrom("step", "sender", "terms", "identity", "records", "hint", "kind");
  const body = fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.jsonValue()));
  const tool = fc.constantFrom("negotiate", "receive_turn", "submit_audit", "receive_control");
  await fc.assert(
    fc.property(tool, body, (name, value) => {
      const refusal = ours.receive(name, JSON.stringify(value));
      return ours.peer === peer && (name === "receive_control") === (refusal === null);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("on the last step too, a thief that sounds caught is settled by its audit", () => {
  for (const [second, claim] of [[[1, 0], "capture"], ["STAY", "survival"]]) {
    const ours = begun("police", { ...CORNERED, max_steps: 3 });
    for (const move of [[0, 1], second]) {
      ours.turn([0, 0]);
      ours.move(move);
    }
    const response = { claim: ours.lastTurn.capture_claim, caught: false };
    ours.turn([0, 0], { hint: "You got me.", claim_response: response });
    ours.wait(5000);
    ours.audit(claim);
    ours.wait(10_000);
    assert.deepEqual(outcomeOf(ours), [claim, "verified"]);
    assert.equal(ours.bodies("receive_turn").length, 2);
  }
});

Deno.test("a police turn after our survival is taken and changes nothing", () => {
  const ours = begun("thief", { ...CLOSE, max_steps: 3 });
  ours.standOut();
  assert.equal(ours.turn([0, 1], { capture_claim: [0, 1] }), null);
  ours.audit("timeout");
  assert.deepEqual(outcomeOf(ours), ["survival", "verified"]);
  assert.equal(ours.bodies("receive_turn").length, 3);
});

Deno.test("a timeout names one step count for both sides, or a thief that waits for us", () => {
  const counting = begun("thief"), waiting = begun("police"), silent = begun("thief");
  for (const ours of [counting, silent]) ours.move("STAY");
  counting.turn([0, 0], { step: 2 });
  for (const ours of [counting, waiting, silent]) ours.wait(180_000);
  assert.match(counting.notices, /step 2 came, but never step 1.+count only their own/);
  assert.match(waiting.notices, /thief must move first/);
  assert.deepEqual([silent.notices, waiting.reports[0].remarks], ["", [waiting.notices]]);
});

Deno.test("a control message changes nothing, and is noted unless it is routine", () => {
  const ours = begun("police"), { peer } = ours;
  for (const kind of ["enable", "status", "restart", "quit", "done"]) {
    assert.equal(ours.receive("receive_control", { kind, sender: "thief" }), null);
    assert.equal(ours.notices.includes(`"${kind}"`), kind !== "enable" && kind !== "status");
  }
  assert.equal(ours.peer, peer);
  assert.deepEqual(ours.bodies("receive_control"), []);
});

Deno.test("a turn in our own role is dropped", () => {
  const ours = begun("police");
  ours.turn([0, 0], { sender: "police" });
  assert.deepEqual([ours.phase, ours.peer.game.received], ["listening", []]);
});

Deno.test("a copy of a turn that waits for its step is no second commit", () => {
  const ours = new ScriptedPeer("police");
  ours.greet();
  ours.turn([3, 3]);
  ours.turn([3, 3]);
  ours.receive("receive_turn", ours.theirLast);
  ours.move("STAY");
  assert.deepEqual([ours.phase, ours.peer.game.received.length], ["thinking", 2]);
});

Deno.test("at most eight turns wait for their step", () => {
  const ours = new ScriptedPeer("police");
  ours.greet();
  const refusals = Array.from({ length: 9 }, () => ours.turn([3, 3], { step: 2 }));
  assert.equal(refusals.findIndex((refusal) => refusal !== null), 8);
});

Deno.test("their answer ends the attempts to deliver our turn", () => {
  const ours = new ScriptedPeer("thief");
  ours.greet();
  ours.reachable = false;
  ours.move("STAY");
  ours.turn([0, 0]);
  ours.reachable = true;
  ours.wait(5000);
  assert.deepEqual(ours.bodies("receive_turn"), []);
});

Deno.test("a timestamp that goes backwards loses no turn of a series without timeouts", () => {
  const ours = new ScriptedPeer("police");
  ours.greet();
  for (const timestamp of ["2027-01-02T10:00:00Z", "2027-01-02T09:00:00Z"]) {
    ours.turn([3, 3], { timestamp });
    ours.move("STAY");
  }
  assert.equal(ours.peer.game.received.length, 2);
});

Deno.test("a concession under the number of a step before the last is a second commit", () => {
  const ours = new ScriptedPeer("police");
  ours.greet();
  for (const _ of [1, 2]) {
    ours.turn([3, 3]);
    ours.move("STAY");
  }
  ours.turn([3, 3], { step: 1, claim_response: { claim: [3, 3], caught: true } });
  assert.equal(ours.peer.phase.result, "technical_loss");
});

Deno.test("a thief that has moved, or never got our greeting, is not said to wait for us", () => {
  for (const reachable of [true, false]) {
    const ours = new ScriptedPeer("police", { games: 1 }, { reachable });
    ours.greet();
    ours.turn([3, 3]);
    ours.move("STAY");
    ours.wait(400_000);
    assert.deepEqual([ours.reports[0].result, ours.notices], ["timeout", ""]);
  }
});
