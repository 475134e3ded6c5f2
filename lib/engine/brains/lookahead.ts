import type { Random } from "../../random.ts";
import type { Action } from "../../chase/mod.ts";
import type { BrainFactory, View } from "../brain.ts";
import { rank, type Ranking, TERRITORY_WORTH } from "../search/mod.ts";
import { bestOf, chanceNear } from "./judgement.ts";
import { Planner } from "./planner.ts";

function topAction(random: Random, { options }: Ranking): Action {
  return bestOf(random, options, (option) => option.score).action;
}

function wins({ options }: Ranking): boolean {
  return options[0].capture > 0.999;
}

/** Counts how often each position has come up. Barriers only accumulate, so their number will do. */
function repetitions(): (view: View) => number {
  const seen = new Map<string, number>();
  return ({ board, cell, belief }) => {
    const position = `${board.barriers.length} ${cell} ${belief.likeliest}`;
    const before = seen.get(position) ?? 0;
    seen.set(position, before + 1);
    return before;
  };
}

/** A police that looks a fixed number of plies ahead, and two fewer when a position repeats. */
export function fixedDepthPolice(plies: number): BrainFactory {
  return ({ random, budgetMs }) => {
    const timesSeen = repetitions();
    return {
      choose(view) {
        const rounds = plies / 2 - timesSeen(view) % 2;
        return topAction(
          random,
          rank(view, { rounds, budgetMs, barrierWorth: TERRITORY_WORTH }, wins),
        );
      },
    };
  };
}

/**
 * The police for positions without a proof. It takes any capture that it can force within eight
 * plies, and otherwise follows a plan made for the habit that the thief has shown.
 */
export const lookaheadPolice: BrainFactory = ({ random, budgetMs }) => {
  const planner = new Planner(budgetMs / 2);
  const limits = { rounds: 4, budgetMs: budgetMs / 2, barrierWorth: TERRITORY_WORTH };
  return {
    choose(view) {
      const { chances, likeliest } = view.belief;
      const ranking = rank(view, limits, wins);
      const plans = !wins(ranking) && chances[likeliest] >= 0.9 &&
        chanceNear(view, view.cell) < 0.5;
      return (plans ? planner.next(view) : null) ?? topAction(random, ranking);
    },
  };
};

/** A thief that searches four plies after each of its moves. */
export const alphaBetaThief: BrainFactory = ({ random }) => ({
  choose: (view) => topAction(random, rank(view, { rounds: 2 })),
});
