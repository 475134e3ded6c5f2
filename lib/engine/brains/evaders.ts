import type { Cell } from "../../chase/mod.ts";
import type { BrainFactory, View } from "../brain.ts";
import { CELL_WORTH, Field } from "../search/mod.ts";
import { bestOf, meanDistance, moveTo, safestCells } from "./judgement.ts";

/** A thief that keeps out of reach, then prefers territory, then exits. */
export const evader: BrainFactory = ({ random }) => ({
  choose(view) {
    const field = new Field(view.board);
    return moveTo(bestOf(random, safestCells(view), (cell) => {
      field.survey(view.belief.likeliest, cell);
      return CELL_WORTH * field.territory + view.board.exits[cell].length;
    }));
  },
});

/** A thief that values room above distance, since far corners are where thieves get sealed in. */
export const openspace: BrainFactory = ({ random }) => ({
  choose(view) {
    const field = new Field(view.board);
    return moveTo(bestOf(random, safestCells(view), (cell) => roominess(view, field, cell)));
  },
});

function roominess(view: View, field: Field, cell: Cell): number {
  const { board, belief } = view;
  field.survey(belief.likeliest, cell);
  const cutOff = field.distance < 0;
  const deadEnd = board.exits[cell].length <= 1;
  return (cutOff ? 100 : 0) + field.room(belief.likeliest, cell, 3) + field.territory / 10 +
    Math.min(4, meanDistance(view, cell)) / 2 - (deadEnd ? 10 : 0);
}
