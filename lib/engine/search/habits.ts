import type { Cell } from "../../chase/mod.ts";
import type { Field } from "./field.ts";

/** A rule-of-thumb thief: what it looks for in its next cell, as a weight for each measure. */
export interface Habit {
  /** Cells within three steps. */
  readonly room: number;
  /** Cells that it would reach before the police. */
  readonly territory: number;
  /** Steps from the police. */
  readonly distance: number;
}

/** The habits that the police can recognise, the hardest to catch first. */
export const HABITS: readonly Habit[] = [
  { room: 10, territory: 1, distance: 3 },
  { room: 10, territory: 0, distance: 1 },
  { room: 10, territory: 1, distance: 10 },
  { room: 10, territory: 3, distance: 3 },
  { room: 10, territory: 0, distance: 30 },
  { room: 3, territory: 10, distance: 3 },
  { room: 0, territory: 10, distance: 1 },
  { room: 1, territory: 0, distance: 100 },
];

/** Where a thief with this habit moves, or -1 if it would be caught wherever it went. */
export function replyOf(
  habit: Habit,
  field: Field,
  police: Cell,
  thief: Cell,
  hasBarrier: boolean,
): Cell {
  let reply = -1, highest = -Infinity;
  for (let side = 0; side <= 4; side++) {
    const to = side === 4 ? thief : field.neighbours[4 * thief + side];
    if (field.blocked[to] !== 0 || field.canCapture(police, to, hasBarrier)) continue;
    field.survey(police, to);
    const liking = habit.room * field.room(police, to, 3) + habit.territory * field.territory +
      habit.distance * field.distance;
    if (liking > highest) reply = to, highest = liking;
  }
  return reply;
}
