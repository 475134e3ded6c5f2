/** What is worth knowing about a sub-game and accuses nobody. */
import { type Result, RESULTS, rival, type Role, ROLES } from "../../chase/mod.ts";
import { readHint } from "../../engine/hints/reading.ts";
import { count, printable } from "../../platform/text.ts";
import { openingBinds, openingMismatch } from "./cheats.ts";
import { memoized } from "./loose.ts";
import { isCapture, pathOf, type SubGameReading } from "./reading.ts";
import { hintOf } from "./track.ts";

/** What the evidence did not allow. */
export function uncheckedIn({ holder, raw, sides }: SubGameReading): string[] {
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

/** What was read generously. */
export function lenienciesIn(game: SubGameReading): string[] {
  const { holder, raw, sides, check } = game, other = rival(holder), notes: string[] = [];
  const mismatch = openingBinds(game, other) ? null : openingMismatch(game, other);
  if (mismatch !== null) notes.push(`The ${other}'s step 0 seals ${mismatch}.`);
  for (const role of ROLES) {
    const { records, swapped, byScent } = sides[role];
    if (byScent) {
      notes.push(
        `The ${role}'s records do not give its path, so it was read from its scent${
          swapped === "scent" ? ", rows and columns exchanged" : ""
        }.`,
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
    const { length, 0: first } = distantMisses;
    notes.push(
      `The police claimed a distant cell ${
        count(length, "time")
      }, first at step ${first}, and missed.`,
    );
  }
  return notes;
}

/** How a player's scent compares with its path; null if that cannot be told, or it is forged. */
export function scentNote({ sides }: SubGameReading, role: Role): string | null {
  const { scent, frames } = sides[role], whose = `The ${role}'s scent`;
  if (scent === null || scent.kind === "forged") return null;
  if (scent.kind === "unknown model") {
    const { misfits } = scent;
    return `${whose} fits neither league model in ${misfits.length} of ${
      count(frames.length, "frame")
    }, first at step ${misfits[0]}.`;
  }
  const late = scent.lag === null
    ? ", late"
    : scent.lag > 0
    ? `, ${count(scent.lag, "step")} late`
    : "";
  const order = scent.mirrored ? ", rows and columns exchanged" : "";
  return `${whose} matched its path (${scent.model} model${late}${order}).`;
}

const hintReader = memoized((name) => {
  const city = JSON.parse(name);
  return memoized((hint) => readHint(hint, city));
});

/** How many of a player's hints were true of the turn they came with; null if it gave none. */
export function hintNote(
  { rules, terms: { setting }, sides }: SubGameReading,
  role: Role,
): string | null {
  const path = pathOf(rules, role, sides[role]);
  const claimIn = hintReader(JSON.stringify({ size: rules.size, setting }));
  let given = 0, checkable = 0, truthful = 0;
  sides[role].turns.forEach((turn, at) => {
    const hint = hintOf(turn), from = path[at], to = path[at + 1];
    if (from === null || to === null) return;
    const wasTrue = claimIn(hint)?.holds(from, to) ?? null;
    if (hint !== "") given++;
    if (wasTrue !== null) checkable++;
    if (wasTrue) truthful++;
  });
  if (given === 0) return null;
  return checkable === 0
    ? `None of the ${role}'s hints said anything that can be checked.`
    : `The ${role}'s hints were true in ${truthful} of the ${checkable} that can be checked.`;
}
