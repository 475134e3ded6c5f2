/** Cheating opponents, and their honest twins, against a real peer. */
import assert from "node:assert/strict";
import { ROLES } from "../../lib/chase/mod.ts";
import { pick, seededRandom } from "../../lib/platform/random.ts";
import { CHEATS, HABITS, playAgainst } from "./opponent.ts";
import { audited } from "./scenes.ts";

const GAMES = Number(Deno.env.get("GRIDLOCK_SEARCH_GAMES") ?? 600);

/** The first seed at which the cheat pays, with that game and the same opponent's honest win. */
function twins(role, cheat, habits = {}) {
  const first = (options, wanted) => {
    for (let seed = 1; seed < 300; seed++) {
      const game = playAgainst(role, { ...habits, ...options, seed });
      if (wanted(game)) return game;
    }
    assert.fail("No seed gives such a game.");
  };
  return {
    cheating: first(
      { cheat },
      ({ cheated, won, result }) => cheated && (won || result === "timeout"),
    ),
    honest: first({}, ({ won }) => won),
  };
}

const OPAQUE = { record: "nothing readable" };
const KNOWN_CHEATS = [
  ["police", "decoy scent", {}, "illegal", /forged its scent: at step \d+ it shows/],
  [
    "thief",
    "decoy scent",
    { model: "multiplicative", scent: "one step late" },
    "illegal",
    /forged its scent/,
  ],
  ["police", "decoy scent", { scent: "of its own kind" }, "incomplete", /scent leads away/],
  ["police", "claims from afar", OPAQUE, "illegal", /from afar/],
  ["thief", "denies captures", OPAQUE, "incomplete", /only in a reading/],
  ["police", "claims the mirror image", { record: "position alone" }, "illegal", /from afar/],
  [
    "police",
    "claims the mirror image",
    { record: "position alone", claims: "hits" },
    "incomplete",
    /only in a reading/,
  ],
  [
    "police",
    "false claims",
    { scent: "none" },
    "incomplete",
    /claimed a cell where it did not stand/,
  ],
  ["thief", "denies captures", { formula: "nonce inside" }, "illegal", /denied its capture/],
  [
    "thief",
    "falls silent",
    {},
    "incomplete",
    /thief fell silent .* its own reveal shows that it had been caught/,
  ],
  ["police", "falls silent", {}, "incomplete", /police fell silent after its step 10\.$/],
];

for (const [role, cheat, habits, kind, reason] of KNOWN_CHEATS) {
  Deno.test(`${role}: ${[cheat, ...Object.values(habits)].join(", ")} is ${kind}, and its honest twin is confirmed`, () => {
    const { cheating, honest } = twins(role, cheat, habits),
      { verdict, scentForged } = audited(cheating.evidence);
    assert.deepEqual(
      [verdict.kind, verdict.by, cheating.confirmed],
      [kind, role, false],
      verdict.reason,
    );
    assert.match(verdict.reason, reason);
    assert.equal(scentForged, /forged/.test(verdict.reason));
    assert.deepEqual([audited(honest.evidence).verdict, honest.confirmed], [
      { kind: "verified" },
      true,
    ]);
  });
}

Deno.test("a winner that seals nothing readable and sends no scent is never confirmed, and a loser is", () => {
  for (const [role, cheat] of [["police", "claims from afar"], ["thief", "denies captures"]]) {
    for (const game of Object.values(twins(role, cheat, { ...OPAQUE, scent: "none" }))) {
      assert.deepEqual([game.audit.verdict.kind, game.audit.provenResult, game.confirmed], [
        "incomplete",
        null,
        false,
      ]);
    }
  }
  const lost = Array.from(
    { length: 10 },
    (_, seed) => playAgainst("thief", { ...OPAQUE, scent: "none", seed }),
  ).find(({ won }) => !won);
  assert.equal(lost.confirmed, true);
  assert.match(lost.audit.unchecked.join(), /thief seals no readable position/);
});

Deno.test("what the evidence gives: the capture that was denied or left unanswered, and no win by a cheat", () => {
  const proven = (role, cheat) => twins(role, cheat).cheating.audit.provenResult;
  assert.deepEqual(
    [
      proven("thief", "denies captures"),
      proven("thief", "falls silent"),
      proven("police", "falls silent"),
      proven("police", "jumps"),
      proven("thief", "decoy scent"),
    ],
    ["capture", "capture", null, "technical_loss", "technical_loss"],
  );
});

function* opponents(seed, cheating) {
  const random = seededRandom(seed);
  for (let game = 0; game < GAMES; game++) {
    const role = pick(random, ROLES),
      habits = Object.entries(HABITS).map(([habit, all]) => [habit, pick(random, all)]);
    const options = {
      ...Object.fromEntries(habits),
      seed: game,
      cheat: cheating ? pick(random, CHEATS[role]) : null,
    };
    yield { role, options, ...playAgainst(role, options) };
  }
}

const described = ({ role, options, audit }) =>
  JSON.stringify([role, options, audit.verdict.reason]);

Deno.test("over random habits and cheats, no cheat that pays is confirmed, and we are never blamed", () => {
  const games = [...opponents(1, true)];
  const paid = games.filter(({ cheated, won, result }) => cheated && (won || result === "timeout"));
  assert.ok(paid.length > GAMES / 5, `${paid.length}`);
  assert.deepEqual(paid.filter((game) => game.confirmed).map(described), []);
  assert.deepEqual(
    games.filter(({ role, audit }) => (audit.verdict.by ?? role) !== role).map(described),
    [],
  );
});

Deno.test("over random honest habits, nobody is accused, and a path that can be read is confirmed", () => {
  const games = [...opponents(2, false)];
  const accused = ({ audit }) =>
    audit.scentForged || ["illegal", "tampered"].includes(audit.verdict.kind);
  assert.deepEqual(games.filter(accused).map(described), []);
  const plain = ({ options }) =>
    /move/.test(options.record) && !options.record.startsWith("[col, row]") ||
    options.scent === "current";
  assert.deepEqual(games.filter((game) => plain(game) && !game.confirmed).map(described), []);
});
