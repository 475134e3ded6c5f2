import {
  type Action,
  actionsOf,
  barriersLeft,
  type Board,
  captureOf,
  type Cell,
  cellAfter,
  type Rules,
} from "../../chase/mod.ts";
import type { Random } from "../../platform/random.ts";
import { boardAfter } from "../position.ts";
import { has } from "./bitboards.ts";
import { freeFamily } from "./families.ts";
import { MatrixGame, MAX_COLUMNS } from "./matrix_game.ts";
import type { Proof } from "./proof.ts";
import { Regions } from "./regions.ts";
import { DISCOUNT, MoveRater, type ValueNet } from "./value_net.ts";

/** What an action is worth for each cell that the thief may be on: 1 for a capture, 0 for no hope. */
export interface ActionValue {
  readonly action: Action;
  readonly worth: readonly number[];
}

/** One value for each action, with the best worth that any of its values has for each cell. */
export function merged(values: readonly ActionValue[]): ActionValue[] {
  const byAction = Map.groupBy(values, ({ action }) => action.kind + action.cell);
  return [...byAction.values()].map((alike) =>
    alike.reduce(({ action, worth }, other) => ({
      action,
      worth: worth.map((value, cell) => Math.max(value, other.worth[cell])),
    }))
  );
}

export function meanWorth({ worth }: ActionValue, chances: readonly number[]): number {
  return chances.reduce((sum, chance, cell) => sum + chance * worth[cell], 0);
}

/** Chances with which to play some actions, and what they earn whichever way the thief went. */
export interface Mix {
  readonly choices: readonly { readonly action: Action; readonly chance: number }[];
  readonly guarantee: number;
}

const game = new MatrixGame();

/** The best mix against a thief that may be on any of `cells`, as it chooses. */
export function bestMix(values: readonly ActionValue[], cells: readonly Cell[]): Mix {
  values.forEach(({ worth }, row) =>
    cells.forEach((cell, col) => game.payoffs[row * MAX_COLUMNS + col] = worth[cell])
  );
  const guarantee = game.solve(values.length, cells.length);
  const choices = values.map(({ action }, row) => ({ action, chance: game.mix[row] }));
  return { choices: choices.filter(({ chance }) => chance > 0), guarantee };
}

/**
 * The values for the fewest moves that `rate` finds as good as all that are `left`, so that a sure
 * capture is not put off.
 */
export function quickestValues(
  valuesFor: (moves: number) => ActionValue[],
  left: number,
  rate: (values: readonly ActionValue[]) => number,
): ActionValue[] {
  let values = valuesFor(left);
  const best = values.length === 0 ? 0 : rate(values);
  if (best === 0) return [];
  for (let moves = left - 1; moves > 0; moves--) {
    const sooner = valuesFor(moves);
    if (rate(sooner) < best - 1e-9) break;
    values = sooner;
  }
  return values;
}

/** One of `choices`, each as likely as its share of their chances. */
export function drawFrom(choices: Mix["choices"], random: Random): Action {
  let rest = random() * choices.reduce((sum, { chance }) => sum + chance, 0);
  return (choices.find(({ chance }) => (rest -= chance) < 0) ?? choices[0]).action;
}

/**
 * A cheap stand-in for the late tables: how soon each action would capture if the police saw the
 * thief from then on. Only `suspects` are rated, and each further move leaves `discount` of a
 * capture's worth.
 */
export function provedValues(
  proof: Proof,
  board: Board,
  police: Cell,
  suspects: readonly Cell[],
  moves: number,
  discount: number = DISCOUNT,
): ActionValue[] {
  const lookups = proof.ratingLookups(board, police);
  return merged(
    actionsOf(proof.rules, board, "police", police).flatMap((action) => {
      const walls = action.kind === "barrier";
      const after = boardAfter(board, action);
      return lookups.map(({ tables, symmetry: { to }, region, horizon }) => {
        const { regions } = tables, target = to[action.cell];
        const inFamily = !walls || regions.isSite(region, target);
        const next = walls && inFamily ? regions.after(region, to[police], target) : region;
        const standing = to[cellAfter(police, action)];
        const worth = to.map(() => 0);
        for (const thief of suspects) {
          if (captureOf(after, thief, action.cell) !== null) worth[thief] = 1;
          else if (inFamily) {
            const within = Math.min(horizon, moves - 1);
            const needed = tables.movesToCatch(next, standing, to[thief], within);
            if (needed !== null) worth[thief] = discount ** needed;
          }
        }
        return { action, worth };
      });
    }),
  );
}

/** Like {@link provedValues}, by the net's guess. It needs no proof, and ignores the moves left. */
export function guessedValues(
  net: ValueNet,
  rules: Rules,
  board: Board,
  police: Cell,
  suspects: readonly Cell[],
): ActionValue[] {
  const regions = new Regions(freeFamily(rules.size, Infinity));
  const rater = new MoveRater(net, regions);
  const [stay, ...others] = actionsOf(rules, board, "police", police).map((action) => {
    const after = boardAfter(board, action);
    const cell = cellAfter(police, action), open = regions.reach(after.barriers, cell);
    const region = regions.enter(open, barriersLeft(rules, after));
    const worth = board.exits.map(() => 0);
    for (const thief of suspects) {
      if (captureOf(after, thief, action.cell) !== null) worth[thief] = 1;
      else if (has(open, 0, thief)) {
        worth[thief] = DISCOUNT * rater.afterPolice(region, cell, thief);
      }
    }
    return { action, worth };
  });
  // The thief can stay too, so whatever the net thinks, staying only puts off another action.
  const later = (thief: Cell): number => Math.max(0, ...others.map(({ worth }) => worth[thief]));
  const worth = stay.worth.map((value, at) =>
    value === 1 ? 1 : Math.min(value, DISCOUNT * later(at))
  );
  return [{ ...stay, worth }, ...others];
}
