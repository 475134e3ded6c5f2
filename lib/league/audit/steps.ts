/** Both players' turns as a replay shows them. */
import type { Action, Cell, Frame, Role } from "../../chase/mod.ts";
import type { Intent } from "../../chase/terms.ts";
import type { Seal } from "./binding.ts";
import type { SubGameRecord } from "./evidence.ts";
import { cellIn } from "./loose.ts";
import { hintTruths } from "./reading.ts";
import { readSubGame } from "./referee.ts";
import { hintOf, type RevealedTurn, scentOf } from "./track.ts";

/** One turn, as far as it can be read. A forged or illegal one is given as it was revealed. */
export interface Step {
  readonly role: Role;
  /** From 1, without gaps. */
  readonly step: number;
  /** Where the player stood afterwards. */
  readonly cell: Cell | null;
  /** A barrier is known from the live turn even where the cell is not. */
  readonly action: Action | null;
  readonly claim: Cell | null;
  /** The thief's answer to the claim before, if it gave one. */
  readonly caught: boolean | null;
  /** Every barrier that the record lists, which is all that a lone thief's log tells of them. */
  readonly knownBarriers: readonly Cell[] | null;
  /** Outside text. */
  readonly hint: string;
  /** Whether the hint was true; null if it claims nothing or cannot be checked. */
  readonly truthful: boolean | null;
  readonly intent: Intent | null;
  readonly scent: Frame | null;
  /** The commit sent in play, else the one that the record states. */
  readonly commit: string | null;
  readonly seal: Seal;
  /** The record's payload as JSON, to show as evidence. Outside text. */
  readonly sealed: string | null;
}

/** Each player's turns. A player of whom the record holds nothing has none. */
export function stepsOf(subGame: SubGameRecord): Record<Role, Step[]> {
  const game = readSubGame(subGame);
  const along = (role: Role): Step[] =>
    hintTruths(game, role).map((truthful, at) =>
      stepOf(game.rules.size, role, game.sides[role].turns[at], truthful)
    );
  return { police: along("police"), thief: along("thief") };
}

function stepOf(size: number, role: Role, turn: RevealedTurn, truthful: boolean | null): Step {
  const { live, record, seal } = turn, intent = record?.payload.intent;
  const cell = cellIn(size, turn.to), barrier = cellIn(size, turn.barrier);
  const move: Action | null = cell === null ? null : { kind: "move", cell };
  return {
    role,
    step: turn.step,
    cell,
    action: barrier === null ? move : { kind: "barrier", cell: barrier },
    claim: cellIn(size, turn.claim),
    caught: turn.conceded || (turn.response?.caught ?? null),
    knownBarriers: turn.facts.listed?.flatMap((point) => cellIn(size, point) ?? []) ?? null,
    hint: hintOf(turn),
    truthful,
    intent: intent === "truth" || intent === "lie" ? intent : null,
    scent: scentOf(size, turn),
    commit: live?.commit ?? record?.commit ?? null,
    seal,
    sealed: record && JSON.stringify(record.payload),
  };
}
