/** Evidence that can be read in two ways: neither accuses, and a winner may not choose late. */
import assert from "node:assert/strict";
import { emptyFrame } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { seal } from "../../lib/league/protocol/seal.ts";
import { script } from "../support/games.ts";
import { assertVerdict, at, audited, fromRecords, savedLog, scene, withScent } from "./scenes.ts";
import { auditLog } from "../../lib/league/saved/mod.ts";

/** Both start on the diagonal, as in the league, so that every path has a legal mirror image. */
const terms = { ...LEAGUE_TERMS, max_steps: 8, cop_start: [1, 1] };

const mirror = (frame) => frame.map((_, cell) => frame[cell % 7 * 7 + Math.floor(cell / 7)]);
const silent = () => null;

/** `role` seals only what `keep(payload)` gives. */
function sealing(role, keep) {
  return (payload) =>
    payload.role === role ? { step: payload.step, ...payload.step > 0 && keep(payload) } : payload;
}

/** The police reaches [2, 4] at its step 5, and the thief waits on `cell`, there or on [4, 2]. */
function waitingOn(cell, keep) {
  const police = script([1, 2], [1, 3], [1, 4], [1, 4], [2, 4]);
  const thief = cell[0] === 2 ? script([2, 3], cell) : script([3, 2], cell);
  return scene({ terms, police, thief, dialect: sealing("thief", keep), answer: () => false })
    .police;
}

Deno.test("a thief known only by its scent is not accused while the mirror image is legal", () => {
  const honest = withScent(waitingOn([4, 2], () => ({})), mirror);
  const lying = waitingOn([2, 4], () => ({}));
  for (const audit of [honest, lying].map(audited)) {
    assertVerdict(audit, "incomplete", "thief", null, /only in a reading/);
    assert.match(audit.notes[0], /likelier reading fails at step 6: The thief denied its capture/);
    assert.deepEqual([audit.provenResult, audit.scentForged], [null, false]);
  }
  assertVerdict(audited(waitingOn([4, 2], () => ({}))), "verified");
});

Deno.test("a thief known only by its scent is accused where both axis orders show the lie", () => {
  const police = script([1, 2], [2, 2], [2, 3], [3, 3]), dialect = sealing("thief", () => ({}));
  const game = scene({ terms, police, thief: script(), dialect, answer: () => false });
  assertVerdict(audited(game.police), "illegal", "thief", 5, /denied its capture at \[3, 3\]/);
});

Deno.test("a barrier, an earlier answer, a sealed move or its start cell fixes a silent thief's axis order", () => {
  const denying = (police, options = {}) =>
    audited(
      scene({
        terms,
        police: script(...police),
        thief: script([2, 3], [2, 4]),
        answer: () => false,
        dialect: sealing("thief", () => ({})),
        ...options,
      }).police,
    ).verdict.kind;
  const straight = [[1, 2], [1, 3], [1, 4], [2, 4]];
  const north = ({ step }) => step === 1 ? { move: "N" } : {};
  const from = (cop_start) => ({ terms: { ...terms, cop_start } });
  assert.deepEqual([
    denying(straight),
    denying([{ wall: [4, 2] }, [3, 3], [2, 3], [2, 4]], from([4, 3])),
    denying([[4, 2], [4, 2], [3, 2], [3, 3], [2, 3], [2, 4]], from([4, 1])),
    denying(straight, { dialect: sealing("thief", north) }),
    denying(straight, { terms: { ...terms, thief_start: [2, 4] } }),
  ], ["incomplete", "illegal", "illegal", "illegal", "illegal"]);
});

Deno.test("late scent that begins with deposits on the start cell accuses nobody", () => {
  const game = (...turns) =>
    scene({
      terms: { ...terms, cop_start: [3, 2] },
      police: script([3, 3]),
      thief: script(...turns),
      dialect: sealing("thief", () => ({})),
      answer: () => false,
    }).police;
  const path = [[2, 3], [2, 4], [2, 5]];
  for (const lag of [1, 2]) {
    const late = game(...Array(lag).fill([3, 3]), ...path).received;
    const evidence = game(...path);
    evidence.received.forEach((turn, step) => turn.smell_grid = late[step].smell_grid);
    assert.equal(audited(evidence).verdict.kind, "incomplete");
  }
});

