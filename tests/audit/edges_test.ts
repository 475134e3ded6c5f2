/** The edge of each leniency: the nearest case on either side of it. */
import assert from "node:assert/strict";
import { rival } from "../../lib/chase/mod.ts";
import { auditWithPath, judge, recordOf, stepsOf } from "../../lib/league/audit/mod.ts";
import { seal } from "../../lib/league/protocol/seal.ts";
import { script } from "../support/games.ts";
import {
  assertVerdict,
  at,
  audited,
  CAPTURES,
  CLOSE,
  foreign,
  fromRecords,
  resealed,
  scene,
  withScent,
} from "./scenes.ts";

const unanswered = foreign(({ claim_response: _, capture_claim: __, ...payload }) => payload);

Deno.test("each verdict lists exactly the checks that its evidence allowed", () => {
  const checked = (audit) => audit.checked.join(" "), { police, thief } = scene();
  assert.equal(
    checked(audited(police)),
    "hashes commitments run moves barriers captures result scent hints",
  );
  assert.equal(
    checked(audited(scene({ dialect: foreign() }).thief)),
    "hashes commitments moves barriers captures result scent hints",
  );
  assert.equal(checked(fromRecords(thief)), "hashes run moves result hints");
  assert.equal(checked(fromRecords(police, { claim: null })), "hashes run moves barriers hints");
  assert.equal(checked(audited({ ...police, records: [], reveal: null })), "barriers result");
  assert.ok(!audited(scene({ thief: script([5, 5]) }).police).checked.includes("result"));
});

Deno.test("a step shows its action, claim, answer and intent", () => {
  const { police, thief } = stepsOf(
    recordOf(scene({ ...CAPTURES.barrier, rewrite: at("thief", 1, { intent: "lie" }) }).police),
  );
  const shown = ({ action, caught, intent }) => [action.kind, action.cell, caught, intent];
  assert.deepEqual(police.map(shown), [["move", 9, null, "truth"], ["barrier", 2, null, "truth"]]);
  assert.deepEqual(thief.map(shown), [["move", 2, null, "lie"], ["move", 2, false, "truth"], [
    "move",
    2,
    true,
    "truth",
  ]]);
});

Deno.test("another team may leave a claim out of its seal or mirror it there, but not seal a different one", () => {
  const sealing = (capture_claim, sent = {}) =>
    audited(
      scene({
        rewrite: at("police", 1, sent),
        dialect: foreign(at("police", 1, { capture_claim })),
      }).thief,
    );
  assertVerdict(sealing(null), "verified");
  assertVerdict(sealing([1, 2]), "verified");
  assertVerdict(sealing([2, 1], { capture_claim: null }), "verified");
  assertVerdict(sealing([3, 3]), "illegal", "police", 1, /sealed a claim of \[3, 3\]/);
  const answering = foreign(at("thief", 2, { claim_response: { claim: [2, 1], caught: true } }));
  assertVerdict(
    audited(scene({ dialect: answering }).police),
    "illegal",
    "thief",
    2,
    /sealed the opposite/,
  );
});

Deno.test("another team's own numbering of its sub-games is a note, and our own changed nonce is a fault", () => {
  const dialect = (payload) =>
    payload.role === "thief" && payload.step === 0 ? { step: 0, sub_game_number: 9 } : payload;
  const audit = audited(scene({ dialect }).police);
  assertVerdict(audit, "verified");
  assert.match(audit.notes.join(), /step 0 seals sub-game 9, not 1/);
  const { police } = scene({
    dialect: (payload) => payload.role === "thief" ? foreign()(payload) : payload,
  });
  police.greetingNonces.police = "other";
  assertVerdict(audited(police), "illegal", "police", 0, /another run/);
});

Deno.test("only a thief's last turn may repeat a step's number, only the step before's, and only to concede", () => {
  const numbered = (step, game = CAPTURES.claim, index = 2) => {
    const { police } = scene(game);
    police.received[index].step = step;
    return audited(police);
  };
  assertVerdict(numbered(1), "illegal", "thief", 1, /two different commits/);
  assertVerdict(numbered(2, { stopAfter: 5 }), "illegal", "thief", 2, /two different commits/);
  const conceding = {
    rewrite: at("thief", 3, { claim_response: { claim: [0, 4], caught: true } }),
  };
  assertVerdict(numbered(2, conceding), "illegal", "thief", 2, /two different commits/);

  const lone = (game, claim) =>
    fromRecords(
      scene({ ...game, dialect: (payload) => at("thief", 3, { step: 2 })(unanswered(payload)) })
        .thief,
      { claim },
    );
  assertVerdict(lone(CAPTURES.claim, "capture"), "verified");
  assertVerdict(lone(CAPTURES.claim, "timeout"), "illegal", "thief", 2, /two records/);
  assertVerdict(lone({ stopAfter: 7 }, "capture"), "illegal", "thief", 2, /two records/);
});

Deno.test("a police's log alone shows a capture that only a claim from afar, or no claim, could have made", () => {
  const ending = (police, capture_claim) =>
    fromRecords(
      scene({ police, stopAfter: 6, rewrite: at("police", 3, { capture_claim }) }).police,
      { claim: "capture" },
    );
  const walks = script([2, 1], [3, 1], [4, 1]);
  assertVerdict(ending(walks, [4, 1]), "verified");
  assertVerdict(ending(walks, [6, 6]), "illegal", "police", 3, /from afar/);
  assertVerdict(ending(walks, null), "illegal", "police", 4, /records capture/);
  // A barrier of this turn or the one before may have made the capture instead.
  for (
    const walls of [
      script([2, 1], [3, 1], { wall: [4, 1] }),
      script([2, 1], { wall: [2, 2] }, [3, 1]),
    ]
  ) {
    assertVerdict(ending(walls, null), "verified");
    assertVerdict(ending(walls, [6, 6]), "verified");
  }
  const early = scene({
    police: walks,
    stopAfter: 6,
    rewrite: at("police", 1, { capture_claim: [6, 6] }),
  });
  assertVerdict(fromRecords(early.police, { claim: "capture" }), "verified");
});

