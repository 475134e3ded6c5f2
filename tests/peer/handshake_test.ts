import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { commitmentTo, gameUidOf } from "../../lib/league/protocol/seal.ts";
import { onSession, ScriptedPeer } from "../support/scripted_peer.ts";

import assert from "node:assert/strict";

const SHORT = { ...LEAGUE_TERMS, max_steps: 3 };

function refusalOf(changes, plan = {}) {
  const ours = new ScriptedPeer("thief", plan);
  ours.greet(changes);
  assert.equal(ours.peer.phase.outcome?.kind, "refused");
  assert.deepEqual(ours.bodies("receive_turn"), []);
  return ours.peer.phase.outcome.reason;
}

Deno.test("our greeting carries what every dialect looks for", () => {
  const [greeting] = new ScriptedPeer("police", { opponentId: "theirs" }).bodies("negotiate");
  assert.equal(greeting.signature, commitmentTo(LEAGUE_TERMS, greeting.nonce));
  assert.deepEqual([greeting.group_id, greeting.identity.group_id], ["ours", "ours"]);
  assert.deepEqual([greeting.counted_games_played, greeting.identity.counted_games_played], [0, 0]);
  assert.equal(greeting.identity.git_commit_hash, greeting.identity.github_commit);
  assert.deepEqual([greeting.role, greeting.sub_game_number], ["police", 1]);
  assert.equal(greeting.game_uid, gameUidOf(LEAGUE_TERMS, "theirs", "ours"));
  assert.ok(!("scent_model_sha256" in greeting));
});

Deno.test("the thief moves first, and only once both greetings are through", () => {
  const thief = new ScriptedPeer("thief", {});
  assert.equal(thief.phase, "greeting");
  thief.greet();
  assert.equal(thief.phase, "thinking");
  const police = new ScriptedPeer("police");
  police.greet();
  assert.equal(police.phase, "listening");
});

Deno.test("greetings in every dialect are accepted", () => {
  const dialects = [
    { group_id: undefined, identity: { group_id: "theirs" } },
    { role: undefined, sub_game_number: undefined },
    { sub_game_number: "1", role: "cop" },
    { identity: "junk", info_mode: "belief", hardware_spec_sha256: "0", game_uid: null },
    { scent_model_sha256: "declared by one side only" },
  ];
  for (const dialect of dialects) {
    const ours = new ScriptedPeer("thief");
    assert.equal(ours.greet(dialect), null);
    assert.equal(ours.phase, "thinking", JSON.stringify(dialect));
    assert.equal(ours.peer.opponent.group_id, "theirs");
  }
});

Deno.test("terms are compared by value and their signature as they were spelled", () => {
  const ours = new ScriptedPeer("thief");
  ours.greet({ terms: { ...LEAGUE_TERMS, board_size: JSON.rawJSON("7.0") } });
  assert.equal(ours.phase, "thinking");
});

Deno.test("different terms are refused, naming each key and both values", () => {
  const { num_games: _, ...terms } = { ...LEAGUE_TERMS, setting: "Haifa", extra: 1 };
  const reason = refusalOf({ terms });
  assert.match(reason, /world.map_area is "New York" for us and "Haifa" for them/);
  assert.match(reason, /num_games is 6 for us and absent for them/);
  assert.match(reason, /extra is absent for us and 1 for them/);
});

