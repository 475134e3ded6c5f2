import { advanceScent, cellAt, emptyFrame } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS, rulesOf } from "../../lib/chase/terms.ts";
import { summaryOf } from "../../lib/league/artifacts/mod.ts";
import { auditSubGame } from "../../lib/league/audit/mod.ts";
import { readFrames, strayStep } from "../../lib/league/audit/scent.ts";
import { seededRandom } from "../../lib/platform/random.ts";
import { playGame, reportOf, script, seriesOf, stand } from "../support/games.ts";
import {
  assertVerdict,
  at,
  audited,
  CAPTURES,
  CLOSE,
  fromRecords,
  resealed,
  scene,
  withScent,
} from "./scenes.ts";

/** Cheats that lean on what the audit tolerates: unreadable records, exchanged axes, a timeout. */
import assert from "node:assert/strict";

/** A dialect in which one player seals nothing readable at the steps that `hidden` picks. */
function blank(role, hidden = () => true) {
  return (payload) =>
    payload.role === role && (payload.step === 0 || hidden(payload.step))
      ? { step: payload.step }
      : payload;
}

Deno.test("an unreadable record hides one step, and no more", () => {
  const dialect = blank("thief", (step) => step === 2);
  const seen = (...turns) =>
    audited(withScent(scene({ dialect, thief: script(...turns) }).police, () => null));
  assertVerdict(
    seen([0, 3], [0, 4], [1, 4]),
    "incomplete",
    "thief",
    2,
    /won, but neither its records/,
  );
  assertVerdict(seen([0, 3], [0, 4], [6, 6]), "illegal", "thief", 3, /jumped to \[6, 6\]/);

  const game = { dialect, police: script({ wall: [0, 1] }), answer: () => false };
  const walled = (...turns) =>
    audited(withScent(scene({ ...game, thief: script(...turns) }).police, () => null));
  assertVerdict(walled([0, 2], [0, 2], [0, 1]), "illegal", "thief", 3, /onto the barrier/);
  assertVerdict(walled([0, 2], [0, 1], [0, 0]), "illegal", "thief", 3, /jumped to \[0, 0\]/);
});

Deno.test("a player that seals nothing readable is still held to where it could have been", () => {
  const police = (options) => audited(scene({ dialect: blank("police"), ...options }).thief);
  assertVerdict(police({}), "verified");
  const walling = { police: script([2, 1], { wall: [5, 5] }) };
  assertVerdict(police(walling), "illegal", "police", 2, /\[5, 5\], out of reach/);
  const claiming = { rewrite: at("police", 2, { capture_claim: [0, 4] }) };
  assertVerdict(police(claiming), "illegal", "police", 2, /\[0, 4\] from afar/);

  const conceding = scene({ dialect: blank("thief"), answer: (_, step) => step === 2 });
  assertVerdict(audited(conceding.police), "illegal", "thief", 2, /never happened/);
});

Deno.test("a thief that stalls cannot seal the rest of a survival by itself", () => {
  const { police } = scene({ stopAfter: 6 }), { records } = police.reveal;
  const last = records.at(-1);
  for (let step = 4; step <= 8; step++) records.push(resealed(last, { step, move: "STAY" }));
  police.reveal.result_claim = "survival";
  assertVerdict(audited(police), "illegal", "thief", 3, /claims survival, but the moves stop/);
});

/** The police walls [2, 3] with its third turn, and the thief, who seals `[col, row]`, steps on it. */
const TRESPASS = {
  terms: { ...LEAGUE_TERMS, max_steps: 8, cop_start: [1, 1] },
  police: script([1, 2], [1, 3], { wall: [2, 3] }, [1, 4], [2, 4]),
  thief: script([3, 3], [3, 3], [3, 3], [2, 3], [2, 4]),
  dialect: (payload) =>
    payload.role === "police"
      ? payload
      : { step: payload.step, position: payload.position?.toReversed() },
};

