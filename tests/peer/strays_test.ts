/** A third peer calls our server too. */
import assert from "node:assert/strict";
import { advanceScent, emptyFrame } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS, rulesOf } from "../../lib/chase/terms.ts";
import { gameUidOf, seal } from "../../lib/league/protocol/seal.ts";
import { isoTime, smellGridOf } from "../../lib/league/protocol/wire.ts";
import { TIMEOUTS } from "../support/plans.ts";
import { newSessions, onSession, resultsOf, ScriptedPeer } from "../support/scripted_peer.ts";

const terms = { ...LEAGUE_TERMS, max_steps: 3 }, STRANGER = onSession("stranger");
const scentAt = (cell) =>
  smellGridOf(7, advanceScent(rulesOf(terms), "subtractive", emptyFrame(7), cell));
const STYLES = {
  gridlock: () => () => ({ ...onSession("run"), gridlock: true }),
  "one session": () => () => onSession("theirs"),
  "no session": () => () => onSession(null),
};

function facing(style, changes = {}) {
  const ours = new ScriptedPeer("police", { terms, games: 1, ...changes });
  ours.source = STYLES[style]();
  if (style === "gridlock") {
    ours.reply = () => ({ answered_by: "theirs" });
    ours.wait(3000);
  }
  return ours;
}

function theirTurn(ours, fields = {}) {
  ours.turn([3, 3], { smell_grid: scentAt(24), timestamp: isoTime(ours.now), ...fields });
}

/** Everything that a peer from a match of ten minutes ago may still send. */
function straysFor(ours) {
  const timestamp = isoTime(ours.now - 600_000);
  const record = (step) => seal({ step, sub_game: 1, position: [0, 6] }, "stray");
  const turn = (step, fields) => {
    const { commit } = seal({ step, ...fields }, "stray");
    return ["receive_turn", {
      step,
      sender: "thief",
      commit,
      timestamp,
      smell_grid: scentAt(6),
      ...fields,
    }];
  };
  const audit = (
    result_claim,
  ) => ["submit_audit", { sender: "thief", result_claim, records: [record(1)] }];
  return [
    ...[1, 2, 3, 4].flatMap((step) => [
      turn(step),
      turn(step, { claim_response: { claim: [0, 6], caught: true } }),
      turn(step, { win_claim: { type: "survival" } }),
    ]),
    ...["capture", "survival", "timeout"].map(audit),
    ["submit_audit", { result_claim: "series_consensus", consensus_sha: "0".repeat(64) }],
    ["negotiate", ours.greeting({ group_id: "stranger", nonce: "a" })],
    ["negotiate", ours.greeting({ group_id: "stranger", nonce: "b", terms: LEAGUE_TERMS })],
    ["negotiate", ours.greeting({ group_id: "stranger", nonce: "c", sub_game_number: 4 })],
  ];
}

Deno.test("no single stray, at any point of a sub-game with a slow opponent, changes anything", () => {
  const turn = (ours) => (theirTurn(ours), ours.move("STAY"));
  const script = [(ours) => ours.greet(), turn, turn, turn, (ours) => ours.audit("survival")];
  for (const style of Object.keys(STYLES)) {
    for (const [at] of script.entries()) {
      for (const [tool, body] of straysFor(facing(style))) {
        const ours = facing(style), where = `${style}, before ${at}: ${JSON.stringify(body)}`;
        script.forEach((act, index) => {
          if (index === at) {
            ours.receive(tool, body, STRANGER);
            ours.wait(15_000);
            assert.deepEqual(ours.reports, [], where);
            assert.equal(ours.bodies("submit_audit").length, at === 4 ? 1 : 0, where);
          }
          act(ours);
        });
        ours.wait(10_000);
        assert.deepEqual(resultsOf(ours), ["survival verified"], where);
        assert.equal(ours.reports[0].series.theirs.group_id, "theirs", where);
        assert.deepEqual(ours.peer.digests, { sent: null, received: null }, where);
      }
    }
  }
});

Deno.test("a turn that is retried is not taken when its step comes round, even after our restart", () => {
  const ours = facing("no session"), leftover = { step: 2, sender: "thief", commit: "leftover" };
  ours.receive("receive_turn", leftover, onSession(null));
  assert.match(ours.notices, /Another peer may be calling us/);
  ours.greet();
  ours.turn([3, 3]);
  ours.move("STAY");
  ours.restart(1000);
  ours.receive("receive_turn", leftover, onSession(null));
  ours.wait(100_000);
  assert.equal(ours.peer.game.received.length, 1);
});

Deno.test("a turn from before the greeting is dropped, however well it fits", () => {
  const ours = facing("no session");
  ours.receive("receive_turn", { step: 1, sender: "thief", commit: "early" });
  ours.greet();
  ours.wait(100_000);
  assert.deepEqual([ours.phase, ours.peer.game.received], ["listening", []]);
});

Deno.test("each sign of another game holds a turn back, and two keep it out", () => {
  const signs = [
    { timestamp: isoTime(1_800_000_000_000 - 1) },
    { smell_grid: scentAt(6) },
    { claim_response: { claim: [6, 6], caught: false } },
    { win_claim: { type: "survival" } },
  ];
  const waits = [{}, ...signs, { ...signs[0], ...signs[1] }, null].map((fields) => {
    const ours = facing("no session");
    ours.greet();
    theirTurn(ours);
    ours.move("STAY");
    if (fields === null) ours.source = () => ({ ...onSession(null), client: "another" });
    theirTurn(ours, fields ?? {});
    return [0, 19_999, 1, 100_000].findIndex((ms) => (ours.wait(ms), ours.peer.game.received[1]));
  });
  assert.deepEqual(waits, [0, 2, 2, 2, 2, -1, 2]);
});

Deno.test("an opponent whose own turns show such a sign is held back only once", () => {
  const ours = facing("no session", { terms: LEAGUE_TERMS });
  ours.greet();
  const held = [24, 6, 42, 0].map((cell) => {
    theirTurn(ours, { smell_grid: scentAt(cell) });
    const { phase } = ours;
    ours.wait(20_000);
    ours.move("STAY");
    return phase === "listening";
  });
  assert.deepEqual(held, [false, true, false, false]);
});

