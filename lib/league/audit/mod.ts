/** From records to a verdict. The same code judges a sub-game live and from any team's log. */
import {
  type Cell,
  type Result,
  RESULTS,
  rival,
  type Role,
  ROLES,
  winnerOf,
} from "../../chase/mod.ts";
import { DOUBTS, falseResult, SUB_GAME_CHEATS } from "./cheats.ts";
import { type Evidence, recordOf, type SubGameRecord } from "./evidence.ts";
import { hintNote, lenienciesIn, scentNote, uncheckedIn } from "./notes.ts";
import { isCapture, pathOf, type SubGameReading } from "./reading.ts";
import { readSubGame } from "./referee.ts";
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
  const [, ...cells] = pathOf(game.rules, rival(game.holder), game.sides[rival(game.holder)]);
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
  if (gravest?.kind === "illegal" && otherwise?.by === gravest.by) {
    notes.unshift(`The other axis order fails too, at step ${otherwise.step}: ${otherwise.reason}`);
  } else if (
    gravest?.kind === "incomplete" && otherwise?.by === gravest.by && check.kind === "legal"
  ) {
    notes.unshift(`The likelier reading fails at step ${otherwise.step}: ${otherwise.reason}`);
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