Deno.test("where both axis orders fail, the one that explains the conceded capture is named", () => {
  const audit = audited(scene(TRESPASS).police);
  assertVerdict(audit, "illegal", "thief", 4, /onto the barrier at \[2, 3\]/);
  assert.match(audit.notes.join(), /other axis order fails too, at step 5: .*never happened/);
  const admitted = fromRecords(scene(TRESPASS).police, { both: true });
  assertVerdict(admitted, "illegal", "thief", 4, /onto the barrier at \[2, 3\]/);
});

Deno.test("where both axis orders fail and nothing is conceded, the one that lasts longer is named", () => {
  const terms = { ...TRESPASS.terms, cop_start: [2, 2] }, centre = [3, 3];
  const police = script({ wall: [2, 3] }, [2, 2], [2, 2], { wall: [3, 2] });
  for (const cell of [[2, 3], [3, 2]]) {
    const thief = script(centre, cell, centre, centre, centre, cell);
    const game = scene({ ...TRESPASS, terms, police, thief, answer: () => false });
    const audit = audited(withScent(game.police, () => null));
    assertVerdict(audit, "illegal", "thief", 6, /onto the barrier at \[3, 2\]/);
    assert.match(audit.notes[0], /other axis order fails too, at step 2/);
  }
});

Deno.test("a reveal past the limit is refused without being read, and one at the limit is judged", () => {
  const padded = (length) => {
    const { police } = scene(), { records } = police.reveal;
    police.reveal.records = records.concat(Array(length - records.length).fill({}));
    return auditSubGame(police);
  };
  assertVerdict(padded(92), "verified");
  assertVerdict(padded(93), "illegal", "thief", null, /93 records, past the limit of 92/);
  assert.ok(!padded(1_000_000).checked.includes("captures"));
});

Deno.test("a step 0 that the first turn vouches for cannot be replaced or withheld", () => {
  const { commit } = scene().thief.records[0];
  const bound = () => scene({ dialect: at("thief", 1, { step_zero_commit: commit }) }).police;
  assertVerdict(audited(bound()), "verified");
  const [replaced, withheld] = [bound(), bound()], { records } = replaced.reveal;
  records[0] = resealed(records[0], { spec: { cpu_cores: 1 } });
  assertVerdict(
    audited(replaced),
    "tampered",
    "thief",
    0,
    /not the one that its first turn sealed/,
  );
  withheld.reveal.records.shift();
  assertVerdict(audited(withheld), "incomplete", "thief", 0, /did not reveal step 0/);
});

Deno.test("`boxed_in` concedes, so it must be true and cannot be taken back", () => {
  const boxedIn = (game, claim) => {
    const dialect = (payload) => payload.step === 0 ? { step: 0 } : payload;
    const { police } = scene({ ...game, dialect, answer: () => false, stopAfter: 5 });
    police.received[2].win_claim = { type: "boxed_in" };
    return audited({
      ...police,
      result: "capture",
      reveal: { ...police.reveal, result_claim: claim },
    });
  };
  assertVerdict(boxedIn(CAPTURES.enclosure, "capture"), "verified");
  assertVerdict(boxedIn(CAPTURES.enclosure, "survival"), "illegal", "thief", 3, /claims survival/);
  assertVerdict(boxedIn({}, "capture"), "illegal", "thief", 3, /never happened/);
});