Deno.test("an opponent that reconnects plays on, and soon without a hold if it always does", () => {
  const ours = facing("one session", { terms: LEAGUE_TERMS });
  ours.greet();
  theirTurn(ours);
  ours.source = newSessions();
  const waits = [2, 3, 4].map((step) => {
    ours.move("STAY");
    theirTurn(ours);
    return [0, 1999, 1].findIndex((ms) => (ours.wait(ms), ours.peer.game.received[step - 1]));
  });
  assert.deepEqual(waits, [2, 2, 0]);
});

Deno.test("an opponent that opens a session for each call and closes none is held back once", () => {
  const ours = facing("no session"), start = ours.now;
  ours.source = newSessions();
  ours.greet();
  theirTurn(ours);
  ours.wait(2000);
  for (const _ of [2, 3]) {
    ours.move("STAY");
    theirTurn(ours);
  }
  ours.audit("survival");
  assert.deepEqual([resultsOf(ours), ours.now - start], [["survival verified"], 2000]);
});

function oldFirstTurn(ours) {
  const timestamp = isoTime(ours.now - 600_000);
  ours.receive("receive_turn", { step: 1, sender: "thief", commit: "f", timestamp }, STRANGER);
}

Deno.test("an old turn whose hold ran out during the handshake still gives way to the opponent's", () => {
  const ours = facing("no session");
  ours.reply = () => ({ ok: false });
  ours.wait(3000);
  ours.greet();
  oldFirstTurn(ours);
  ours.wait(25_000);
  ours.reply = () => ({});
  ours.wait(2000);
  assert.deepEqual([ours.phase, ours.peer.game.received], ["listening", []]);
  theirTurn(ours);
  assert.equal(ours.peer.game.received[0].commit, ours.theirLast.commit);
});

Deno.test("of two doubted turns, the one with a fresh timestamp is played", () => {
  const ours = facing("no session");
  ours.greet();
  oldFirstTurn(ours);
  ours.wait(10_000);
  ours.source = () => ({ ...onSession(null), client: "another" });
  theirTurn(ours);
  ours.wait(20_000);
  assert.equal(ours.peer.game.received[0].commit, ours.theirLast.commit);
});

Deno.test("a hold ends before the deadline for the turn does", () => {
  const ours = facing("no session", { timeouts: { ...TIMEOUTS, turn: 5000 } });
  ours.greet();
  theirTurn(ours, { timestamp: isoTime(0) });
  ours.wait(5000);
  assert.equal(ours.phase, "thinking");
});

Deno.test("Gridlock's turns are known by their run, and no other is ever taken", () => {
  const ours = facing("gridlock");
  ours.greet();
  ours.restart(1000);
  ours.source = () => STRANGER;
  theirTurn(ours);
  ours.wait(179_000);
  assert.deepEqual(ours.peer.game.received, []);
});

const runOf = (session) => ({ ...onSession(session), gridlock: true });
const answerOf = (run) => () => ({ answered_by: "theirs", runs: { police: run, thief: run } });

Deno.test("a Gridlock left running under the opponent's own id is not played", () => {
  for (const opponentId of [null, "theirs"]) {
    for (const order of ["left up real", "real left up", "up left real", "up real left"]) {
      const ours = new ScriptedPeer("police", { terms, games: 1, opponentId }, {
        reachable: false,
      });
      const left = ours.greeting({ nonce: "left", identity: { group_name: "Left" } });
      ours.reply = (message) => ({
        ...answerOf("run")(),
        ...order.startsWith("real") && message.tool === "negotiate" && { message: ours.greeting() },
      });
      for (const event of order.split(" ")) {
        if (event === "real") ours.greet({}, runOf("run"));
        else if (event === "up") ours.reachable = true;
        else {
          ours.receive("negotiate", left, runOf("left"));
          assert.equal(ours.loop.replyTo(left, runOf("left")).message, undefined, order);
        }
        ours.wait(1500);
      }
      ours.restart(1000);
      const stray = { step: 1, sender: "thief", commit: "f".repeat(64) };
      ours.receive("receive_turn", stray, runOf("left"));
      ours.source = () => runOf("run");
      ours.standOut();
      ours.audit("survival");
      assert.deepEqual(resultsOf(ours), ["survival verified"], order);
      assert.notEqual(ours.peer.opponent.group_name, "Left", order);
    }
  }
});

Deno.test("a Gridlock that has greeted us only in its answer is not mistaken for a stranger", () => {
  const ours = new ScriptedPeer("police", { terms, games: 1 });
  ours.reply = () => ({ ...answerOf("run")(), message: ours.greeting() });
  ours.wait(3000);
  oldFirstTurn(ours);
  ours.wait(100_000);
  assert.deepEqual([ours.phase, ours.peer.game.received], ["listening", []]);
  ours.source = () => runOf("run");
  theirTurn(ours);
  assert.equal(ours.phase, "thinking");
});

Deno.test("an opponent that starts afresh is played once its address names the new run", () => {
  const ours = new ScriptedPeer("police", { terms, games: 1 });
  ours.reply = answerOf("first");
  ours.wait(3000);
  ours.greet({}, runOf("first"));
  ours.reply = answerOf("second");
  ours.source = () => runOf("second");
  assert.match(ours.greet({ nonce: "again" }), /a second "theirs"/);
  assert.equal(ours.greet({ nonce: "again" }), null);
  ours.standOut();
  ours.audit("survival");
  assert.deepEqual(resultsOf(ours), ["survival verified"]);
});

Deno.test("a held concession is proved at once by the audit that holds it", () => {
  const close = { ...terms, thief_start: [0, 1], cop_start: [1, 1] };
  const ours = facing("no session", { terms: close });
  ours.greet();
  ours.turn([0, 1], { smell_grid: scentAt(1) });
  ours.move("N");
  ours.turn([0, 1], { claim_response: { claim: [0, 1], caught: true } });
  assert.equal(ours.phase, "listening");
  ours.audit("capture");
  assert.deepEqual(resultsOf(ours), ["capture verified"]);
  assert.equal(ours.reports[0].evidence.received.length, 2);
});