Deno.test("a thief cannot switch to its mirror image after it has been found", () => {
  const cells = ({ position }) => ({ position });
  const found = (keep = cells) => waitingOn([2, 4], keep);
  const switches = {
    "by a claim of its own": () => {
      const evidence = withScent(found(), silent);
      evidence.received[6].capture_claim = [4, 2];
      return evidence;
    },
    "by starting to send scent": () =>
      withScent(found(), (frame, step) => step < 6 ? null : mirror(frame)),
    "by sealing its first compass move": () => {
      const last = { position: [2, 5], move: "S" };
      return withScent(found((payload) => payload.step === 8 ? last : cells(payload)), silent);
    },
    "by a compass move against its scent": () => {
      const last = { position: [4, 1], move: "W" };
      return found(({ step, position }) => step === 8 ? last : { position: position.toReversed() });
    },
  };
  for (const [name, evidence] of Object.entries(switches)) {
    const { kind, by } = audited(evidence()).verdict;
    assert.deepEqual([kind, by], ["incomplete", "thief"], name);
  }
  const swapped = waitingOn([4, 2], ({ position }) => ({ position: position.toReversed() }));
  assertVerdict(audited(swapped), "verified");
});

Deno.test("a police cannot choose its axis order on the turn before it captures", () => {
  const claimingFrom = (first) => {
    const { thief } = scene({
      terms,
      police: script([2, 1], [3, 1], [4, 1], [4, 1], [4, 2]),
      thief: script([3, 2], [4, 2]),
      rewrite: (payload) => payload.step < first ? { ...payload, capture_claim: null } : payload,
      dialect: (payload) =>
        payload.role === "police"
          ? { step: payload.step, position: payload.position?.toReversed() }
          : payload,
    });
    return withScent(thief, silent);
  };
  assertVerdict(audited(claimingFrom(1)), "verified");
  assertVerdict(audited(claimingFrom(4)), "incomplete", "police", null, /only in a reading/);
  // Two logs with no live turns cannot show when an order was chosen.
  assertVerdict(fromRecords(claimingFrom(4), { both: true }), "verified");
});

Deno.test("a police that seals its state before the move may place barriers", () => {
  for (const barrierMove of ["BARRIER:E", "E", "STAY"]) {
    const sealingMove = (change) => {
      let pos = [1, 1];
      return (payload) => {
        if (payload.role === "thief") return payload;
        if (payload.step === 0) return { step: 0 };
        const { step, barrier_placed, move } = change(payload), state = { pos };
        pos = payload.position;
        return { step, state, barrier_placed, move: barrier_placed ? barrierMove : move };
      };
    };
    assertVerdict(audited(scene({ dialect: sealingMove((same) => same) }).thief), "verified");
    const lying = scene({ dialect: sealingMove(at("police", 2, { move: "N" })) }).thief;
    assert.equal(audited(lying).verdict.kind, "illegal");
  }
});

Deno.test("an answer sealed beside a turn is no second turn, and a second move is", () => {
  const beside = (payload) => {
    const { police, thief } = scene(), extra = seal({ step: 3, ...payload }, "nonce");
    police.reveal.records.splice(4, 0, extra);
    const lone = savedLog(thief, (log) => {
      log.records.splice(4, 0, extra);
      for (const key of ["gridlock", "turns", "opponent_turns", "mutual_agreement"]) {
        delete log[key];
      }
      log.summary = { role: "thief" };
      log.terms = thief.terms;
    });
    return [audited(police), auditLog(lone)].map(({ verdict }) => verdict.kind);
  };
  assert.deepEqual(beside({ kind: "answer", caught: false }), ["verified", "verified"]);
  assert.deepEqual(beside({ move: "S" }), ["tampered", "illegal"]);
});

Deno.test("a decoy inside the plateau of a capped scent confirms no win", () => {
  const path = [[3, 4], [4, 4], [4, 3], [3, 3], [3, 4], [3, 4], [3, 4]];
  const along = (trail) => {
    let field = emptyFrame(7);
    const deposit = (_, step) => {
      const [row, col] = trail[step] ?? trail.at(-1);
      return field = field.map((value, cell) => {
        const away = Math.max(Math.abs(Math.floor(cell / 7) - row), Math.abs(cell % 7 - col));
        return Math.min(0.9, 0.9 * value + ([0.9, 0.85, 0.3][away] ?? 0));
      });
    };
    return audited(
      withScent(scene({ terms, police: script(), thief: script(...path) }).police, deposit),
    );
  };
  assertVerdict(along(path), "verified");
  assertVerdict(along([...path.slice(0, 5), [2, 4]]), "incomplete", "thief", 6, /leads away/);
});
