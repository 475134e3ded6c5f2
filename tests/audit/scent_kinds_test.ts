/** Winners of full games whose scent is honest but odd, and the decoy that each oddity invites. */
import assert from "node:assert/strict";
import { advanceScent, cellAt, emptyFrame, pointOf } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS, rulesOf } from "../../lib/chase/terms.ts";
import { auditSubGame, recordOf } from "../../lib/league/audit/mod.ts";
import { readSide } from "../../lib/league/audit/reading.ts";
import { pick, seededRandom } from "../../lib/platform/random.ts";
import { playGame, script, stand } from "../support/games.ts";
import { assertVerdict, withScent } from "./scenes.ts";

const RULES = rulesOf(LEAGUE_TERMS), STEPS = [[0, 0], [0, 1], [1, 0], [-1, 0], [0, -1]];

/** From the thief's start cell, clear of the police in its corner. */
function walk(seed) {
  const random = seededRandom(seed), path = [LEAGUE_TERMS.thief_start];
  while (path.length <= RULES.maxSteps) {
    const [row, col] = path.at(-1),
      next = STEPS.map(([down, across]) => [row + down, col + across]);
    path.push(pick(random, next.filter((to) => cellAt(7, to) !== null && to[0] + to[1] > 1)));
  }
  return path;
}

const league = (model) => (field, at) => advanceScent(RULES, model, field, cellAt(7, at));
const own = (rule) => (field, at) =>
  field.map((held, cell) => {
    const [down, across] = pointOf(7, cell).map((along, axis) => Math.abs(along - at[axis]));
    return rule(held, Math.max(down, across) > 2 ? 0 : 0.9 * 0.7 ** (down + across));
  });
const MODELS = {
  subtractive: league("subtractive"),
  multiplicative: league("multiplicative"),
  "piled up": own((held, fresh) => 0.9 * held + fresh),
  "strongest kept": own((held, fresh) => 0.9 * Math.max(held, fresh)),
};

const PATH = walk(1), WON = playGame({ police: stand, thief: script(...PATH.slice(1)) }).police;

/** The audit of a thief that walked `PATH`, and laid its scent along `trail`. */
function auditOf(advance, trail, { fromStart = false, sent = (field) => field } = {}) {
  let field = fromStart ? advance(emptyFrame(7), trail[0]) : emptyFrame(7);
  return auditSubGame(withScent(WON, (_, at) => sent(field = advance(field, trail[at + 1]), at)));
}

function assertOnlyHonestWins(name, options) {
  assert.deepEqual(auditOf(MODELS[name], PATH, options).verdict, { kind: "verified" }, name);
  for (const seed of [2, 3]) {
    assert.notEqual(auditOf(MODELS[name], walk(seed), options).verdict.kind, "verified", name);
  }
}

Deno.test("scent of any kind may begin with a deposit on the start cell", () => {
  for (const name in MODELS) assertOnlyHonestWins(name, { fromStart: true });
});

Deno.test("a league model's scent may be sent in tenths, or without its weakest cells", () => {
  const above = (least) => (field) => field.map((value) => value < least ? 0 : value);
  const tenths = (field) => field.map((value) => Math.round(10 * value) / 10);
  for (const sent of [tenths, above(0.05), above(0.2), above(0.5)]) {
    for (const fromStart of [false, true]) {
      assertOnlyHonestWins("subtractive", { sent, fromStart });
      assertOnlyHonestWins("multiplicative", { sent, fromStart });
    }
  }
});

Deno.test("a sender cannot leave out its own cell and keep another as strong", () => {
  const omitting = (field, at) => {
    const peaks = field.map((value) => value === 0.9 ? value : 0);
    return at < 2 ? peaks : peaks.with(cellAt(7, PATH[at + 1]), 0);
  };
  assert.equal(auditOf(MODELS.multiplicative, PATH, { sent: omitting }).verdict.kind, "incomplete");
});

Deno.test("a league model's sender may skip a deposit, or be late with a start cell and a threshold", () => {
  let turn = 0;
  const skipping = (field, at) => ++turn === 3 ? field : MODELS.multiplicative(field, at);
  assertVerdict(auditOf(skipping, PATH), "verified");
  const late = [PATH[0], ...PATH], sent = (field) => field.map((value) => value < 0.2 ? 0 : value);
  assertVerdict(auditOf(MODELS.multiplicative, late, { sent }), "verified");
});

