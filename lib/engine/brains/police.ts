/** The `solver` police: a proof when the thief is in sight, and the best odds when it is not. */
import { type Action, distancesFrom } from "../../chase/mod.ts";
import { pick } from "../../platform/random.ts";
import { sum } from "../../platform/statistics.ts";
import type { BrainContext, BrainFactory, View } from "../brain.ts";
import { reachOf } from "../position.ts";
import { assuming } from "../search/mod.ts";
import {
  type ActionValue,
  bestMix,
  drawFrom,
  guessedValues,
  meanWorth,
  merged,
  provedValues,
  quickestValues,
} from "../solver/action_values.ts";
import type { Engine } from "../solver/mod.ts";
import { LARGEST_LIVE_BOARD, type Line } from "../solver/proof.ts";
import { LARGEST_NET_BOARD } from "../solver/value_net.ts";
import { lookaheadPolice } from "./planner.ts";
import { BlindSearch, fleeingThief, isSilent, scentless } from "./police_blind.ts";

/** An action that is worse by this share is drawn e times less often, so none can be counted on. */
const TEMPERATURE = 0.005, ROUGH_TEMPERATURE = 0.001;
/** The nearer a capture is to sure, the less of it is staked on variety, down to this. */
const LEAST_TEMPERATURE = 0.0001;
/** The weight of a cell in the police's reach, where a thief seldom steps. */
const RECKLESS = 0.3;

/** Whether the thief's cell is known now, with reason to expect that it will be next turn too. */
function inSight({ belief: { scent, certain, likeliest } }: View): boolean {
  return scent === null ? certain : scent.lag === 0 && scent.lastSeen === likeliest;
}

/** The view as if the thief stood where it was last seen, or would have fled, or is likeliest to be. */
function withBestGuess(view: View): View {
  const { chances, scent, likeliest } = view.belief;
  const guess = scent?.lastSeen ?? (view.heard.every(scentless) ? fleeingThief(view) : null);
  return assuming(view, guess !== null && chances[guess] > 0 ? guess : likeliest);
}

/** Where the solver has nothing to offer, it looks ahead like any other police. */
export const solverPolice: BrainFactory = (context) => {
  const { random, engine } = context;
  const proof = engine.proof(context.rules), blind = new BlindSearch(context);
  const unproved = lookaheadPolice(context);

  function provedLine(view: View): Line | null {
    const { rules, step, board, cell, belief } = view;
    if (!belief.certain && !inSight(view)) return null;
    const within = inSight(view) ? rules.maxSteps - step : 1;
    return proof.quickLine(board, cell, belief.likeliest, within);
  }

  return {
    choose(view) {
      const line = provedLine(view);
      if (line !== null) return pick(random, line.actions);
      if (inSight(view)) return unproved.choose(view);
      const startsBlind = blind.expected && view.step === 1;
      const guess = (startsBlind ? null : unexploitableAction(context, view)) ??
        blind.next(view) ?? likelyAction(context, view);
      if (guess !== null) return guess;
      const assumed = withBestGuess(view), hopeful = provedLine(assumed);
      return hopeful === null ? unproved.choose(assumed) : pick(random, hopeful.actions);
    },
    forecast: (view) => provedLine(view)?.moves ?? null,
  };
};

/** Halves the thief's rectangle with walls, however long that takes, and knows no other proof. */
export const halver: BrainFactory = (context) => {
  const proof = context.engine.proof(context.rules), unproved = lookaheadPolice(context);
  return {
    choose(view) {
      const { board, cell, belief } = withBestGuess(view);
      const line = proof.line(board, cell, belief.likeliest, Infinity, ["halving"]);
      return line === null ? unproved.choose(view) : pick(context.random, line.actions);
    },
  };
};

/** With scent one step late: a draw from the mix that no thief can exploit. */
function unexploitableAction({ engine, random }: BrainContext, view: View): Action | null {
  const { rules, step, board, belief: { scent } } = view;
  const lastSeen = step === 1 ? rules.start.thief : scent?.lag === 1 ? scent.lastSeen : null;
  if (lastSeen === null || board.barriers.includes(lastSeen)) return null;
  const cells = reachOf(board, lastSeen);
  const values = lateValues(engine, view, (all) => bestMix(all, cells).guarantee);
  return values.length === 0 ? null : drawFrom(bestMix(values, cells).choices, random);
}

/** One of the actions that do best on average, or null if none offers any hope. */
function likelyAction({ engine, random }: BrainContext, view: View): Action | null {
  // With nothing to go on, a large board's values are too even to steer by.
  if (view.rules.size > LARGEST_LIVE_BOARD && isSilent(view.heard)) return null;
  const chances = chancesIn(view);
  const worth = (value: ActionValue): number => meanWorth(value, chances);
  const late = lateValues(engine, view, (all) => Math.max(...all.map(worth)));
  const values = late.length > 0 ? late : roughValues(engine, view, chances);
  const best = Math.max(0, ...values.map(worth));
  if (best === 0) return null;
  const risk = 1 - best / sum(chances);
  const temperature = late.length > 0
    ? Math.min(TEMPERATURE, LEAST_TEMPERATURE + risk)
    : ROUGH_TEMPERATURE;
  const chanceOf = (value: ActionValue): number =>
    Math.exp((worth(value) / best - 1) / temperature);
  return drawFrom(values.map((value) => ({ ...value, chance: chanceOf(value) })), random);
}

/** How soon each action would capture if the police saw the thief from then on. */
function roughValues(engine: Engine, view: View, chances: readonly number[]): ActionValue[] {
  const { rules, step, board, cell } = view, { size, maxSteps } = rules;
  const proof = engine.proof(rules), large = size > LARGEST_LIVE_BOARD;
  const suspects = [...chances.keys()].filter((at) => chances[at] > 0);
  const proved = provedValues(proof, board, cell, suspects, maxSteps - step);
  if (!large || size > LARGEST_NET_BOARD || proof.halves()) return proved;
  // The net sees past the book's few walls, and the proofs keep it from going round in circles.
  return merged([...proved, ...guessedValues(engine.net, rules, board, cell, suspects)]);
}

/** With scent two steps late, every cell that the thief could have reached, as it is free to choose. */
function chancesIn({ board, cell, belief }: View): readonly number[] {
  if (belief.scent?.lag !== 2) return belief.chances;
  const chances = belief.chances.map(() => 0);
  for (const via of reachOf(board, belief.scent.lastSeen)) {
    for (const to of reachOf(board, via)) {
      chances[to] = distancesFrom(board, cell)[to] <= 1 ? RECKLESS : 1;
    }
  }
  return chances;
}

/** The late tables' values, which are none if they see no hope. */
function lateValues(
  engine: Engine,
  { rules, step, board, cell }: View,
  rate: (values: readonly ActionValue[]) => number,
): ActionValue[] {
  // A game that is longer than the tables reach is played as one attempt after another.
  const horizon = engine.lateHorizon(rules);
  const left = Math.min(rules.maxSteps - step, horizon - (step - 1) % horizon);
  return quickestValues(engine.lateValues(rules, board, cell), left, rate);
}
