import { pick } from "../../random.ts";
import type { BrainFactory, View } from "../brain.ts";
import { type Line, proofFor } from "../solver/mod.ts";
import { lookaheadPolice } from "./lookahead.ts";

/** Plays the quickest proved capture, and searches where it has none. */
export const solverPolice: BrainFactory = (context) => {
  const proof = proofFor(context.rules);
  const unproved = lookaheadPolice(context);
  const provedLine = ({ rules, step, board, cell, belief }: View): Line | null =>
    belief.certain ? proof.line(board, cell, belief.likeliest, rules.maxSteps - step) : null;
  return {
    choose(view) {
      const line = provedLine(view);
      return line === null ? unproved.choose(view) : pick(context.random, line.actions);
    },
    forecast: (view) => provedLine(view)?.moves ?? null,
  };
};
