import type { Cell } from "../../chase/mod.ts";
import type { Field } from "./field.ts";

/** How well a free thief stands with the police on turn: a whole number, zero or more. */
export type Evaluation = (field: Field, police: Cell, thief: Cell) => number;

/** What one cell of territory is worth, where a step of distance is worth 1. */
export const CELL_WORTH = 10;

/** More than any evaluation gives a thief that the police can still reach. */
function cutOffWorth(field: Field): number {
  return 8 * CELL_WORTH * field.blocked.length;
}

/** The cells that the thief reaches first, then its distance. */
export const byTerritory: Evaluation = (field, police, thief) => {
  field.survey(police, thief);
  return field.distance < 0 ? cutOffWorth(field) : CELL_WORTH * field.territory + field.distance;
};

/** Territory alone lets a thief be herded to the rim, so this weighs the room around it more. */
export const byRoom: Evaluation = (field, police, thief) =>
  byTerritory(field, police, thief) + 3 * CELL_WORTH * field.room(police, thief, 3);

/** For a police that builds: the wide radius rewards a fence before it closes. */
export const byConfinement: Evaluation = (field, police, thief) => {
  field.survey(police, thief);
  if (field.distance < 0) return cutOffWorth(field);
  return 2 * field.room(police, thief, 7) + 3 * field.territory + 10 * field.distance;
};

/** For a search that asks only whether capture can be forced. */
export const bySurvival: Evaluation = () => 0;
