import type { Action, Board, Cell, Frame, Result, Role, Rules, ScentModel } from "../chase/mod.ts";
import type { Random } from "../platform/random.ts";
import type { Engine } from "./solver/mod.ts";

/** What one turn of the opponent told us. */
export interface Signal {
  /** Null when it sent none. */
  readonly scent: Frame | null;
  readonly hint: string;
  /** From the police only. */
  readonly barrier: Cell | null;
  readonly claim: Cell | null;
}

/** Where the opponent may be, worked out from its signals. */
export interface Belief {
  /** For each cell, the chance that the opponent stands on it now. Sums to 1. */
  readonly chances: readonly number[];
  /** The cell with the greatest chance. */
  readonly likeliest: Cell;
  /** Whether no other cell is possible, by the evidence so far. */
  readonly certain: boolean;
  /** What its scent looks like, or null while the frames are missing or fit no model. */
  readonly scent: {
    readonly model: ScentModel | "fitted";
    /** How many of its steps the frames are behind. */
    readonly lag: number;
    /** Where it stood `lag` steps ago. */
    readonly lastSeen: Cell;
  } | null;
}

/** One way to read the opponent's scent that no fact has ruled out. */
export interface ScentHypothesis {
  /** The same on every turn of a sub-game. */
  readonly id: number;
  readonly prior: number;
  /** Whether the frames have their rows and columns exchanged. */
  readonly mirrored: boolean;
  /** The steps by which the frames are later than they seem. */
  readonly hiddenLag: number;
  /** By the opponent's step: the cell that its scent showed, or a likelihood for each cell. */
  readonly evidence: readonly (Cell | readonly number[] | undefined)[];
}

/** All that a player knows on its turn. There is no field for the opponent's true cell. */
export interface View {
  readonly rules: Rules;
  readonly role: Role;
  /** The step about to be made, from 1. */
  readonly step: number;
  readonly cell: Cell;
  readonly board: Board;
  readonly belief: Belief;
  /** The opponent's turns so far, oldest first. */
  readonly heard: readonly Signal[];
  /** Our own turns so far, oldest first. */
  readonly played: readonly Action[];
  /** The ways to read the opponent's scent that `belief` mixes, the likeliest first. */
  readonly hypotheses?: readonly ScentHypothesis[];
}

/** An earlier sub-game against the same opponent. Plain data. */
export interface PastGame {
  /** They differ from the present game's in the start cells at most. */
  readonly rules: Rules;
  /** The role that we played. */
  readonly role: Role;
  readonly result: Result;
  /** Our own turns, oldest first. */
  readonly played: readonly Action[];
  /** The opponent's turns as they were sent. */
  readonly heard: readonly Signal[];
  /** The opponent's true actions, from its step 1, as far as the audit revealed them. */
  readonly revealed: readonly Action[];
  /** The audit found that the opponent's scent followed another path than the one revealed. */
  readonly forgedScent: boolean;
  /** From the logs of an earlier series, since when the opponent may have changed its program. */
  readonly earlierSeries: boolean;
}

/** Oldest first, in both roles. A game stays the same object through a series. */
export type Memory = readonly PastGame[];

/** Chooses one side's actions in one sub-game. Built-in brains answer at once. */
export interface Brain<Answer = Action> {
  choose(view: View): Answer;
  /** Police moves within which capture is proved, this turn's included; null without a proof. */
  forecast?(view: View): number | null;
  /** Thinks on the opponent's time. That may make the next choice quicker, but never changes it. */
  ponder?(view: View): void;
}

/** What any brain is told when its sub-game begins. */
export interface GameContext {
  readonly rules: Rules;
  readonly random: Random;
  /** Thinking time for a move. Searches turn it into a node budget, so that a seed repeats. */
  readonly budgetMs: number;
  readonly memory: Memory;
}

export interface BrainContext extends GameContext {
  readonly engine: Engine;
  /** The same in every sub-game of a series, for what a brain draws once and keeps. */
  readonly seriesSeed: number;
}

/** Makes a built-in brain for one sub-game. */
export type BrainFactory = (context: BrainContext) => Brain;

/**
 * Makes the brain that a match or the arena plays: built-in, plug-in or a person. One that fails
 * has another move for it, and calls `onFault` with words that follow its name.
 */
export type AnyBrainFactory = (
  context: BrainContext,
  onFault: (fault: string) => void,
) => Brain<Action | Promise<Action>>;