Deno.test("one forged frame is enough, and a sender cannot fall behind by depositing where it was", () => {
  const rules = rulesOf(CLOSE), thief = script([0, 3], [0, 4], [1, 4], [2, 4], [2, 5]);
  const along = (...points) => {
    let field = emptyFrame(7);
    return audited(
      withScent(
        scene({ thief }).police,
        (_, at) =>
          field = advanceScent(rules, "subtractive", field, cellAt(7, points[at] ?? points.at(-1))),
      ),
    );
  };
  assertVerdict(along([0, 3], [0, 4], [1, 4], [2, 4], [2, 5]), "verified");
  assertVerdict(along([0, 2], [0, 3], [0, 4], [1, 4], [2, 4], [2, 5]), "verified");
  const once = along([0, 3], [1, 3], [1, 4], [2, 4], [2, 5]);
  assertVerdict(
    once,
    "illegal",
    "thief",
    2,
    /at step 2 it shows \[1, 3\], and the thief stood on \[0, 4\]/,
  );
  assertVerdict(
    along([0, 3], [0, 4], [0, 4], [1, 4], [2, 4], [2, 5]),
    "illegal",
    "thief",
    3,
    /forged/,
  );
  assertVerdict(along([0, 2]), "incomplete", "thief", 3, /leads away/);
  assertVerdict(along([0, 3], [0, 4], [4, 1], [4, 2], [5, 2]), "illegal", "thief", 3, /forged/);
});

Deno.test("scent that is late by fits and starts is honest, and far too late it confirms no win", () => {
  const thief = script([0, 3], [0, 4], [1, 4], [2, 4], [2, 5], [2, 6]);
  const showing = (...steps) =>
    audited(withScent(scene({ thief }).police, (_, at, frames) => frames[steps[at] - 1]));
  assert.match(
    showing(1, 1, 2, 2, 3, 4, 5).notes.join(),
    /matched its path \(subtractive model, late\)/,
  );
  assertVerdict(showing(1, 1, 1, 4, 5, 5, 7), "verified");
  assertVerdict(showing(0, 0, 0, 1, 2, 3, 4), "incomplete", "thief", 4, /leads away/);
  assertVerdict(showing(1, 1, 1, 1, 1, 1, 1), "incomplete", "thief", 4, /leads away/);
});

Deno.test("noise in place of scent is a note in a game that its sender lost, and confirms no win", () => {
  const random = seededRandom(1), { police, thief } = playGame({ police: stand });
  const [won, lost] = [police, thief].map((evidence) =>
    audited(withScent(evidence, (frame) => frame.map(() => random())))
  );
  assertVerdict(won, "incomplete", "thief", 1, /leads away/);
  assertVerdict(lost, "verified");
  assert.match(lost.notes.join(), /fits neither league model in 34 of 34 frames/);
});

Deno.test("a decoy cannot hide in scent that is faint, has gaps or is the league's with noise", () => {
  const walking = (...path) => scene({ thief: script(...path) }).police;
  const honest = walking([0, 3], [0, 4], [1, 4], [2, 4], [2, 5], [2, 6]);
  const decoy = walking([0, 3], [0, 4], [1, 4], [1, 3], [1, 2], [1, 1]);
  const disguises = {
    faint: (frame) => frame.map((value) => value / 1000),
    "on a background": (frame) => frame.map((value) => 0.5 + value / 1000),
    "every other turn": (frame, at) => at % 2 === 0 ? frame.map((value) => value * 0.97) : null,
    "rounded to two decimals": (frame) => frame.map((value) => Math.round(100 * value ** 2) / 100),
  };
  for (const [name, disguise] of Object.entries(disguises)) {
    const kinds = [honest, decoy].map((shown) =>
      audited({
        ...honest,
        received: honest.received.map((turn, at) => (
          { ...turn, smell_grid: withScent(shown, disguise).received[at].smell_grid }
        )),
      }).verdict.kind
    );
    assert.deepEqual(kinds, ["verified", "incomplete"], name);
  }
});

Deno.test("a winner cannot choose its path in hindsight, by sealing nothing and sending its scent late", () => {
  const lastStepsSealed = scene({ dialect: blank("thief", (step) => step < 6) }).police;
  const opaque = scene({ ...CAPTURES.claim, dialect: blank("police") }).thief;
  for (const [role, evidence] of Object.entries({ thief: lastStepsSealed, police: opaque })) {
    assertVerdict(audited(evidence), "verified");
    const late = withScent(evidence, (_, at, frames) => frames[at - 1]);
    assertVerdict(audited(late), "incomplete", role, null, /could choose in hindsight/);
  }
});

