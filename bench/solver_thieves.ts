/** Thieves that are built to beat the `solver` police when it cannot see them. */
import {
  type Action,
  type Board,
  captureOf,
  type Cell,
  cellAfter,
  distancesFrom,
} from "../lib/chase/mod.ts";
import type { BrainFactory, View } from "../lib/engine/brain.ts";
import { solverPolice } from "../lib/engine/brains/police.ts";
import { boardAfter, moveTo, positionKey, reachOf } from "../lib/engine/position.ts";
import { bestOf } from "../lib/engine/search/mod.ts";

/** The positions that one plan may look at. */
const MAX_POSITIONS = 60_000;

/** A move of the thief, and where the police is expected to stand among how many barriers after. */
interface Exchange {
  readonly cell: Cell;
  readonly police: Cell;
  readonly barriers: string;
}

/**
 * For scent that is two steps late. It runs the police's own code, with random draws of its own,
 * to find a path that survives, and searches again whenever the real police does something else.
 */
export const simulator: BrainFactory = (context) => {
  const { rules, random } = context, police = solverPolice(context);
  let plan: Exchange[] = [], expected: Exchange | undefined;

  function search(view: View): Exchange[] {
    const actions = new Map<string, Action>(), longest = new Map<string, Exchange[]>();
    const actionAt = (step: number, board: Board, cell: Cell, lastSeen: Cell): Action =>
      actions.getOrInsertComputed(step + positionKey(board.barriers, cell, lastSeen), () => {
        const chances = distancesFrom(board, lastSeen).map((steps) => +(steps <= 2));
        const scent = { model: "subtractive", lag: 2, lastSeen } as const;
        const belief = { chances, likeliest: lastSeen, certain: false, scent };
        const heard = [{ scent: chances, hint: "", barrier: null, claim: null }];
        return police.choose({
          rules,
          role: "police",
          step,
          board,
          cell,
          belief,
          heard,
          played: [],
        });
      });

    function from(step: number, board: Board, at: Cell, before: Cell, now: Cell): Exchange[] {
      if (step === rules.maxSteps) return [{ cell: now, police: at, barriers: "" }];
      if (longest.size > MAX_POSITIONS) return [];
      return longest.getOrInsertComputed(
        `${step} ${before}${positionKey(board.barriers, at, now)}`,
        () => {
          const action = actionAt(step, board, at, before), police = cellAfter(at, action);
          const after = boardAfter(board, action);
          const merit = new Map(
            reachOf(board, now).map((cell) => [
              cell,
              Math.min(3, distancesFrom(after, police)[cell]) + after.exits[cell].length + random(),
            ]),
          );
          let best: Exchange[] = [];
          for (const cell of [...merit.keys()].sort((a, b) => merit.get(b)! - merit.get(a)!)) {
            if (cell === police || captureOf(after, cell, action.cell) !== null) continue;
            const rest = from(step + 1, after, police, now, cell);
            if (rest.length >= best.length) {
              best = [{
                cell,
                police,
                barriers: `${after.barriers}`,
              }, ...rest];
            }
            if (step + rest.length === rules.maxSteps) break;
          }
          return best;
        },
      );
    }
    const before = view.played.at(-2)?.cell ?? rules.start.thief;
    return from(view.step, view.board, view.belief.likeliest, before, view.cell);
  }

  return {
    choose(view) {
      const { board, cell, belief } = view;
      const onCourse = expected?.police === belief.likeliest &&
        expected.barriers === `${board.barriers}`;
      if (!onCourse || plan.length === 0) plan = search(view);
      expected = plan.shift();
      const distances = distancesFrom(board, belief.likeliest);
      return moveTo(expected?.cell ?? bestOf(random, reachOf(board, cell), (to) => distances[to]));
    },
  };
};
