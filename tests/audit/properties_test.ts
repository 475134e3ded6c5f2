import assert from "node:assert/strict";
import * as fc from "fast-check";
import { rival, ROLES } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { auditSubGame, recordOf, stepsOf } from "../../lib/league/audit/mod.ts";
import { auditLog } from "../../lib/league/saved/mod.ts";
import { playGame } from "../support/games.ts";
import { assertVerdict, resealed, savedLog } from "./scenes.ts";

const roles = fc.constantFrom(...ROLES);
const games = fc.record({
  seed: fc.nat(),
  terms: fc.tuple(
    fc.integer({ min: 3, max: 9 }),
    fc.integer({ min: 3, max: 40 }),
    fc.nat(20),
    fc.nat(2),
  )
    .map(([board_size, max_steps, barriers_max, col]) => (
      { ...LEAGUE_TERMS, board_size, max_steps, barriers_max, thief_start: [2, col] }
    )),
});

function always(numRuns, ...property) {
  return fc.assert(fc.property(...property), { seed: 4, numRuns });
}

/** The paths to every number, text, boolean and null inside a value. */
function leavesOf(value, path = []) {
  if (typeof value !== "object" || value === null) return [path];
  return Object.keys(value).flatMap((key) => leavesOf(value[key], [...path, key]));
}

function replaceLeaf(root, choice, change) {
  const leaves = leavesOf(root), path = leaves[choice % leaves.length];
  const parent = path.slice(0, -1).reduce((inner, key) => inner[key], root);
  parent[path.at(-1)] = change(parent[path.at(-1)]);
}

const nudged = (value) => typeof value === "boolean" ? !value : value + 1;

/** Each takes a list of records and the index of a turn's record in it. */
const corruptions = fc.constantFrom(
  (records, index, choice) => replaceLeaf(records[index], choice, nudged),
  (records, _, choice) => replaceLeaf(records[0], choice, nudged),
  (records, index, choice) => {
    replaceLeaf(records[index].payload, choice, nudged);
    records[index] = resealed(records[index]);
  },
  (records, index) => records.splice(index, 1),
  (records, index) => records.splice(index),
  (records, index) => records.splice(index, 0, records[index]),
  (records, index) =>
    records.length > 2
      ? records.splice(index > 1 ? 1 : 2, 0, ...records.splice(index, 1))
      : records.pop(),
);

Deno.test("every honest game is verified by both peers, unless it stops early", async () => {
  const endings = new Set();
  await always(
    400,
    games,
    fc.option(fc.nat(60), { nil: undefined, freq: 2 }),
    (game, stopAfter) => {
      for (const evidence of Object.values(playGame({ ...game, stopAfter }))) {
        const { verdict } = auditSubGame(evidence);
        if (evidence.result === "timeout") assert.match(verdict.reason, /fell silent/);
        else assertVerdict({ verdict }, "verified");
        endings.add(evidence.result);
      }
    },
  );
  assert.equal(endings.size, 3);
});

Deno.test("every honest game is verified from its log, and from one side of it", async () => {
  await always(60, games, roles, (game, role) => {
    const evidence = playGame(game)[role];
    assertVerdict(auditLog(savedLog(evidence)), "verified");
    const oneSided = savedLog(evidence, (log) => {
      log.terms = log.gridlock.terms;
      for (const key of ["gridlock", "turns", "opponent_turns", "opponent_records"]) {
        delete log[key];
      }
    });
    assertVerdict(auditLog(oneSided), "verified");
  });
});

Deno.test("every single corruption of a reveal is laid at its author's door", async () => {
  await always(
    800,
    games,
    roles,
    corruptions,
    fc.nat(),
    fc.nat(),
    (game, role, corrupt, where, choice) => {
      const evidence = playGame(game)[role], { records } = evidence.reveal;
      corrupt(records, 1 + where % (records.length - 1), choice);
      assert.equal(auditSubGame(evidence).verdict.by, rival(role));
    },
  );
});

Deno.test("every single corruption of a saved log's records is found", async () => {
  const lists = fc.constantFrom("records", "opponent_records");
  await always(
    120,
    games,
    roles,
    lists,
    corruptions,
    fc.nat(),
    fc.nat(),
    (game, role, list, corrupt, where, choice) => {
      const log = savedLog(playGame(game)[role], ({ [list]: records }) => {
        corrupt(records, 1 + where % (records.length - 1), choice);
      });
      assert.equal(auditLog(log).verdict.by, list === "records" ? role : rival(role));
    },
  );
});

Deno.test("every single change to what a turn said is found", async () => {
  const said = fc.constantFrom("step", "commit", "hint", "barrier_placed", "capture_claim");
  await always(300, games, roles, said, fc.nat(), (game, role, key, where) => {
    const evidence = playGame(game)[role],
      turn = evidence.received[where % evidence.received.length];
    const isPoint = key === "barrier_placed" || key === "capture_claim";
    turn[key] = isPoint ? (turn[key] ? null : [1, 1]) : nudged(turn[key]);
    assert.equal(auditSubGame(evidence).verdict.by, rival(role));
  });
});

Deno.test("nothing that an opponent seals can crash the audit or turn it on us", async () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.tuple(fc.integer({ min: -2, max: 9 }), fc.nat(9)),
  );
  const keys = fc.constantFrom(
    "step",
    "type",
    "state",
    "position",
    "move",
    "action",
    "barrier_placed",
    "capture_claim",
    "claim_response",
    "smell_grid",
    "win_claim",
  );
  await always(500, games, roles, keys, odd, fc.nat(4), (game, role, key, value, step) => {
    const dialect = (payload) =>
      payload.role !== role && payload.step === step ? { ...payload, [key]: value } : payload;
    const evidence = playGame({ ...game, dialect })[role];
    evidence.reveal.records.push(value);
    assert.notEqual(auditSubGame(evidence).verdict.by, role);
    assert.equal(stepsOf(recordOf(evidence))[rival(role)].length, evidence.received.length);
  });
});
