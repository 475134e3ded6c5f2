/** From records to a verdict and its notes. The same code judges live play and any team's log. */
import {
  type Cell,
  type Result,
  RESULTS,
  rival,
  type Role,
  ROLES,
  winnerOf,
} from "../../chase/mod.ts";
import { count, printable } from "../../platform/text.ts";
import { DOUBTS, falseResult, openingBinds, openingMismatch, SUB_GAME_CHEATS } from "./cheats.ts";
import { type Evidence, recordOf, type SubGameRecord } from "./evidence.ts";
import { hintTruths, isCapture, type SubGameReading } from "./reading.ts";
import { readSubGame } from "./referee.ts";
import { hintOf } from "./track.ts";
import type { Audit, Fault } from "./verdict.ts";

export { type Evidence, joined, recordOf, type SubGameRecord } from "./evidence.ts";
export { maxRecords } from "./binding.ts";
export { commitOf, subGameOf } from "./records.ts";
export { type Step, stepsOf } from "./steps.ts";
export type { Audit, Verdict } from "./verdict.ts";

const GRAVEST_FIRST = ["tampered", "illegal", "incomplete"] as const;

/** Judges a sub-game that has just ended. */
export function auditSubGame(evidence: Evidence): Audit {
  return judge(recordOf(evidence));
}

/** The same, with the opponent's cell after each step, for as long as that is known. */
export function auditWithPath(
  evidence: Evidence,
): { readonly audit: Audit; readonly theirPath: readonly Cell[] } {
  const game = readSubGame(recordOf(evidence));
  const [, ...cells] = game.sides[rival(game.holder)].path;
  const theirPath = cells.slice(0, [...cells, null].indexOf(null)) as Cell[];
  return { audit: auditOf(game), theirPath };
}

export function judge(subGame: SubGameRecord): Audit {
  return auditOf(readSubGame(subGame));
}

function auditOf(game: SubGameReading): Audit {
  const { holder, sides, check, otherwise } = game;
  const faults = [rival(holder), holder].flatMap((role) =>
    // Play stopped at a violation, so what the offender revealed afterwards is beside the point.
    sides[role].violation ??
      [...sides[role].faults, ...SUB_GAME_CHEATS.flatMap((cheat) => cheat(game, role) ?? [])]
  );
  if (check.kind === "broken") faults.push(check.fault);
  const gravest =
    GRAVEST_FIRST.flatMap((kind) => faults.find((one) => one.kind === kind) ?? []).at(0) ??
      [falseResult, ...DOUBTS].reduce<Fault | null>((found, check) => found ?? check(game), null);

  const checked = checksOf(game), unchecked = uncheckedIn(game);
  const notes = [...unchecked, ...lenienciesIn(game)];
  if (gravest && otherwise?.by === gravest.by) {
    const where = `at step ${otherwise.step}: ${otherwise.reason}`;
    if (gravest.kind === "illegal") notes.unshift(`The other axis order fails too, ${where}`);
    if (gravest.kind === "incomplete" && check.kind === "legal") {
      notes.unshift(`The likelier reading fails ${where}`);
    }
  }
  // The holder's own scent and hints are no news, unless its side is all there is.
  const watched = sides[rival(holder)].records.length ? rival(holder) : holder;
  const observed = { scent: scentNote(game, watched), hints: hintNote(game, watched) };
  for (const [name, note] of Object.entries(observed)) {
    if (note === null) continue;
    checked.push(name);
    notes.push(note);
  }
  return {
    verdict: gravest ?? { kind: "verified" },
    checked,
    notes,
    unchecked,
    provenResult: provenResultOf(game, gravest),
    scentForged: sides[rival(holder)].scent?.kind === "forged",
  };
}

function provenResultOf({ check, sides }: SubGameReading, gravest: Fault | null): Result | null {
  if (gravest?.kind === "tampered") return "tamper_forfeit";
  const captured = isCapture(check.status);
  if (gravest?.kind === "incomplete") return gravest.by === "thief" && captured ? "capture" : null;
  if (check.kind === "broken") {
    return captured && check.fault.by === "thief" ? "capture" : "technical_loss";
  }
  const ending = check.ending ?? (captured ? "capture" : null);
  // Forged scent leaves legal moves, but the game that they won was not a fair one.
  const unfair = ending !== null && sides[winnerOf(ending)!].scent?.kind === "forged";
  return unfair ? "technical_loss" : ending ?? (gravest && "technical_loss");
}

function checksOf({ raw, holder, greetingNonces, sides, check }: SubGameReading): string[] {
  const any = (test: (role: Role) => boolean): boolean => ROLES.some(test);
  const placed = (role: Role): boolean => sides[role].turns.some(({ to }) => to);
  const ran = {
    hashes: any((role) => sides[role].records.length > 0),
    commitments: any((role) => sides[role].entries.some(({ live, record }) => live && record)),
    run: greetingNonces !== null && any((role) => sides[role].strict),
    moves: any(placed),
    barriers: sides.police.turns.some(({ barrier }) => barrier !== undefined),
    captures: placed("thief") && sides.police.entries.length > 0,
    result: check.kind === "legal" && RESULTS.includes(raw[holder].claim as Result),
  };
  return Object.entries(ran).flatMap(([name, didRun]) => didRun ? name : []);
}

