/**
 * Every cheat that can hide behind intact hashes. To catch a new one, write its check here and add
 * it to `TURN_CHEATS` or `SUB_GAME_CHEATS`, or to `DOUBTS` if the evidence cannot prove it.
 */
import {
  type Board,
  type Breach,
  breachOf,
  cellAt,
  isBarrier,
  type Point,
  pointOf,
  type Result,
  rival,
  type Role,
  type Rules,
  winnerOf,
} from "../../chase/mod.ts";
import { count, printable } from "../../platform/text.ts";
import { earlySurvival } from "./binding.ts";
import { flip } from "./dialects.ts";
import { asFields, asInteger, asText, samePoint, spelled } from "./loose.ts";
import { type CaptureStatus, isCapture, type SubGameReading } from "./reading.ts";
import { isDeclaration } from "./records.ts";
import { strayStep } from "./scent.ts";
import { type Range, type RevealedTurn, targetOf } from "./track.ts";
import { type Fault, fault } from "./verdict.ts";

/** A turn, and the game as it stood before it. */
interface TurnInContext {
  readonly rules: Rules;
  readonly board: Board;
  /** False once a police turn may have placed a barrier that is not on `board`. */
  readonly boardKnown: boolean;
  readonly role: Role;
  readonly range: Range;
  readonly turn: RevealedTurn;
  readonly strict: boolean;
  /** How the police's last turn left the thief, and whether this turn of the thief's concedes. */
  readonly status: CaptureStatus;
  readonly concedes: boolean;
}

/** Each says what the player did wrong in one turn, or null. The first answer is the verdict. */
export const TURN_CHEATS: readonly ((context: TurnInContext) => string | null)[] = [
  sealDiffersFromTurn,
  illegalBarrier,
  illegalMove,
  hiddenBarrier,
  falseAnswer,
];

/** Each judges one player's whole sub-game. */
export const SUB_GAME_CHEATS: readonly ((game: SubGameReading, role: Role) => Fault | null)[] = [
  replayedSubGame,
  replacedOpening,
  forgedScent,
  withheldRecords,
];

/** Each says why a sub-game in which no cheat is proved is still not confirmed. */
export const DOUBTS: readonly ((game: SubGameReading) => Fault | null)[] = [silence, uncheckedWin];

/** Some teams leave a field out of the seal or trim a hint afterwards; a `strict` one does not. */
function sealDiffersFromTurn(
  { turn: { live, record, facts }, strict }: TurnInContext,
): string | null {
  if (live === null || record === null || record.hash === "closed") return null;
  const named = (point: Point | null): string => point ? spelled(point) : "no cell";
  if (facts.barrier && !live.barrier_placed) {
    return `sealed a barrier at ${spelled(facts.barrier)} that it never announced`;
  }
  if (facts.barrier !== undefined && !samePoint(facts.barrier, live.barrier_placed)) {
    return `announced a barrier at ${named(live.barrier_placed)} but sealed ${
      named(facts.barrier)
    }`;
  }
  const sent = live.capture_claim, sealed = facts.claim ?? null;
  const agrees = samePoint(sealed, sent) ||
    (!strict && (!sealed || !sent || samePoint(sealed, flip(sent))));
  if (!agrees) return `claimed ${named(sent)} but sealed a claim of ${named(sealed)}`;
  const said = live.claim_response?.caught ?? false;
  if ((facts.response || strict) && (facts.response?.caught ?? false) !== said) {
    return `answered "${said ? "caught" : "not caught"}" but sealed the opposite`;
  }
  if (!strict) return null;
  const answered = live.claim_response?.claim ?? null, kept = facts.response?.claim ?? null;
  if (!samePoint(answered, kept)) {
    return `answered a claim at ${named(answered)} but sealed ${named(kept)}`;
  }
  return record.payload.hint !== live.hint ? "sent another hint than it sealed" : null;
}

