/** Replays a sub-game through the rules, with as much of each player in sight as there is. */
import {
  type Board,
  type Capture,
  captureOf,
  type Cell,
  emptyBoard,
  isBarrier,
  type Point,
  pointOf,
  type Role,
  type Rules,
  withBarrier,
} from "../../chase/mod.ts";
import { rulesOf } from "../../chase/terms.ts";
import { falseResult, TURN_CHEATS } from "./cheats.ts";
import type { Side, SubGameRecord } from "./evidence.ts";
import { cellIn, samePoint, spelled } from "./loose.ts";
import {
  type CaptureStatus,
  readSide,
  type RulesCheck,
  type SideReading,
  type SubGameReading,
} from "./reading.ts";
import { type Range, rangeAfter, type RevealedTurn } from "./track.ts";
import { type Fault, fault } from "./verdict.ts";

/**
 * Of the axis orders that the records allow, takes one in which the game is legal. Failing that, one
 * in which a capture that the thief admits did happen, and then the one that is legal longest.
 */
export function readSubGame(subGame: SubGameRecord): SubGameReading {
  const rules = rulesOf(subGame.terms);
  const raw = subGame.sides;
  const thieves = readSide(rules, "thief", subGame);
  // A log with no live turns that does not keep the thief's claim has only the police's word for it.
  const thiefSide = {
    ...raw.thief,
    claim: raw.thief.claim ?? (raw.thief.turns ? null : raw.police.claim),
  };
  const failures: { reading: SubGameReading; fault: Fault; fits: boolean; lasts: number }[] = [];
  for (const police of readSide(rules, "police", subGame)) {
    for (const thief of thieves) {
      const check = checkRules(rules, playerOf(raw.police, police), playerOf(thiefSide, thief));
      const reading = { ...subGame, rules, raw, sides: { police, thief }, check };
      const fault = check.kind === "broken" ? check.fault : falseResult(reading);
      if (fault === null) return { ...reading, otherwise: failures[0]?.fault };
      const lasts = (fault.step ?? 0) + Number(check.kind === "legal");
      failures.push({ reading, fault, fits: explainsConcession(reading), lasts });
    }
  }
  const [best, ...others] = failures.sort((a, b) => +b.fits - +a.fits || b.lasts - a.lasts);
  const other = others.find(({ fault }) =>
    fault.by === best.fault.by && fault.reason !== best.fault.reason
  );
  return { ...best.reading, otherwise: other?.fault };
}

/** Whether the thief admits a capture, and stood where the police's last turn would make one. */
function explainsConcession({ rules: { size }, raw, sides }: SubGameReading): boolean {
  const last = sides.thief.turns.at(-1), policeTurns = sides.police.turns;
  const thiefCell = cellIn(size, last?.from), claim = policeTurns.at(-1)?.claim;
  if (thiefCell === null) return false;
  const admits = last!.conceded || raw.thief.claim === "capture";
  const board = withListed(emptyBoard(size), policeTurns.map(({ barrier }) => barrier));
  return admits && captureOf(board, thiefCell, cellIn(size, claim)) !== null;
}

interface AuditedPlayer {
  /** Null if nothing is known of this player. */
  readonly turns: readonly RevealedTurn[] | null;
  readonly claim: string | null;
  /** It is known to seal exactly what it sends. */
  readonly strict: boolean;
}

function playerOf(side: Side, { turns, strict }: SideReading): AuditedPlayer {
  const seen = side.records !== null || side.turns !== null;
  // Past a gap with no live turn, an unseen barrier or claim could explain anything.
  const gap = turns.findIndex(({ live, record }) => live === null && record === null);
  const known = gap < 0 ? turns : turns.slice(0, gap);
  return { turns: seen ? known : null, claim: gap < 0 ? side.claim : null, strict };
}

