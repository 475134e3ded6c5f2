import assert from "node:assert/strict";
import { readHint } from "../../../lib/engine/hints/reading.ts";
import {
  findingOf,
  hintLikelihood,
  tested,
  trustIn,
  UNTESTED,
} from "../../../lib/engine/hints/trust.ts";

const CITY = { size: 7, setting: "New York" };
const HARLEM = 0, MIDTOWN = 24, DUMBO = 48;
const inHarlem = readHint("In Harlem", CITY);

function after(claim, cells) {
  return cells.reduce(
    (record, cell) => tested(record, claim, findingOf(claim, cell, cell)),
    UNTESTED,
  );
}

Deno.test("trustIn is the mean of the Beta posterior", () => {
  assert.equal(trustIn(UNTESTED), 0.5);
  assert.equal(trustIn(after(inHarlem, [MIDTOWN])), 1 / 3);
  assert.ok(trustIn(after(inHarlem, Array(20).fill(HARLEM))) > 0.9);
});

Deno.test("tested gives less credit for a claim that rules out less", () => {
  const credit = (hint) => after(readHint(hint, CITY), [HARLEM]).truths;
  assert.ok(credit("In Harlem") > credit("In the north"));
  assert.ok(credit("In the north") > credit("Not in Dumbo"));
});

Deno.test("tested ignores a claim that the evidence leaves at chance", () => {
  assert.deepEqual(tested(UNTESTED, inHarlem, { held: inHarlem.breadth, reversed: 0.1 }), UNTESTED);
});

Deno.test("tested soon finds out a speaker who turns liar", () => {
  assert.ok(trustIn(after(inHarlem, [...Array(200).fill(HARLEM), ...Array(20).fill(DUMBO)])) < 0.5);
});

Deno.test("hintLikelihood ignores a stranger, follows an honest speaker and inverts a proven liar", () => {
  const sways = (cell, times) => {
    const sway = hintLikelihood(after(inHarlem, Array(times).fill(cell)), inHarlem);
    return { named: sway(0, HARLEM), elsewhere: sway(0, MIDTOWN), opposite: sway(0, DUMBO) };
  };
  assert.deepEqual(sways(HARLEM, 0), { named: 1, elsewhere: 1, opposite: 1 });
  const honest = sways(HARLEM, 30), liar = sways(MIDTOWN, 30), mirror = sways(DUMBO, 30);
  assert.ok(honest.named > 10 * honest.elsewhere);
  assert.ok(liar.named < liar.elsewhere / 2);
  assert.equal(liar.opposite, liar.elsewhere);
  assert.ok(mirror.opposite > 10 * Math.max(mirror.named, mirror.elsewhere));
});