/** What the evidence did not allow. */
function uncheckedIn({ holder, raw, sides }: SubGameReading): string[] {
  const notes: string[] = [], { claim, turns: sent } = raw[holder];
  if (sent === null && (claim === "timeout" || claim === "technical_loss")) {
    notes.push(
      "The sub-game was not played to its end, and this log cannot show whose fault that is.",
    );
  }
  if (claim !== null && !RESULTS.includes(claim as Result)) {
    notes.push(`The league knows no result "${printable(claim, 40)}", so it was not checked.`);
  }
  for (const role of ROLES) {
    const { records, turns } = sides[role], side = raw[role];
    if (side.records === null && side.turns === null) {
      notes.push(`One side only: the ${role}'s records are not in this log.`);
    } else if (records.length === 0 && side.turns?.length) {
      notes.push(`The ${role}'s moves were not revealed, so they were not checked.`);
    }
    const lost = turns.find(({ to, seal }) => !to && seal === "intact");
    if (lost) {
      notes.push(
        `The ${role} seals no readable position or move at step ${lost.step}, so its path was not checked there.`,
      );
    }
  }
  return notes;
}

/** What was read generously, which is worth knowing and accuses nobody. */
function lenienciesIn(game: SubGameReading): string[] {
  const { holder, raw, sides, check } = game, other = rival(holder), notes: string[] = [];
  const mismatch = openingBinds(game, other) ? null : openingMismatch(game, other);
  if (mismatch !== null) notes.push(`The ${other}'s step 0 seals ${mismatch}.`);
  for (const role of ROLES) {
    const { records, swapped, byScent } = sides[role];
    if (byScent) {
      const order = swapped === "scent" ? ", rows and columns exchanged" : "";
      notes.push(
        `The ${role}'s records do not give its path, so it was read from its scent${order}.`,
      );
    }
    if (records.some(({ formula }) => formula === "nonce inside")) {
      notes.push(`The ${role} hashes its nonce inside the payload, which other teams may refuse.`);
    }
    if (swapped === "cells") notes.push(`The ${role} seals its cells as [col, row].`);
    if (swapped === "compass") {
      notes.push(`The ${role} names its moves with rows and columns exchanged.`);
    }
    if (records.some(({ escaped }) => escaped)) {
      notes.push(
        `The ${role} escapes non-ASCII text before hashing, which other teams may refuse.`,
      );
    }
    if (records.length > 1 && records.every(({ hash }) => hash === "fails")) {
      notes.push(
        `Every record of the ${role} fails: compare how the two teams serialise and hash before suspecting forgery.`,
      );
    }
  }
  if (check.kind === "broken") return notes;
  const { ending, status, steps, distantMisses } = check;
  const recorded = raw[holder].claim, theirs = raw[other].claim;
  if (theirs !== null && recorded !== null && theirs !== recorded) {
    const claims = [theirs, recorded].map((claim) => printable(claim, 40));
    notes.push(`The ${other} claims ${claims[0]} where the ${holder} records ${claims[1]}.`);
  }
  if (ending === null && recorded === "timeout" && isCapture(status)) {
    notes.push(`The police's step ${steps} was a capture, but no answer to it came.`);
  }
  if (
    ending === null && recorded === "capture" && sides.police.turns.length >= game.rules.maxSteps
  ) {
    notes.push(
      `The capture came at the police's step ${steps}, which league play does not give it.`,
    );
  }
  if (distantMisses.length > 0) {
    const when = `${count(distantMisses.length, "time")}, first at step ${distantMisses[0]}`;
    notes.push(`The police claimed a distant cell ${when}, and missed.`);
  }
  return notes;
}

/** How a player's scent compares with its path; null if that cannot be told, or it is forged. */
function scentNote({ sides }: SubGameReading, role: Role): string | null {
  const { scent, frames } = sides[role], whose = `The ${role}'s scent`;
  if (scent === null || scent.kind === "forged") return null;
  if (scent.kind === "unknown model") {
    const share = `${scent.misfits.length} of ${count(frames.length, "frame")}`;
    return `${whose} fits neither league model in ${share}, first at step ${scent.misfits[0]}.`;
  }
  const late = scent.lag === null
    ? ", late"
    : scent.lag > 0
    ? `, ${count(scent.lag, "step")} late`
    : "";
  const order = scent.mirrored ? ", rows and columns exchanged" : "";
  return `${whose} matched its path (${scent.model} model${late}${order}).`;
}

/** How many of a player's hints were true of the turn they came with; null if it gave none. */
function hintNote(game: SubGameReading, role: Role): string | null {
  if (!game.sides[role].turns.some((turn) => turn.from && turn.to && hintOf(turn))) return null;
  const checkable = hintTruths(game, role).filter((truth) => truth !== null);
  if (checkable.length === 0) {
    return `None of the ${role}'s hints said anything that can be checked.`;
  }
  const share = `${checkable.filter(Boolean).length} of the ${checkable.length}`;
  return `The ${role}'s hints were true in ${share} that can be checked.`;
}
