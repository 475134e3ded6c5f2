/** Each cheat as its victim sees it, live and from the log alone. */
import { rival, ROLES } from "../../lib/chase/mod.ts";
import { script } from "../support/games.ts";
import { assertVerdict, at, audited, CAPTURES, resealed, scene } from "./scenes.ts";

/** `game` is how it was played, and `after` what the victim's evidence then suffers. */
function cheat(name, by, { game = {}, after = () => {} }, kind, step, reason) {
  Deno.test(`${by}: ${name} is ${kind}`, () => {
    const evidence = scene(game)[rival(by)];
    after(evidence, evidence.reveal.records);
    assertVerdict(audited(evidence), kind, by, step, reason);
  });
}

function stopAt(evidence, offending) {
  evidence.result = evidence.reveal.result_claim = "technical_loss";
  evidence.received.push({ ...evidence.received.at(-1), commit: "f".repeat(64), ...offending });
}

for (const by of ROLES) {
  const reveals = (name, change, ...verdict) =>
    cheat(name, by, { after: (_, records) => change(records) }, ...verdict);
  reveals(
    "an altered record",
    (all) => all[3].payload.hint += "!",
    "tampered",
    3,
    /does not match/,
  );
  reveals("an altered nonce", (all) => all[2].nonce = "0", "tampered", 2, /does not match/);
  reveals(
    "an altered step 0",
    (all) => all[0].payload.model = "x",
    "tampered",
    0,
    /does not match/,
  );
  reveals(
    "a resealed record",
    (all) => all[2] = resealed(all[2], { intent: "lie" }),
    "tampered",
    2,
    /not the one it committed to/,
  );
  reveals(
    "a second record for a step",
    (all) => all.splice(2, 0, resealed(all[2], { hint: "?" })),
    "tampered",
    2,
    /not the one/,
  );
  reveals("a dropped record", (all) => all.splice(4, 1), "incomplete", 4, /did not reveal step 4/);
  reveals("a cut tail", (all) => all.length = 6, "incomplete", 6, /did not reveal step 6/);
  reveals("a withheld nonce", (all) => delete all[5].nonce, "incomplete", 5, /did not reveal/);
  reveals("no records", (all) => all.length = 0, "incomplete", 1, /no records/);
  reveals(
    "reordered records",
    (all) => all.splice(2, 2, all[3], all[2]),
    "illegal",
    2,
    /out of order/,
  );
  reveals("a repeated record", (all) => all.splice(2, 0, all[2]), "illegal", 2, /twice/);
  cheat(
    "no reveal",
    by,
    { after: (evidence) => evidence.reveal = null },
    "incomplete",
    1,
    /no records/,
  );

  cheat(
    "two commits for one step",
    by,
    { game: { stopAfter: 6 }, after: (evidence) => stopAt(evidence, { step: 2 }) },
    "illegal",
    2,
    /two different commits/,
  );
  cheat(
    "two commits and then silence",
    by,
    {
      game: { stopAfter: 6 },
      after: (evidence) => [stopAt(evidence, {}), evidence.reveal = null],
    },
    "illegal",
    3,
    /two different commits/,
  );
  cheat(
    "a step far ahead",
    by,
    { game: { stopAfter: 6 }, after: (evidence) => stopAt(evidence, { step: 30 }) },
    "illegal",
    30,
    /step 4 was due/,
  );

  const [first, jump, diagonal] = by === "police"
    ? [[2, 1], [4, 1], [3, 2]]
    : [[0, 3], [0, 5], [1, 4]];
  const walks = (to) => ({ game: { police: script(), [by]: script(first, to) } });
  cheat("a jump", by, walks(jump), "illegal", 2, /jumped from/);
  cheat("a diagonal", by, walks(diagonal), "illegal", 2, /moved diagonally/);
  cheat(
    "a sealed move that it did not make",
    by,
    { game: { dialect: at(by, 2, { move: "W" }) } },
    "illegal",
    2,
    /sealed the move W/,
  );
  cheat(
    "a hint other than the sealed one",
    by,
    { game: { dialect: at(by, 2, { hint: "?" }) } },
    "illegal",
    2,
    /another hint/,
  );

  cheat(
    "a capture that the moves do not give",
    by,
    {
      after: (evidence) => evidence.reveal.result_claim = "capture",
    },
    "illegal",
    8,
    /claims capture, but the moves end in survival/,
  );
  cheat(
    "a survival that the moves do not give",
    by,
    {
      game: CAPTURES.claim,
      after: (evidence) => evidence.reveal.result_claim = "survival",
    },
    "illegal",
    3,
    /claims survival, but the moves end in capture/,
  );
  cheat(
    "a win claimed after a timeout",
    by,
    {
      game: { stopAfter: 5 },
      after: (evidence) => evidence.reveal.result_claim = by === "police" ? "capture" : "survival",
    },
    "illegal",
    3,
    /stop after 3 steps of 8/,
  );

  const opens = (change) => ({ game: { dialect: at(by, 0, change) } });
  cheat(
    "a replay of another run",
    by,
    opens({ greeting_nonces: { police: "a", thief: "b" } }),
    "illegal",
    0,
    /another run/,
  );
  cheat(
    "a replay of another series",
    by,
    opens({ game_uid: "other" }),
    "illegal",
    0,
    /another game_uid/,
  );
  cheat(
    "a replay of another sub-game",
    by,
    opens({ sub_game_number: 3 }),
    "illegal",
    0,
    /sub-game 3, not 1/,
  );
}