Deno.test("a walled thief concedes in silence only if it goes no further", () => {
  const game = { ...CAPTURES.barrier, answer: () => false, stopAfter: 5 };
  const admitted = (thief) => {
    const { police } = scene({ ...game, thief });
    return audited({
      ...police,
      result: "capture",
      reveal: { ...police.reveal, result_claim: "capture" },
    });
  };
  assertVerdict(admitted(script()), "verified");
  assertVerdict(
    admitted(script([0, 2], [0, 2], [0, 3])),
    "illegal",
    "thief",
    3,
    /denied its capture/,
  );
});

Deno.test("a recorded result is excused only by a concession that came too late for it", () => {
  const { police } = scene(CAPTURES.enclosure);
  assertVerdict(
    audited({ ...police, result: "timeout" }),
    "illegal",
    "police",
    3,
    /records timeout/,
  );
  const tacit = scene({ ...CAPTURES.enclosure, answer: () => false, stopAfter: 5 }).police;
  tacit.reveal.result_claim = "capture";
  assertVerdict(audited(tacit), "incomplete", "thief", 4, /fell silent/);
  assertVerdict(
    audited({ ...tacit, result: "survival" }),
    "illegal",
    "police",
    3,
    /records survival/,
  );
  assertVerdict(fromRecords(scene().police, { claim: "timeout" }), "verified");
  assertVerdict(fromRecords(scene().police, { both: true, claim: "tamper_forfeit" }), "verified");
  assertVerdict(
    audited({ ...scene().police, result: "technical_loss" }),
    "illegal",
    "police",
    8,
    /records technical_loss/,
  );
});

Deno.test("a silent thief is said to be caught only on its own reveal", () => {
  const { police } = scene({ ...CAPTURES.claim, stopAfter: 4 });
  assert.match(audited(police).verdict.reason, /its own reveal shows/);
  const { verdict, provenResult } = audited({ ...police, reveal: null });
  assert.deepEqual([verdict.reason, provenResult], [
    "The thief fell silent after its step 2.",
    null,
  ]);
});

Deno.test("a cheat forfeits the game, unless it is the thief's and the thief had been caught", () => {
  const proven = (game, role) => audited(scene(game)[role]).provenResult;
  assert.equal(proven({ thief: script([5, 5]) }, "police"), "technical_loss");
  assert.equal(
    proven({ rewrite: at("police", 2, { capture_claim: [0, 4] }) }, "thief"),
    "technical_loss",
  );
  assert.equal(proven({}, "thief"), "survival");
});

Deno.test("a missing turn between two logs is named", () => {
  for (const role of ["police", "thief"]) {
    const evidence = scene({ dialect: foreign() })[rival(role)];
    evidence.reveal.records.length = 4;
    assertVerdict(
      fromRecords(evidence, { both: true }),
      "incomplete",
      role,
      4,
      /step 4 is missing/,
    );
  }
});

Deno.test("a record with a type is a turn if it moves, and otherwise a declaration", () => {
  for (const key of ["move", "position"]) {
    const dialect = foreign(({ step, [key]: value }) => ({ step, type: "turn", [key]: value }));
    assert.equal(fromRecords(scene({ dialect }).thief).checked.includes("moves"), true);
  }
  const { thief } = scene({ dialect: foreign(({ step, state }) => ({ step, state })) });
  thief.records.splice(3, 0, resealed(thief.records[0], { step: 2, type: "control" }));
  assertVerdict(fromRecords(thief), "verified");
});

Deno.test("scent with a gap shows no path beyond it, and a concession may carry any scent", () => {
  const blind = scene({
    dialect: foreign((payload) => payload.role === "thief" ? { step: payload.step } : payload),
  });
  const gapped = withScent(
    blind.police,
    (frame, index, frames) => index < 2 ? frame : index > 2 ? frames[index - 1] : null,
  );
  assertVerdict(audited(gapped), "incomplete", "thief", 3, /neither its records nor its scent/);

  const other = scene({ thief: script([0, 2], [0, 2], [0, 3]) }).police.received[2].smell_grid;
  const { police } = scene(CAPTURES.claim);
  police.received[2].smell_grid = other;
  assertVerdict(audited(police), "verified");
});

Deno.test("scent that piles up without a limit follows its path by what each frame gains", () => {
  const terms = { ...CLOSE, max_steps: 12 },
    path = [...Array(6).fill([0, 2]), [0, 3], [0, 4], [0, 5], [0, 6], [1, 6]];
  let field = Array(49).fill(0);
  const piled = withScent(scene({ terms, thief: script(...path) }).police, (_, index) => {
    const [row, col] = path[index] ?? path.at(-1);
    return field = field.map((value, cell) => 0.9 * value + (cell === 7 * row + col ? 0.9 : 0));
  });
  assertVerdict(audited(piled), "verified");
});

Deno.test("the first barrier that tells the axis orders apart fixes the order", () => {
  const police = script([1, 2], [1, 3], { wall: [1, 4] });
  const rewrite = (payload) => ({ ...payload, capture_claim: null });
  const dialect = foreign(({ role, step, position }) => ({
    step,
    position: role === "police" ? position.toReversed() : position,
  }));
  const evidence = withScent(
    scene({ police, thief: script(), rewrite, dialect }).thief,
    () => null,
  );
  assertVerdict(audited(evidence), "verified");
  const jumping = withScent(
    scene({
      police: script([1, 2], [1, 3], { wall: [1, 4] }, [5, 5]),
      thief: script(),
      rewrite,
      dialect,
    }).thief,
    () => null,
  );
  assertVerdict(audited(jumping), "illegal", "police", 4, /jumped from \[1, 3\]/);
  assert.doesNotMatch(audited(jumping).notes.join(), /other axis order/);
});