function illegalBarrier({ rules, board, role, range, turn }: TurnInContext): string | null {
  const { barrier, from } = turn;
  if (!barrier) return null;
  const cell = cellAt(rules.size, barrier), placed = `placed a barrier at ${spelled(barrier)}`;
  if (cell === null) return `${placed}, off the board`;
  const origin = range.find((at) => at === cell || board.exits[at].includes(cell)) ?? range[0];
  const breach = breachOf(rules, board, role, origin, { kind: "barrier", cell });
  if (breach === null) return null;
  const why: Partial<Record<Breach, string>> = {
    "barrier by the thief": "which only the police may do",
    "barrier on a barrier": "where there already was one",
    "barrier out of reach": `out of reach from ${
      from ? spelled(from) : "wherever it could have been"
    }`,
    "barrier over the quota": `over the quota of ${rules.barrierQuota}`,
  };
  return `${placed}, ${why[breach]}`;
}

function illegalMove({ rules, board, role, range, turn, concedes }: TurnInContext): string | null {
  const { from, to, facts: { token } } = turn;
  // The game was over before a concession, whose move some teams copy from the turn before.
  if (to === undefined || concedes) return null;
  const cell = cellAt(rules.size, to);
  if (cell === null) return `left the board for ${spelled(to)}`;
  const move = { kind: "move", cell } as const;
  const inReach = range.some((origin) => breachOf(rules, board, role, origin, move) === null);
  if (!inReach && isBarrier(board, cell)) return `stepped onto the barrier at ${spelled(to)}`;
  if (from === undefined) {
    return inReach ? null : `jumped to ${spelled(to)}, which its unreadable steps cannot reach`;
  }
  if (!inReach) {
    const diagonal = Math.abs(to[0] - from[0]) === 1 && Math.abs(to[1] - from[1]) === 1;
    return `${diagonal ? "moved diagonally" : "jumped"} from ${spelled(from)} to ${spelled(to)}`;
  }
  const stayed = samePoint(from, to), target = targetOf(turn);
  if (turn.barrier) return stayed ? null : "moved and placed a barrier in one turn";
  if (token?.kind !== "move" || samePoint(target, to)) return null;
  // A peer whose brain walks into a wall may seal that move and stand still.
  const aim = cellAt(rules.size, target!);
  if (stayed && (aim === null || isBarrier(board, aim))) return null;
  return `sealed the move ${token.text} but went from ${spelled(from)} to ${spelled(to)}`;
}

function hiddenBarrier({ board, boardKnown, role, turn }: TurnInContext): string | null {
  if (role === "thief" || !boardKnown) return null;
  const hidden = turn.facts.listed?.find((point) =>
    !samePoint(point, turn.barrier) && !isBarrier(board, cellAt(board.size, point) ?? -1)
  );
  if (hidden === undefined) return null;
  const how = turn.live ? "that it never announced" : "that none of its turns placed";
  return `sealed a barrier at ${spelled(hidden)} ${how}`;
}

function falseAnswer({ rules, role, turn, status, concedes }: TurnInContext): string | null {
  if (role === "police") return null;
  const at = turn.from ? ` at ${spelled(turn.from)}` : "";
  if (concedes) return status === "free" ? `conceded a capture${at} that never happened` : null;
  if (status === "claim") return `denied its capture${at}, the cell that the police claimed`;
  if (status === "barrier") return `denied its capture${at}, where the police placed a barrier`;
  if (status === "enclosure") return `denied its capture${at}, where it was walled in on all sides`;
  const early = turn.facts.claimsSurvival && turn.step < rules.maxSteps;
  return early ? earlySurvival(rules, turn.step) : null;
}

function replayedSubGame(game: SubGameReading, role: Role): Fault | null {
  const mismatch = openingMismatch(game, role);
  if (mismatch === null || !openingBinds(game, role)) return null;
  return fault("illegal", role, 0, `replayed another sub-game: its step 0 seals ${mismatch}`);
}

/** Other teams number and name games in their own ways, in their step 0 and in their logs. */
export function openingBinds(game: SubGameReading, role: Role): boolean {
  return role === game.holder || (game.sides[role].strict && game.greetingNonces !== null);
}