Deno.test("a stranger's turn that could not be told from the opponent's accuses nobody", () => {
  const ours = facing("no session");
  ours.greet();
  ours.receive("receive_turn", { step: 1, sender: "thief", commit: "stranger" });
  for (const _ of [1, 2, 3]) {
    theirTurn(ours);
    ours.move("STAY");
  }
  ours.audit("survival");
  assert.deepEqual(resultsOf(ours), ["survival incomplete"]);
  assert.match(ours.reports[0].audit.verdict.reason, /nobody is accused.+game.mcp_servers/);
});

Deno.test("an opponent without sessions is still accused of a record that it changed", () => {
  const ours = facing("no session");
  ours.greet();
  ours.standOut();
  ours.audit("survival", { records: ours.records.with(1, seal(ours.records[1].payload, "new")) });
  assert.deepEqual(resultsOf(ours), ["tamper_forfeit tampered"]);
});

Deno.test("two commits for a step accuse the opponent when both came on its session", () => {
  const ours = facing("one session");
  ours.greet();
  theirTurn(ours);
  theirTurn(ours, { step: 1 });
  assert.equal(ours.peer.phase.result, "technical_loss");
});

Deno.test("a stranger who greets while the opponent is down does not take the series", () => {
  for (const role of ["police", "thief"]) {
    const ours = new ScriptedPeer(role, { terms }, { reachable: false });
    ours.source = () => onSession(null);
    ours.greet({ group_id: "stranger" }, STRANGER);
    ours.wait(60_000);
    ours.reachable = true;
    ours.wait(4000);
    assert.equal(ours.phase, "greeting");
    ours.playSubGame();
    assert.deepEqual(ours.news.flatMap((news) => news.kind === "met" ? news.id : []), ["theirs"]);
    assert.deepEqual(resultsOf(ours), ["survival verified"]);
  }
});

Deno.test("if only a stranger ever greets, the opponent is absent and nothing is filed", () => {
  const ours = new ScriptedPeer("police", {}, { reachable: false });
  ours.greet({ group_id: "stranger" }, STRANGER);
  ours.wait(300_000);
  assert.deepEqual([ours.peer.phase.outcome, ours.reports], [{ kind: "absent" }, []]);
});

Deno.test("an opponent whose address came up late is played after a short wait", () => {
  const ours = new ScriptedPeer("thief", {}, { reachable: false });
  ours.greet({}, onSession("theirs"));
  ours.wait(60_000);
  ours.reachable = true;
  ours.wait(6000);
  assert.equal(ours.phase, "thinking");
});

Deno.test("of two who greet, the one that names the address we call is played", () => {
  const ours = new ScriptedPeer("thief");
  ours.greet({ group_id: "stranger" }, STRANGER);
  ours.greet({}, { ...onSession("theirs"), namesOpponentUrl: true });
  assert.equal(ours.peer.opponent.group_id, "theirs");
});

Deno.test("a Gridlock that greets us gives way to any other, unless our answers are lost on the way", () => {
  const [relayed, displaced] = [0, 1].map(() => new ScriptedPeer("thief"));
  for (const ours of [relayed, displaced]) {
    ours.greet({ group_id: "gridlock" }, STYLES.gridlock()());
  }
  displaced.greet({}, onSession("theirs"));
  assert.deepEqual([relayed.phase, displaced.phase], ["greeting", "thinking"]);
  relayed.wait(5000);
  assert.deepEqual([relayed.phase, displaced.peer.opponent.group_id], ["thinking", "theirs"]);
});

Deno.test("where nothing else tells two greetings apart, the opponent's records do", () => {
  const ours = facing("no session");
  ours.greet({ group_id: "stranger" });
  ours.greet();
  ours.standOut();
  ours.audit("survival", {
    records: [seal({ step: 0, group_id: "theirs" }, "n"), ...ours.records],
  });
  assert.equal(ours.reports[0].series.theirs.group_id, "theirs");
  assert.deepEqual(resultsOf(ours), ["survival verified"]);
});

Deno.test("other terms end the wait only once they are known to be the opponent's", () => {
  const ours = new ScriptedPeer("police", { terms });
  ours.greet({ terms: LEAGUE_TERMS }, onSession("theirs"));
  assert.equal(ours.phase, "greeting");
  assert.match(ours.notices, /Cannot play "theirs": the terms differ/);
  ours.reply = () => ({ answered_by: "theirs" });
  ours.wait(3000);
  assert.equal(ours.peer.phase.outcome.kind, "refused");
});

Deno.test("a digest on a new session is answered if it is ours, and otherwise only noted", () => {
  const offering = facing("no session", { consensus: "series_digest" });
  offering.playSubGame();
  const right = offering.peer.digests.sent, wrong = "0".repeat(64);
  const ours = facing("no session");
  ours.greet();
  ours.standOut();
  ours.audit("survival", { sub_game_number: 1 });
  for (const consensus_sha of [wrong, right]) {
    assert.equal(ours.phase, "consensus");
    ours.receive("submit_audit", { result_claim: "series_consensus", consensus_sha });
  }
  assert.deepEqual([ours.phase, ours.peer.digests], ["over", { sent: right, received: right }]);
  assert.match(ours.notices, /digest came that differs from ours/);
});

Deno.test("a flood of strays is refused before it fills the journal, and the game goes on", () => {
  const ours = facing("one session");
  ours.greet();
  for (let count = 0; count < 2000; count++) {
    ours.receive("receive_turn", { step: 9, sender: "thief", commit: `${count}` }, STRANGER);
  }
  assert.ok(ours.journal.length < 1010);
  ours.standOut();
  ours.audit("survival");
  assert.deepEqual(resultsOf(ours), ["survival verified"]);
});

Deno.test("an opponent whose own greeting never came is not accused of sealing another series", () => {
  const ours = facing("no session");
  ours.greet({ group_id: "stranger" });
  ours.standOut();
  const zero = { step: 0, group_id: "theirs", game_uid: "of our real pair", greeting_nonces: {} };
  ours.audit("survival", { records: [seal(zero, "n"), ...ours.records] });
  assert.deepEqual(resultsOf(ours), ["survival incomplete"]);
});