Deno.test("a sub-game is not confirmed if our own reveal never arrived", () => {
  const report = reportOf(scene().police);
  const confirmed = (revealDelivered) =>
    summaryOf(seriesOf(), { ...report, revealDelivered }).confirmed;
  assert.deepEqual([confirmed(true), confirmed(false)], [true, false]);
});

Deno.test("a sealed move that stays is excused by a wall in its way, and by nothing else", () => {
  const sealing = (move) =>
    audited(
      scene({
        thief: script(),
        police: script({ wall: [0, 1] }),
        dialect: at("thief", 2, { move }),
      }).police,
    );
  assertVerdict(sealing("N"), "verified");
  assertVerdict(sealing("W"), "verified");
  assertVerdict(
    sealing("E"),
    "illegal",
    "thief",
    2,
    /sealed the move E but went from \[0, 2\] to \[0, 2\]/,
  );
  const moving = scene({ dialect: at("thief", 2, { move: "N" }) }).police;
  assertVerdict(audited(moving), "illegal", "thief", 2, /sealed the move N/);
});

Deno.test("survival is claimed at the last step and not one before, live or under seal", () => {
  const sealing = (step) =>
    audited(scene({ dialect: at("thief", step, { win_claim: { type: "survival" } }) }).police);
  assertVerdict(sealing(8), "verified");
  assertVerdict(sealing(7), "illegal", "thief", 7, /survival at step 7 of 8/);
  const { police } = scene({ stopAfter: 13 });
  police.received[6].win_claim = { type: "survival" };
  assertVerdict(audited(police), "illegal", "thief", 7, /survival at step 7 of 8/);
  const short = scene({ stopAfter: 14 }).police;
  short.reveal.result_claim = "survival";
  assertVerdict(audited(short), "illegal", "thief", 7, /claims survival/);
});

Deno.test("a deposit of any shape passes exactly if it is nowhere stronger for being further", () => {
  const rules = rulesOf({ ...LEAGUE_TERMS, smell_grid_size: 7 }), centre = 24;
  const offsets = [0, 1, 2, 3].flatMap((far) =>
    [0, 1, 2, 3].slice(0, far + 1).map((near) => [near, far])
  );
  const offsetOf = (cell) => [Math.abs(Math.floor(cell / 7) - 3), Math.abs(cell % 7 - 3)].sort();
  for (let kernel = 0; kernel < 2 ** offsets.length; kernel++) {
    const strength = (offset) =>
      0.2 + 0.5 * (kernel >> offsets.findIndex((one) => `${one}` === `${offset}`) & 1);
    const fallsOff = offsets.every((a) =>
      offsets.every((b) => a[0] > b[0] || a[1] > b[1] || strength(a) >= strength(b))
    );
    const frames = readFrames(rules, [emptyFrame(7).map((_, cell) => strength(offsetOf(cell)))]);
    assert.equal(strayStep(rules, frames, [centre, centre]), fallsOff ? null : 1, `${kernel}`);
    assert.equal(strayStep(rules, frames, [centre, null]), null);
  }
});

Deno.test("a winner hides its last step only after a known one, and no late sender's start is its own", () => {
  const hiding = (first) =>
    audited(
      withScent(scene({ dialect: blank("thief", (step) => step >= first) }).police, () => null),
    );
  assertVerdict(hiding(8), "verified");
  assertVerdict(hiding(7), "incomplete", "thief", 7);

  const dialect = blank("police"), { thief } = scene({ ...CAPTURES.claim, dialect });
  const waiting = scene({ police: script([1, 1], [1, 2]) }).thief.received;
  thief.received.forEach((turn, step) => turn.smell_grid = waiting[step].smell_grid);
  assertVerdict(audited(thief), "incomplete", "police", null, /in hindsight|only in a reading/);
});