/** What a player's step 0 seals that is not of this sub-game and this run, or null. */
export function openingMismatch(game: SubGameReading, role: Role): string | null {
  const { opening } = game.sides[role], number = asInteger(opening.sub_game_number);
  const differs = (sealed: unknown, known: unknown): boolean =>
    sealed !== null && (known ?? null) !== null && sealed !== known;
  const nonceDiffers = (of: Role): boolean =>
    differs(asText(asFields(opening.greeting_nonces)?.[of]), game.greetingNonces?.[of]);
  if (differs(number, game.number)) return `sub-game ${number}, not ${game.number}`;
  if (differs(asText(opening.game_uid), game.gameUid)) return "another game_uid";
  // The rival's nonce is the proof of freshness. A player's own changes if it restarts and greets again.
  const stale = nonceDiffers(rival(role)) || (role === game.holder && nonceDiffers(role));
  return stale ? "the greeting nonces of another run" : null;
}

/** Gridlock seals the commit of its step 0 into its first turn, which shows that it came before play. */
function replacedOpening({ sides }: SubGameReading, role: Role): Fault | null {
  const { turns, records, opening } = sides[role];
  const promised = asText(turns[0]?.record?.payload.step_zero_commit);
  const revealed = records.find(({ payload }) => payload === opening);
  if (promised === null || revealed?.commit === promised) return null;
  if (revealed) {
    return fault("tampered", role, 0, "'s step 0 is not the one that its first turn sealed");
  }
  // Some teams' logs keep the turns alone.
  return turns[0].live && fault("incomplete", role, 0, "did not reveal step 0");
}

function forgedScent({ rules, sides, check }: SubGameReading, role: Role): Fault | null {
  const { scent, turns } = sides[role];
  // An illegal move often leaves the scent behind as well, and is the plainer fault.
  const brokeRule = check.kind === "broken" && check.fault.kind === "illegal" &&
    check.fault.by === role;
  if (scent?.kind !== "forged" || brokeRule) return null;
  const { step, cell } = scent, stood = turns[step - 1].to;
  const shown = `it shows ${spelled(pointOf(rules.size, cell))}${
    stood ? `, and the ${role} stood on ${spelled(stood)}` : ""
  }`;
  return fault("illegal", role, step, `forged its scent: at step ${step} ${shown}`);
}

function withheldRecords({ holder, raw, sides }: SubGameReading, role: Role): Fault | null {
  const { records, turns, declared } = raw[role], result = raw[holder].claim;
  if (!records?.length) {
    const abandoned = result === "timeout" || result === "technical_loss";
    const neverKept = records === null && turns === null;
    const excused = role !== holder && (neverKept || (abandoned && !declared?.records));
    if (excused) return null;
    return fault("incomplete", role, turns?.length === 0 ? 0 : 1, "revealed no records");
  }
  const { entries, records: read } = sides[role];
  const step = entries.findIndex(({ seal }) => seal === "unrevealed") + 1;
  if (step > 0) return fault("incomplete", role, step, `did not reveal step ${step}`);
  const opening = read.find(({ payload }) => isDeclaration(payload));
  if (opening?.hash === "closed") return fault("incomplete", role, 0, "did not reveal step 0");
  if (records.length >= (declared?.records ?? 0)) return null;
  const offence = `has ${count(records.length, "record")} where the summary counts ${
    declared!.records
  }`;
  return fault("incomplete", role, opening ? null : 0, offence);
}