Deno.test("another team's log may name the game in its own way, and leave our step 0 out", () => {
  const { commit } = scene().thief.records[0];
  const dialect = (payload) =>
    payload.role === "police"
      ? foreign()(payload)
      : at("thief", 1, { step_zero_commit: commit })(payload);
  const { police } = scene({ dialect }),
    theirLog = { ...police, gameUid: "their own", greetingNonces: null };
  const audit = fromRecords(theirLog, { both: true });
  assertVerdict(audit, "verified");
  assert.match(audit.notes.join(), /thief's step 0 seals another game_uid/);
  theirLog.reveal.records.shift();
  assertVerdict(fromRecords(theirLog, { both: true }), "verified");
});

Deno.test("only a thief's record after its last turn may be a concession that never arrived", () => {
  for (const [role, step] of [["police", 7], ["thief", 3]]) {
    const evidence = scene()[rival(role)], { records } = evidence.reveal;
    records.splice(step + 1, 0, resealed(records[step], { hint: "?" }));
    assertVerdict(audited(evidence), "tampered", role, step, /not the one it committed to/);
  }
});

Deno.test("a police's log alone shows a survival after exactly one move fewer than the thief's", () => {
  const { police } = scene({ dialect: foreign() }), { records } = police;
  const moves = (kept, claim) => fromRecords({ ...police, records: kept }, { claim });
  assertVerdict(moves(records, "survival"), "verified");
  assertVerdict(
    moves(records.slice(0, -1), "survival"),
    "illegal",
    "police",
    7,
    /records survival/,
  );
  const extra = [...records, resealed(records.at(-1), { step: 8 })];
  assertVerdict(moves(extra, "capture"), "illegal", "police", 8, /end in survival/);
});

Deno.test("a thief that seals nothing is read from mirrored scent, and not from stray scent", () => {
  const dialect = foreign((payload) => payload.role === "thief" ? { step: payload.step } : payload);
  const terms = { ...CLOSE, cop_start: [1, 3], thief_start: [2, 2] };
  const flipped = (frame) => frame.map((_, cell) => frame[cell % 7 * 7 + Math.floor(cell / 7)]);
  const caught = audited(
    withScent(
      scene({ terms, dialect, police: script([2, 3]), thief: script([2, 3]) }).police,
      flipped,
    ),
  );
  assertVerdict(caught, "verified");
  assert.match(caught.notes.join(), /read from its scent, rows and columns exchanged/);
  assertVerdict(audited(withScent(scene({ dialect }).police, flipped)), "verified");
  assertVerdict(
    audited(withScent(scene({ dialect }).police, (frame) => frame.toReversed())),
    "incomplete",
    "thief",
    1,
    /neither its records/,
  );
});

Deno.test("a winner's own log is no more confirmed than its opponent's, unless it has no live turns", () => {
  const evidence = scene({ dialect: foreign(({ step }) => ({ step })) }).thief;
  const sent = evidence.sent.map((turn) => ({ ...turn, smell_grid: {} }));
  assertVerdict(audited({ ...evidence, sent }), "incomplete", "thief", 1, /won, but/);
  assertVerdict(fromRecords(evidence), "verified");
});

Deno.test("a live step below 1, and a cell that is no pair of numbers, are not read as something else", () => {
  const { police } = scene({ stopAfter: 1 });
  police.received[0].step = 0;
  assertVerdict(audited(police), "illegal", "thief", 0, /step 0 when step 1 was due/);
  for (const position of [[6, 6, 6], [6, "x"]]) {
    assertVerdict(audited(scene({ dialect: at("thief", 2, { position }) }).police), "verified");
  }
});

/** The police seals each move with the cell in `before` that it left. */
function statesBeforeMoves(before) {
  return foreign(({ role, step, move, position }) =>
    role === "police"
      ? { step, move, state: { pos: before[step - 1], barriers: [] } }
      : { step, move, position }
  );
}

Deno.test("a state sealed before the move leaves the last stay open to have been a barrier", () => {
  const before = [[1, 1], [1, 2]];
  const dialect = statesBeforeMoves(before);
  assertVerdict(
    fromRecords(scene({ ...CAPTURES.barrier, dialect }).police, { both: true }),
    "verified",
  );
});

Deno.test("a record without its payload is withheld, and a typed one with an `action` is a turn", () => {
  const { police } = scene();
  police.reveal.records[2].payload = null;
  assertVerdict(audited(police), "incomplete", "thief", 2, /did not reveal step 2/);
  const dialect = foreign(({ step, move }) => ({ step, type: "turn", action: move }));
  assertVerdict(fromRecords(scene({ dialect }).thief), "verified");
});

Deno.test("barriers that are out of sight excuse a concession, and never a denial", () => {
  const bare = foreign(({ step, position, capture_claim, claim_response }) => (
    { step, position, capture_claim, claim_response }
  ));
  const denying = (police, cop_start) => {
    const game = { terms: { ...CLOSE, cop_start }, police, thief: script(), answer: () => false };
    return fromRecords(scene({ ...game, dialect: bare }).police, { both: true });
  };
  assertVerdict(denying(script([0, 3], [0, 2]), [1, 3]), "illegal", "thief", 3, /denied its/);
  // From the diagonal the police may have sealed [col, row], and so never have found the thief.
  assertVerdict(denying(CAPTURES.claim.police, [1, 1]), "incomplete", "thief", null, /a reading/);
  const rewrite = at("thief", 3, { claim_response: { claim: [1, 1], caught: true } });
  const walled = scene({ ...CAPTURES.enclosure, dialect: bare, rewrite }).thief;
  assertVerdict(fromRecords(walled), "verified");
});

Deno.test("a walled thief may concede in silence with a record that gives no cell", () => {
  const dialect = foreign((turn) => turn.step === 3 ? { step: 3 } : turn);
  const { police } = scene({ ...CAPTURES.enclosure, dialect, answer: () => false, stopAfter: 5 });
  const reveal = { ...police.reveal, result_claim: "capture" };
  assertVerdict(
    audited(withScent({ ...police, result: "capture", reveal }, () => null)),
    "verified",
  );
});

Deno.test("notes name an exchanged axis order and an unanswered capture, and only where there is one", () => {
  const notes = (evidence) => audited(evidence).notes.join();
  const dialect = foreign(({ step, move, position }) => (
    { step, move, position: position.toReversed() }
  ));
  assert.match(notes(scene({ dialect }).police), /thief seals its cells as \[col, row\]/);
  assert.match(notes(scene({ ...CAPTURES.claim, stopAfter: 4 }).police), /no answer to it came/);
  assert.doesNotMatch(notes(scene().police), /col, row|no answer|not in this log/);
});

Deno.test("a thief's log may record a forfeit of a game that it won, and no timeout", () => {
  const { police, thief } = scene();
  assertVerdict(fromRecords(thief, { both: true, claim: "tamper_forfeit" }), "verified");
  assertVerdict(fromRecords(thief, { both: true, claim: "timeout" }), "illegal", "thief", 8);
  assertVerdict(fromRecords(police, { claim: "timeout" }), "verified");
  assertVerdict(audited({ ...police, result: "timeout", reveal: null }), "illegal", "police", 8);
  const short = fromRecords(scene({ stopAfter: 4 }).thief, { claim: "survival" });
  assert.equal(short.provenResult, "technical_loss");
});

Deno.test("a record that stays closed is withheld, whatever commit it states", () => {
  for (const step of [0, 3]) {
    const { police } = scene({ dialect: foreign() });
    Object.assign(police.reveal.records[step], { nonce: null, commit: "0".repeat(64) });
    assertVerdict(audited(police), "incomplete", "thief", step, /did not reveal step/);
  }
});

Deno.test("a police cannot concede or survive, so saying so hides none of its scent", () => {
  const { thief } = scene({
    dialect: foreign(at("police", 2, { win_claim: { type: "survival" } })),
  });
  assertVerdict(audited(thief), "verified");
  const decoy = scene({ police: script([1, 0], [2, 0]) }).thief.received;
  thief.received = thief.received.map((turn, index) => (
    { ...turn, smell_grid: decoy[index].smell_grid, win_claim: { type: "boxed_in" } }
  ));
  assertVerdict(audited(thief), "illegal", "police", 1, /forged its scent/);
});

Deno.test("the thief's last frame may be anything", () => {
  const spoiled = (step) =>
    audited(
      withScent(scene().police, (frame, index) => index + 1 === step ? frame.toReversed() : frame),
    );
  assertVerdict(spoiled(8), "verified");
  assertVerdict(spoiled(7), "incomplete", "thief", 7);
});

Deno.test("a skipped step is an offence only as the turn that stopped play", () => {
  const skipping = (index) => {
    const { police } = scene({ stopAfter: 7 });
    police.received.splice(index, 1);
    return audited({ ...police, result: "technical_loss" });
  };
  assertVerdict(skipping(2), "illegal", "thief", 4, /sent step 4 when step 3 was due/);
  assertVerdict(skipping(1), "incomplete", "thief", 2, /live turn 2 is missing/);
});

Deno.test("in a lone log, what follows the thief's last turn must be a concession within the game", () => {
  const followed = (game, payload) => {
    const { thief } = scene({ ...game, dialect: foreign() });
    thief.records.push(seal(payload, "nonce"));
    return fromRecords(thief, { claim: "capture" });
  };
  const found = { ...CAPTURES.claim, stopAfter: 4 }, claim = [0, 2];
  assertVerdict(followed(found, { step: 2, claim_response: { claim, caught: true } }), "verified");
  assert.match(
    followed({ stopAfter: 4 }, { step: 2, claim_response: { claim, caught: true }, barriers: [] })
      .verdict.reason,
    /never happened/,
  );
  const denial = { step: 2, move: "STAY", claim_response: { claim, caught: false } };
  assertVerdict(followed(found, denial), "illegal", "thief", 2, /two records for step 2/);
  assertVerdict(followed({}, { step: 9, move: "STAY" }), "illegal", "thief", 8, /end in survival/);
});

Deno.test("a record with no move is a turn where no other has its step", () => {
  const dialect = foreign((payload) => payload.step === 2 ? { step: 2 } : payload);
  assertVerdict(fromRecords(scene({ dialect }).thief), "verified");
});

Deno.test("a lone police log shows a barrier by its list or its direction, unless it names its cells", () => {
  const barriers = (keep, police = script([2, 1], { wall: [2, 2] }, { wall: [3, 1] })) => {
    const { sides, ...record } = recordOf(scene({ police, dialect: foreign(keep) }).police);
    return stepsOf({ ...record, sides: { ...sides, police: { ...sides.police, turns: null } } })
      .police.slice(0, 4).map(({ action }) => action.kind === "barrier" ? action.cell : null);
  };
  const directions = { 2: "BARRIER:E", 3: "BARRIER:S" };
  const directed = ({ step, move }) => ({ step, move: directions[step] ?? move });
  assert.deepEqual(barriers(({ step, state }) => ({ step, state })), [null, 16, 22, null]);
  assert.deepEqual(barriers(directed), [null, 16, 22, null]);
  const refused = (payload) => ({
    ...directed(payload),
    ...payload.step === 3 && { barrier: null },
  });
  assert.deepEqual(barriers(refused), [null, 16, null, null]);
  const named = (payload) => ({
    ...directed(payload),
    ...payload.step === 2 && { barrier: [2, 2] },
  });
  assert.deepEqual(barriers(named), [null, 16, null, null]);
});

Deno.test("scent that is sent only near the player may come back into sight as it was left", () => {
  const path = [[0, 3], [0, 4], [0, 5], [0, 6], [0, 5], [0, 4], [0, 3]];
  const { police } = scene({ thief: script(...path), scentModel: "multiplicative" });
  const near = (frame, index) =>
    frame.map((value, cell) => Math.abs(cell % 7 - path[index]?.[1]) <= 2 ? value : 0);
  assertVerdict(audited(withScent(police, near)), "verified");
});

Deno.test("a thief that admits a capture in its audit has not conceded a claim that it denied", () => {
  const admitting = (game) => {
    const { police } = scene({ ...game, dialect: foreign(), answer: () => false, stopAfter: 5 });
    return audited({
      ...police,
      result: "capture",
      reveal: { ...police.reveal, result_claim: "capture" },
    });
  };
  assertVerdict(admitting(CAPTURES.claim), "illegal", "thief", 3, /denied its capture/);
  assertVerdict(admitting(CAPTURES.barrier), "verified");
});

Deno.test("forged scent is named before any breach but its own sender's", () => {
  const decoy = scene({ thief: script([1, 2], [2, 2], [2, 3]) }).police.received;
  const forging = (game) => {
    const { police } = scene(game);
    police.received.forEach((turn, index) => turn.smell_grid = decoy[index].smell_grid);
    return police;
  };
  assertVerdict(
    audited(forging({ police: script([2, 1], [2, 1], [6, 6]) })),
    "illegal",
    "thief",
    1,
    /forged/,
  );
  const cut = forging({});
  cut.received.length = 5;
  assertVerdict(audited(cut), "illegal", "thief", 1, /forged/);
  assertVerdict(
    audited(forging({ thief: script([0, 3], [5, 5]) })),
    "illegal",
    "thief",
    2,
    /jumped/,
  );
});

Deno.test("a thief may list barriers that it cannot know of, and its own log needs its records", () => {
  const { police, thief } = scene({
    dialect: foreign(at("thief", 2, { state: {}, barriers: [[6, 6]] })),
  });
  assertVerdict(audited(police), "verified");
  assertVerdict(
    fromRecords({ ...thief, records: [] }, { claim: "timeout" }),
    "incomplete",
    "thief",
    1,
  );
});

Deno.test("a concession is no early claim of survival, and step 0 is no turn", () => {
  const { police } = scene(CAPTURES.claim);
  police.received[2].win_claim = { type: "survival" };
  assertVerdict(audited(police), "verified");
  const replaying = scene({ dialect: foreign() }).police;
  replaying.received[2].commit = replaying.reveal.records[0].commit;
  assertVerdict(audited(replaying), "tampered", "thief", 3, /not the one it committed to/);
});

Deno.test("a game that a violation stopped needs no reveal, and only a thief claims survival", () => {
  const { thief } = scene({ stopAfter: 4 });
  assertVerdict(
    audited({ ...thief, result: "technical_loss", reveal: null }),
    "incomplete",
    "police",
    3,
    /fell silent/,
  );
  const claiming = scene().thief;
  claiming.received[1].win_claim = { type: "survival" };
  assertVerdict(audited(claiming), "verified");
});

Deno.test("a Gridlock seals each answer, and a knight's move is a jump", () => {
  const silent = scene({ ...CAPTURES.claim, dialect: at("thief", 3, { claim_response: null }) });
  assertVerdict(
    audited(silent.police),
    "illegal",
    "thief",
    3,
    /answered "caught" but sealed the opposite/,
  );
  for (const cell of [[1, 4], [2, 3]]) {
    assertVerdict(audited(scene({ thief: script(cell) }).police), "illegal", "thief", 1, /jumped/);
  }
});

Deno.test("a lone log's record that states no commit is not revealed, and its first gap hides the rest", () => {
  const { thief } = scene();
  delete thief.records[2].commit;
  assertVerdict(fromRecords(thief), "incomplete", "thief", 2, /did not reveal step 2/);
  const gapped = scene({ thief: script([0, 3], [6, 6]) }).thief;
  gapped.records.splice(1, 1);
  assertVerdict(fromRecords(gapped), "incomplete", "thief", 1, /did not reveal step 1/);
});

Deno.test("between two logs a distant miss is a note, and a sealed lack of a claim is no capture", () => {
  const missing = scene({ ...CAPTURES.claim, rewrite: at("police", 1, { capture_claim: [6, 6] }) });
  assertVerdict(fromRecords(missing.thief, { both: true }), "verified");
  const unclaimed = scene({
    ...CAPTURES.claim,
    rewrite: at("police", 2, { capture_claim: null }),
    answer: (_, step) => step === 3,
  });
  assertVerdict(
    fromRecords(unclaimed.thief, { both: true }),
    "illegal",
    "thief",
    3,
    /never happened/,
  );
});

Deno.test("a police's lone log of a timeout may end on a distant claim", () => {
  const { police } = scene({ stopAfter: 4, rewrite: at("police", 2, { capture_claim: [6, 6] }) });
  assertVerdict(fromRecords(police), "verified");
});

Deno.test("a step shows its sealed payload, and `boxed_in` as caught", () => {
  const { police } = scene({ ...CAPTURES.enclosure, answer: () => false, stopAfter: 5 });
  police.received[2].win_claim = { type: "boxed_in" };
  const { caught, sealed } = stepsOf(recordOf(police)).thief[2];
  assert.deepEqual([caught, JSON.parse(sealed)], [true, police.reveal.records[3].payload]);
});

Deno.test("a faint frame is no late sender's empty first one", () => {
  const faintDecoy = (frame, index) =>
    index > 0 ? frame : frame.toReversed().map((value) => value / 100);
  assertVerdict(
    audited(withScent(scene().police, faintDecoy)),
    "incomplete",
    "thief",
    1,
    /leads away/,
  );
});

Deno.test("a thief that was found cannot claim survival on a last turn that never arrived", () => {
  const { police } = scene({
    ...CAPTURES.claim,
    terms: { ...CLOSE, max_steps: 3 },
    answer: () => false,
  });
  police.received.pop();
  assertVerdict(
    audited({ ...police, result: "timeout" }),
    "illegal",
    "thief",
    2,
    /claims survival/,
  );
});

Deno.test("the audit hands back the opponent's path up to its first unknown cell", () => {
  const { police } = scene();
  assert.deepEqual(auditWithPath(police), {
    audit: audited(police),
    theirPath: [3, 4, 11, 11, 11, 11, 11, 11],
  });
  const dialect = foreign((payload) => payload.step === 3 ? { step: 3 } : payload);
  assert.deepEqual(auditWithPath(withScent(scene({ dialect }).police, () => null)).theirPath, [
    3,
    4,
  ]);
});

Deno.test("a barrier with no claim is no distant claim", () => {
  const rewrite = (payload) =>
    payload.barrier_placed ? { ...payload, capture_claim: null } : payload;
  const audit = audited(scene({ ...CAPTURES.barrier, rewrite }).thief);
  assertVerdict(audit, "verified");
  assert.doesNotMatch(audit.notes.join(), /distant/);
});

Deno.test("a declaration is no turn, whatever step it names", () => {
  const { police } = scene({ dialect: foreign() });
  police.reveal.records.push(seal({ type: "tokens", step: 3 }, "n"));
  assertVerdict(audited(police), "verified");
  const short = scene({ dialect: foreign(), stopAfter: 14 }).police;
  short.reveal.records.push(seal({ type: "tokens" }, "n"));
  short.reveal.result_claim = "survival";
  assertVerdict(audited(short), "illegal", "thief", 7, /claims survival/);
});

Deno.test("a police that has sealed no move cannot choose its axis order by the claim that captures", () => {
  const terms = { ...CLOSE, thief_start: [1, 2] },
    game = { terms, police: script([1, 2]), thief: script() };
  const sealing = (cell) => {
    const dialect = foreign((payload) =>
      payload.role === "police" ? { step: 1, position: cell } : payload
    );
    return audited(withScent(scene({ ...game, dialect }).thief, () => null));
  };
  assertVerdict(sealing([1, 2]), "verified");
  assertVerdict(sealing([2, 1]), "incomplete", "police", null, /only in a reading/);
});

Deno.test("a stay, or a move with no cell, shows no axis order", () => {
  const terms = { ...CLOSE, thief_start: [5, 5] }, thief = script();
  const police = script([1, 1], [1, 2], { wall: [1, 3] }, [2, 2]);
  const dialects = [
    ({ step, position, move }) => ({
      step,
      position: position.toReversed(),
      ...step === 1 && { move },
    }),
    ({ step, move, barrier_placed }) => ({ step, move, barrier: barrier_placed?.toReversed() }),
  ];
  for (const own of dialects) {
    const dialect = foreign((payload) => payload.role === "police" ? own(payload) : payload);
    assertVerdict(audited(scene({ terms, police, thief, dialect }).thief), "verified");
  }
});

Deno.test("a placement that came to nothing leaves the police where it stood", () => {
  const moves = ["BARRIER:E", "S"];
  const dialect = foreign((payload) =>
    payload.role === "police"
      ? { step: payload.step, move: moves[payload.step - 1] ?? "STAY" }
      : payload
  );
  const { thief } = scene({ police: script([1, 1], [2, 1]), dialect });
  assert.deepEqual(auditWithPath(thief).theirPath.slice(0, 2), [8, 15]);
});

Deno.test("a first state with no move is where the player stood afterwards", () => {
  const dialect = foreign(({ step, position }) => ({ step, state: { pos: position } }));
  const { police } = scene({ thief: script(), dialect, stopAfter: 1 });
  assert.deepEqual(auditWithPath(withScent(police, () => null)).theirPath, [2]);
});

Deno.test("a last move that is sealed with the state before it placed no barrier", () => {
  const before = [[1, 1], [2, 1]];
  const dialect = statesBeforeMoves(before);
  const { police } = scene({ dialect, answer: (_, step) => step === 3 });
  assertVerdict(fromRecords(police, { both: true }), "illegal", "thief", 3, /no capture/);
});

Deno.test("a tacit concession at the last step excuses a recorded survival, and no technical loss", () => {
  const terms = { ...CLOSE, max_steps: 3 };
  const { police } = scene({ ...CAPTURES.enclosure, terms, answer: () => false });
  police.received[2].win_claim = null;
  police.reveal.result_claim = "capture";
  assertVerdict(audited(police), "verified");
  assertVerdict(audited({ ...police, result: "technical_loss" }), "illegal", "police", 3);
});

Deno.test("a capture within the game is not said to have come after it", () => {
  const { notes } = fromRecords(scene(CAPTURES.claim).police);
  assert.doesNotMatch(notes.join(), /league play does not give/);
});

Deno.test("an empty reveal after a timeout still makes its claim", () => {
  const { police } = scene({ stopAfter: 6 });
  police.reveal = { ...police.reveal, records: [], result_claim: "survival" };
  assertVerdict(audited(police), "illegal", "thief", 3, /claims survival/);
});

Deno.test("a police move after a survival that was played live captures nothing", () => {
  const terms = { ...CLOSE, max_steps: 2 }, { thief } = scene({ ...CAPTURES.claim, terms });
  const theirs = thief.reveal.records;
  theirs.push(
    resealed(theirs.at(-1), { step: 2, position: [0, 2], move: "N", capture_claim: [0, 2] }),
  );
  const record = recordOf({ ...thief, result: "capture" }), { sides } = record;
  for (const unseen of ["police", "thief"]) {
    const heard = [...sides.police.turns, {
      ...sides.police.turns[0],
      step: 2,
      commit: theirs[2].commit,
      capture_claim: [0, 2],
      scent: null,
      hint: theirs[2].payload.hint,
    }];
    const both = { ...sides, police: { ...sides.police, turns: heard, claim: null } };
    const audit = judge({
      ...record,
      sides: { ...both, [unseen]: { ...both[unseen], turns: null } },
    });
    assertVerdict(audit, "illegal", "thief", 2, /records capture, but the moves end in survival/);
  }
});

Deno.test("a lone thief's last move is judged, though its log admits a capture", () => {
  const dialect = foreign(({ step, position }) => ({ step, position }));
  const { thief } = scene({ dialect, thief: script([0, 3], [5, 5]), stopAfter: 3 });
  assertVerdict(fromRecords(thief, { claim: "capture" }), "illegal", "thief", 2, /jumped/);
});

Deno.test("no other axis order is named where it fails alike, or the moves rule it out", () => {
  const terms = { ...CLOSE, thief_start: [5, 5] }, thief = script([5, 6], [4, 6], [3, 6]);
  const cheats = [
    ({ step, position }) => ({
      step,
      position,
      ...step === 2 && { win_claim: { type: "survival" } },
    }),
    ({ step, position, move }) => ({ step, position, move: step === 3 ? "W" : move }),
  ];
  for (const own of cheats) {
    const dialect = foreign((payload) => payload.role === "thief" ? own(payload) : payload);
    const { verdict, notes } = audited(scene({ terms, thief, dialect }).police);
    assert.equal(verdict.kind, "illegal");
    assert.doesNotMatch(notes.join(), /other axis order/);
  }
});

Deno.test("a thief that seals a turn after its concession has played on", () => {
  const { thief } = scene(CAPTURES.claim);
  const extra = resealed(thief.records.at(-1), { step: 4, claim_response: null });
  const audit = fromRecords({ ...thief, records: [...thief.records, extra] }, { both: true });
  assertVerdict(audit, "illegal", "thief", 4, /played on after the sub-game had ended/);
});

Deno.test("a lone log's concession may repeat the last step's number, and no earlier one", () => {
  const numbered = (step) =>
    fromRecords(scene({ ...CAPTURES.claim, dialect: foreign(at("thief", 3, { step })) }).thief);
  assertVerdict(numbered(2), "verified");
  assertVerdict(numbered(1), "illegal", "thief", 1, /two records for step 1/);
});

Deno.test("a sealed `boxed_in` concedes in a lone log too", () => {
  const dialect = foreign(at("thief", 2, { win_claim: { type: "boxed_in" } }));
  const audit = fromRecords(scene({ dialect }).thief, { both: true });
  assertVerdict(audit, "illegal", "thief", 2, /conceded a capture/);
});

Deno.test("a state sealed before the move may go with a barrier that names only its direction", () => {
  const states = [[1, 1], [2, 1], [3, 1], [3, 1], [4, 1], [4, 1], [4, 1]];
  const dialect = foreign((payload) => {
    const { role, step, move, barrier_placed: wall } = payload;
    if (role === "thief") return payload;
    return { step, state: states[step - 1], move: wall ? "BARRIER:E" : move };
  });
  const { police } = scene({ dialect });
  assertVerdict(fromRecords(police), "verified");
  assert.deepEqual(
    stepsOf(recordOf(police)).police.slice(0, 4).map(({ cell }) => cell),
    [15, 22, 22, 29],
  );
});

Deno.test("a list of barriers with an unreadable cell is no list, and accuses nobody", () => {
  const listing = (barriers) =>
    fromRecords(
      scene({ dialect: foreign(at("police", 4, { state: null, barriers })) }).police,
    );
  assertVerdict(listing([[3, 2], "gate"]), "verified");
  assertVerdict(listing([[3, 2], [6, 6]]), "illegal", "police", 4);
});

Deno.test("a police that could have been on the thief's cell may have claimed it", () => {
  const hiddenAfter = (position) => {
    const dialect = foreign((payload) => {
      const { role, step } = payload;
      return role === "thief" ? payload : { step, barrier: null, ...step === 1 && { position } };
    });
    return fromRecords(scene({ ...CAPTURES.claim, dialect }).police, { both: true });
  };
  assertVerdict(hiddenAfter([1, 2]), "verified");
  assertVerdict(hiddenAfter([1, 1]), "illegal", "thief", 3, /never happened/);
});

Deno.test("a player that never moved still owes its step 0, which is hashed", () => {
  const { police } = scene({ stopAfter: 0 });
  assert.ok(audited(police).checked.includes("hashes"));
  assertVerdict(audited({ ...police, records: [] }), "incomplete", "police", 0, /no records/);
});

Deno.test("a peer that kept the turns cannot record a forfeit of a game that was played out", () => {
  const audit = judge(recordOf({ ...scene().police, result: "tamper_forfeit" }));
  assertVerdict(audit, "illegal", "police", 8, /records tamper_forfeit, but the moves end in/);
});

Deno.test("a police may list a barrier that one of its unreadable turns could have placed", () => {
  const dialect = foreign((payload) => {
    const { role, step, position } = payload;
    if (role === "thief") return payload;
    return step < 7 ? { step, position } : { step, position, barriers: [[4, 2], [3, 2]] };
  });
  assertVerdict(fromRecords(scene({ dialect }).police), "verified");
});

Deno.test("a thief cannot append a second record of an earlier step as a lost concession", () => {
  const { police } = scene(), { records } = police.reveal;
  records.push(resealed(records[3], { hint: "Afterwards." }));
  assertVerdict(audited(police), "tampered", "thief", 3, /not the one it committed to/);
  assert.equal(stepsOf(recordOf(police)).thief[2].seal, "tampered");
});

Deno.test("an altered record is named by its turn, whatever step it now states", () => {
  const { police } = scene();
  police.reveal.records[1].payload.step = 5;
  assertVerdict(audited(police), "tampered", "thief", 1, /^The thief's record of step 1 does not/);
});

Deno.test("a police that falls silent is not said to have been caught", () => {
  const { thief } = scene({ ...CAPTURES.claim, stopAfter: 4 });
  assertVerdict(audited(thief), "incomplete", "police", 3, /fell silent after its step 2\.$/);
});

Deno.test("two logs prove a capture that was never answered", () => {
  const { police } = scene({ ...CAPTURES.claim, stopAfter: 4 });
  assert.equal(fromRecords(police, { both: true }).provenResult, "capture");
});

Deno.test("a lone thief cannot concede before the police has moved, or to a police that claimed nothing", () => {
  const conceding = (step, change) =>
    fromRecords(
      scene({ stopAfter: 2 * step - 1, dialect: foreign(at("thief", step, change)) }).thief,
      { claim: "capture" },
    );
  const unplaced = { claim_response: { caught: true } };
  assertVerdict(conceding(2, unplaced), "verified");
  assertVerdict(conceding(1, unplaced), "illegal", "thief", 1, /at \[0, 2\] that never happened/);
  const boxedIn = { claim_response: null, win_claim: { type: "boxed_in" } };
  assertVerdict(conceding(2, boxedIn), "illegal", "thief", 2, /never happened/);
});

Deno.test("a police's move after a survival that its thief's log records captures nothing", () => {
  const record = recordOf(scene({ dialect: foreign() }).thief);
  const { police, thief } = record.sides;
  const extra = seal({ step: 8, role: "police", position: [1, 4] }, "nonce");
  const sides = {
    thief: { ...thief, turns: null },
    police: { ...police, turns: null, records: [...police.records, extra] },
  };
  assertVerdict(judge({ ...record, sides }), "verified");
});

Deno.test("a denial that was sent binds a thief that seals no answers", () => {
  const denial = { ...CAPTURES.claim, answer: () => false, stopAfter: 5 };
  const { police } = scene({ ...denial, dialect: unanswered });
  police.reveal.result_claim = "capture";
  assertVerdict(audited(police), "illegal", "thief", 3, /denied/);
});

Deno.test("a police that seals no cells cannot move and place a barrier elsewhere", () => {
  const dialect = foreign((payload) => {
    const { role, step, move, barrier_placed } = payload;
    return role === "thief" ? payload : { step, move: step === 3 ? "S" : move, barrier_placed };
  });
  const audit = fromRecords(scene({ dialect }).police);
  assertVerdict(audit, "illegal", "police", 3, /moved and placed a barrier/);
});

Deno.test("a lone thief that lists a barrier on its cell is caught, and may step off as it concedes", () => {
  const walled = (claim, stopAfter) => {
    const dialect = foreign(({ step, position }) => (
      { step, position, barriers: step > 2 ? [[0, 4]] : [] }
    ));
    return fromRecords(scene({ dialect, stopAfter }).thief, { claim });
  };
  assertVerdict(walled("capture", 5), "verified");
  assertVerdict(walled("survival"), "illegal", "thief", 3, /where the police placed a barrier/);
});

Deno.test("a concession to a distant claim that missed is the thief's fault", () => {
  const rewrite = at("police", 2, { capture_claim: [6, 6] });
  const { police } = scene({ rewrite, answer: (_, step) => step === 3 });
  assertVerdict(audited(police), "illegal", "thief", 3, /never happened/);
});

Deno.test("scent fills an unreadable step, and replaces no cell that was sealed", () => {
  const dialect = foreign((payload) => {
    const { role, step, position } = payload;
    if (role === "police") return payload;
    return step === 2 ? { step } : { step, position: step === 5 ? [6, 6] : position };
  });
  assertVerdict(audited(scene({ dialect }).police), "illegal", "thief", 5, /jumped/);
});

Deno.test("a winner's own kind of scent must spread alike along its row and its column", () => {
  const spreading = (alongRow, alongColumn) => {
    const { police } = scene();
    return audited(withScent(police, (frame, at) => {
      const [row, col] = police.reveal.records[at + 1].payload.position;
      return frame.map((_, cell) => {
        const offset = `${Math.abs(Math.floor(cell / 7) - row)}${Math.abs(cell % 7 - col)}`;
        return { "00": 0.9, "01": alongRow, "10": alongColumn }[offset] ?? 0;
      });
    })).verdict.kind;
  };
  assert.deepEqual(
    [spreading(0.5, 0.5), spreading(0.5, 0.2), spreading(0.2, 0.5)],
    ["verified", "incomplete", "incomplete"],
  );
});

Deno.test("one withheld record does not hide scent that was forged", () => {
  const decoy = scene({ thief: script([1, 2], [2, 2], [2, 3]) }).police.received;
  const { police } = scene();
  police.received.forEach((turn, at) => turn.smell_grid = decoy[at].smell_grid);
  police.reveal.records.pop();
  assertVerdict(audited(police), "illegal", "thief", 1, /forged its scent/);
});

Deno.test("a thief that seals no cell cannot concede to a police that is out of its reach", () => {
  const dialect = foreign((payload) => payload.role === "thief" ? { step: payload.step } : payload);
  const { police } = scene({ dialect, answer: (_, step) => step === 2 });
  const audit = audited(withScent(police, () => null));
  assertVerdict(audit, "illegal", "thief", 2, /never happened/);
});

Deno.test("a thief that seals its state before the move is not caught by a barrier behind it", () => {
  const cells = [[0, 2], [0, 3], [0, 4]];
  const dialect = foreign(({ step, move }) => (
    { step, move, state: { pos: cells[step - 1] ?? [1, 4], barriers: step > 2 ? [[0, 3]] : [] } }
  ));
  assertVerdict(fromRecords(scene({ dialect }).thief), "verified");
});
