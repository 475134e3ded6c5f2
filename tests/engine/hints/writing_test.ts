import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DISTRICT_COUNT, hintWasTrue, namesOf } from "../../../lib/engine/hints/reading.ts";
import { compose, wordCount } from "../../../lib/engine/hints/writing.ts";
import { seededRandom } from "../../../lib/platform/random.ts";

const occasions = fc.integer({ min: 3, max: 20 }).chain((size) =>
  fc.record({
    city: fc.record({
      size: fc.constant(size),
      setting: fc.constantFrom("New York", "London", "Paris", "Haifa", "חיפה"),
    }),
    role: fc.constantFrom("police", "thief"),
    cell: fc.nat(size * size - 1),
    maxWords: fc.nat(15),
    credibility: fc.double({ min: 0, max: 1, noNaN: true }),
    decisive: fc.boolean(),
  })
);
const ORDINARY = { city: { size: 7, setting: "New York" }, role: "thief", cell: 0, maxWords: 15 };

function namesAPlace(text, city) {
  return Array.from({ length: DISTRICT_COUNT }, (_, district) => namesOf(city, district)).flat()
    .some((name) => text.includes(name));
}

Deno.test("compose keeps to the league's limits, and says what it means", async () => {
  const manners = fc.constantFrom("banked", "honest", "liar");
  await fc.assert(
    fc.property(fc.nat(), manners, occasions, (seed, manner, occasion) => {
      const { text, intent } = compose(seededRandom(seed), manner, occasion);
      const truth = hintWasTrue(text, occasion.city, occasion.cell, occasion.cell);
      assert.match(text, /^[A-Za-z .,?']*$/);
      assert.ok(wordCount(text) <= occasion.maxWords);
      assert.equal(truth !== null, namesAPlace(text, occasion.city), text);
      assert.equal(intent === "lie", truth === false);
      if (manner === "honest") assert.equal(intent, "truth", text);
    }),
    { seed: 3, numRuns: 2000 },
  );
});

Deno.test("compose banks credibility and spends it on a decisive turn", () => {
  const said = (credibility, decisive) => {
    const { text, intent } = compose(seededRandom(1), "banked", {
      ...ORDINARY,
      credibility,
      decisive,
    });
    return namesAPlace(text, ORDINARY.city) ? intent : "small talk";
  };
  assert.deepEqual(
    [said(0.4, false), said(0.4, true), said(0.9, false), said(0.9, true)],
    ["truth", "small talk", "small talk", "lie"],
  );
});

Deno.test("compose varies its wording", () => {
  const random = seededRandom(1), occasion = { ...ORDINARY, credibility: 0.5, decisive: false };
  const texts = Array.from({ length: 35 }, () => compose(random, "banked", occasion).text);
  assert.ok(new Set(texts).size >= 12);
});