Deno.test("a bad signature, another wire, a clashing lock or uid and our own id are refused", () => {
  assert.match(refusalOf({ signature: "0" }), /sha256\(canonical JSON of terms/);
  assert.match(refusalOf({ terms: null }), /another wire/);
  assert.match(refusalOf({ game_uid: "other" }), /game_uid is ".+" for us and "other" for them/);
  const locks = { scent_model_sha256: "ours" };
  assert.match(refusalOf({ scent_model_sha256: "theirs" }, { locks }), /scent_model_sha256/);
  assert.match(refusalOf({ group_id: "ours" }), /our own group id/);
});

Deno.test("a stranger or a malformed greeting cannot end the match", () => {
  const ours = new ScriptedPeer("thief", { opponentId: "theirs" });
  assert.match(ours.greet({ group_id: "stranger", terms: {} }), /against "theirs"/);
  assert.match(ours.receive("negotiate", {}), /group_id/);
  assert.match(ours.receive("negotiate", "[]"), /Malformed greeting/);
  ours.greet();
  assert.match(ours.greet({ terms: {}, nonce: "again" }), /terms differ/);
  assert.equal(ours.phase, "thinking");
});

Deno.test("a greeting for our own role is dropped with advice", () => {
  const ours = new ScriptedPeer("thief");
  ours.greet({ role: "thief" });
  assert.equal(ours.phase, "greeting");
  assert.match(ours.notices, /other --role/);
});

Deno.test("greetings are matched by number, not by order of arrival", () => {
  const ours = new ScriptedPeer("police", { terms: SHORT });
  ours.greet({ sub_game_number: 2, role: "police" });
  assert.equal(ours.phase, "greeting");
  ours.playSubGame();
  assert.deepEqual([ours.peer.game.number, ours.phase], [2, "thinking"]);
  ours.standOut();
  ours.audit("survival");
  ours.greet({ sub_game_number: 1, role: "thief", nonce: "stale" });
  assert.deepEqual([ours.peer.game.number, ours.phase], [3, "greeting"]);
});

Deno.test("an unnumbered greeting that overtakes the audit opens the next sub-game", () => {
  const ours = new ScriptedPeer("police", { terms: SHORT });
  ours.greet({ sub_game_number: undefined, role: undefined, nonce: "first" });
  ours.standOut();
  const { records } = ours;
  ours.greet({ sub_game_number: undefined, role: undefined, nonce: "second" });
  ours.audit("survival", { records });
  assert.deepEqual([ours.peer.game.number, ours.phase], [2, "thinking"]);
});

Deno.test("our greeting is repeated unchanged, also for a peer that restarted and lost it", () => {
  const ours = new ScriptedPeer("police");
  ours.wait(7000);
  assert.equal(ours.bodies("negotiate").length, 3);
  ours.greet();
  ours.wait(60_000);
  assert.equal(ours.bodies("negotiate").length, 4);
  assert.equal(new Set(ours.bodies("negotiate").map((body) => JSON.stringify(body))).size, 1);
});

function holdingOurGreeting(role) {
  const ours = new ScriptedPeer(role);
  ours.alive = true;
  ours.source = () => onSession("theirs");
  ours.copiesAfter = (ms) => (ours.wait(ms), ours.bodies("negotiate").length);
  return ours;
}

Deno.test("a peer that holds our greeting gets no copy while it is slow or we restart", () => {
  for (const [role, position] of [["police", [3, 3]], ["thief", [0, 0]]]) {
    const ours = holdingOurGreeting(role);
    ours.wait(60_000);
    ours.restart(600_000);
    ours.wait(230_000);
    ours.greet();
    ours.move("STAY");
    ours.wait(15_000);
    ours.restart(600_000);
    ours.wait(15_000);
    // As it would if we had died before answering.
    ours.greet();
    ours.wait(2000);
    ours.turn(position);
    assert.deepEqual([ours.peer.game.received.length, ours.copiesAfter(170_000)], [1, 1]);
  }
});

Deno.test("a running peer that has lost our greeting gets a copy once it shows so", () => {
  const [repeating, silent] = [0, 1].map(() => holdingOurGreeting("police"));
  for (const ours of [repeating, silent]) {
    ours.wait(1000);
    ours.greet();
  }
  repeating.wait(1000);
  repeating.greet();
  assert.deepEqual([2999, 1, 100_000].map(repeating.copiesAfter), [1, 2, 2]);
  assert.deepEqual([44_999, 1, 100_000].map(silent.copiesAfter), [1, 2, 2]);
});

Deno.test("a peer that greets only in its answers is asked until it has the next greeting", () => {
  const ours = new ScriptedPeer("police", { terms: SHORT, games: 2 });
  const message = ours.greeting();
  ours.reply = () => ({ message });
  ours.playSubGame();
  ours.alive = true;
  ours.reply = () => ({ message: ours.greeting() });
  ours.wait(3000);
  assert.deepEqual([ours.peer.game.number, ours.phase], [2, "thinking"]);
});

Deno.test("an earlier sub-game's greeting in the answer to ours gets no notice", () => {
  const ours = new ScriptedPeer("police", { terms: SHORT, games: 2 });
  const message = ours.greeting({ nonce: "only in answers" });
  ours.reply = () => ({ message });
  ours.playSubGame();
  assert.deepEqual([ours.peer.game.number, ours.notices], [2, ""]);
});

Deno.test("an opponent that never greets is absent, and no sub-game is filed", () => {
  const ours = new ScriptedPeer("police");
  ours.reachable = false;
  ours.wait(299_000);
  assert.equal(ours.phase, "greeting");
  ours.wait(1000);
  assert.deepEqual([ours.peer.phase.outcome, ours.reports], [{ kind: "absent" }, []]);
});

Deno.test("a peer that has finished refuses greetings rather than lose them", () => {
  const ours = new ScriptedPeer("police", { terms: SHORT, games: 1 });
  ours.playSubGame();
  assert.match(ours.greet({ nonce: "next series" }), /finished/);
});

Deno.test("a peer that signs one nonce for the whole series is matched by number", () => {
  const ours = new ScriptedPeer("police", { terms: SHORT });
  ours.greet({ nonce: "once" });
  ours.standOut();
  ours.audit("survival");
  ours.greet({ nonce: "once", sub_game_number: 1, role: "thief" });
  assert.deepEqual([ours.phase, ours.notices], ["greeting", ""]);
  ours.greet({ nonce: "once" });
  assert.deepEqual([ours.peer.game.number, ours.phase], [2, "thinking"]);
});

Deno.test("a greeting for a sub-game that is past, or that we will not play, is named", () => {
  const ours = new ScriptedPeer("police", { terms: SHORT, games: 2 });
  ours.playSubGame();
  for (const number of [1, 3]) {
    ours.greet({ sub_game_number: number, role: "thief", nonce: "restarted" }, onSession("theirs"));
    assert.match(ours.notices, RegExp(`for sub-game ${number}, but we are in sub-game 2 of 2`));
  }
  assert.equal(ours.phase, "greeting");
});

Deno.test("a peer that may need the uid in our first greeting is met with advice", () => {
  const game_uid = gameUidOf(LEAGUE_TERMS, "theirs", "ours");
  const advised = (plan, changes) => {
    const ours = new ScriptedPeer("thief", plan);
    ours.greet(changes);
    assert.equal(ours.phase, "thinking");
    return ours.notices.includes('league.opponent_id = "theirs"');
  };
  assert.deepEqual(
    [advised({}, { game_uid }), advised({ opponentId: "theirs" }, { game_uid }), advised({}, {})],
    [true, false, false],
  );
});

Deno.test("what they declare is read from either place", () => {
  const commit = "c".repeat(40);
  const dialects = [
    { counted_games_played: "3", identity: { git_commit_hash: commit } },
    { identity: { counted_games_played: 3, github_commit: commit } },
  ];
  for (const dialect of dialects) {
    const ours = new ScriptedPeer("thief");
    ours.greet(dialect);
    const { counted_games_played, github_commit } = ours.peer.opponent;
    assert.deepEqual([counted_games_played, github_commit], [3, commit]);
  }
});

Deno.test("a flood of greetings is refused before it fills the journal, and the game goes on", () => {
  const ours = new ScriptedPeer("police");
  const refusals = Array.from({ length: 1100 }, (_, nonce) => ours.greet({ nonce: `${nonce}` }));
  assert.equal(refusals.indexOf("A sub-game takes at most 1000 greetings"), 1000);
  ours.turn([3, 3]);
  assert.equal(ours.phase, "thinking");
});

Deno.test("a repeated greeting is neither journalled again nor answered twice at once", () => {
  const ours = new ScriptedPeer("police"), later = { sub_game_number: 2, role: "police" };
  ours.greet(later);
  const { length } = ours.journal;
  ours.greet(later);
  assert.equal(ours.journal.length, length);
  ours.reachable = false;
  ours.wait(1000);
  for (const _ of [1, 2]) ours.greet();
  assert.equal(ours.peer.outbox.length, 1);
});