Deno.test("a flood of greetings or digests does not fill the journal, nor shut the opponent out", () => {
  const ours = facing("no session", { opponentId: "theirs", games: 2 });
  for (let count = 0; count < 1100; count++) {
    ours.greet({ nonce: `${count}`, sub_game_number: 2, role: "police" }, STRANGER);
  }
  for (const _ of [1, 2]) ours.greet();
  assert.equal(ours.phase, "listening");

  const last = facing("no session"), { length } = last.journal;
  for (let count = 0; count < 100; count++) {
    const consensus_sha = `${Math.floor(count / 2)}`;
    last.receive("submit_audit", { result_claim: "series_consensus", consensus_sha }, STRANGER);
  }
  assert.deepEqual([last.journal.length - length, new Set(last.peer.untiedDigests).size], [8, 8]);
});

Deno.test("a doubted turn that the opponent's audit does not hold accuses nobody", () => {
  const ours = facing("no session");
  ours.greet();
  ours.receive("receive_turn", { step: 1, sender: "thief", commit: "old", timestamp: isoTime(0) });
  ours.wait(20_000);
  ours.records.push(seal({ step: 1, position: [3, 3] }, "lost on the way"));
  for (const _ of [2, 3]) {
    ours.move("STAY");
    theirTurn(ours);
  }
  ours.audit("survival");
  assert.deepEqual(resultsOf(ours), ["survival incomplete"]);
});

Deno.test("a stranger's turn from long before is not played when the opponent's answer greets us", () => {
  const ours = new ScriptedPeer("police", { terms }, { reachable: false });
  ours.greet({ group_id: "stranger" }, STRANGER);
  ours.receive("receive_turn", { step: 1, sender: "thief", commit: "old" }, STRANGER);
  ours.wait(60_000);
  ours.reply = () => ({ message: ours.greeting() });
  ours.reachable = true;
  ours.wait(15_000);
  assert.deepEqual([ours.phase, ours.peer.opponentId], ["listening", "theirs"]);
});

Deno.test("a stranger who has greeted us cannot end the sub-game with an audit on that session", () => {
  const ours = new ScriptedPeer("police", { terms });
  ours.source = () => STRANGER;
  ours.greet({ group_id: "stranger" }, STRANGER);
  ours.audit("capture", { sub_game_number: 1 });
  assert.deepEqual([ours.phase, ours.peer.game.reveal], ["listening", null]);
});

Deno.test("it stamps every sub-game from one old date, and is held back once, leftover or not", () => {
  for (const leftover of [false, true]) {
    const ours = facing("no session", { games: 3, opponentId: "theirs" }), start = ours.now;
    if (leftover) oldFirstTurn(ours);
    const turn = ours.turn.bind(ours);
    ours.turn = (position, fields) => {
      turn(position, { ...fields, timestamp: isoTime(1000 * ours.records.length) });
      if (ours.peer.game.untied.length > 0) ours.wait(20_000);
    };
    for (const _ of [1, 2, 3]) ours.playSubGame();
    assert.deepEqual([resultsOf(ours), ours.now - start], [
      Array(3).fill("survival verified"),
      20_000,
    ]);
  }
});