function checkRules(rules: Rules, police: AuditedPlayer, thief: AuditedPlayer): RulesCheck {
  const distantMisses: number[] = [];
  let board = emptyBoard(rules.size), status: CaptureStatus = "free", boardKnown = true, step = 1;
  let thiefCell: Cell | null = rules.start.thief;
  const ranges: Record<Role, Range> = { police: [rules.start.police], thief: [rules.start.thief] };

  const broken = (by: Role, offence: string, kind: Fault["kind"] = "illegal"): RulesCheck => ({
    kind: "broken",
    fault: fault(kind, by, step, offence),
    status,
  });
  const missing = (by: Role, though: string): RulesCheck =>
    broken(by, `'s step ${step} is missing, though ${though}`, "incomplete");
  const legal = (ending: "capture" | "survival" | null, steps: number): RulesCheck => ({
    kind: "legal",
    ending,
    tacit: ending === "capture" && !thief.turns![steps - 1].conceded,
    status,
    steps,
    distantMisses,
  });
  const offenceIn = (role: Role, turn: RevealedTurn, concedes: boolean): string | null => {
    const { strict } = role === "police" ? police : thief, range = ranges[role];
    const context = { rules, board, boardKnown, role, range, turn, strict, status, concedes };
    return TURN_CHEATS.reduce<string | null>((found, check) => found ?? check(context), null);
  };

  for (;; step++) {
    const thiefTurn = thief.turns?.[step - 1], policeTurn = police.turns?.[step - 1];
    if (thiefTurn === undefined && policeTurn === undefined) {
      return legal(null, step - (thief.turns ? 1 : 0));
    }
    if (thiefTurn === undefined && thief.turns !== null) {
      return missing("thief", "the police answered it");
    }
    if (thiefTurn !== undefined) {
      if (police.turns === null && step > 1) {
        board = withListed(board, thiefTurn.facts.listed ?? []);
        status = statusAsTold(board, thiefCell, thiefTurn);
      }
      const isLast = step === thief.turns!.length, admits = isLast && thief.claim === "capture";
      const unanswered = police.turns !== null && policeTurn === undefined;
      const concedes = concession(status, thiefTurn, admits, unanswered);
      const offence = offenceIn("thief", thiefTurn, concedes);
      if (offence !== null) return broken("thief", offence);
      // Where a team's own games give the police a last move, its thief's log admits the capture.
      const lastMove = admits && policeTurn?.live === null && thiefTurn.live === null;
      if (concedes || (step >= rules.maxSteps && !lastMove)) {
        if (isLast) return legal(concedes ? "capture" : "survival", step);
        step++;
        return broken("thief", "played on after the sub-game had ended");
      }
      thiefCell = cellIn(rules.size, thiefTurn.to);
      ranges.thief = rangeAfter(board, ranges.thief, thiefTurn);
      status = police.turns === null ? "unknown" : "free";
    } else if (step >= rules.maxSteps) return legal("survival", step);
    else thiefCell = null;

    if (policeTurn === undefined) {
      if (police.turns === null) continue;
      if (step === thief.turns!.length) return legal(null, step);
      // A concession under this step's number can be sent before the police has moved.
      if (thief.turns![step].live?.step === step) continue;
      return missing("police", "the thief played on");
    }
    const offence = offenceIn("police", policeTurn, false);
    if (offence !== null) return broken("police", offence);
    ranges.police = rangeAfter(board, ranges.police, policeTurn);
    if (policeTurn.barrier) board = withBarrier(board, cellIn(rules.size, policeTurn.barrier)!);
    boardKnown &&= policeTurn.barrier !== undefined;

    const { claim, to, barrier } = policeTurn;
    // Walls come first: a walled-in thief may concede tacitly, and a claimed one may not.
    const captures = (cell: Cell): Capture | null =>
      captureOf(board, cell, null) ?? captureOf(board, cell, cellIn(rules.size, claim));
    if (thiefCell !== null) status = captures(thiefCell) ?? "free";
    else status = thiefTurn === undefined || ranges.thief.some(captures) ? "unknown" : "free";
    const mayHaveClaimed = claim === undefined &&
      ranges.police.some((cell) => ranges.thief.includes(cell));
    if (status === "free" && (mayHaveClaimed || !boardKnown)) status = "unknown";

    // With the thief out of sight, a capture that no recent barrier explains was made by the claim.
    const onlyByClaim = thiefCell === null && boardKnown && police.claim === "capture" &&
      step === police.turns!.length && !barrier && !police.turns![step - 2]?.barrier;
    if (onlyByClaim && claim === null) status = "free";
    if (
      claim && !ranges.police.includes(cellIn(rules.size, claim) ?? -1) &&
      !samePoint(claim, barrier)
    ) {
      if (status === "claim" || onlyByClaim) {
        const at = to ? `, at ${spelled(to)}` : "";
        return broken("police", `claimed a capture at ${spelled(claim)} from afar${at}`);
      }
      distantMisses.push(step);
    }
  }
}

/** The board with those of these barriers that are on it and new. */
function withListed(board: Board, listed: readonly (Point | null | undefined)[]): Board {
  return listed.reduce((known, point) => {
    const cell = cellIn(known.size, point);
    return cell === null || isBarrier(known, cell) ? known : withBarrier(known, cell);
  }, board);
}

/** With no police in sight, the thief's own record tells what was claimed and walled. */
function statusAsTold(
  board: Board,
  thiefCell: Cell | null,
  { response, facts }: RevealedTurn,
): CaptureStatus {
  if (thiefCell === null) return "unknown";
  const claimed = samePoint(response?.claim, pointOf(board.size, thiefCell));
  const capture = captureOf(board, thiefCell, claimed ? thiefCell : null);
  return capture ?? (facts.listed && (response?.claim || response === null) ? "free" : "unknown");
}

/**
 * `admits`: this is the thief's last turn, and its audit claims a capture. `unanswered`: the police
 * is known to have played no turn after it.
 */
function concession(
  status: CaptureStatus,
  { conceded, response, from, to, live }: RevealedTurn,
  admits: boolean,
  unanswered: boolean,
): boolean {
  if (conceded) return true;
  if (!admits || status === "free" || live?.win_claim?.type === "survival") return false;
  // Some thieves take one more step as they concede, and seal no answer.
  if (response === undefined && (status !== "unknown" || unanswered)) return true;
  // A walled-in thief that goes no further has conceded, whatever its last answer said.
  return status !== "claim" && !(from && to && !samePoint(from, to));
}