Deno.test("scent that is laid one cell aside confirms no win", () => {
  const aside = PATH.map(([row, col], step) => [row, step > 3 ? col + 1 : col]);
  const plain = own((_, fresh) => fresh + 1);
  assert.equal(auditOf(plain, aside).verdict.kind, "incomplete");
});

Deno.test("the first frame of a team's own scent fixes the axis order of its cells", () => {
  const dialect = ({ role, step, position, ...rest }) =>
    role === "thief"
      ? { step, position: position?.toReversed() }
      : { role, step, position, ...rest };
  const path = [[3, 4], [3, 5]], terms = { ...LEAGUE_TERMS, max_steps: 3 };
  const { police } = playGame({ terms, police: stand, thief: script(...path), dialect });
  const fresh = own((_, fresh) => fresh + 1);
  const sent = withScent(police, (frame, at) => fresh(frame, path[at] ?? path[1]));
  assertVerdict(auditSubGame(sent), "verified");

  // Where the scent begins only after the orders have parted, play supports neither.
  const tardy = withScent(police, (frame, at) => at === 1 ? fresh(frame, path[1]) : null);
  const readings = readSide(rulesOf(terms), "thief", recordOf(tardy));
  assert.deepEqual(readings.map(({ swapped, doubtful }) => [swapped, doubtful]), [["cells", true], [
    null,
    true,
  ]]);
});

Deno.test("scent that stays as it began, or grows where its sender has been, confirms no win", () => {
  let first;
  const frozen = { fromStart: true, sent: (field) => first ??= field };
  assert.equal(auditOf(MODELS["piled up"], PATH, frozen).verdict.kind, "incomplete");
  const growing = auditOf(own((held, fresh) => 1.3 * held + fresh), PATH).verdict;
  assert.match(growing.reason, /leads away/);
});

Deno.test("a decoy cannot pass for the two deposits of a sender that scented its start cell", () => {
  const raised = (...decoy) => emptyFrame(7).map(() => 0.5).with(cellAt(7, decoy), 0.9);
  const frozen = [raised(3, 3), raised(0, 6), raised(3, 3).with(0, 0)].map((frame) => () => frame);
  const late = PATH.findIndex(([row, col]) => Math.abs(row - 3) + Math.abs(col - 3) > 3);
  const once = (_, at) => {
    const [there, here] = [PATH[0], PATH[late]].map((cell) =>
      own((_, fresh) => fresh)(emptyFrame(7), cell)
    );
    return at + 1 === late ? there.map((value, cell) => Math.max(value, 0.6 * here[cell])) : null;
  };
  const second = (_, at) => {
    const field = own((_, fresh) => fresh)(emptyFrame(7), PATH[0]);
    return [field, field.with(cellAt(7, [3, 4]), 1.1)][at];
  };
  for (const [at, sent] of [...frozen, once, second].entries()) {
    assert.match(`${auditSubGame(withScent(WON, sent)).verdict.reason}`, /leads away/, `${at}`);
  }
});

Deno.test("a thief cannot keep its axis order open by sealing moves first and cells later", () => {
  // Both orders pass through [4, 4]. The police then finds it on [4, 5], or misses it on [5, 4].
  const terms = { ...LEAGUE_TERMS, max_steps: 6, cop_start: [1, 5] };
  const police = script([2, 5], [3, 5], [4, 5], [3, 5], [2, 5]);
  const shown = (thief, flipped) => {
    const dialect = ({ role, step, position, move, ...rest }) => {
      if (role === "police") return { role, step, position, move, ...rest };
      if (step <= 2) return { step, ...step > 0 && { move } };
      return {
        step,
        position: flipped ? position.toReversed() : position,
        ...step > 3 && { move },
      };
    };
    const { police: evidence } = playGame({ terms, police, thief, dialect });
    return auditSubGame(withScent(evidence, () => null));
  };
  const fled = script([3, 4], [4, 4], [5, 4], [6, 4]);
  assertVerdict(shown(fled, false), "verified");
  assertVerdict(shown(fled, true), "incomplete", "thief", null, /only in a reading/);
});