Deno.test("no old turn is played from a client that keeps sending them, however late the opponent", () => {
  for (const steps of [[1, 1, 1], [3, 1, 2], [2, 3, 1]]) {
    const ours = facing("no session", { opponentId: "theirs" });
    ours.greet();
    for (const step of steps) {
      const turn = { step, sender: "thief", commit: `old ${step}`, timestamp: isoTime(0) };
      ours.receive("receive_turn", turn);
      ours.restart(1000);
    }
    ours.wait(179_000);
    assert.deepEqual(ours.peer.game.received, []);
    ours.wait(1000);
    assert.match(ours.notices, /step 1 came that looked like another peer's.+game.mcp_servers/);
  }
});

Deno.test("two worlds: one old turn is from an opponent with a wrong clock, or from a stranger", () => {
  const [wrongClock, stranger] = [0, 1].map(() => {
    const ours = facing("no session");
    ours.greet();
    theirTurn(ours, { timestamp: isoTime(0) });
    ours.wait(20_000);
    ours.move("STAY");
    return ours;
  });
  // All that we have heard is the same, so no rule can play the one and wait for the other.
  assert.deepEqual(wrongClock.journal, stranger.journal);
  stranger.records = [];
  theirTurn(stranger);
  for (const ours of [wrongClock, stranger]) {
    for (const _ of [2, 3]) {
      theirTurn(ours);
      ours.move("STAY");
    }
    ours.audit("survival");
  }
  assert.deepEqual([wrongClock, stranger].flatMap(resultsOf), [
    "survival verified",
    "survival incomplete",
  ]);
  assert.match(stranger.reports[0].audit.verdict.reason, /nobody is accused.+game.mcp_servers/);
});

Deno.test("two worlds: either of two who greet alike may be the one that moves", () => {
  const play = (opponentId) => {
    const ours = facing("no session", { opponentId });
    for (const group_id of ["east", "west"]) ours.greet({ group_id });
    ours.standOut();
    ours.audit("survival");
    return ours.reports[0];
  };
  // Only the setting differs: without it, each world gives us these same messages.
  for (const id of ["east", "west"]) {
    const { series, audit } = play(id);
    assert.deepEqual([series.theirs.group_id, audit.verdict.kind], [id, "verified"]);
  }
  const { kind, reason } = play(null).audit.verdict;
  assert.equal(kind, "incomplete");
  assert.match(reason, /nobody is accused. Set league.opponent_id/);
});

Deno.test("a sub-game's files wait until a later one shows which group played it", () => {
  const ours = facing("no session", { games: 2 });
  ours.greet({ group_id: "stranger" });
  ours.playSubGame();
  assert.deepEqual([ours.peer.filed.length, ours.reports, ours.archived], [1, [], 0]);
  ours.restart(1000);
  const { length } = ours.news;
  ours.playSubGame();
  assert.deepEqual(ours.news.slice(length).flatMap(({ id }) => id ?? []), ["theirs"]);
  assert.deepEqual(resultsOf(ours), ["survival verified", "survival verified"]);
  assert.deepEqual(ours.reports.map(({ series }) => series.theirs.group_id), ["theirs", "theirs"]);
});

Deno.test("a first sub-game that times out does not make the stranger who greeted the opponent", () => {
  for (const role of ["police", "thief"]) {
    const ours = new ScriptedPeer(role, { terms, games: 2 });
    ours.source = () => onSession("theirs");
    ours.greet({ group_id: "stranger" }, STRANGER);
    ours.move("STAY");
    ours.wait(301_000);
    ours.playSubGame();
    assert.deepEqual(resultsOf(ours), ["timeout incomplete", "survival verified"]);
    assert.ok(ours.reports.every(({ series }) => series.theirs.group_id === "theirs"));
  }
});

Deno.test("a greeter that never moves gets files only if it gave the address that we call", () => {
  const [unproven, named] = [false, true].map((namesOpponentUrl) => {
    const ours = new ScriptedPeer("police", { terms });
    ours.greet({}, { ...STRANGER, namesOpponentUrl });
    ours.wait(1_000_000);
    return ours;
  });
  assert.deepEqual([unproven.peer.phase.outcome, unproven.reports, unproven.archived], [
    { kind: "absent", greetedBy: "theirs" },
    [],
    0,
  ]);
  assert.deepEqual(resultsOf(named), Array(6).fill("timeout incomplete"));
});

Deno.test("a stranger's greeting shortens neither the wait for the opponent's nor for its turn", () => {
  const ours = new ScriptedPeer("police", { terms, games: 1 }, { reachable: false });
  ours.source = () => onSession("theirs");
  ours.greet({ group_id: "stranger" }, STRANGER);
  ours.wait(10_000);
  ours.reachable = true;
  ours.wait(289_000);
  assert.match(ours.notices, /"stranger" greeted us and has not moved.* its 300 s to greet us/);
  ours.greet();
  ours.wait(179_000);
  ours.standOut();
  ours.audit("survival");
  assert.deepEqual(resultsOf(ours), ["survival verified"]);
});

Deno.test("an opponent whose first greeting was lost is audited under the name that it reveals", () => {
  const ours = facing("no session", { games: 2 });
  ours.greet({ group_id: "stranger" });
  for (const win_claim of [null, null, { type: "survival" }]) {
    ours.turn([3, 3], { hint: "Here.", win_claim });
    ours.move("STAY");
  }
  const greeting_nonces = { police: ours.bodies("negotiate")[0].nonce, thief: "lost" };
  const game_uid = gameUidOf(terms, "ours", "theirs");
  const zero = seal({ step: 0, group_id: "theirs", game_uid, greeting_nonces }, "n");
  ours.audit("survival", { records: [zero, ...ours.records] });
  ours.playSubGame();
  assert.deepEqual(resultsOf(ours), ["survival verified", "survival verified"]);
  assert.ok(ours.reports.every(({ series }) => series.gameUid === game_uid));
});

Deno.test("a series of timeouts against either of two greeters is filed under neither", () => {
  const ours = facing("no session", { games: 2 });
  for (const group_id of ["east", "west"]) ours.greet({ group_id });
  theirTurn(ours);
  ours.wait(1_000_000);
  assert.deepEqual([ours.peer.phase.outcome.kind, ours.reports, ours.archived], ["absent", [], 0]);
});

Deno.test("a stranger who greets after the opponent's first turn does not make that a stray", () => {
  const ours = new ScriptedPeer("police", { terms }, { reachable: false });
  ours.source = newSessions();
  ours.greet();
  ours.wait(10_000);
  ours.reachable = true;
  ours.wait(1000);
  theirTurn(ours);
  ours.wait(1000);
  ours.greet({ group_id: "stranger" }, { ...STRANGER, client: "another" });
  ours.wait(20_000);
  assert.equal(ours.peer.game.received.length, 1);
});

Deno.test("a Gridlock that is only a guess neither shuts out the opponent's turns nor names the files", () => {
  const ours = new ScriptedPeer("thief", { terms, games: 2 });
  ours.greet({ group_id: "stranger" }, STYLES.gridlock()());
  ours.wait(5000);
  ours.source = STYLES["one session"]();
  for (const step of [1, 2, 3]) {
    ours.move("STAY");
    if (step < 3) ours.turn([0, 0]);
    ours.wait(20_000);
  }
  ours.audit("survival");
  ours.playSubGame();
  assert.deepEqual(resultsOf(ours), ["survival verified", "survival verified"]);
  assert.ok(ours.reports.every(({ series }) => series.theirs.group_id === "theirs"));
});

Deno.test("another run's greeting for a later sub-game is forgotten once the opponent's run is named", () => {
  const ours = new ScriptedPeer("police", { terms, opponentId: "theirs" }, { reachable: false });
  ours.greet({ sub_game_number: 2, role: "police" }, runOf("left"));
  assert.equal(ours.peer.heldGreetings.length, 1);
  [ours.reply, ours.reachable] = [answerOf("run"), true];
  ours.wait(1500);
  assert.deepEqual(ours.peer.heldGreetings, []);
});

Deno.test("another run's greeting does not replace the opponent's before either is named", () => {
  const ours = new ScriptedPeer("thief", { terms }, { reachable: false });
  ours.greet({ nonce: "real" }, runOf("run"));
  ours.greet({ nonce: "left" }, runOf("left"));
  [ours.reply, ours.reachable] = [answerOf("run"), true];
  ours.wait(1500);
  assert.deepEqual([ours.phase, ours.peer.game.theirGreeting?.nonce], ["thinking", "real"]);
});

Deno.test("a lone greeter whose records give another name is believed from the second sub-game", () => {
  const ours = facing("no session", { games: 3 });
  for (const written of [0, 2]) {
    ours.greet();
    ours.standOut();
    ours.audit("survival", {
      records: [seal({ step: 0, group_id: "other" }, "n"), ...ours.records],
    });
    assert.equal(ours.reports.length, written);
  }
  assert.equal(ours.peer.opponentId, "theirs");
});

Deno.test("a first turn that overtakes the greeting on the same session is played", () => {
  const ours = facing("one session");
  theirTurn(ours);
  ours.wait(100);
  ours.greet();
  ours.wait(20_000);
  assert.equal(ours.peer.game.received.length, 1);
});

Deno.test("the opponent's records name it even if its greeting came from another client", () => {
  const ours = facing("no session");
  ours.greet({}, { ...onSession(null), client: "another", namesOpponentUrl: true });
  ours.greet({ group_id: "stranger" });
  theirTurn(ours);
  ours.wait(20_000);
  ours.audit("timeout", { records: [seal({ step: 0, group_id: "theirs" }, "n"), ...ours.records] });
  assert.equal(ours.peer.opponentId, "theirs");
});

Deno.test("a stranger whose name we played under has no session of the opponent's afterwards", () => {
  const ours = facing("no session", { games: 3 }), stranger = { ...STRANGER, client: "another" };
  ours.greet({ group_id: "stranger" }, { ...stranger, namesOpponentUrl: true });
  ours.greet();
  for (const win_claim of [null, null, { type: "survival" }]) {
    ours.turn([3, 3], { win_claim });
    ours.wait(20_000);
    ours.move("STAY");
  }
  ours.audit("survival", {
    records: [seal({ step: 0, group_id: "theirs" }, "n"), ...ours.records],
  });
  ours.greet();
  ours.move("STAY");
  ours.receive("receive_turn", { step: 1, sender: "police", commit: "f".repeat(64) }, stranger);
  assert.deepEqual([ours.peer.opponentId, ours.peer.game.received], ["theirs", []]);
});

Deno.test("a Gridlock that greets first gives way also to a peer whose address came up late", () => {
  const ours = new ScriptedPeer("thief", { terms }, { reachable: false });
  ours.greet({ group_id: "stranger" }, runOf("left"));
  ours.greet({}, onSession("theirs"));
  ours.wait(10_000);
  ours.reachable = true;
  ours.wait(7000);
  assert.deepEqual([ours.phase, ours.peer.opponent.group_id], ["thinking", "theirs"]);
});

Deno.test("each other run has us ask the address once, when nothing else is ours to send", () => {
  const ours = new ScriptedPeer("thief", { terms });
  const greetings = () => ours.bodies("negotiate").length;
  function asksFor(run) {
    const before = greetings();
    ours.greet({ nonce: run }, runOf(run));
    return greetings() - before;
  }
  ours.reply = answerOf("run");
  ours.wait(3000);
  const asked = [asksFor("left"), asksFor("left")];
  ours.greet({}, runOf("run"));
  asked.push(asksFor("other"));
  ours.reachable = false;
  ours.move("STAY");
  asksFor("other");
  ours.reachable = true;
  ours.wait(2000);
  assert.deepEqual([...asked, asksFor("other")], [1, 0, 0, 1]);
});

Deno.test("the greeting in hand outlasts the naming of its own run, and in play of any run", () => {
  const ours = new ScriptedPeer("police", { terms, games: 1, opponentId: "theirs" }, {
    reachable: false,
  });
  ours.source = () => runOf("first");
  ours.greet();
  [ours.reply, ours.reachable] = [answerOf("first"), true];
  ours.wait(1500);
  assert.equal(ours.phase, "listening");
  theirTurn(ours);
  ours.move("STAY");
  ours.reply = answerOf("second");
  ours.greet({ nonce: "again" }, runOf("second"));
  ours.wait(200_000);
  assert.deepEqual(resultsOf(ours), ["timeout incomplete"]);
});

Deno.test("a team with a run for each role is believed in both", () => {
  const ours = new ScriptedPeer("police", { terms, games: 2 });
  ours.reply = () => ({ answered_by: "theirs", runs: { police: "cop", thief: "robber" } });
  ours.wait(3000);
  for (const run of ["robber", "cop"]) {
    ours.source = () => runOf(run);
    ours.playSubGame();
  }
  assert.deepEqual(resultsOf(ours), ["survival verified", "survival verified"]);
});

Deno.test("a greeting without the run's header is the opponent's only until the header has come", () => {
  const refusals = [onSession("relayed"), runOf("run")].map((first) => {
    const ours = new ScriptedPeer("police", { terms });
    ours.reply = answerOf("run");
    ours.wait(3000);
    assert.equal(ours.greet({}, first), null);
    return ours.greet({ nonce: "again" }, onSession(null));
  });
  assert.equal(refusals[0], null);
  assert.match(refusals[1], /a second "theirs"/);
});

Deno.test("a Gridlock's turn is never taken for that of an opponent that is none", () => {
  const ours = facing("no session", { opponentId: "theirs" });
  ours.greet();
  ours.source = () => runOf("left");
  theirTurn(ours);
  ours.wait(179_000);
  assert.deepEqual(ours.peer.game.received, []);
});

Deno.test("a stranger's greeting for our role, another sub-game or other terms starts nothing", () => {
  const ours = facing("no session");
  ours.greet({ group_id: "east", role: "police" });
  assert.match(ours.notices, /"east" also wants to be the police/);
  ours.greet({ group_id: "west", sub_game_number: 3 });
  ours.wait(10_000);
  assert.deepEqual([ours.phase, ours.peer.opponent], ["greeting", null]);
  ours.greet();
  const { length } = ours.news;
  ours.greet({ terms: LEAGUE_TERMS, nonce: "other" });
  assert.deepEqual([ours.phase, ours.news.length - length], ["listening", 1]);
});

Deno.test("an early greeting for the next sub-game is kept while the opponent is still a guess", () => {
  for (const turnsBefore of [0, 1]) {
    const ours = facing("no session", { games: 2 });
    for (const group_id of ["stranger", "theirs"]) ours.greet({ group_id });
    for (const turns of [0, 1, 2]) {
      if (turns === turnsBefore) {
        ours.greet({ sub_game_number: 2, role: "police" }, { ...onSession(null), client: "cop" });
      }
      theirTurn(ours);
      ours.move("STAY");
    }
    ours.audit("survival", {
      records: [seal({ step: 0, group_id: "theirs" }, "n"), ...ours.records],
    });
    assert.deepEqual([resultsOf(ours), ours.phase], [["survival verified"], "thinking"]);
  }
});

Deno.test("of two who greet alike the first is the guess, however often it repeats itself", () => {
  const ours = new ScriptedPeer("police", { terms });
  ours.source = newSessions();
  for (const group_id of ["east", "west", "east"]) {
    ours.greet({ group_id });
    ours.wait(100);
  }
  assert.equal(ours.peer.opponent.group_id, "east");
});

Deno.test("the greeter whose client plays the turns is the opponent, if no records say otherwise", () => {
  const ours = facing("no session");
  ours.greet({ group_id: "stranger" }, { ...onSession(null), client: "another" });
  ours.playSubGame();
  assert.deepEqual(resultsOf(ours), ["survival verified"]);
  assert.equal(ours.reports[0].series.theirs.group_id, "theirs");
});

Deno.test("of two who greet alike, the one that gave the address that we call gets the files", () => {
  const ours = facing("no session");
  ours.greet({ group_id: "stranger" });
  ours.greet({}, { ...onSession(null), namesOpponentUrl: true });
  ours.standOut();
  ours.audit("survival");
  assert.deepEqual([resultsOf(ours), ours.peer.opponentId], [["survival verified"], "theirs"]);
});

Deno.test("an old turn neither makes its sender the guess nor is played at once on its session", () => {
  for (const greeters of [["theirs", "stranger"], ["stranger"]]) {
    const ours = facing("one session");
    for (const group_id of greeters) ours.greet({ group_id }, onSession(group_id));
    oldFirstTurn(ours);
    ours.wait(19_000);
    assert.deepEqual([ours.peer.opponent.group_id, ours.peer.game.received], [greeters[0], []]);
  }
});

Deno.test("a known opponent's turn on its session is played at once, whatever its clock says", () => {
  const ours = facing("one session", { opponentId: "theirs" });
  ours.greet();
  theirTurn(ours, { timestamp: isoTime(0) });
  assert.equal(ours.phase, "thinking");
});

Deno.test("neither a true answer to our claim nor copies of a fresh turn count against their sender", () => {
  const ours = facing("no session", { opponentId: "theirs" });
  ours.greet();
  theirTurn(ours);
  ours.move("STAY");
  theirTurn(ours, { claim_response: { claim: ours.lastTurn.capture_claim, caught: false } });
  assert.equal(ours.phase, "thinking");
  ours.move("STAY");
  theirTurn(ours, { smell_grid: scentAt(6) });
  const { length } = ours.journal;
  for (const _ of [1, 2, 3]) ours.receive("receive_turn", ours.theirLast);
  assert.equal(ours.journal.length, length);
  ours.wait(20_000);
  assert.equal(ours.peer.game.received.length, 3);
});

Deno.test("a stranger's old turns fill no journal, and do not shut out its client's fresh one", () => {
  const ours = facing("no session", { opponentId: "theirs" });
  ours.greet();
  const { length } = ours.journal;
  for (let count = 0; count < 20; count++) oldFirstTurn(ours);
  assert.equal(ours.journal.length - length, 3);
  theirTurn(ours, { win_claim: { type: "survival" } });
  ours.wait(20_000);
  assert.equal(ours.peer.game.received[0].commit, ours.theirLast.commit);
});

Deno.test("a fresh turn for another step or in our own role is a stray", () => {
  const strays = [
    { step: 2, sender: "police" },
    { step: 3, sender: "thief" },
    { step: 1, sender: "thief" },
    { step: 3, sender: "thief", claim_response: { claim: [0, 0], caught: true } },
  ];
  for (const stray of strays) {
    const ours = facing("no session");
    ours.greet();
    theirTurn(ours);
    ours.move("STAY");
    ours.receive("receive_turn", { ...stray, commit: "stray", smell_grid: scentAt(24) });
    ours.wait(100_000);
    assert.deepEqual([ours.phase, ours.peer.game.received.length], ["listening", 1]);
    assert.match(ours.notices, /does not fit this game/);
  }
});

Deno.test("a turn that comes before the one that it would answer is a stray", () => {
  for (const greeted of [false, true]) {
    const ours = new ScriptedPeer("thief", { terms });
    ours.source = () => onSession(null);
    if (greeted) ours.greet();
    ours.turn([0, 0]);
    assert.match(ours.notices, /does not fit this game/);
  }
});

Deno.test("an opponent without sessions may concede under its last step's number", () => {
  const ours = facing("no session", { terms: { ...terms, thief_start: [0, 1] } });
  ours.greet();
  ours.turn([0, 1]);
  ours.move("E");
  ours.turn([0, 1], { step: 1, claim_response: { claim: [0, 1], caught: true } });
  assert.equal(ours.peer.phase.result, "capture");
});

Deno.test("an opponent without sessions may open the next sub-game while we still audit", () => {
  const ours = new ScriptedPeer("thief", { terms, games: 2, opponentId: "theirs" });
  ours.source = () => onSession(null);
  ours.greet();
  ours.standOut();
  ours.greet({ sub_game_number: 2, role: "thief" });
  ours.receive("receive_turn", { step: 1, sender: "thief", commit: "next" });
  ours.audit("survival");
  assert.deepEqual([ours.peer.game.number, ours.phase], [2, "thinking"]);
});

Deno.test("no other turn that comes while we audit is kept for the next sub-game", () => {
  const conceded = { claim_response: { claim: [0, 0], caught: true } };
  const cases = [
    ["thief", { step: 2 }],
    ["thief", { sender: "police" }],
    ["thief", conceded],
    ["police", {}],
  ];
  for (const [role, fields] of cases) {
    const ours = new ScriptedPeer(role, { terms, games: 2 });
    ours.greet();
    ours.standOut();
    ours.receive("receive_turn", { step: 1, sender: "thief", commit: "late", ...fields });
    assert.deepEqual(ours.peer.game.early, []);
  }
});

Deno.test("a second commit for a step accuses nobody if the first may be a stranger's", () => {
  const ours = facing("one session", { opponentId: "theirs" });
  ours.greet();
  ours.receive("receive_turn", { step: 1, sender: "thief", commit: "stranger" }, STRANGER);
  ours.wait(2000);
  theirTurn(ours);
  assert.deepEqual([ours.phase, ours.peer.game.received.length], ["thinking", 1]);
});

Deno.test("a doubted turn does not name its sender as the opponent", () => {
  const ours = facing("one session");
  ours.greet({ group_id: "stranger" }, STRANGER);
  oldFirstTurn(ours);
  ours.wait(20_000);
  assert.deepEqual([ours.peer.game.received.length, ours.peer.opponentId], [1, null]);
});

Deno.test("after a flood of strays, only a turn that is played at once is taken", () => {
  const ours = facing("no session");
  ours.greet();
  const stray = (step, commit, timestamp) =>
    ours.receive("receive_turn", { step, sender: "thief", commit, timestamp });
  for (let count = 0; count < 1000; count++) stray(9, `${count}`);
  for (const refusal of [stray(9, "fresh"), stray(1, "old", isoTime(0))]) {
    assert.match(refusal, /at most 1000 turns/);
  }
  theirTurn(ours);
  assert.equal(ours.phase, "thinking");
});

Deno.test("past the limit of greetings, only the known opponent's for this sub-game is taken", () => {
  const refusals = ["theirs", null].map((opponentId) => {
    const ours = new ScriptedPeer("police", { terms, opponentId });
    const greet = (nonce) => ours.greet({ nonce, sub_game_number: 3 }, STRANGER);
    for (let count = 0; count < 1000; count++) greet(`${count}`);
    assert.match(greet("one more"), /at most 1000 greetings/);
    return ours.greet({}, onSession("theirs")) !== null;
  });
  assert.deepEqual(refusals, [false, true]);
});

Deno.test("the opponent's records give it its own identity, whoever else has greeted since", () => {
  for (const guess of ["theirs", "stranger"]) {
    const ours = facing("no session");
    ours.greet({ group_id: guess, identity: { group_name: guess } });
    ours.greet({ identity: { group_name: "theirs" } });
    ours.standOut();
    // Enough to push the opponent's out of the candidates.
    for (let count = 0; count < (guess === "theirs" ? 64 : 0); count++) {
      ours.greet({ group_id: `other ${count}`, sub_game_number: 3 }, STRANGER);
    }
    ours.audit("survival", {
      records: [seal({ step: 0, group_id: "theirs" }, "n"), ...ours.records],
    });
    assert.deepEqual([ours.peer.opponentId, ours.peer.opponent.group_name], ["theirs", "theirs"]);
  }
});

Deno.test("a turn from long before our greeting arrived is played only if the opponent is known", () => {
  const cases = [[null, 0, 1], [null, 10_000, 0], ["theirs", 10_000, 1]];
  for (const [opponentId, unreachableMs, played] of cases) {
    const ours = new ScriptedPeer("police", { terms, opponentId }, { reachable: false });
    ours.source = () => onSession(null);
    ours.greet();
    theirTurn(ours);
    ours.wait(unreachableMs);
    ours.reachable = true;
    ours.wait(6000);
    assert.equal(ours.peer.game.received.length, played);
  }
});

Deno.test("a turn from long before our greeting arrived does not make its sender the guess", () => {
  const ours = new ScriptedPeer("police", { terms }, { reachable: false });
  for (const group_id of ["theirs", "stranger"]) ours.greet({ group_id }, onSession(group_id));
  ours.source = () => STRANGER;
  theirTurn(ours);
  ours.wait(10_000);
  ours.reachable = true;
  ours.wait(6000);
  assert.equal(ours.peer.opponent.group_id, "theirs");
});

Deno.test("once the address names no run any more, having no session proves nothing", () => {
  const ours = new ScriptedPeer("police", { terms });
  ours.source = () => onSession(null);
  for (ours.reply of [answerOf("run"), () => ({})]) ours.wait(3000);
  ours.greet();
  theirTurn(ours, { timestamp: isoTime(0) });
  assert.deepEqual([ours.peer.runs.thief, ours.phase], [null, "listening"]);
});

Deno.test("an opponent behind a Gridlock that is only a guess is held back once", () => {
  const ours = new ScriptedPeer("police", { terms });
  ours.greet({ group_id: "stranger" }, { ...runOf("left"), client: "deno" });
  ours.wait(5000);
  ours.source = STYLES["one session"]();
  theirTurn(ours);
  ours.wait(20_000);
  ours.move("STAY");
  theirTurn(ours);
  assert.equal(ours.peer.game.received.length, 2);
});

Deno.test("the known opponent's turn that overtook its greeting goes before any other", () => {
  const ours = new ScriptedPeer("police", { terms, opponentId: "theirs" }, { reachable: false });
  ours.source = () => onSession("theirs");
  theirTurn(ours, { timestamp: isoTime(0) });
  ours.greet();
  ours.receive("receive_turn", { step: 1, sender: "thief", commit: "fresh" }, STRANGER);
  ours.reachable = true;
  ours.wait(100);
  assert.equal(ours.peer.game.received[0].commit, ours.theirLast.commit);
});

Deno.test("an opponent whose clock is set back in play is held back only for a while", () => {
  const ours = facing("no session", { terms: LEAGUE_TERMS });
  ours.greet();
  for (const _ of [1, 2, 3, 4]) {
    theirTurn(ours, { timestamp: "" });
    ours.move("STAY");
  }
  // Two signs keep this one out, and it must not keep the opponent's waiting.
  const stray = { step: 5, sender: "thief", commit: "stray", win_claim: { type: "survival" } };
  ours.receive("receive_turn", stray);
  theirTurn(ours, { timestamp: isoTime(0) });
  ours.wait(20_000);
  assert.equal(ours.peer.game.received[4].commit, ours.theirLast.commit);
});

Deno.test("an opponent may call on either of two sessions that greeted us", () => {
  const ours = facing("one session", { opponentId: "theirs" });
  ours.greet();
  ours.greet({}, onSession("second"));
  theirTurn(ours);
  assert.equal(ours.phase, "thinking");
});

Deno.test("old turns from ever more clients stop counting before they fill the memory", () => {
  const ours = facing("no session");
  const turn = { step: 9, sender: "thief", commit: "old", timestamp: isoTime(0) };
  for (let client = 0; client < 300; client++) {
    ours.receive("receive_turn", turn, { ...STRANGER, client: `${client}` });
  }
  assert.equal(ours.peer.contact.staleSenders.length, 256);
});

Deno.test("a first step is not kept for the next sub-game after a timeout, or for our other half", () => {
  const [timedOut, half] = [{}, { only: "thief" }].map((changes) =>
    new ScriptedPeer("thief", { terms, games: 3, ...changes })
  );
  half.greet();
  half.standOut();
  timedOut.greet();
  timedOut.move("STAY");
  timedOut.turn([0, 0]);
  timedOut.move("STAY");
  timedOut.reachable = false;
  timedOut.wait(180_000);
  for (const ours of [timedOut, half]) {
    ours.receive("receive_turn", { step: 1, sender: "thief", commit: "late" });
    assert.deepEqual([ours.phase, ours.peer.game.early], ["auditing", []]);
  }
});
