import { type Board, type Cell, isBarrier } from "./board.ts";
import type { ScentRules } from "./scent.ts";

export const ROLES = ["police", "thief"] as const;
export type Role = typeof ROLES[number];

export function rival(role: Role): Role {
  return role === "police" ? "thief" : "police";
}

/** `own` under `role`, and `other` under its rival. */
export function byRole<T>(role: Role, own: T, other: T): Record<Role, T> {
  return role === "police" ? { police: own, thief: other } : { police: other, thief: own };
}

/** The largest board and the longest sub-game that Gridlock plays or audits. */
export const MAX_BOARD_SIZE = 20;
export const MAX_STEPS = 1000;

/** What the two teams agreed, as far as it bears on play. */
export interface Rules {
  readonly size: number;
  readonly barrierQuota: number;
  /** The thief survives by completing this step, so the police gets one move fewer. */
  readonly maxSteps: number;
  readonly start: Readonly<Record<Role, Cell>>;
  readonly scent: ScentRules;
  readonly hintMaxWords: number;
}

/** One turn. A move to the player's own cell is a stay; only the police places barriers. */
export interface Action {
  readonly kind: "move" | "barrier";
  readonly cell: Cell;
}

/** Where a player that stood on `from` is after the action. */
export function cellAfter(from: Cell, action: Action): Cell {
  return action.kind === "move" ? action.cell : from;
}

/**
 * The actions worth choosing from: stay, step, and for the police a barrier on a neighbour.
 * A barrier on the police's own cell is legal but not offered, as other auditors may refuse it.
 */
export function actionsOf(rules: Rules, board: Board, role: Role, from: Cell): Action[] {
  const actions: Action[] = [{ kind: "move", cell: from }];
  for (const cell of board.exits[from]) actions.push({ kind: "move", cell });
  if (role === "police" && barriersLeft(rules, board) > 0) {
    for (const cell of board.exits[from]) actions.push({ kind: "barrier", cell });
  }
  return actions;
}

export function barriersLeft(rules: Rules, board: Board): number {
  return rules.barrierQuota - board.barriers.length;
}

export type Breach =
  | "not a single step"
  | "onto a barrier"
  | "barrier by the thief"
  | "barrier out of reach"
  | "barrier on a barrier"
  | "barrier over the quota";

/** The rule that an action breaks, or null if it is legal. */
export function breachOf(
  rules: Rules,
  board: Board,
  role: Role,
  from: Cell,
  { kind, cell }: Action,
): Breach | null {
  const inReach = cell === from || board.exits[from].includes(cell);
  if (kind === "move") {
    if (inReach) return null;
    return isBarrier(board, cell) ? "onto a barrier" : "not a single step";
  }
  if (role === "thief") return "barrier by the thief";
  if (isBarrier(board, cell)) return "barrier on a barrier";
  if (!inReach) return "barrier out of reach";
  return barriersLeft(rules, board) > 0 ? null : "barrier over the quota";
}

export type Capture = "claim" | "barrier" | "enclosure";

/**
 * How a police turn caught the thief, or null if it did not. `board` already holds that turn's
 * barrier. Sharing a cell is no capture unless the police claims it.
 */
export function captureOf(board: Board, thief: Cell, claim: Cell | null): Capture | null {
  if (isBarrier(board, thief)) return "barrier";
  if (claim === thief) return "claim";
  return board.exits[thief].length === 0 ? "enclosure" : null;
}