const policeDoes = (...turns) => ({ game: { police: script(...turns) } });
cheat(
  "a step through a barrier",
  "police",
  policeDoes({ wall: [2, 1] }, [2, 1]),
  "illegal",
  2,
  /onto the barrier at \[2, 1\]/,
);
cheat(
  "a return to its own walled cell",
  "police",
  policeDoes({ wall: [1, 1] }, [2, 1], [1, 1]),
  "illegal",
  3,
  /onto the barrier/,
);
cheat(
  "a barrier out of reach",
  "police",
  policeDoes([2, 1], { wall: [5, 5] }),
  "illegal",
  2,
  /out of reach/,
);
cheat(
  "a barrier placed twice",
  "police",
  policeDoes({ wall: [2, 1] }, { wall: [2, 1] }),
  "illegal",
  2,
  /already was one/,
);
const overQuota = policeDoes({ wall: [2, 1] }, { wall: [1, 0] }, { wall: [1, 2] });
cheat("a barrier over the quota", "police", overQuota, "illegal", 3, /over the quota of 2/);
cheat(
  "a barrier over the quota and no reveal",
  "police",
  { ...overQuota, after: (evidence) => evidence.reveal = null },
  "illegal",
  3,
  /over the quota/,
);
cheat(
  "a barrier off the board",
  "police",
  { game: { rewrite: at("police", 3, { barrier_placed: [3, -1] }) } },
  "illegal",
  3,
  /off the board/,
);
cheat(
  "a barrier beside a move",
  "police",
  { game: { rewrite: at("police", 2, { barrier_placed: [2, 2] }) } },
  "illegal",
  2,
  /moved and placed/,
);
cheat(
  "an unannounced barrier",
  "police",
  { after: ({ received }) => received[2].barrier_placed = null },
  "illegal",
  3,
  /never announced/,
);
cheat(
  "a barrier only in its state",
  "police",
  { game: { rewrite: at("police", 3, { barrier_placed: null }) } },
  "illegal",
  3,
  /never announced/,
);
cheat(
  "a barrier announced elsewhere",
  "police",
  { after: ({ received }) => received[2].barrier_placed = [3, 0] },
  "illegal",
  3,
  /announced a barrier at \[3, 0\] but sealed \[3, 2\]/,
);
cheat(
  "a capture claimed from afar",
  "police",
  { game: { rewrite: at("police", 2, { capture_claim: [0, 4] }) } },
  "illegal",
  2,
  /\[0, 4\] from afar/,
);
cheat(
  "a claim other than the sealed one",
  "police",
  { game: { dialect: at("police", 2, { capture_claim: [6, 6] }) } },
  "illegal",
  2,
  /sealed a claim/,
);

cheat(
  "a step through a barrier",
  "thief",
  { game: { police: script({ wall: [0, 1] }), thief: script([0, 2], [0, 1]) } },
  "illegal",
  2,
  /onto the barrier/,
);
cheat(
  "a step off the board",
  "thief",
  { game: { dialect: at("thief", 1, { position: [-1, 2], move: "N" }) } },
  "illegal",
  1,
  /left the board/,
);
cheat(
  "a barrier",
  "thief",
  { game: { thief: script({ wall: [0, 3] }) } },
  "illegal",
  1,
  /only the police/,
);
for (
  const [kind, how] of [["claim", /police claimed/], ["barrier", /placed a barrier/], [
    "enclosure",
    /walled in/,
  ]]
) {
  cheat(
    `a denied capture by ${kind}`,
    "thief",
    { game: { ...CAPTURES[kind], answer: () => false } },
    "illegal",
    3,
    how,
  );
}
cheat(
  "a capture denied on the last step",
  "thief",
  {
    game: {
      thief: script(),
      police: script(...Array(5).fill([1, 1]), [1, 2], [0, 2]),
      answer: () => false,
    },
  },
  "illegal",
  8,
  /denied/,
);
cheat(
  "a false concession",
  "thief",
  { game: { answer: (_, step) => step === 4 } },
  "illegal",
  4,
  /never happened/,
);
cheat(
  "a concession before any police move",
  "thief",
  {
    game: {
      stopAfter: 1,
      rewrite: at("thief", 1, { claim_response: { claim: [0, 3], caught: true } }),
    },
    after: (evidence) => evidence.result = evidence.reveal.result_claim = "capture",
  },
  "illegal",
  1,
  /never happened/,
);
cheat(
  "an answer other than the sealed one",
  "thief",
  { game: { dialect: at("thief", 2, { claim_response: { claim: [2, 1], caught: true } }) } },
  "illegal",
  2,
  /sealed the opposite/,
);
cheat(
  "survival claimed early",
  "thief",
  {
    game: { stopAfter: 6 },
    after: (evidence) => stopAt(evidence, { step: 4, win_claim: { type: "survival" } }),
  },
  "illegal",
  4,
  /survival at step 4 of 8/,
);
cheat(
  "a capture conceded only in the audit, while free",
  "thief",
  {
    game: { stopAfter: 6 },
    after: (evidence) => evidence.result = evidence.reveal.result_claim = "capture",
  },
  "illegal",
  3,
  /claims capture/,
);
