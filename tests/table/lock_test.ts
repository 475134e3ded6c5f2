import assert from "node:assert/strict";
import * as fc from "fast-check";
import { seededRandom } from "../../lib/platform/random.ts";
import {
  bestProbe,
  candidatesAfter,
  nextAttempt,
  worstCaseOf,
} from "../../lib/table/lock/deduction.ts";
import {
  DEFAULT_LOCK,
  feedback,
  lockRulesOf,
  newLock,
  standingOf,
  tryLock,
} from "../../lib/table/lock/lock.ts";
import { inProcess } from "./support.ts";

function solve(rules, secret) {
  let lock = { rules, secret, history: [] };
  while (!standingOf(lock).solved) {
    const { action, guess } = nextAttempt(rules, lock.history);
    lock = tryLock(lock, action, guess);
    assert.equal(lock.error, undefined, `${secret} was not opened`);
  }
  return lock.history.length;
}

Deno.test("feedback agrees with counting each glyph", async () => {
  const code = fc.stringMatching(/^[A-D]{5}$/);
  const times = (text, glyph) => text.split(glyph).length - 1;
  await fc.assert(
    fc.property(code, code, (secret, guess) => {
      const aligned = [...secret].filter((glyph, slot) => glyph === guess[slot]).length;
      const shared = [..."ABCD"].map((glyph) => Math.min(times(secret, glyph), times(guess, glyph)))
        .reduce((a, b) => a + b);
      assert.deepEqual(feedback(secret, guess), { aligned, displaced: shared - aligned });
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("the solver opens all 125 default codes within six attempts", () => {
  const codes = candidatesAfter(DEFAULT_LOCK, []);
  assert.equal(new Set(codes).size, 125);
  assert.ok(Math.max(...codes.map((code) => solve(DEFAULT_LOCK, code))) <= 6);
});

Deno.test("bestProbe finds Knuth's opening for classic Mastermind", () => {
  const rules = { length: 4, alphabet: "123456", attempts: 10 };
  const probe = bestProbe(rules, candidatesAfter(rules, []));
  assert.deepEqual(probe, { guess: "1122", worstCase: 256, exact: true });
});

Deno.test("bestProbe is as good as trying every code", () => {
  const codes = candidatesAfter(DEFAULT_LOCK, []);
  for (const history of [[], [{ action: "probe", guess: "AAB", aligned: 0, displaced: 1 }]]) {
    const left = candidatesAfter(DEFAULT_LOCK, history);
    const least = Math.min(...codes.map((guess) => worstCaseOf(left, guess)));
    assert.equal(bestProbe(DEFAULT_LOCK, left).worstCase, least);
  }
});

Deno.test("a large lock is played approximately, and a larger one refused", () => {
  const rules = { length: 5, alphabet: "ABCDEF", attempts: 10 };
  const left = candidatesAfter(rules, [{
    action: "probe",
    guess: "AAAAA",
    aligned: 0,
    displaced: 0,
  }]);
  const probe = bestProbe(rules, left);
  assert.equal(probe.exact, false);
  assert.equal(probe.worstCase, worstCaseOf(left, probe.guess));
  assert.ok(probe.worstCase < left.length / 5);
  assert.throws(() => nextAttempt({ ...rules, length: 8 }, []), /1,679,616 codes.*refuses/);
});

Deno.test("a failed submission rules out that code alone", () => {
  const left = candidatesAfter(DEFAULT_LOCK, [{ action: "submit", guess: "ABC", opened: false }]);
  assert.equal(left.length, 124);
  assert.ok(!left.includes("ABC"));
});

Deno.test("seeds reach every code", () => {
  const secrets = Array.from(
    { length: 2000 },
    (_, seed) => newLock(DEFAULT_LOCK, seededRandom(seed, 0)).secret,
  );
  assert.equal(new Set(secrets).size, 125);
});

Deno.test("lockRulesOf takes any letter case and refuses a poor alphabet", () => {
  assert.equal(lockRulesOf({ "lock-alphabet": " rgb1 " }).alphabet, "RGB1");
  for (const alphabet of ["A", "ABa", "A B", "A,B", "אב"]) {
    assert.throws(() => lockRulesOf({ "lock-alphabet": alphabet }), /--lock-alphabet must be/);
  }
});

Deno.test("the lock's tools charge for attempts and for nothing else", async () => {
  const rules = { ...DEFAULT_LOCK, attempts: 3 };
  await using seat = await inProcess({ lock: rules, seed: 9 });
  const { secret } = newLock(rules, seededRandom(9, 0));
  const wrong = secret === "AAA" ? "BBB" : "AAA";

  for (const approach of ["", "AB", "ABCD", "ABZ"]) {
    const { isError, structuredContent } = await seat.raw("probe", { approach });
    assert.deepEqual([isError, structuredContent.error, structuredContent.attempts_remaining], [
      true,
      "malformed",
      3,
    ]);
  }
  assert.match(await seat.refusal("new_lock"), /still in play/);

  const perfect = await seat.call("probe", { approach: ` ${secret.toLowerCase()}\n` });
  assert.deepEqual([perfect.guess, perfect.aligned, perfect.solved], [secret, 3, false]);
  const miss = await seat.call("submit_solution", { answer: wrong });
  assert.deepEqual([miss.opened, miss.aligned, miss.attempts_remaining], [false, undefined, 1]);
  await seat.call("submit_solution", { answer: secret });
  assert.deepEqual(await seat.call("get_status"), {
    probes_used: 1,
    submits_used: 2,
    attempts_remaining: 0,
    solved: true,
    locked_out: false,
  });
  assert.match(await seat.refusal("probe", { approach: wrong }), /already_open/);

  assert.deepEqual((await seat.call("new_lock")).history, []);
  for (let spent = 0; spent < 3; spent++) await seat.call("probe", { approach: wrong });
  assert.equal((await seat.call("observe_system")).locked_out, true);
  assert.match(await seat.refusal("submit_solution", { answer: secret }), /"error":"locked_out"/);
});
