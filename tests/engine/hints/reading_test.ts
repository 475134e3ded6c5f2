import assert from "node:assert/strict";
import { hintWasTrue, readHint } from "../../../lib/engine/hints/reading.ts";
import { LEAGUE_DATA, leagueTest } from "../../support/shared.ts";

const NEW_YORK = { size: 7, setting: "New York" };
const at = (row, col) => row * 7 + col;

Deno.test("readHint finds the area or direction that a hint claims", () => {
  const gists = {
    "Lying low in Harlem tonight.": "area harlem",
    "I AM IN THE NORTH-WEST": "area north-west",
    "Somewhere on the southeastern side": "area south-east",
    "Hiding in the top left corner": "area top-left",
    "On the right side of town": "area right",
    "Right in the middle of it all": "area centre",
    "Hugging the edge": "area edge",
    "Backed into a corner": "area corner",
    "I moved east.": "direction E",
    "Heading northeast": "direction NE",
    "Southbound at speed": "direction S",
    "I went left": "direction W",
    "Staying put for now": "direction STAY",
    "I haven’t moved": "direction STAY",
    "You won't find me near Queens": "area not queens",
    "I'm in SoHo. Nowhere left to run.": "area soho",
    "You are in the north, but I am in the south": "area south",
  };
  for (const [hint, gist] of Object.entries(gists)) {
    const claim = readHint(hint, NEW_YORK);
    assert.equal(`${claim?.kind} ${claim?.gist}`, gist, hint);
  }
});

Deno.test("readHint finds no claim in small talk or in talk about the listener", () => {
  for (
    const hint of [
      "",
      "You got me.",
      "There is nowhere left to hide",
      "The walls are going up",
      "I have seen worse corners",
      "I know you are in Brooklyn",
      "All right, top marks",
      "constructor __proto__ toString",
      "אני בצפון",
      `${"la ".repeat(500_000)}north`,
    ]
  ) assert.equal(readHint(hint, NEW_YORK), null, hint.slice(0, 40));
});

Deno.test("readHint reads a landmark by the agreed city", () => {
  const truth = (setting) => hintWasTrue("In Chelsea", { size: 7, setting }, 0, at(6, 0));
  assert.deepEqual(["New York", " london ", "Haifa"].map(truth), [false, true, null]);
});

Deno.test("hintWasTrue judges an area by the cell and a direction by the step", () => {
  assert.equal(hintWasTrue("I am in the east", NEW_YORK, at(0, 0), at(0, 1)), false);
  assert.equal(hintWasTrue("I moved east", NEW_YORK, at(0, 0), at(0, 1)), true);
  assert.equal(hintWasTrue("I moved east", NEW_YORK, at(0, 6), at(1, 6)), false);
  assert.equal(hintWasTrue("Not in Harlem", NEW_YORK, at(0, 0), at(0, 1)), false);
  for (const half of ["north", "south", "east", "west"]) {
    assert.equal(hintWasTrue(`In the ${half}`, NEW_YORK, at(3, 3), at(3, 3)), true);
  }
});

leagueTest("readHint reads every lie that SMNGRP05 sealed, and sees the truth reversed", () => {
  const records = ["imreeyal", "yamanagh", "segal-thief-team"].flatMap((series) => {
    const folder = `${LEAGUE_DATA}/series/${series}`;
    return [...Deno.readDirSync(folder)]
      .flatMap(({ name }) => JSON.parse(Deno.readTextFileSync(`${folder}/${name}`)).records ?? []);
  });
  const lies = records.map(({ payload }) => payload).filter(({ intent }) => intent === "lie");
  assert.ok(lies.length > 200);
  const reversed = lies.filter(({ hint, position }) =>
    readHint(hint, NEW_YORK).reversed(at(...position), at(...position))
  );
  // The few others are false too, but name a district next to the opposite one.
  assert.equal(lies.length - reversed.length, 9);
});
