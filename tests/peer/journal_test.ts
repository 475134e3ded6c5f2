import assert from "node:assert/strict";
import { Journal } from "../../lib/league/peer/journal.ts";
import { canonical, MAX_DEPTH, parseExact } from "../../lib/league/protocol/json.ts";
import { scratch } from "../support/cli.ts";
import { planFor } from "../support/plans.ts";
import { ScriptedPeer } from "../support/scripted_peer.ts";

const plan = planFor("ours", "thief", { opponentId: "theirs" });
const received = (body = {}) => ({ kind: "received", tool: "negotiate", body, at: 1 });

function written(folder, ...events) {
  using journal = new Journal(folder);
  journal.resumeOrBegin(plan, false);
  for (const event of events) journal.append(event);
  return journal.path;
}

function reopened(folder, changes = {}) {
  using journal = new Journal(folder);
  return journal.resumeOrBegin({ ...plan, ...changes }, false);
}

function playedLines() {
  const ours = new ScriptedPeer("thief", { opponentId: "theirs" });
  ours.playSubGame();
  return ours.journal.map(parseExact);
}

Deno.test("a journal gives back exact numbers, to its owner alone", () => {
  using folder = scratch();
  const path = written(folder.path, received(parseExact('{"vram_gb":8.0}')));
  assert.equal(canonical(reopened(folder.path).past[0].body), '{"vram_gb":8.0}');
  if (Deno.build.os !== "windows") assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
});

Deno.test("a message that nests as deep as the wire allows does not spoil the journal", () => {
  using folder = scratch();
  const event = received(parseExact('{"a":'.repeat(MAX_DEPTH) + 1 + "}".repeat(MAX_DEPTH)));
  written(folder.path, event);
  assert.deepEqual(reopened(folder.path).past, [event]);
});

Deno.test("the plan and every event of a sub-game come back whole", () => {
  using folder = scratch();
  const events = playedLines();
  written(folder.path, ...events);
  const timeouts = { ...plan.timeouts, turn: 1 }, start = reopened(folder.path, { timeouts });
  assert.deepEqual([start.plan, start.past], [{ ...plan, timeouts }, events]);
});

Deno.test("cut at any byte, a journal keeps its whole lines and takes more", () => {
  using folder = scratch();
  const events = [received(), received({ hint: "שלום" }), received({ step: 2 })];
  const path = written(folder.path, ...events), whole = Deno.readFileSync(path);
  const lineEnds = [...whole.keys()].filter((at) => whole[at] === 10);
  for (let length = lineEnds[1] + 1; length <= whole.length; length++) {
    Deno.writeFileSync(path, whole.subarray(0, length));
    written(folder.path, received({ step: 3 }));
    const kept = lineEnds.filter((end) => end < length).length - 1;
    assert.deepEqual(reopened(folder.path).past, [...events.slice(0, kept), received({ step: 3 })]);
  }
});

Deno.test("a damaged journal or one from a later format says where, and what to do", () => {
  using folder = scratch();
  const path = written(folder.path, ...playedLines()), text = Deno.readTextFileSync(path);
  const damage = [
    ['"kind":"delivered"', "oops", /damaged at line 3 \(it is not JSON\): add --fresh/],
    ['"kind":"delivered"', '"kind":"sent"', /damaged at line 3 \(kind: /],
    ['"firstRole"', '"role"', /damaged at line 1 \(firstRole: /],
    ['"action":{', '"act":{', /damaged at line 5 \(action: /],
    ['"move":"STAY"', '"move":"N"', /line 5 \(record: does not match its commitment\)/],
    [/"journal_version":\d/, '"journal_version":9', /has format 9/],
  ];
  for (const [from, to, message] of damage) {
    Deno.writeTextFileSync(path, text.replace(from, to));
    assert.throws(() => reopened(folder.path), { name: "UserError", message });
  }
});

Deno.test("two peers cannot share a journal", () => {
  using folder = scratch();
  using _first = new Journal(folder.path);
  assert.throws(() => new Journal(folder.path), /Another peer is playing/);
});

Deno.test("a series resumes only once the opponent has been heard from", () => {
  using folder = scratch();
  written(folder.path, { kind: "reminded", at: 1 });
  assert.deepEqual(reopened(folder.path, { opponentId: "second" }).past, []);
});

Deno.test("a series is never resumed as another one", () => {
  using folder = scratch();
  written(folder.path, received());
  const others = {
    opponent_id: { opponentId: "second" },
    series_id: { gameId: "agreed" },
    "--role": { firstRole: "police" },
    "--counted": { counted: true },
    locks: { locks: { info_mode_sha256: "belief" } },
  };
  for (const [name, changes] of Object.entries(others)) {
    assert.throws(() => reopened(folder.path, changes), new RegExp(`${name}: repeat the first`));
  }
});
