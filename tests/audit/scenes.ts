import { rival } from "../../lib/chase/mod.ts";
import { LEAGUE_TERMS } from "../../lib/chase/terms.ts";
import { artifactName, writeSubGame } from "../../lib/league/artifacts/mod.ts";
import { auditSubGame, judge, recordOf } from "../../lib/league/audit/mod.ts";
import { seal } from "../../lib/league/protocol/seal.ts";
import { frameOf, smellGridOf } from "../../lib/league/protocol/wire.ts";
import { auditLog, readLog } from "../../lib/league/saved/mod.ts";
import { scratch } from "../support/cli.ts";
import { playGame, reportOf, script, seriesOf } from "../support/games.ts";

/** Scripted games, and the ways that the tests look at one. */
import assert from "node:assert/strict";

/** The thief starts near a corner, two steps from the police. */
export const CLOSE = {
  ...LEAGUE_TERMS,
  max_steps: 8,
  barriers_max: 2,
  cop_start: [1, 1],
  thief_start: [0, 2],
};

export const CAPTURES = {
  claim: { police: script([1, 2], [0, 2]), thief: script() },
  barrier: { police: script([1, 2], { wall: [0, 2] }), thief: script() },
  enclosure: { police: script({ wall: [1, 0] }, { wall: [0, 1] }), thief: script([0, 1], [0, 0]) },
};

/** By default both walk a few steps, away from each other, and the thief survives. */
export function scene(options = {}) {
  const police = script([2, 1], [3, 1], { wall: [3, 2] }, [4, 1]);
  return playGame({ terms: CLOSE, police, thief: script([0, 3], [0, 4], [1, 4]), ...options });
}

/** For `rewrite` and `dialect`: changes one turn of one player. */
export function at(role, step, change) {
  return (payload) =>
    payload.role === role && payload.step === step ? { ...payload, ...change } : payload;
}

/** Evidence in which the opponent sent `change(frame, at, frames)` as its scent; null for none. */
export function withScent(evidence, change) {
  const size = evidence.terms.board_size,
    frames = evidence.received.map((turn) => frameOf(size, turn.smell_grid));
  const received = evidence.received.map((turn, at) => (
    { ...turn, smell_grid: smellGridOf(size, change(frames[at], at, frames) ?? []) }
  ));
  return { ...evidence, received };
}

export function resealed(record, change) {
  return seal({ ...record.payload, ...change }, record.nonce);
}

/** The log of this evidence, after `edit` has had its way with the file. `alone`: without its config. */
export function savedLog(evidence, edit, { alone = false } = {}) {
  using folder = scratch();
  const series = seriesOf("alpha", "beta", evidence.terms);
  writeSubGame(folder.path, series, reportOf(evidence));
  const path = `${folder.path}/${artifactName("log", series.gameId, evidence.number)}`;
  if (edit !== undefined) {
    const log = JSON.parse(Deno.readTextFileSync(path));
    edit(log);
    Deno.writeTextFileSync(path, JSON.stringify(log));
  }
  if (alone) {
    Deno.removeSync(`${folder.path}/${artifactName("config", series.gameId, evidence.number)}`);
  }
  return readLog(path);
}

/** The live audit, once the log alone has been seen to give the same. */
export function audited(evidence) {
  const live = auditSubGame(evidence), later = auditLog(savedLog(evidence));
  assert.deepEqual([later.verdict, later.notes], [live.verdict, live.notes]);
  return live;
}

const UNSEEN = { records: null, turns: null, claim: null };

/** The audit of evidence without its live turns, and unless `both` without the opponent's records. */
export function fromRecords(evidence, { both = false, claim = evidence.result } = {}) {
  const record = recordOf(evidence), { holder, sides } = record, other = rival(holder);
  const theirs = both ? { ...sides[other], turns: null } : UNSEEN;
  return judge({
    ...record,
    sides: { [holder]: { ...sides[holder], turns: null, claim }, [other]: theirs },
  });
}

/** A dialect of another team, whose step 0 does not make it a Gridlock. */
export function foreign(change = (same) => same) {
  return (payload) => payload.step === 0 ? { step: 0 } : change(payload);
}

export function assertVerdict({ verdict }, kind, by, step, reason) {
  const { reason: given = "", ...rest } = verdict;
  assert.deepEqual(
    rest,
    kind === "verified" ? { kind } : { kind, by, step },
    JSON.stringify(verdict),
  );
  if (reason !== undefined) assert.match(given, reason);
}
