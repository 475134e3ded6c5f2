import { pick } from "../../random.ts";
import type { BrainFactory, View } from "../brain.ts";
import { type Line, proofFor } from "../solver/mod.ts";
import type { ScentQuality } from "../solver/playbook.ts";
import { lookaheadPolice } from "./lookahead.ts";
import { BlindSearch, isBlind } from "./police_blind.ts";
import { likeliestAction, unexploitableAction } from "./police_late.ts";

/** What the police should have prepared, going by the thief's scent so far. */
export function scentQualityIn(view: View): ScentQuality {
  return isBlind(view) ? "none" : (view.belief.scent?.lag ?? 0) > 0 ? "late" : "current";
}

/** Whether the thief's cell is known now, with reason to expect that it will be next turn too. */
function inSight({ belief }: View): boolean {
  return belief.certain && (belief.scent?.lag ?? 0) === 0;
}

/**
 * Plays the quickest proved capture of a thief in sight, and the best odds against one that is
 * not. Where the solver has nothing to offer, it looks ahead like any other police.
 */
export const solverPolice: BrainFactory = (context) => {
  const { random } = context;
  const proof = proofFor(context.rules), blind = new BlindSearch(context);
  const unproved = lookaheadPolice(context);

  function provedLine(view: View): Line | null {
    const { rules, step, board, cell, belief } = view;
    if (!belief.certain) return null;
    return proof.line(board, cell, belief.likeliest, inSight(view) ? rules.maxSteps - step : 1);
  }

  return {
    choose(view) {
      const line = provedLine(view);
      if (line !== null) return pick(random, line.actions);
      const guess = inSight(view)
        ? null
        : unexploitableAction(view, random) ?? blind.next(view) ?? likeliestAction(view, random);
      return guess ?? unproved.choose(view);
    },
    forecast: (view) => provedLine(view)?.moves ?? null,
  };
};