/** A result that the moves do not give. It means something only where all else is in order. */
export function falseResult({ rules, holder, raw, sides, check }: SubGameReading): Fault | null {
  if (check.kind === "broken") return null;
  const other = rival(holder), { ending, tacit, steps, status } = check;
  const recorded = raw[holder].claim, theirs = raw[other].claim;
  const untrue = (by: Role, verb: string, claim: string): Fault => {
    const truth = ending === null
      ? `the moves stop after ${count(steps, "step")} of ${rules.maxSteps} with no capture`
      : `the moves end in ${ending} at step ${steps}`;
    return fault("illegal", by, steps, `${verb} ${printable(claim, 40)}, but ${truth}`);
  };
  const fits = (claim: string, by: Role): boolean => {
    if (ending !== null) return claim === ending;
    if (claim === "capture") return status !== "free";
    // Each turn waits for its answer, so only the thief's very last can have been lost.
    const played = steps + Number(sides.thief.undelivered && by === "thief");
    return (status === "free" || status === "unknown") && played >= rules.maxSteps;
  };
  const decisive = (claim: string | null): claim is string =>
    claim === "capture" || claim === "survival";

  // A log that keeps only the opponent's claim has nothing to hold that claim against.
  const heard = raw[other].records !== null;
  if (heard && decisive(theirs) && !fits(theirs, other)) {
    return untrue(other, "claims", theirs);
  }
  // A tacit concession may come after the police has had to settle the result without it.
  const uninformed = tacit &&
    (recorded === "timeout" || (recorded === "survival" && steps >= rules.maxSteps));
  if (!uninformed && decisive(recorded) && !fits(recorded, holder)) {
    return untrue(holder, "records", recorded);
  }
  if (!uninformed && recorded !== null && !decisive(recorded) && ending !== null) {
    // The thief's last turn may have been lost on the way, unless the police shows that it came.
    const arrived = holder === "police" ? raw.thief.turns !== null : theirs === ending;
    const forfeit = recorded === "tamper_forfeit" && raw[other].turns === null;
    if (arrived && !forfeit) return untrue(holder, "records", recorded);
  }
  return null;
}

/** A timeout proves nothing: the network may be at fault, or a player that saw how it would end. */
function silence({ holder, raw, sides, check }: SubGameReading): Fault | null {
  const other = rival(holder), recorded = raw[holder].claim;
  const abandoned = recorded === "timeout" || recorded === "technical_loss";
  if (!abandoned || raw[other].turns === null) return null;
  const step = sides[other].turns.length + 1;
  const caught = other === "thief" && isCapture(check.status);
  const when = step === 1 ? "before its first turn" : `after its step ${step - 1}`;
  const shown = caught ? ", and its own reveal shows that it had been caught" : "";
  return fault("incomplete", other, step, `fell silent ${when}${shown}`);
}

/** What is no proof of a cheat can still hide one, so a win that leans on it is not confirmed. */
function uncheckedWin(
  { rules, holder, raw, sides, check, otherwise }: SubGameReading,
): Fault | null {
  const winner = winnerOf(raw[holder].claim as Result);
  if (winner === null || check.kind === "broken") return null;
  const { turns, doubtful, byScent, scent, frames, path } = sides[winner];
  const seenLive = raw[winner].turns !== null;
  // A team's word on its own path is all that its lone log has.
  if (winner === holder && !seenLive) return null;
  const doubt = (step: number | null, why: string): Fault =>
    fault("incomplete", winner, step, `won, but ${why}`);
  // The thief's last frame is not read, and one step is bound by the one before.
  const hidden = turns.find(({ to, step }) => !to && step < turns.length);
  if (hidden) {
    return doubt(
      hidden.step,
      `neither its records nor its scent show where it stood at step ${hidden.step}`,
    );
  }
  if (doubtful || otherwise?.by === winner) {
    return doubt(null, "only in a reading of the records that play does not support");
  }
  if (byScent === "late") {
    return doubt(null, "only its late scent shows its path, which it could choose in hindsight");
  }
  // Such scent has been followed along the path already.
  const isPlain = scent?.kind === "exact" && scent.lag !== null;
  const astray = !isPlain && strayStep(rules, frames, path);
  if (astray) return doubt(astray, `its scent leads away from its path at step ${astray}`);
  const [claimed] = winner === "police" && seenLive ? check.distantMisses : [];
  return claimed
    ? doubt(claimed, `at step ${claimed} it claimed a cell where it did not stand`)
    : null;
}
